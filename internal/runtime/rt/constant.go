package rt

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Constant is one entry of a constant table.
type Constant struct {
	Name    *Symbol
	Private bool
	// Deprecated makes each use warn.
	Deprecated bool
	// File and Line say where a script defined it.
	File string
	Line int
	// Class is the class of a constant that each interpreter makes on first use.
	Class *Class
	// Feature is what to require for a constant that autoload has promised.
	Feature string
	make    func(c *Call) Value
	value   Value
	order   uint32
}

// RawValue is the constant's value, or nil while it has not been made.
func (k *Constant) RawValue() Value { return k.value }

// OwnConstant is what k itself holds under name, or nil.
func (in *Interp) OwnConstant(k *Class, name *Symbol) *Constant {
	if k.flags&flagShared != 0 {
		if o := in.overlays[k]; o != nil {
			if constant, ok := o.constants[name]; ok {
				return constant
			}
		}
	}
	return k.constants[name]
}

// OwnConstants lists what k itself holds, in the order of definition.
func (in *Interp) OwnConstants(k *Class) []*Constant {
	return merged(k, in.tableOf(k), func(t *table) map[*Symbol]*Constant { return t.constants },
		func(c *Constant) uint32 { return c.order })
}

// FindConstant looks in k and its ancestors, and gives the class that holds the
// constant too. Object's constants count for other classes only with toplevel.
func (in *Interp) FindConstant(k *Class, name *Symbol, toplevel bool) (*Constant, *Class) {
	for _, a := range in.Ancestors(k) {
		if a == ObjectClass && k != ObjectClass && !toplevel {
			continue
		}
		if constant := in.OwnConstant(a, name); constant != nil {
			return constant, a
		}
	}
	if toplevel && k.module {
		return in.FindConstant(ObjectClass, name, true)
	}
	return nil, nil
}

// FindLexical looks a bare constant up as code inside scoping would.
func (in *Interp) FindLexical(scoping *Scoping, name *Symbol) (*Constant, *Class) {
	for s := scoping; s.Outer != nil; s = s.Outer {
		if constant := in.OwnConstant(s.Class, name); constant != nil {
			return constant, s.Class
		}
	}
	k := scoping.Class
	if k.singleton && k.attached.RawKind() == KindClass {
		if constant, owner := in.FindConstant(k, name, false); constant != nil {
			return constant, owner
		}
		if constant, owner := in.FindConstant(k.attached.RawClass(), name, true); constant != nil {
			return constant, owner
		}
	}
	return in.FindConstant(k, name, true)
}

// ConstantValue is the value of a constant that owner holds.
func (c *Call) ConstantValue(owner *Class, constant *Constant) Value {
	if constant.Feature != "" {
		c.RunAutoload(owner, constant)
		return c.Const(owner, constant.Name)
	}
	if constant.make == nil {
		return constant.value
	}
	made := *constant
	// Under a call of its own, so that what this one has read does not label it.
	made.value, made.make = c.Fresh(constant.make), nil
	c.in.storeConstant(owner, made)
	return made.value
}

// Const is k.const_get(name).
func (c *Call) Const(k *Class, name *Symbol) Value {
	if constant, owner := c.in.FindConstant(k, name, true); constant != nil {
		return c.ConstantValue(owner, constant)
	}
	return c.ConstMissing(k, name)
}

// ConstMissing calls k.const_missing, which normally raises NameError.
func (c *Call) ConstMissing(k *Class, name *Symbol) Value {
	if v, ok := c.TrySend(k.Value(), symConstMissing, name.Value()); ok {
		return v
	}
	return c.RaiseUninitialized(k, name)
}

// RaiseUninitialized raises the NameError for a constant that k lacks.
func (c *Call) RaiseUninitialized(k *Class, name *Symbol) Value {
	if constant, owner := c.in.FindConstant(k, name, false); constant != nil && constant.Private {
		return c.RaisePrivateConstant(owner, name)
	}
	return c.RaiseName(NameError, k.Value(), name, "uninitialized constant %s", constantPath(k, name))
}

func constantPath(k *Class, name *Symbol) string {
	if k == ObjectClass {
		return name.name
	}
	return k.String() + "::" + name.name
}

// RaisePrivateConstant raises the NameError for a constant that may not be named from here.
func (c *Call) RaisePrivateConstant(owner *Class, name *Symbol) Value {
	return c.RaiseName(NameError, owner.Value(), name, "private constant %s::%s referenced", owner, name)
}

// WarnIfDeprecated is the warning for using a constant that owner holds.
func (c *Call) WarnIfDeprecated(owner *Class, constant *Constant) {
	if constant.Deprecated {
		c.WarnDeprecated("constant " + owner.String() + "::" + constant.Name.name + " is deprecated")
	}
}

// SetConst is k.const_set(name, v). It names an anonymous class.
func (c *Call) SetConst(k *Class, name *Symbol, v Value) {
	c.setConst(k, name, v)
	c.ConstAdded(k, name)
}

// NameClass is SetConst without the hook, which a class statement calls before inherited.
func (c *Call) NameClass(k *Class, name *Symbol, class *Class) { c.setConst(k, name, class.Value()) }

// ConstAdded calls k.const_added.
func (c *Call) ConstAdded(k *Class, name *Symbol) { c.TrySend(k.Value(), symConstAdded, name.Value()) }

func (c *Call) setConst(k *Class, name *Symbol, v Value) {
	c.reopen(k)
	c.in.charge(methodSize)
	if v.RawKind() == KindClass {
		if class := v.RawClass(); class.name == "" || strings.HasPrefix(class.name, "#<") && k.name != "" {
			c.in.RaiseControl(v.RawLabel()) // it decides which class is named
			c.rename(class, qualify(k, name.name))
		}
	}
	site := c.in.Site()
	constant := Constant{Name: name, value: v, File: site.File, Line: site.Line}
	if old := c.in.OwnConstant(k, name); old != nil && old.Feature == "" {
		constant.Private, constant.order = old.Private, old.order
		c.Warn("already initialized constant " + qualify(k, name.name))
		if old.File != "" {
			c.warnAt(old.File, old.Line, "previous definition of "+name.name+" was here")
		}
	}
	c.in.storeConstant(k, constant)
}

// rename names a class, and if the name is permanent those within it that had
// only temporary ones.
func (c *Call) rename(class *Class, name string) {
	class.SetName(name)
	if strings.HasPrefix(name, "#<") {
		return
	}
	c.Enter()
	for _, constant := range c.in.OwnConstants(class) {
		if v := constant.value; v.RawKind() == KindClass && strings.HasPrefix(v.RawClass().name, "#<") {
			c.rename(v.RawClass(), qualify(class, constant.Name.name))
		}
	}
	c.Leave()
}

// MarkConst stores a copy of a constant that k holds, made private, public or deprecated.
func (c *Call) MarkConst(k *Class, changed Constant) {
	c.reopen(k)
	c.in.storeConstant(k, changed)
}

// RemoveConst removes a constant that k holds.
func (c *Call) RemoveConst(k *Class, name *Symbol) {
	c.reopen(k)
	c.in.removeConstant(k, name)
}

func (in *Interp) removeConstant(k *Class, name *Symbol) {
	in.storeConstant(k, Constant{Name: name})
	t := in.tableFor(k)
	if k.flags&flagShared != 0 {
		t.constants[name] = nil
	} else {
		delete(t.constants, name)
	}
}

func (in *Interp) storeConstant(k *Class, constant Constant) {
	t := in.tableFor(k)
	if t.constants == nil {
		t.constants = map[*Symbol]*Constant{}
	}
	if constant.order == 0 {
		constant.order = in.nextOrder()
	}
	t.constants[constant.Name] = &constant
	in.ConstantEpoch++
}

// ClassVarScopes lists the classes whose variables k sees, nearest first.
func (in *Interp) ClassVarScopes(k *Class) []*Class {
	if k.singleton && k.attached.RawKind() == KindClass {
		return append([]*Class{k}, in.Ancestors(k.attached.RawClass())...)
	}
	return in.Ancestors(k)
}

// classVarHolders finds the first and last of those classes to have the variable.
func (in *Interp) classVarHolders(k *Class, name *Symbol) (nearest, highest *Class) {
	for _, a := range in.ClassVarScopes(k) {
		if t := in.tableOf(a); t != nil {
			if _, ok := t.classVars[name]; ok {
				nearest, highest = cmp.Or(nearest, a), a
			}
		}
	}
	return nearest, highest
}

// HasClassVar reports whether k sees a class variable.
func (in *Interp) HasClassVar(k *Class, name *Symbol) bool {
	nearest, _ := in.classVarHolders(k, name)
	return nearest != nil
}

// ClassVar reads a class variable as k sees it.
func (c *Call) ClassVar(k *Class, name *Symbol) (Value, bool) {
	nearest, highest := c.in.classVarHolders(k, name)
	if highest == nil {
		return Value{}, false
	}
	if nearest != highest {
		c.Raise(RuntimeError, "class variable %s of %s is overtaken by %s", name, nearest, highest)
	}
	return c.in.tableOf(highest).classVars[name], true
}

// SetClassVar writes a class variable as k sees it.
func (c *Call) SetClassVar(k *Class, name *Symbol, v Value) {
	c.reopen(k)
	_, holder := c.in.classVarHolders(k, name)
	if holder == nil {
		c.in.charge(methodSize)
		holder = k
	}
	t := c.in.tableFor(holder)
	if t.classVars == nil {
		t.classVars = map[*Symbol]Value{}
	}
	t.classVars[name] = v
}

// OwnClassVars lists the class variables that k itself holds, by name.
func (in *Interp) OwnClassVars(k *Class) []*Symbol {
	t := in.tableOf(k)
	if t == nil {
		return nil
	}
	return slices.SortedFunc(maps.Keys(t.classVars), func(a, b *Symbol) int { return strings.Compare(a.name, b.name) })
}

// RemoveClassVar removes a class variable that k itself holds, and gives its value.
func (c *Call) RemoveClassVar(k *Class, name *Symbol) Value {
	c.reopen(k)
	variables := c.in.tableFor(k).classVars
	v := variables[name]
	delete(variables, name)
	return v
}
