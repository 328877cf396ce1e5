package rt

import (
	"unsafe"

	bc "github.com/adjutant/adjutant/internal/runtime/bytecode"
)

// Instr is an instruction as the machine runs it. Linking has worked out its operands,
// so that each costs one load.
type Instr struct {
	bc.Instr
	// a, b and c are registers, in bytes. In place of a register, c may be an
	// immediate. A jump of any kind goes d bytes, to just before its target.
	a, b, c, d int32
	// operand is the constant or the cache. An operator has one once it has called a method.
	operand unsafe.Pointer
}

const instrSize = int32(unsafe.Sizeof(Instr{}))

// Step is the instruction n places after pc. The verifier has checked that
// there is one, and [Interp.Link] puts a spare one before the first.
func Step(pc *Instr, n int32) *Instr {
	return (*Instr)(unsafe.Add(unsafe.Pointer(pc), int(n)*int(instrSize)))
}

// A is the register R[A] of the instruction.
func (r Registers) A(pc *Instr) *Value { return (*Value)(unsafe.Add(unsafe.Pointer(r.first), pc.a)) }

// B is R[B]. Gt and Ge have B and C exchanged, which makes them Lt and Le.
func (r Registers) B(pc *Instr) *Value { return (*Value)(unsafe.Add(unsafe.Pointer(r.first), pc.b)) }

// C is R[C], or the receiver of a call.
func (r Registers) C(pc *Instr) *Value { return (*Value)(unsafe.Add(unsafe.Pointer(r.first), pc.c)) }

// Stored is the value that a SetIndex stores. Its R[A] becomes a scratch register,
// for the result of a method.
func (r Registers) Stored(pc *Instr) *Value {
	return (*Value)(unsafe.Add(unsafe.Pointer(r.first), pc.d))
}

// Window is the registers of a call, from R[B] on.
func (r Registers) Window(pc *Instr) Registers { return Registers{r.B(pc)} }

// Number is the immediate. Every ordering against one is linked as "less than
// Number" and both equalities as "equals Number", negated if need be.
func (pc *Instr) Number() int64 { return int64(pc.c) }

// Negated reports whether the value of an unfused test is the opposite of what it found.
func (pc *Instr) Negated() bool { return pc.d != 0 }

// Jump is the instruction before the target of a jump, or of a fused test that has failed.
func (pc *Instr) Jump() *Instr { return (*Instr)(unsafe.Add(unsafe.Pointer(pc), pc.d)) }

// Passed is Jump for a fused test that holds.
func (pc *Instr) Passed() *Instr { return (*Instr)(unsafe.Add(unsafe.Pointer(pc), pc.a)) }

// Hint is the position in a hash at which a GetIndex last found its key. Records
// of one kind have their keys in the same order.
func (pc *Instr) Hint() int { return int(pc.d) }

// SetHint sets Hint.
func (pc *Instr) SetHint(position int) { pc.d = int32(position) }

// Constant is the constant of a LoadK or a NewString.
func (pc *Instr) Constant() *Value { return (*Value)(pc.operand) }

// Ivar is the cache of a GetIvar or a SetIvar.
func (pc *Instr) Ivar() *IvarCache { return (*IvarCache)(pc.operand) }

// Const is the cache of a GetConst or a GetScoped.
func (pc *Instr) Const() *ConstCache { return (*ConstCache)(pc.operand) }

// Site is the cache of a call, or of an operator if that has one yet.
func (pc *Instr) Site() *Site { return (*Site)(pc.operand) }

// SetSite gives an operator its cache.
func (pc *Instr) SetSite(site *Site) { pc.operand = unsafe.Pointer(site) }

// linkInstructions returns the first instruction of code, whose tables are made.
func (code *Code) linkInstructions() *Instr {
	const register = int32(valueSize)
	fn := code.Func
	linked := make([]Instr, 1+len(fn.Code))[1:]
	for i, in := range fn.Code {
		pc := &linked[i]
		pc.Instr, pc.a, pc.b, pc.c = in, int32(in.A)*register, int32(in.B)*register, int32(in.C)*register
		negated := false
		switch in.Op {
		case bc.LoadK, bc.NewString, bc.Literal:
			pc.operand = unsafe.Pointer(&code.Constants[in.Bx()])
		case bc.PatternKey:
			pc.operand = unsafe.Pointer(&code.Constants[in.C])
		case bc.LoadInt:
			pc.c = in.Bx()
		case bc.GetIvar, bc.SetIvar:
			pc.operand = unsafe.Pointer(&code.Ivars[in.B])
		case bc.GetConst, bc.GetScoped:
			pc.operand = unsafe.Pointer(&code.Consts[in.B])
		case bc.Jump, bc.Loop, bc.JumpIf, bc.JumpIfNot, bc.JumpIfNil, bc.JumpIfGiven:
			pc.d = in.Bx() * instrSize
		case bc.SetIndex:
			pc.d, pc.A, pc.a = pc.a, uint16(fn.Registers), int32(fn.Registers)*register
		case bc.Gt, bc.Ge:
			pc.b, pc.c = pc.c, pc.b
		case bc.Ne:
			negated = true
		case bc.AddI, bc.SubI, bc.MulI, bc.DivI, bc.ModI, bc.AndI, bc.LtI, bc.GeI, bc.EqI, bc.NeI:
			pc.c, negated = int32(in.Imm()), in.Op == bc.GeI || in.Op == bc.NeI
		case bc.LeI, bc.GtI:
			pc.c, negated = int32(in.Imm())+1, in.Op == bc.GtI
		case bc.Send, bc.SendBlock, bc.SendFull, bc.Super, bc.Yield:
			pc.operand, pc.c = unsafe.Pointer(&code.Sites[in.C]), int32(fn.Sites[in.C].Receiver)*register
		}
		switch {
		case !in.Op.IsTest():
		case in.X != bc.Unfused:
			pc.a, pc.d = instrSize, (1+fn.Code[i+1].Bx())*instrSize
			if negated != (in.X == bc.FusedIf) {
				pc.a, pc.d = pc.d, pc.a
			}
		case negated:
			pc.d = 1
		}
	}
	return &linked[0]
}

// Index is the position of an instruction in the function.
func (code *Code) Index(pc *Instr) int {
	return int((uintptr(unsafe.Pointer(pc)) - uintptr(unsafe.Pointer(code.Start))) / uintptr(instrSize))
}
