package gem

import (
	"cmp"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var (
	requirementClass = rt.NewClass(module, "Requirement", rt.ObjectClass)
	badRequirement   = rt.NewClass(requirementClass, "BadRequirementError", rt.ArgumentError)

	operators = []string{"=", "!=", ">", "<", ">=", "<=", "~>"}
)

// maxConstraints is far beyond any real requirement, and keeps every method's work small.
const maxConstraints = 256

type constraint struct {
	operator string
	version
}

// requirement is the payload of a Gem::Requirement. It never changes.
type requirement struct{ constraints []constraint }

func defineRequirement(b *rt.Builder) {
	b.Class(badRequirement)
	d := b.Class(requirementClass).Allocator(rt.NoAllocator)
	d.Static().Def("new, create, default(*requirements) -> Gem::Requirement", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		return rt.NewData(c, c.Class(self), newRequirement(c, args))
	})
	d.Static().Def("parse(text) -> Array", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		k := parseConstraint(c, args[0])
		return c.ArrayOf(c.NewString(k.operator), rt.NewData(c, versionClass, k.version))
	})
	b.Class(module).Autoload("Dependency", "rubygems/dependency")
	b.Class(module).Autoload("Platform", "rubygems/platform")
	reader := func(declaration string, get func(c *rt.Call, r *requirement) rt.Value) {
		d.Def(declaration, func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value { return get(c, rt.Read[requirement](c, self)) })
	}
	reader("to_s() -> String", func(c *rt.Call, r *requirement) rt.Value { return c.NewString(strings.Join(r.list(), ", ")) })
	reader("hash() -> Integer", func(_ *rt.Call, r *requirement) rt.Value { return hashOf(r.identity()) })
	reader("none?() -> data", func(_ *rt.Call, r *requirement) rt.Value { return rt.Bool(r.identity() == ">= 0") })
	reader("exact?() -> data", func(_ *rt.Call, r *requirement) rt.Value {
		return rt.Bool(len(r.constraints) == 1 && r.constraints[0].operator == "=")
	})
	reader("specific?() -> data", func(_ *rt.Call, r *requirement) rt.Value {
		return rt.Bool(len(r.constraints) > 1 || r.constraints[0].operator[0] != '>')
	})
	reader("prerelease?() -> data", func(_ *rt.Call, r *requirement) rt.Value {
		return rt.Bool(slices.ContainsFunc(r.constraints, func(k constraint) bool { return k.isPrerelease() }))
	})
	reader("as_list() -> Array<String>", func(c *rt.Call, r *requirement) rt.Value {
		out := c.NewArray(len(r.constraints))
		for _, text := range r.list() {
			out.Push(c, c.NewString(text))
		}
		return out.Value()
	})
	reader("requirements() -> Array", func(c *rt.Call, r *requirement) rt.Value {
		out := c.NewArray(len(r.constraints))
		for _, k := range r.constraints {
			out.Push(c, c.ArrayOf(c.NewString(k.operator), rt.NewData(c, versionClass, k.version)))
		}
		return out.Value()
	})
	d.Def("inspect() -> String", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		list := c.Inspect(c.Send(self, rt.Intern("requirements")))
		return c.NewString(strings.TrimSuffix(c.DefaultToS(self), ">") + " @requirements=" + list + ">")
	})
	d.Def("==(other) -> data", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		other, ok := rt.As[requirement](c, args[0])
		return rt.Bool(ok && other.identity() == rt.Read[requirement](c, self).identity())
	})
	d.Def("satisfied_by?, ===, =~(version) -> data", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		v, ok := rt.As[version](c, args[0])
		if !ok {
			c.Raise(rt.ArgumentError, "Need a Gem::Version: %s", c.Inspect(args[0]))
		}
		return rt.Bool(rt.Read[requirement](c, self).admits(v))
	})
}

func newRequirement(c *rt.Call, values []rt.Value) (r requirement) {
	r.add(c, values)
	if len(r.constraints) == 0 {
		r.constraints = []constraint{{">=", mustParse(c, "0")}}
	}
	return r
}

func (r *requirement) admits(v *version) bool {
	return !slices.ContainsFunc(r.constraints, func(k constraint) bool { return !k.admits(v) })
}

func (r *requirement) add(c *rt.Call, values []rt.Value) {
	c.Enter()
	for _, v := range values {
		c.Step(1)
		if list, ok := c.AsArray(v); ok {
			r.add(c, slices.Clone(list.Values()))
		} else if other, ok := rt.As[requirement](c, v); ok {
			r.constraints = append(r.constraints, other.constraints...)
		} else if !c.IsNil(v) {
			k := parseConstraint(c, v)
			if !slices.Contains(r.list(), k.String()) {
				r.constraints = append(r.constraints, k)
			}
		}
		if len(r.constraints) > maxConstraints {
			c.Raise(badRequirement, "a requirement has at most %d constraints", maxConstraints)
		}
	}
	c.Leave()
}

func parseConstraint(c *rt.Call, v rt.Value) constraint {
	text := strings.Trim(c.ToS(v).Text(), blanks)
	rest := strings.TrimLeft(text, "=!<>~")
	operator := cmp.Or(text[:len(text)-len(rest)], "=")
	if _, ok := parse(rest); !ok || rest == "" || !slices.Contains(operators, operator) {
		c.Raise(badRequirement, "Illformed requirement [%s]", c.Inspect(v))
	}
	return constraint{operator, mustParse(c, rest)}
}

func (k constraint) String() string { return k.operator + " " + k.text }

func (k constraint) admits(v *version) bool {
	order := v.canonical.compare(k.canonical)
	switch k.operator {
	case "!=":
		return order != 0
	case "~>":
		return order >= 0 && v.release().compare(k.bump()) < 0
	}
	return strings.IndexByte(k.operator, "<=>"[order+1]) >= 0
}

func (r *requirement) list() []string {
	list := make([]string, len(r.constraints))
	for i, k := range r.constraints {
		list[i] = k.String()
	}
	return list
}

// identity is the same for equal requirements. Trailing zeros matter only to "~>".
func (r *requirement) identity() string {
	list := r.list()
	for i, k := range r.constraints {
		if k.operator != "~>" {
			list[i] = k.operator + " " + k.canonical.String()
		}
	}
	slices.Sort(list)
	return strings.Join(list, ", ")
}
