package machine

import (
	"fmt"

	bc "github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

func definee(c *rt.Call, s *rt.Scoping) *rt.Class {
	if s.Class == nil {
		return c.SingletonClass(s.Instance)
	}
	return s.Class
}

// define carries out Def and DefSingleton.
func define(c *rt.Call, f *rt.Frame, pc *instr) rt.Value {
	fn := f.Code.Func.Children[pc.B]
	name := rt.Intern(fn.Name)
	method := &rt.Method{Name: name, Original: name, Kind: rt.MethodScript}
	if pc.Op == bc.DefSingleton {
		method.Owner, method.Definee = c.SingletonClass(*f.At(pc.C)), f.Definee().Class
	} else {
		s := f.Definee()
		method.Owner, method.Visibility = definee(c, s), s.Visibility
		method.Definee = method.Owner
	}
	method.Code = rt.NewCode(fn, f.Code.Scoping, method)
	c.DefineMethod(method.Owner, name, method)
	return name.Value()
}

// openClass finds or makes a class, and starts its body.
func (m *machine) openClass(f *rt.Frame, pc *instr) *instr {
	c, fn := m.begin(f), f.Code.Func.Children[pc.C]
	var class *rt.Class
	if pc.Op == bc.SingletonClass {
		class = c.SingletonClass(*f.At(pc.B))
	} else {
		class = m.namedClass(c, f, pc, rt.Intern(fn.Name))
	}
	c.Decide()
	c.Finish(rt.Nil, rt.Nil)
	return m.enterBody(rt.NewCode(fn, &rt.Scoping{Class: class, Outer: f.Code.Scoping}, nil), above(f), class.Value(), 0)
}

func (m *machine) namedClass(c *rt.Call, f *rt.Frame, pc *instr, name *rt.Symbol) *rt.Class {
	scope, isModule := f.Code.Scoping.Class, pc.Op == bc.Module
	if pc.X&bc.ClassHasScope != 0 {
		scope = namespace(c, *f.At(pc.B))
	}
	super, hasSuper := rt.ObjectClass, pc.X&bc.ClassHasSuper != 0
	if hasSuper {
		v := *f.At(pc.B + 1)
		if c.Kind(v) != rt.KindClass || v.RawClass().IsModule() {
			c.Raise(rt.TypeError, "superclass must be an instance of Class (given %s)", describeSuper(c, v))
		}
		super = v.RawClass()
	}

	if promised := m.OwnConstant(scope, name); promised != nil && promised.Feature != "" {
		c.RunAutoload(scope, promised)
	}
	constant, owner := m.OwnConstant(scope, name), scope
	if constant == nil && scope == rt.ObjectClass {
		constant, owner = m.FindConstant(scope, name, true)
	}
	switch {
	case constant == nil && isModule:
		module := c.NewAnonymousModule(rt.ModuleClass)
		c.SetConst(scope, name, module.Value())
		return module
	case constant == nil:
		class := c.NewAnonymousClass(super)
		c.NameClass(scope, name, class)
		c.ConstAdded(scope, name)
		c.Inherited(class)
		return class
	case constant.Private && pc.X&bc.ClassHasScope != 0:
		c.RaisePrivateConstant(owner, name)
	}
	existing := c.ConstantValue(owner, constant)
	switch {
	case isModule && (c.Kind(existing) != rt.KindClass || !existing.RawClass().IsModule()):
		c.Raise(rt.TypeError, "%s is not a module%s", name, previousDefinition(constant))
	case !isModule && (c.Kind(existing) != rt.KindClass || existing.RawClass().IsModule()):
		c.Raise(rt.TypeError, "%s is not a class%s", name, previousDefinition(constant))
	case hasSuper && existing.RawClass().Superclass() != super:
		c.Raise(rt.TypeError, "superclass mismatch for class %s", name)
	}
	return existing.RawClass()
}

func previousDefinition(constant *rt.Constant) string {
	if constant.File == "" {
		return ""
	}
	return fmt.Sprintf("\n%s:%d: previous definition of %s was here", constant.File, constant.Line, constant.Name)
}

func describeSuper(c *rt.Call, v rt.Value) string {
	if c.Kind(v) <= rt.KindTrue {
		return c.TypeName(v)
	}
	return "an instance of " + c.ClassOf(v).String()
}
