package mcp

import (
	"fmt"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/syntax/diag"
	"github.com/adjutant/adjutant/internal/toolcall"
)

// bind takes keywords, a hash, or both, and names them as the tool's schema does.
func (t *tool) bind(c *toolcall.Call, args rt.Args) []toolcall.Argument {
	var hash *rt.Hash
	if len(args) > 0 {
		if c.Kind(args[0]) != rt.KindHash || len(args) > 1 {
			c.Raise(rt.ArgumentError, "a tool takes keyword arguments: %s", t.signature())
		}
		hash = c.Hash(args[0])
	}
	arguments := c.Keywords(hash)
	for i := range arguments {
		a := &arguments[i]
		if f := t.input.field(a.Name); f != nil {
			a.Name, a.OmitNil = f.name, !f.required && !f.may("null")
		} else if !t.input.open {
			t.refuseKeyword(c.Call, a.Name)
		}
	}
	return arguments
}

func (t *tool) refuseKeyword(c *rt.Call, name string) {
	known := make([]string, len(t.input.fields))
	for i, f := range t.input.fields {
		known[i] = f.name
	}
	advice := ""
	if nearest := diag.Nearest(name, known); nearest != "" {
		advice = fmt.Sprintf(" (did you mean %s?)", nearest)
	}
	c.Raise(rt.ArgumentError, "unknown keyword: :%s%s. The signature is %s", name, advice, t.signature())
}

// check raises unless the arguments fit the tool's schema.
func (t *tool) check(c *toolcall.Call) {
	err := t.validate()(c.Named)
	for _, f := range t.input.fields {
		if _, given := c.Named[f.name]; f.required && !given {
			err = fmt.Errorf("missing keyword: :%s", f.name)
			break
		}
	}
	if err != nil {
		c.Reject(rt.ArgumentError, "%s. The signature is %s", err, t.signature())
	}
}
