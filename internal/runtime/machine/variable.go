package machine

import (
	bc "github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

func (m *machine) getIvar(self rt.Value, cache *rt.IvarCache) rt.Value {
	if !self.RawIsRef() {
		return m.labelled(rt.Nil, self.RawLabel(), 0)
	}
	return m.labelled(m.RawIvar(self, cache), m.ownLabel(self), 0)
}

func (m *machine) setIvar(free rt.Window, self rt.Value, cache *rt.IvarCache, v rt.Value) {
	if self.RawIs(rt.KindObject) && self.RawObject().RawTrySet(cache, &v) {
		return
	}
	c := m.PushCall(nil, nil, free)
	c.Mutate(self)
	m.RawSetIvar(self, cache, v)
	c.Finish(rt.Nil, rt.Nil)
}

// constant looks a constant up, and fills the instruction's cache.
func (m *machine) constant(c *rt.Call, f *rt.Frame, pc *instr) rt.Value {
	cache, scope := &f.Code.Consts[pc.B], f.Code.Scoping.Class
	var constant *rt.Constant
	var owner *rt.Class
	if pc.Op == bc.GetConst {
		constant, owner = m.FindLexical(f.Code.Scoping, cache.Name)
	} else {
		scope = namespace(c, *f.At(pc.C))
		if constant, owner = m.FindConstant(scope, cache.Name, false); constant != nil && constant.Private {
			return c.ConstMissing(scope, cache.Name)
		}
	}
	if constant == nil {
		return c.ConstMissing(scope, cache.Name)
	}
	v := c.ConstantValue(owner, constant)
	c.WarnIfDeprecated(owner, constant)
	cache.Value, cache.Scope, cache.Epoch = v, scope.Value(), m.ConstantEpoch
	return v
}

func namespace(c *rt.Call, v rt.Value) *rt.Class {
	if c.Kind(v) != rt.KindClass {
		c.Raise(rt.TypeError, "%s is not a class/module", c.Inspect(v))
	}
	return v.RawClass()
}

// classVarScope is the class whose variables f sees, or nil at the top level.
func classVarScope(f *rt.Frame) *rt.Class {
	s := f.Code.Scoping
	for s.Outer != nil && s.Class.IsSingleton() {
		s = s.Outer
	}
	if s.Outer == nil {
		return nil
	}
	return s.Class
}

func classVarOwner(c *rt.Call, f *rt.Frame) *rt.Class {
	class := classVarScope(f)
	if class == nil {
		c.Raise(rt.RuntimeError, "class variable access from toplevel")
	}
	return class
}

func classVar(c *rt.Call, f *rt.Frame, name *rt.Symbol) rt.Value {
	class := classVarOwner(c, f)
	v, ok := c.ClassVar(class, name)
	if !ok {
		c.RaiseName(rt.NameError, class.Value(), name, "uninitialized class variable %s in %s", name, class)
	}
	return v
}

var (
	symIndex     = rt.Intern("[]")
	symPreMatch  = rt.Intern("pre_match")
	symPostMatch = rt.Intern("post_match")
	symCaptures  = rt.Intern("captures")
)

func backRef(c *rt.Call, match rt.Value, pc *instr) rt.Value {
	switch {
	case c.IsNil(match):
		return rt.Nil
	case pc.X == bc.RefGroup:
		return c.Send(match, symIndex, rt.Int(pc.C))
	case pc.X == bc.RefBefore:
		return c.Send(match, symPreMatch)
	case pc.X == bc.RefAfter:
		return c.Send(match, symPostMatch)
	}
	var last rt.Value
	for _, group := range c.Array(c.Send(match, symCaptures)).Values() {
		if !c.IsNil(group) {
			last = group
		}
	}
	return last
}

func (m *machine) defined(c *rt.Call, f *rt.Frame, pc *instr) (found bool) {
	self := *f.At(0)
	if pc.X == bc.DefinedSuper {
		return f.Code.Method != nil && m.FindSuper(c.DispatchClass(self), f.Code.Method) != nil
	}
	switch name := f.Code.Names[pc.B]; pc.X {
	case bc.DefinedIvar:
		_, found = c.Ivar(self, name)
	case bc.DefinedGlobal:
		found = m.HasGlobal(name)
	case bc.DefinedClassVar:
		class := classVarScope(f)
		if class == nil {
			class = rt.ObjectClass
		}
		found = m.HasClassVar(class, name)
	case bc.DefinedConst:
		constant, _ := m.FindLexical(f.Code.Scoping, name)
		found = constant != nil
	case bc.DefinedScoped:
		if scope := *f.At(pc.C); c.Kind(scope) == rt.KindClass {
			constant, _ := m.FindConstant(scope.RawClass(), name, false)
			found = constant != nil && !constant.Private
		}
	case bc.DefinedSelfMethod:
		found = c.HasMethod(self, name, true)
	case bc.DefinedMethod:
		receiver := *f.At(pc.C)
		method := m.FindMethod(c.DispatchClass(receiver), name)
		found = method != nil && method.Visibility == rt.Protected && c.IsA(self, method.Owner) || c.HasMethod(receiver, name, false)
	}
	return found
}
