package object

import (
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

func defineRefinement(b *rt.Builder) {
	module := b.Class(rt.ModuleClass)
	module.Private().Def("refine(target, &block) -> Refinement", moduleRefine).Once()
	module.Private().Def("using(module) -> self", using)
	b.Class(rt.MainSingleton).Private().Def("using(module) -> self", using)
	module.Def("refinements() -> Array", func(c *call, self value, _ arguments) value {
		return classArray(c, c.Interp().Refinements([]*rt.Class{c.Class(self)}))
	})
	module.Static().Def("used_modules() -> Array", func(c *call, _ value, _ arguments) value {
		return classArray(c, slices.DeleteFunc(usedModules(c), func(k *rt.Class) bool {
			return len(c.Interp().Refinements([]*rt.Class{k})) == 0
		}))
	})
	module.Static().Def("used_refinements() -> Array", func(c *call, _ value, _ arguments) value {
		return classArray(c, c.Interp().Refinements(usedModules(c)))
	})

	refinement := b.Class(rt.RefinementClass)
	refinement.Def("target()", func(c *call, self value, _ arguments) value {
		target, _ := c.Ivar(self, rt.FieldTarget)
		return target
	})
	refinement.Def("inspect, to_s() -> String", func(c *call, self value, _ arguments) value {
		target, _ := c.Ivar(self, rt.FieldTarget)
		refiner, _ := c.Ivar(self, rt.FieldRefiner)
		return c.NewString("#<refinement:" + c.Inspect(target) + "@" + c.Inspect(refiner) + ">")
	})
	refinement.Private().Def("import_methods(*modules) -> self", func(c *call, self value, args arguments) value {
		for _, v := range args {
			for _, m := range c.Interp().OwnMethods(plainModule(c, v)) {
				c.StoreMethod(c.Class(self), m.Name, m.Rehome(c.Class(self)))
			}
		}
		return self
	})
}

func usedModules(c *call) []*rt.Class {
	if f := c.Caller(); f != nil {
		return c.Interp().UsedModules(f)
	}
	return nil
}

func plainModule(c *call, v value) *rt.Class {
	if c.Kind(v) != rt.KindClass || !c.Class(v).IsModule() {
		c.Raise(rt.TypeError, "wrong argument type %s (expected Module)", c.TypeName(v))
	}
	return c.Class(v)
}

func moduleRefine(c *call, self value, args arguments) value {
	if !c.HasBlock() {
		c.Raise(rt.ArgumentError, "no block given")
	}
	if c.Kind(args[0]) != rt.KindClass {
		c.Raise(rt.TypeError, "wrong argument type %s (expected Class or Module)", c.TypeName(args[0]))
	}
	refinement := refinementOf(c, c.Class(self), c.Class(args[0]))
	runAs(c, refinement.Value(), refinement, rt.Invocation{})
	c.NoteRefinement(refinement)
	return refinement.Value()
}

// refinementOf returns a module's one refinement of target, which it makes on first use.
func refinementOf(c *call, refiner, target *rt.Class) *rt.Class {
	c.Decide()
	all := c.Interp().Refinements([]*rt.Class{refiner})
	for _, refinement := range all {
		if c.Interp().RefinedBy(refinement) == target {
			return refinement
		}
	}
	refinement := c.NewAnonymousModule(rt.RefinementClass)
	c.SetIvar(refinement.Value(), rt.FieldTarget, target.Value())
	c.SetIvar(refinement.Value(), rt.FieldRefiner, refiner.Value())
	c.SetIvar(refiner.Value(), rt.FieldRefinements, classArray(c, append(all, refinement)))
	return refinement
}

func using(c *call, self value, args arguments) value {
	f, module := c.Caller(), plainModule(c, args[0])
	switch {
	case (f == nil || f.Code.Method != nil) && c.Kind(self) == rt.KindClass:
		c.Raise(rt.RuntimeError, "Module#using is not permitted in methods")
	case f == nil || f.Code.Method != nil:
		c.Raise(rt.RuntimeError, "main.using is permitted only at toplevel")
	case c.Interp().RefinedBy(module) != nil:
		c.Raise(rt.ArgumentError, "refinement module is not allowed")
	}
	c.Activate(f, module)
	return self
}

// hasRefinedMethod reports whether the caller's refinements give v a public method.
func hasRefinedMethod(c *call, v value, name *rt.Symbol) bool {
	m := c.Interp().FindRefined(usedModules(c), c.DispatchClass(v), name)
	return m != nil && m.Visibility == rt.Public && c.Interp().RefinedBy(m.Owner) != nil
}
