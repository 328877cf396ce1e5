package rt

import "slices"

// RefinementClass is the class of the modules that refine makes.
var RefinementClass = NewClass(ObjectClass, "Refinement", ModuleClass)

// The hidden instance variables that tie refinements together. A module has an
// array of its refinements, and each of those has its target and that module.
var (
	FieldRefinements = Intern("refinements")
	FieldTarget      = Intern("target")
	FieldRefiner     = Intern("refiner")
)

// An Activation is one call of using. It applies to the code that follows it.
type Activation struct {
	Module       *Class
	File         string
	Line, Column int
}

// hidden reads a hidden instance variable of a class. Whoever set it has raised
// the control label, as for any change to a class.
func (in *Interp) hidden(k *Class, name *Symbol) Value {
	o := in.variables(k.Value(), false)
	if i := o.find(name); i >= 0 {
		return o.slots[i]
	}
	return Nil
}

// RefinedBy returns the class that k refines, or nil if k is no refinement.
func (in *Interp) RefinedBy(k *Class) *Class {
	if target := in.hidden(k, FieldTarget); target.RawKind() == KindClass {
		return target.RawClass()
	}
	return nil
}

// Activate is using: it makes the refinements of module apply to the rest of the
// scope that f runs in.
func (c *Call) Activate(f *Frame, module *Class) {
	c.Decide()
	c.Charge(SizeOf[Activation](nil))
	site, s := f.Code.site(f.PC), f.Code.Scoping
	s.Using = append(s.Using, Activation{module, site.File, site.Line, site.Column})
	c.in.MethodEpoch++
}

// NoteRefinement turns off the fast paths that would pass over a refinement's methods.
func (c *Call) NoteRefinement(refinement *Class) {
	for _, k := range c.in.Ancestors(refinement) {
		for _, m := range c.in.OwnMethods(k) {
			c.in.noteRedefinition(c.in.RefinedBy(refinement), m.Name)
		}
	}
}

// UsedModules lists the modules whose refinements apply where f is, the latest
// first. Inside a refinement's methods, those of its own module apply.
func (in *Interp) UsedModules(f *Frame) (modules []*Class) {
	if m := f.Code.Method; m != nil && m.Owner.module {
		if refiner := in.hidden(m.Owner, FieldRefiner); refiner.RawKind() == KindClass {
			modules = append(modules, refiner.RawClass())
		}
	}
	for s := f.Code.Scoping; s != nil; s = s.Outer {
		for _, a := range slices.Backward(s.Using) {
			here := f.Code.site(f.PC)
			if here.File != a.File || here.Line > a.Line || here.Line == a.Line && here.Column > a.Column {
				modules = append(modules, in.Ancestors(a.Module)...)
			}
		}
	}
	return modules
}

// Refinements lists the refinements of some modules, in their order.
func (in *Interp) Refinements(modules []*Class) (list []*Class) {
	for _, module := range modules {
		if own := in.hidden(module, FieldRefinements); own.RawKind() == KindArray {
			for _, refinement := range own.RawArray().Values() {
				list = append(list, refinement.RawClass())
			}
		}
	}
	return list
}

// FindRefined is FindMethod for code that uses the refinements of some modules.
func (in *Interp) FindRefined(modules []*Class, k *Class, name *Symbol) *Method {
	if len(modules) == 0 {
		return in.FindMethod(k, name)
	}
	return in.searchRefined(in.Refinements(modules), in.Ancestors(k), name)
}

// searchRefined looks in each ancestor's refinements just before the ancestor.
func (in *Interp) searchRefined(refinements, ancestors []*Class, name *Symbol) *Method {
	var order []*Class
	for _, a := range ancestors {
		for _, refinement := range refinements {
			if in.RefinedBy(refinement) == a {
				order = append(order, refinement)
			}
		}
		order = append(order, a)
	}
	return in.searchMethod(order, name)
}

// superOfRefined is FindSuper for a method of a refinement of target.
func (in *Interp) superOfRefined(k, target *Class, m *Method) *Method {
	ancestors := in.Ancestors(k)
	return in.searchMethod(ancestors[max(slices.Index(ancestors, target), 0):], m.Original)
}

// RefinedSymbolProc is &:name for code that uses the refinements of some modules.
func (c *Call) RefinedSymbolProc(modules []*Class, name *Symbol) *Proc {
	holds := []Value{name.Value()}
	for _, module := range modules {
		holds = append(holds, module.Value())
	}
	return c.NewHoldingProc(-2, true, sendRefined, holds...)
}

func init() { SavedFunc("refined Symbol#to_proc", sendRefined) }

// sendRefined is a proc that holds a name, and then the modules that are used.
func sendRefined(c *Call, held []Value, args Args) Value {
	if len(args) == 0 {
		c.Raise(ArgumentError, "no receiver given")
	}
	name, call := c.Symbol(held[0]), c.Forward(args[1:])
	modules := make([]*Class, len(held)-1)
	for i, module := range held[1:] {
		modules[i] = c.Class(module)
	}
	if m := c.in.FindRefined(modules, c.DispatchClass(args[0]), name); m != nil && m.Visibility == Public {
		return c.Invoke(m, args[0], call)
	}
	call.Public = true
	return c.SendWith(args[0], name, call)
}
