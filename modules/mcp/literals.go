package mcp

import (
	"fmt"
	"maps"
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/toolcall"
	"github.com/adjutant/adjutant/internal/upstream/schema"
)

// checkLiterals returns the error that a call is sure to raise, from what the
// source shows of its arguments.
func (t *tool) checkLiterals(args []any, keywords map[string]any) error {
	if len(args) > 0 {
		switch args[0].(type) {
		case rt.Unknown, map[string]any:
			if len(args) == 1 {
				return nil // a hash may hold any keyword
			}
		}
		return fmt.Errorf("a tool takes keyword arguments: %s", t.Signature())
	}
	var given []toolcall.Argument
	named := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(keywords)) {
		value := keywords[name]
		if value == (rt.Unknown{}) {
			value = schema.Unknown{}
		}
		f := t.Input.Field(name)
		if f != nil {
			name = f.Name
		}
		given = append(given, toolcall.Argument{Name: name})
		if f == nil || value != nil || f.Required || t.Checker().TakesNull(name) {
			named[name] = value
		}
	}
	for _, a := range given {
		if t.Input.Field(a.Name) == nil && !t.Input.Open {
			if err := t.checkKeyword(a.Name, given, true); err != nil {
				return err
			}
		}
	}
	if err := t.Checker().Check(named); err != nil {
		return fmt.Errorf("%w. The signature is %s", err, t.Signature())
	}
	return nil
}
