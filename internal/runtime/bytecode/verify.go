package bytecode

import (
	"errors"
	"fmt"
	"math/big"
)

const (
	// MaxOperand is the largest register or table index that an instruction can name.
	MaxOperand = 1<<16 - 1
	// MaxNesting bounds functions within functions: GetOuter counts levels in a byte.
	MaxNesting = 255
	// maxInstructions lets a jump be counted in bytes. The limit on a source's size is reached long before.
	maxInstructions = 1 << 25
)

// Verify checks everything that the VM takes on trust when it indexes without
// bounds checks, in top and in all the functions within it.
func Verify(top *Func) error {
	if top == nil || top.Kind != Top {
		return errors.New("bytecode: not the top level of a file")
	}
	return (&verifier{Func: top}).verify()
}

// VerifyEval is [Verify] for the text of an eval, which runs inside scopes that
// have these locals.
func VerifyEval(top *Func, scopes [][]string) error {
	if top.Kind != Block || len(top.Children) != 1 || top.Children[0].Kind != Block {
		return errors.New("bytecode: not the text of an eval")
	}
	var around *verifier
	for depth, names := range scopes {
		around = &verifier{Func: &Func{Kind: Block, Locals: names}, parent: around, depth: depth}
		if depth == 0 {
			around.Kind = Top
		}
	}
	return (&verifier{Func: top, parent: around, depth: len(scopes)}).verify()
}

type verifier struct {
	*Func
	parent *verifier
	depth  int
}

func (v *verifier) verify() error {
	if problem := v.shape(); problem != "" {
		return fmt.Errorf("bytecode: function at line %d: %s", v.Pos.Line, problem)
	}
	for pc := range v.Code {
		if problem := v.instruction(pc); problem != "" {
			return fmt.Errorf("bytecode: function at line %d: %s at %d: %s", v.Pos.Line, v.Code[pc].Op, pc, problem)
		}
	}
	for _, fn := range v.Children {
		inner := verifier{Func: fn, parent: v, depth: v.depth + 1}
		if err := inner.verify(); err != nil {
			return err
		}
	}
	return nil
}

// shape and the other checks return what is wrong, or nothing.
func (v *verifier) shape() string {
	p := &v.Params
	switch {
	case v.depth > MaxNesting:
		return "nested too deeply"
	case v.Registers <= len(v.Locals) || v.Registers > MaxOperand:
		return "wrong number of registers"
	case min(p.Required, p.Optional, p.Post) < 0 || p.Count() > len(v.Locals), p.OwnBlock && !p.Block:
		return "parameters do not fit the locals"
	case len(v.Code) > maxInstructions:
		return "too many instructions"
	case len(v.Positions) != len(v.Code):
		return "positions do not match the code"
	case len(v.Code) == 0 || !v.Code[len(v.Code)-1].Op.Ends():
		return "code runs off its end"
	case v.MatchRegister != 0 && !v.hasLocal(v.MatchDepth, v.MatchRegister):
		return "match local out of range"
	}
	for _, fn := range v.Children {
		if fn == nil || fn.Kind == Top || fn.Kind > ClassBody {
			return "child of the wrong kind"
		}
	}
	for _, h := range v.Handlers {
		registers := 2
		if h.Kind == Restore {
			registers = 1
		}
		switch {
		case h.Kind > Restore || h.Start < 0 || h.Start > h.End || h.End > len(v.Code):
			return "handler out of range"
		case h.Kind != Restore && (h.Target < h.End || h.Target >= len(v.Code)):
			return "handler's target out of range"
		case h.Register < 1 || h.Register+registers > v.Registers:
			return "handler's register out of range"
		}
	}
	return ""
}

func (v *verifier) hasLocal(depth, local int) bool {
	for ; depth > 0; depth-- {
		if v.Kind != Block {
			return false
		}
		v = v.parent
	}
	return depth == 0 && local >= 1 && local <= len(v.Locals)
}

func (v *verifier) instruction(pc int) string {
	in := &v.Code[pc]
	if in.Op >= opCount {
		return "unknown instruction"
	}
	f := &formats[in.Op]
	if int(in.A) >= v.Registers || // the machine points at R[A] before it knows whether it is used
		!v.inRange(pc, f.b, in.B) || !v.inRange(pc, f.c, in.C) {
		return "operand out of range"
	}
	if v.extent(in) > v.Registers {
		return "registers out of range"
	}
	if f.b == jump && in.Op != JumpThrough && (in.Bx() < 0) != (in.Op == Loop) {
		return "jump in the wrong direction"
	}
	if f.c == site {
		return v.call(in)
	}
	if !v.wellFormed(pc) {
		return "malformed"
	}
	return ""
}

func (v *verifier) inRange(pc int, kind operand, field uint16) bool {
	in, n := &v.Code[pc], int(field)
	switch kind {
	case register:
		return n < v.Registers
	case outer:
		return in.X > 0 && v.hasLocal(int(in.X), n)
	case ivar:
		return n < len(v.Ivars)
	case constName:
		return n < len(v.Consts)
	case name:
		return n < len(v.Names)
	case keys:
		return n < len(v.Keys) || in.Op == DeconstructKeys && in.X == 1
	case site:
		return n < len(v.Sites)
	case child:
		return n < len(v.Children) && v.Children[n].Kind == childKind(in.Op)
	case symbol:
		if n >= len(v.Constants) {
			return false
		}
		_, ok := v.Constants[n].(Symbol)
		return ok
	case wideConstant:
		return in.Bx() >= 0 && int(in.Bx()) < len(v.Constants) && loads(in.Op, v.Constants[in.Bx()])
	case jump:
		target := pc + 1 + int(in.Bx())
		return target >= 0 && target < len(v.Code)
	}
	return true
}

func childKind(op Op) Kind {
	switch op {
	case NewLambda:
		return Block
	case Def, DefSingleton:
		return Method
	}
	return ClassBody
}

func loads(op Op, constant any) bool {
	switch constant.(type) {
	case string, Bytes:
		return op == LoadK || op == NewString
	case int64, float64, *big.Int, Symbol:
		return op == LoadK
	case Regexp, *big.Rat, Imaginary, Range:
		return op == Literal
	}
	return false
}

// extent is one past the last register of a run that the instruction uses.
func (v *verifier) extent(in *Instr) int {
	a, b, c := int(in.A), int(in.B), int(in.C)
	switch in.Op {
	case LoadNil:
		return a + b
	case Concat, NewArray, AppendArray:
		return b + c
	case NewHash, AppendHash:
		return b + 2*c
	case Destructure:
		return a + c
	case EnterEnsure:
		return a + 2
	case Class, Module:
		return b + 1 + count(in.X&ClassHasSuper != 0)
	case Send, SendBlock, SendFull, Super, Yield:
		return b + 1 + v.Sites[c].width()
	}
	return 0
}

func (v *verifier) call(in *Instr) string {
	s := &v.Sites[in.C]
	plain := !s.Splat && !s.KeywordHash && !s.BlockPass && !s.OwnBlock
	switch {
	case int(in.B) <= len(v.Locals):
		return "window overlaps the locals"
	case s.Receiver < 0 || s.Receiver > int(in.B):
		return "receiver out of range"
	case s.Block < -1 || s.Block >= len(v.Children) || s.Block >= 0 && v.Children[s.Block].Kind != Block:
		return "block out of range"
	case s.Positional < 0, s.Splat && s.Positional != 1,
		s.KeywordHash && len(s.Keywords) > 0, count(s.BlockPass)+count(s.OwnBlock)+count(s.Block >= 0) > 1:
		return "contradictory site"
	case in.Op == Send && (!plain || s.Block >= 0), in.Op == SendBlock && (!plain || s.Block < 0):
		return "site does not fit the instruction"
	case (in.Op == Send || in.Op == SendBlock) && int(in.X) != s.Receiver:
		return "receiver differs from the site's"
	}
	return ""
}

// wellFormed checks the rules that single instructions have of their own. One
// that falls through is never last, so it can look at the next.
func (v *verifier) wellFormed(pc int) bool {
	in := &v.Code[pc]
	followedBy := func(op Op) bool { return v.Code[pc+1].Op == op && v.Code[pc+1].A == in.A }
	if in.Op.IsTest() {
		return in.X == Unfused || in.X == FusedIf && followedBy(JumpIf) || in.X == FusedIfNot && followedBy(JumpIfNot)
	}
	switch in.Op {
	case PatternKey:
		return followedBy(JumpIfGiven)
	case NewArray:
		return in.X == 0 || in.X <= PairMin && in.C == 2 && v.Code[pc+1].Op == Send
	case AddI, SubI:
		return in.Imm() >= 0
	case DivI, ModI:
		return in.Imm() > 0
	case Destructure:
		return uint16(in.X) <= in.C
	case Return, Break:
		return v.Kind == Block
	case BackRef:
		return in.X <= RefLastGroup
	case Defined:
		return in.X <= DefinedSuper
	case NoPattern:
		return in.X <= MismatchKey
	}
	return true
}
