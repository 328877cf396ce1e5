package mcp

import (
	"fmt"
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/syntax/diag"
	"github.com/adjutant/adjutant/internal/toolcall"
)

// bind takes keywords, a hash, or both, and names them as the tool's schema does.
func (t *tool) bind(c *toolcall.Call, args rt.Args) []toolcall.Argument {
	var hash *rt.Hash
	if len(args) > 0 {
		if c.Kind(args[0]) != rt.KindHash || len(args) > 1 {
			c.Raise(rt.ArgumentError, "a tool takes keyword arguments: %s", t.Signature())
		}
		hash = c.Hash(args[0])
	}
	arguments := c.Keywords(hash)
	for i := range arguments {
		a := &arguments[i]
		if f := t.Input.Field(a.Name); f != nil {
			a.Name, a.OmitNil = f.Name, !f.Required && !t.Checker().TakesNull(f.Name)
		} else if !t.Input.Open {
			if err := t.checkKeyword(a.Name, arguments, hash == nil); err != nil {
				c.Raise(rt.ArgumentError, "%s", err)
			}
		}
	}
	return arguments
}

// checkKeyword refuses a key that the schema does not list, if the schema forbids
// such keys. Most schemas allow them and most servers then ignore them, so it also
// refuses a keyword that looks like a slip for one that was left out.
func (t *tool) checkKeyword(name string, given []toolcall.Argument, isKeyword bool) error {
	var absent []string
	for _, f := range t.Input.Fields {
		if !slices.ContainsFunc(given, func(a toolcall.Argument) bool { return a.Name == f.Name }) {
			absent = append(absent, f.Name)
		}
	}
	switch nearest := diag.Nearest(name, absent); {
	case t.Input.Closed && nearest == "":
		return fmt.Errorf("unknown keyword: :%s. The signature is %s", name, t.Signature())
	case t.Input.Closed:
		return fmt.Errorf("unknown keyword: :%s (did you mean %s?). The signature is %s", name, nearest, t.Signature())
	case nearest != "" && isKeyword:
		return fmt.Errorf("unknown keyword: :%s (did you mean %s? If not, put the arguments in braces). The signature is %s", name, nearest, t.Signature())
	}
	return nil
}

// check raises unless the arguments fit the tool's schema. Whether a secret fits is left to the server.
func (t *tool) check(c *toolcall.Call) {
	if c.IsProvisional() {
		return
	}
	if err := t.Checker().Check(c.Named); err != nil {
		c.Reject(rt.ArgumentError, "%s. The signature is %s", err, t.Signature())
	}
}
