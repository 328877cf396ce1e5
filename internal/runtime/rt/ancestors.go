package rt

import (
	"slices"
	"weak"
)

// maxAncestors bounds a chain of inheritance, whose lookups and lists would
// otherwise cost the square of its length.
const maxAncestors = 2000

// Ancestors lists where k's methods are looked up, in order. The caller must
// not change the list.
func (in *Interp) Ancestors(k *Class) []*Class {
	if k.flags&flagShared == 0 {
		if k.ancestors == nil || k.ancestorsEpoch != in.hierarchyEpoch {
			k.ancestors, k.ancestorsEpoch = in.linearize(k), in.hierarchyEpoch
			in.credit -= 8 * cap(k.ancestors) // measured at the next charge
		}
		return k.ancestors
	}
	if in.reshaped == nil && k.ancestors != nil {
		return k.ancestors
	}
	list := in.reshaped[k]
	if list == nil {
		list = in.linearize(k)
		if in.reshaped != nil {
			in.reshaped[k] = list
		}
	}
	return list
}

func (in *Interp) linearize(k *Class) []*Class {
	var inherited, list []*Class
	if k.super != nil {
		inherited = in.Ancestors(k.super)
	}
	prepended := in.mixIn(nil, in.mixins(k, true), nil)
	list = append(append(list, prepended...), k)
	for _, module := range in.mixIn(nil, in.mixins(k, false), inherited) {
		if !slices.Contains(prepended, module) {
			list = append(list, module)
		}
	}
	list = append(list, inherited...)
	if len(list) > maxAncestors {
		in.Call.Raise(SystemStackError, "a class can have at most %d ancestors", maxAncestors)
	}
	return list
}

// mixIn puts each module's ancestors at the front of list. One that is there
// already keeps its place, and those that follow it go after it.
func (in *Interp) mixIn(list, modules, inherited []*Class) []*Class {
	for _, module := range modules {
		at := 0
		for _, a := range in.Ancestors(module) {
			if i := slices.Index(list, a); i >= 0 {
				at = max(at, i+1)
			} else if !slices.Contains(inherited, a) {
				list = slices.Insert(list, at, a)
				at++
			}
		}
	}
	return list
}

func (in *Interp) mixins(k *Class, prepended bool) []*Class {
	pick := func(t *table) []*Class {
		if prepended {
			return t.prepends
		}
		return t.includes
	}
	if o := in.overlays[k]; o != nil {
		return slices.Concat(pick(&k.table), pick(&o.table))
	}
	return pick(&k.table)
}

// Inherits reports whether ancestor is k or among its ancestors.
func (in *Interp) Inherits(k, ancestor *Class) bool {
	if ancestor.module {
		return slices.Contains(in.Ancestors(k), ancestor)
	}
	for ; k != nil; k = k.super {
		if k == ancestor {
			return true
		}
	}
	return false
}

// IsA is v.is_a?(class).
func (c *Call) IsA(v Value, class *Class) bool { return c.in.Inherits(c.DispatchClass(v), class) }

// Include mixes module into k, without calling any hook.
func (c *Call) Include(k, module *Class) { c.mix(k, module, false, "include") }

// Prepend mixes module into k ahead of k itself, without calling any hook.
func (c *Call) Prepend(k, module *Class) { c.mix(k, module, true, "prepend") }

func (c *Call) mix(k, module *Class, prepend bool, verb string) {
	c.reopen(k)
	if c.in.Inherits(module, k) {
		c.Raise(ArgumentError, "cyclic %s detected", verb)
	}
	c.in.mix(k, module, prepend)
	for _, a := range c.in.Ancestors(module) {
		for _, m := range c.in.OwnMethods(a) {
			if prepend {
				c.in.noteRedefinition(k, m.Name)
			}
		}
	}
}

func (in *Interp) mix(k, module *Class, prepend bool) {
	if slices.Contains(in.mixins(k, prepend), module) {
		return
	}
	in.charge(16 * len(in.Ancestors(k)))
	t := in.tableFor(k)
	if prepend {
		t.prepends = append(t.prepends, module)
	} else {
		t.includes = append(t.includes, module)
	}
	if k.flags&flagShared != 0 {
		in.reshaped = map[*Class][]*Class{}
	}
	in.hierarchyEpoch++
	in.MethodEpoch++
	in.ConstantEpoch++
}

func (in *Interp) noteClass(class *Class) {
	if len(in.classes) == cap(in.classes) {
		in.classes = slices.DeleteFunc(in.classes, func(p weak.Pointer[Class]) bool { return p.Value() == nil })
		in.classes = slices.Grow(in.classes, len(in.classes))
	}
	in.classes = append(in.classes, weak.Make(class))
	in.keepClass(class)
	in.Ancestors(class)
}

// Subclasses lists the classes directly under k, newest first.
func (in *Interp) Subclasses(k *Class) []*Class {
	var found []*Class
	for _, library := range append([]*Library{&coreLibrary}, in.loaded...) {
		for _, class := range library.classes {
			if class.super == k && !class.singleton {
				found = append(found, class)
			}
		}
	}
	for _, p := range in.classes {
		if class := p.Value(); class != nil && class.super == k {
			found = append(found, class)
		}
	}
	slices.Reverse(found)
	return found
}
