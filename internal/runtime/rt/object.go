package rt

import (
	"slices"
	"unsafe"
)

// Object is anything that keeps instance variables in slots.
type Object struct {
	Header
	shape *Shape // nil while there are no slots
	slots []Value
}

const objectSize = int(unsafe.Sizeof(Object{}))

// Shape names an object's slots. Objects that gained the same variables in the
// same order share one, whatever their class.
type Shape struct {
	names []*Symbol
	next  map[*Symbol]*Shape
}

// shapeCost is what a shape and its place in its parent's table take.
const shapeCost = 256

func (in *Interp) shapeAfter(s *Shape, name *Symbol) *Shape {
	if s == nil {
		s = &in.rootShape
	}
	next := s.next[name]
	if next == nil {
		names, cost := s.names, shapeCost+len(name.name)
		if s.next == nil {
			s.next = map[*Symbol]*Shape{}
		} else { // only the first child may extend its parent's list in place
			names, cost = slices.Clip(names), cost+16*len(names)
		}
		in.charge(cost)
		in.permanentBytes += cost
		next = &Shape{names: append(names, name)}
		s.next[name] = next
	}
	return next
}

type inlineObject[B any] struct {
	Object
	buf B
}

// RawNewObject makes an instance with room for as many variables as earlier
// instances of the class came to have.
func (in *Interp) RawNewObject(class *Class) *Object { return in.newObject(class, int(class.slotHint)) }

func (in *Interp) newObject(class *Class, n int) *Object {
	in.charge(objectSize + n*valueSize)
	var o *Object
	switch {
	case n == 0:
		o = new(Object)
	case n <= 2:
		x := new(inlineObject[[2]Value])
		o, x.slots = &x.Object, x.buf[:0]
	case n <= 3:
		x := new(inlineObject[[3]Value])
		o, x.slots = &x.Object, x.buf[:0]
	case n <= 5:
		x := new(inlineObject[[5]Value])
		o, x.slots = &x.Object, x.buf[:0]
	case n <= 8:
		x := new(inlineObject[[8]Value])
		o, x.slots = &x.Object, x.buf[:0]
	default:
		o = &Object{slots: make([]Value, 0, n)}
	}
	o.class, o.kind, o.flags = class, KindObject, flagSlots
	return o
}

// NewObject makes a plain instance of class without calling initialize.
func (c *Call) NewObject(class *Class) Value { return c.in.RawNewObject(class).Value() }

// IvarCache remembers where one instruction last found its variable.
type IvarCache struct {
	Name  *Symbol
	index uint
	// An object of shape from gains the variable by taking the shape to.
	from, to *Shape
}

// RawPlainSlot is the slot of an unlabelled object's variable, if the cache
// knows it.
func (v Value) RawPlainSlot(ic *IvarCache) *Value {
	if v.RawIsObject() && v.RawObject().label == 0 && v.RawObject().RawHas(ic) {
		return v.RawObject().RawSlot(ic)
	}
	return nil
}

// RawHas reports whether the object has the variable where the cache says. Its
// shape has a name for each slot.
func (o *Object) RawHas(ic *IvarCache) bool {
	return ic.index < uint(len(o.slots)) && *element(o.shape.names, ic.index) == ic.Name
}

// RawSlot is the variable, once RawHas has passed.
func (o *Object) RawSlot(ic *IvarCache) *Value { return element(o.slots, ic.index) }

// element is &list[i], for an i that is known to be in range.
func element[T any](list []T, i uint) *T {
	first := unsafe.SliceData(list)
	return (*T)(unsafe.Add(unsafe.Pointer(first), uintptr(i)*unsafe.Sizeof(*first)))
}

// RawIsOpen reports whether the object's variables may simply be written.
func (o *Object) RawIsOpen() bool { return o.flags == flagSlots }

// RawMayGain reports whether the cache knows how the object gains the variable, and there is room.
func (o *Object) RawMayGain(ic *IvarCache) bool {
	return o.shape == ic.from && ic.index < uint(cap(o.slots)) && ic.to != nil
}

// RawGain adds the variable, once RawMayGain has passed.
func (o *Object) RawGain(ic *IvarCache) { o.shape, o.slots = ic.to, o.slots[:ic.index+1] }

// RawTrySet writes a variable if the object is not frozen and the cache knows how.
func (o *Object) RawTrySet(ic *IvarCache, v *Value) bool {
	switch {
	case !o.RawIsOpen():
		return false
	case o.RawMayGain(ic):
		o.RawGain(ic)
	case !o.RawHas(ic):
		return false
	}
	*o.RawSlot(ic) = *v
	return true
}

func (o *Object) find(name *Symbol) int {
	if o == nil || o.shape == nil {
		return -1
	}
	return slices.Index(o.shape.names, name)
}

// variables is the object that keeps v's instance variables, if any does. A
// shared class keeps them in its overlay, and a string, array or hash in its
// singleton class, so that the usual ones pay nothing.
func (in *Interp) variables(v Value, create bool) *Object {
	if !v.RawIsRef() {
		return nil
	}
	h := v.RawHeader()
	switch {
	case h.flags&flagShared != 0:
		if h.kind == KindClass && (create || in.overlays[v.RawClass()] != nil) {
			return &in.overlay(v.RawClass()).variables
		}
		return nil
	case h.flags&flagSlots != 0:
		return v.RawObject()
	case create:
		singleton := in.Call.SingletonClass(v)
		if singleton.attachedVariables == nil {
			singleton.attachedVariables = &Object{Header: Header{class: BasicObjectClass, kind: KindObject}}
		}
	}
	return h.class.attachedVariables
}

// RawIvar reads an instance variable and fills the cache.
func (in *Interp) RawIvar(v Value, ic *IvarCache) Value {
	o := in.variables(v, false)
	if i := o.find(ic.Name); i >= 0 {
		ic.index, ic.to = uint(i), nil
		return o.slots[i]
	}
	return Value{}
}

// RawSetIvar writes an instance variable of an object that is not frozen, and
// fills the cache.
func (in *Interp) RawSetIvar(v Value, ic *IvarCache, x Value) {
	o := in.variables(v, true)
	if i := o.find(ic.Name); i >= 0 {
		ic.index, ic.to, o.slots[i] = uint(i), nil, x
		return
	}
	ic.index, ic.from, ic.to = uint(len(o.slots)), o.shape, in.shapeAfter(o.shape, ic.Name)
	if len(o.slots) == cap(o.slots) {
		in.charge(max(len(o.slots), 2) * valueSize)
		o.slots = slices.Grow(o.slots, max(len(o.slots), 2))
	}
	o.shape, o.slots = ic.to, append(o.slots, x)
	if class := o.class; class.flags&flagShared == 0 && len(o.slots) <= maxSlotHint {
		class.slotHint = max(class.slotHint, uint8(len(o.slots)))
	}
}

// maxSlotHint keeps one odd instance from inflating all later ones.
const maxSlotHint = 32

// Ivar reads an instance variable. A library may hide state under a name that
// does not start with @.
func (c *Call) Ivar(v Value, name *Symbol) (Value, bool) {
	c.Touch(v)
	o := c.in.variables(v, false)
	if i := o.find(name); i >= 0 {
		return o.slots[i], true
	}
	return Value{}, false
}

// SetIvar writes an instance variable.
func (c *Call) SetIvar(v Value, name *Symbol, x Value) {
	c.Mutate(v)
	c.in.RawSetIvar(v, &IvarCache{Name: name}, x)
}

// IvarNames lists v's instance variables in the order it gained them, hidden
// ones included.
func (c *Call) IvarNames(v Value) []*Symbol {
	c.Touch(v)
	if o := c.in.variables(v, false); o != nil && o.shape != nil {
		return slices.Clip(o.shape.names)
	}
	return nil
}

// RemoveIvar removes an instance variable and gives its value.
func (c *Call) RemoveIvar(v Value, name *Symbol) (Value, bool) {
	c.Mutate(v)
	o := c.in.variables(v, false)
	i := o.find(name)
	if i < 0 {
		return Value{}, false
	}
	var shape *Shape
	for _, kept := range o.shape.names {
		if kept != name {
			shape = c.in.shapeAfter(shape, kept)
		}
	}
	removed := o.slots[i]
	o.shape, o.slots = shape, slices.Delete(o.slots, i, i+1)
	return removed, true
}

// Field is Ivar through a cache that the library keeps for this interpreter.
func (c *Call) Field(v Value, field *IvarCache) Value {
	c.Touch(v)
	if slot := v.RawPlainSlot(field); slot != nil {
		return *slot
	}
	return c.in.RawIvar(v, &IvarCache{Name: field.Name})
}

// SetFields is SetIvar through such caches. Fields past the values get nil.
func (c *Call) SetFields(v Value, fields []IvarCache, values Args) {
	c.Mutate(v)
	for i := range fields {
		if x := values.At(i); v.RawKind() != KindObject || !v.RawObject().RawTrySet(&fields[i], &x) {
			c.in.RawSetIvar(v, &fields[i], x)
		}
	}
}
