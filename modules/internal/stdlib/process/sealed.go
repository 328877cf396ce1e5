package process

import (
	"maps"
	"slices"

	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/vm/effect"
)

// A secret in a variable, an argument or the input stays sealed on its way to a program.
// The command holds ifc.Withheld in its place, which is what rules and people are shown.
// A secret in a command line, which has to be split into words, is opened.
type secrets struct {
	data []gate.Argument
	fill []func(*effect.Command)
}

// hold returns the masked text of v, and true if v is sealed. Put gives a command the real text.
func (s *secrets) hold(c *rt.Call, argument string, v rt.Value, put func(command *effect.Command, text []byte)) (string, bool) {
	text, isSealed := c.SealedText(v)
	if !isSealed {
		return "", false
	}
	c.Charge(text.Size())
	s.data = append(s.data, gate.Argument{Name: argument, Label: text.Label(c)})
	s.fill = append(s.fill, func(command *effect.Command) { put(command, text.Bytes()) })
	return text.Masked(), true
}

// reveal gives an allowed command its secrets. All that a program does may depend on
// them, so one that no rule has released is opened.
func (s *secrets) reveal(c *rt.Call, command *effect.Command, verdict gate.Verdict) {
	if sealed := c.Interp().Gate.Sealed(verdict.Result); sealed != 0 {
		c.Fresh(func(c *rt.Call) rt.Value {
			c.AddLabel(sealed)
			return rt.Nil
		})
	}
	command.Args, command.Env = slices.Clone(command.Args), maps.Clone(command.Env)
	for _, fill := range s.fill {
		fill(command)
	}
}
