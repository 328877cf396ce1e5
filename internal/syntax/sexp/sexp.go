// Package sexp writes a syntax tree on one line, for tests to compare.
//
// A node is (Type field…) with its fields in order, _ for an absent one, and
// absent ones at the end left out. Literals and variables are written as in
// Ruby, a call is (name receiver argument…), and locals are sorted in braces.
package sexp

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ast"
)

const absent = "_"

// Format returns the S-expression for n, which may be nil.
func Format(n ast.Node) string { return format(reflect.ValueOf(n)) }

// Program returns the top-level locals of p, then the S-expression for its body.
func Program(p *ast.Program) string { return locals(p.Locals) + Format(p.Body) }

func locals(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "{" + strings.Join(slices.Sorted(slices.Values(names)), " ") + "}"
}

func format(v reflect.Value) string {
	if !v.IsValid() || v.IsZero() || v.Kind() == reflect.Slice && v.Len() == 0 {
		return absent
	}
	if text, ok := special(v.Interface()); ok {
		return text
	}
	switch v.Kind() {
	case reflect.Interface:
		return format(v.Elem())
	case reflect.Pointer:
		return list(v.Elem().Type().Name(), fields(v.Elem())...)
	case reflect.Struct:
		return list(v.Type().Name(), fields(v)...)
	case reflect.Slice:
		items := make([]string, v.Len())
		for i := range items {
			items[i] = format(v.Index(i))
		}
		return "[" + strings.Join(items, " ") + "]"
	}
	return fmt.Sprint(v)
}

func special(value any) (string, bool) {
	switch n := value.(type) {
	case *ast.Nil:
		return "nil", true
	case *ast.Self:
		return "self", true
	case *ast.Bool:
		return fmt.Sprint(n.Value), true
	case *ast.Int:
		if n.Big != nil {
			return n.Big.String(), true
		}
		return fmt.Sprint(n.Value), true
	case *ast.Float:
		return fmt.Sprintf("%.15gf", n.Value), true
	case *ast.Rational:
		return n.Value.String() + "r", true
	case *ast.String:
		return `"` + escape(n.Value) + `"`, true
	case *ast.Symbol:
		return ":" + escape(n.Name), true
	case *ast.Local, *ast.InstanceVar, *ast.ClassVar, *ast.Global:
		return reflect.ValueOf(n).Elem().FieldByName("Name").String(), true
	case *ast.Const:
		if n.Scope != nil {
			return Format(n.Scope) + "::" + n.Name, true
		} else if n.Top {
			return "::" + n.Name, true
		}
		return n.Name, true
	case *ast.Call:
		if n.Bare {
			return "(" + n.Name + "?bare)", true
		} else if n.SafeNav {
			return list("&."+n.Name, arguments(&n.Arguments, Format(n.Receiver))...), true
		}
		return list(n.Name, arguments(&n.Arguments, Format(n.Receiver))...), true
	case *ast.Super:
		if n.Implicit {
			return list("ImplicitSuper", arguments(&n.Arguments)...), true
		}
		return list("Super", arguments(&n.Arguments)...), true
	}
	return "", false
}

func arguments(a *ast.Arguments, items ...string) []string {
	for _, arg := range a.Args {
		items = append(items, Format(arg))
	}
	if a.BlockPass != nil {
		items = append(items, "&"+Format(a.BlockPass))
	}
	if a.Block != nil {
		items = append(items, Format(a.Block))
	}
	return items
}

func fields(v reflect.Value) (items []string) {
	for i := range v.NumField() {
		name, field := v.Type().Field(i).Name, v.Field(i)
		switch {
		case name == "Pos":
		case field.Kind() == reflect.Bool:
			if field.Bool() {
				items = append(items, name)
			}
		case name == "Locals" && field.Len() > 0:
			items = append(items, locals(field.Interface().([]string)))
		default:
			items = append(items, format(field))
		}
	}
	return items
}

func list(head string, items ...string) string {
	for len(items) > 0 && items[len(items)-1] == absent {
		items = items[:len(items)-1]
	}
	return "(" + strings.Join(append([]string{head}, items...), " ") + ")"
}

func escape(s string) string {
	var b strings.Builder
	for _, c := range []byte(s) {
		switch {
		case c == '\n':
			b.WriteString(`\n`)
		case c < ' ' || c > '~' || c == '"' || c == '\\':
			fmt.Fprintf(&b, `\x%02X`, c)
		default:
			b.WriteByte(c)
		}
	}
	return b.String()
}
