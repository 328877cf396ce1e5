package bytecode

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sample has two locals, three temporaries, a block and a method, and ends with Leave.
func sample(code ...Instr) *Func {
	finish := func(fn *Func, code ...Instr) *Func {
		fn.Code = append(code, Instr{Op: Leave})
		fn.Positions = make([]Pos, len(fn.Code))
		return fn
	}
	return finish(&Func{
		Locals: []string{"a", "b"}, Registers: 6,
		Constants: []any{"text\x1b", Symbol("key")},
		Sites:     []Site{{Name: "f", Positional: 2, Block: -1}, {Name: "g", Block: 0}, {Name: "h", Block: 1}},
		Children: []*Func{
			finish(&Func{Kind: Block, Registers: 1}, Instr{Op: GetOuter, X: 1, B: 2}),
			finish(&Func{Kind: Method, Name: "m", Registers: 1}),
		},
	}, code...)
}

func TestEveryInstructionHasAFormat(t *testing.T) {
	for op := range opCount {
		assert.NotEmpty(t, formats[op].name, "instruction %d", op)
	}
}

func TestVerifyInstructions(t *testing.T) {
	const back = 0xffff // with B, a negative Bx
	for name, c := range map[string]struct {
		code []Instr
		want string
	}{
		"last register":         {[]Instr{{Op: Move, A: 5, B: 5}}, ""},
		"register":              {[]Instr{{Op: Add, C: 6}}, "operand out of range"},
		"run":                   {[]Instr{{Op: NewHash, B: 3, C: 2}}, "registers out of range"},
		"unused register":       {[]Instr{{Op: Jump, A: 6}}, "operand out of range"},
		"constant":              {[]Instr{{Op: LoadK, B: 2}}, "operand out of range"},
		"kind of constant":      {[]Instr{{Op: NewString, B: 1}}, "operand out of range"},
		"kind of child":         {[]Instr{{Op: Def, B: 0}}, "operand out of range"},
		"outer of the top":      {[]Instr{{Op: GetOuter, X: 1, B: 1}}, "operand out of range"},
		"call":                  {[]Instr{{Op: Send, B: 3}}, ""},
		"arguments":             {[]Instr{{Op: Send, B: 4}}, "registers out of range"},
		"window":                {[]Instr{{Op: Send, B: 2}}, "overlaps the locals"},
		"block on a plain call": {[]Instr{{Op: Send, B: 3, C: 1}}, "does not fit"},
		"method as a block":     {[]Instr{{Op: SendBlock, B: 3, C: 2}}, "block out of range"},
		"jump past the end":     {[]Instr{{Op: Jump, B: 1}}, "operand out of range"},
		"loop":                  {[]Instr{{Op: Loop, B: back, C: back}}, ""},
		"unmetered loop":        {[]Instr{{Op: Jump, B: back, C: back}}, "wrong direction"},
		"fused":                 {[]Instr{{Op: Lt, X: FusedIf, A: 3}, {Op: JumpIf, A: 3}}, ""},
		"fused with another":    {[]Instr{{Op: Lt, X: FusedIf, A: 3}, {Op: JumpIfNot, A: 3}}, "malformed"},
		"division by zero":      {[]Instr{{Op: DivI}}, "malformed"},
		"break outside a block": {[]Instr{{Op: Break}}, "malformed"},
		"unknown":               {[]Instr{{Op: opCount}}, "unknown instruction"},
	} {
		err := Verify(sample(c.code...))
		if c.want == "" {
			assert.NoError(t, err, name)
		} else {
			assert.ErrorContains(t, err, c.want, name)
		}
	}
}

func TestVerifyFunctions(t *testing.T) {
	for want, spoil := range map[string]func(*Func){
		"runs off its end":          func(fn *Func) { fn.Code[0].Op = LoadTrue },
		"wrong number of registers": func(fn *Func) { fn.Registers = 2 },
		"parameters do not fit":     func(fn *Func) { fn.Params.Required = 3 },
		"match local":               func(fn *Func) { fn.MatchRegister = 3 },
		"handler's target":          func(fn *Func) { fn.Handlers = []Handler{{End: 1, Target: 1, Register: 3}} },
		"handler's register":        func(fn *Func) { fn.Handlers = []Handler{{Register: 5}} },
		"GetOuter at 0":             func(fn *Func) { fn.Children[0].Code[0].B = 3 },
		"nested too deeply":         func(fn *Func) { fn.Children[1].Children = fn.Children[1:] },
	} {
		fn := sample()
		spoil(fn)
		assert.ErrorContains(t, Verify(fn), want)
	}
}

func TestDisassembleEscapesText(t *testing.T) {
	fn := sample(Instr{Op: NewString, A: 1}, Instr{Op: SendBlock, A: 2, B: 3, C: 1})
	require.NoError(t, Verify(fn))
	assert.Equal(t, `== 0 top (line 0, 6 registers) r1=a r2=b
   0   [0]  NewString       r1 "text\x1b"
   1   [0]  SendBlock       r2 r3 r0.g(0, #0.0)
   2   [0]  Leave           r0

== 0.0 block (line 0, 1 registers)
   0   [0]  GetOuter        r0 ^r2
   1   [0]  Leave           r0

== 0.1 method m (line 0, 1 registers)
   0   [0]  Leave           r0
`, Disassemble(fn))
}
