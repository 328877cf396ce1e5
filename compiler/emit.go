package compiler

import (
	"fmt"
	"math"
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/bytecode"
)

// registerSet holds the first 64 registers. A local beyond them never counts as
// assigned, so it is always set to nil first.
type registerSet uint64

func (s registerSet) has(register int) bool { return s>>register&1 != 0 }

// label is the target of forward jumps. Until it is bound they form a chain
// through their Bx fields.
type label struct {
	last     int         // one past the address of the latest jump, or 0
	assigned registerSet // the locals that every jump has assigned
	through  bool        // a JumpThrough leads here
}

func (f *function) pc() int { return len(f.out.Code) }

func (f *function) emit(op bytecode.Op, a, b, c int) { f.emitX(op, 0, a, b, c) }

// emitX adds an instruction, unless nothing can reach it.
func (f *function) emitX(op bytecode.Op, x, a, b, c int) {
	if f.dead {
		return
	}
	f.out.Code = append(f.out.Code, bytecode.Instr{Op: op, X: uint8(x), A: uint16(a), B: uint16(b), C: uint16(c)})
	f.out.Positions = append(f.out.Positions, bytecode.Pos(f.pos))
	f.dead = op.Ends()
}

func (f *function) emitWide(op bytecode.Op, a, bx int) { f.emit(op, a, bx, bx>>16) }

func (f *function) move(dst, src int) {
	if dst != src {
		f.emit(bytecode.Move, dst, src, 0)
	}
}

func (f *function) jump(l *label) { f.jumpOn(bytecode.Jump, 0, l) }

func (f *function) jumpOn(op bytecode.Op, register int, l *label) {
	if f.dead {
		return
	}
	if l.last == 0 {
		l.assigned = f.assigned
	}
	l.assigned &= f.assigned
	l.through = l.through || op == bytecode.JumpThrough
	f.emitWide(op, register, l.last)
	l.last = f.pc()
}

// jumpIf jumps when the truth of a register is when.
func (f *function) jumpIf(register int, when bool, l *label) {
	if when {
		f.jumpOn(bytecode.JumpIf, register, l)
	} else {
		f.jumpOn(bytecode.JumpIfNot, register, l)
	}
}

func (f *function) jumpBack(op bytecode.Op, target int) { f.emitWide(op, 0, target-f.pc()-1) }

// bind makes the next instruction the target of l.
func (f *function) bind(l *label) {
	if l.last == 0 {
		return
	}
	for at := l.last; at != 0; {
		in := &f.out.Code[at-1]
		offset := f.pc() - at
		at = int(in.Bx())
		in.B, in.C = uint16(offset), uint16(offset>>16)
	}
	if f.dead {
		f.assigned = l.assigned
	}
	f.assigned &= l.assigned
	f.dead = false
	if l.through {
		f.landing = f.pc()
	}
}

// boundary returns the address at which a handler's range starts or ends. A
// JumpThrough runs handlers according to where its target lies, so a target that
// is just before the boundary gets an instruction of its own to lie on.
func (f *function) boundary() int {
	if f.landing == f.pc() && !f.dead {
		f.emit(bytecode.Jump, 0, 0, 0)
		f.dead = false
	}
	return f.pc()
}

// temp takes the next temporary. They are freed by resetting f.top.
func (f *function) temp() int { return f.temps(1) }

func (f *function) temps(n int) int {
	first := f.top
	f.top += n
	f.out.Registers = max(f.out.Registers, f.fit(f.top, bytecode.MaxOperand, "variables and intermediate values"))
	return first
}

func (f *function) isLocal(register int) bool { return register > 0 && register <= len(f.scope.locals) }

func (f *function) isTemp(register int) bool { return register > len(f.scope.locals) }

// scratch is where to build, in several steps, a value that is bound for dst. A
// local will not do, since the steps may read it or raise.
func (f *function) scratch(dst int) int {
	if f.isTemp(dst) {
		return dst
	}
	return f.temp()
}

// base is like scratch, but is also the topmost temporary, so that a run of
// registers can start there.
func (f *function) base(dst int) int {
	if f.isTemp(dst) && dst == f.top-1 {
		return dst
	}
	return f.temp()
}

// fit refuses a number that is too large for its field of an instruction.
func (f *function) fit(n, limit int, what string) int {
	if n > limit {
		refuse(f.pos, codeTooLarge, fmt.Sprintf("too many %s in one place: the limit is %d", what, limit),
			"Split the code into smaller methods, or read the data from a file.")
	}
	return n
}

// add appends an item to one of a function's tables and returns its index.
func add[T any](f *function, table *[]T, item T, what string) int {
	*table = append(*table, item)
	return f.fit(len(*table)-1, bytecode.MaxOperand, what)
}

// The keys of function.interned that a constant's own value cannot serve as.
type (
	floatKey uint64 // 0.0 and -0.0 are equal, but are different constants
	nameKey  string
)

func (f *function) intern(key any, create func() int) int {
	index, ok := f.interned[key]
	if !ok {
		if f.interned == nil {
			f.interned = map[any]int{}
		}
		index = create()
		f.interned[key] = index
	}
	return index
}

func (f *function) constant(value any) int {
	key := value
	if x, ok := value.(float64); ok {
		key = floatKey(math.Float64bits(x))
	}
	return f.intern(key, func() int {
		f.out.Constants = append(f.out.Constants, value)
		return len(f.out.Constants) - 1
	})
}

func (f *function) name(name string) int {
	return f.intern(nameKey(name), func() int { return add(f, &f.out.Names, name, "names") })
}

func (f *function) loadConstant(dst int, value any) {
	f.emitWide(bytecode.LoadK, dst, f.constant(value))
}

// clearLocals puts in front of the finished code what sets to nil those locals
// that could be read before they are assigned.
func (f *function) clearLocals() {
	var prologue []bytecode.Instr
	for register := f.out.Params.Count() + 1; register <= len(f.scope.locals); register++ {
		if !f.readEarly[register-1] {
			continue
		}
		if n := len(prologue) - 1; n >= 0 && int(prologue[n].A+prologue[n].B) == register {
			prologue[n].B++
		} else {
			prologue = append(prologue, bytecode.Instr{Op: bytecode.LoadNil, A: uint16(register), B: 1})
		}
	}
	n := len(prologue)
	if n == 0 {
		return
	}
	f.out.Code = slices.Insert(f.out.Code, 0, prologue...)
	f.out.Positions = slices.Insert(f.out.Positions, 0, slices.Repeat([]bytecode.Pos{f.out.Pos}, n)...)
	for i := range f.out.Handlers {
		h := &f.out.Handlers[i]
		h.Start, h.End, h.Target = h.Start+n, h.End+n, h.Target+n
	}
}
