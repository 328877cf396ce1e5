package rt

import (
	"reflect"
	"unsafe"
)

// Data is an object with a Go payload, such as a Time or a Set. The memory
// meter and the gate find what a payload holds by reflection, which sees
// fields, slices, maps and pointers but not what a func has captured.
type Data struct {
	Object
	payload any // a pointer
}

type inlineData[T any] struct {
	Data
	value T
}

// NewData makes an instance of class around a copy of payload.
func NewData[T any](c *Call, class *Class, payload T) Value {
	size := int(unsafe.Sizeof(inlineData[T]{}))
	c.in.charge(size)
	d := &inlineData[T]{value: payload}
	d.class, d.kind, d.flags, d.payload = class, KindData, flagSlots, &d.value
	c.pin(&d.Header, size)
	return d.Value()
}

// As reads v's payload if it is a T.
func As[T any](c *Call, v Value) (*T, bool) {
	if c.Kind(v) != KindData {
		return nil, false
	}
	payload, ok := v.data().payload.(*T)
	if ok {
		c.watch(v.RawHeader())
	} else {
		c.checkKept(v, reflect.TypeFor[T]())
	}
	return payload, ok
}

// Read reads v's payload, raising TypeError unless it is a T.
func Read[T any](c *Call, v Value) *T {
	payload, ok := As[T](c, v)
	if !ok {
		c.Raise(TypeError, "wrong argument type %s", c.TypeName(v))
	}
	return payload
}

// Write is [Read] for a payload that is about to change.
func Write[T any](c *Call, v Value) *T {
	payload := Read[T](c, v)
	c.Mutate(v)
	return payload
}

// State is this interpreter's one object with a T for payload, made on first
// use. It holds what is global in CRuby, such as the random generator, so that
// [Read] and [Write] give that state labels like any other.
func State[T any](c *Call) Value {
	key := reflect.TypeFor[T]()
	v, ok := c.in.state[key]
	if !ok {
		if c.in.state == nil {
			c.in.state = map[reflect.Type]Value{}
		}
		v = NewData(c, ObjectClass, *new(T))
		c.in.state[key] = v
	}
	return v
}

// Copier is a payload that needs more than assignment to be copied.
type Copier interface {
	// CopyPayload is called on the new payload, once it has been assigned from
	// the old, to stop the two from sharing what is mutable.
	CopyPayload(c *Call)
}

// Copy makes a shallow, unfrozen copy of v with its instance variables, as dup
// does before it calls initialize_copy. A value without identity is its own copy.
func (c *Call) Copy(v Value) Value {
	c.Touch(v)
	var copied Value
	switch v.RawKind() {
	case KindString:
		s := v.RawString().RawCopy(c.in)
		c.made(&s.Header, stringSize)
		copied = s.Value()
	case KindArray:
		copied = c.ArrayOf(v.RawArray().elems...)
	case KindHash:
		h := c.NewHash(v.RawHash().Len())
		h.CopyFrom(c, v.RawHash())
		h.defaults = v.RawHash().defaults
		copied = h.Value()
	case KindRange:
		c.in.charge(rangeSize)
		r := *v.RawRange()
		r.flags &^= flagFrozen
		copied = r.Value()
	case KindProc:
		c.in.charge(procSize)
		p := *v.RawProc()
		p.flags &^= flagFrozen
		copied = p.Value()
	case KindObject:
		copied = c.NewObject(c.ClassOf(v))
	case KindData:
		copied = c.copyData(v.data())
	case KindClass:
		copied = c.copyClass(v.RawClass()).Value()
	default:
		return v
	}
	if v.RawKind() != KindClass {
		copied.RawHeader().class = c.ClassOf(v)
	}
	if from := c.in.variables(v, false); from != nil && len(from.slots) > 0 {
		c.Charge(len(from.slots) * valueSize)
		to := c.in.variables(copied, true)
		to.shape, to.slots = from.shape, append(to.slots[:0], from.slots...)
	}
	return copied
}

func (c *Call) copyData(from *Data) Value {
	old := reflect.ValueOf(from.payload).Elem()
	size := int(unsafe.Sizeof(*from) + old.Type().Size())
	c.in.charge(size)
	payload := reflect.New(old.Type())
	payload.Elem().Set(old)
	d := &Data{payload: payload.Interface()}
	d.class, d.kind, d.flags = from.class, KindData, flagSlots
	c.pin(&d.Header, size)
	if copier, ok := d.payload.(Copier); ok {
		copier.CopyPayload(c)
	}
	return d.Value()
}

// Adopt makes a fresh string, array, hash, range or proc an instance of class,
// which inherits from its own. A range is left unfrozen, to be initialized.
func (c *Call) Adopt(fresh Value, class *Class) Value {
	fresh.RawHeader().class = class
	if fresh.RawKind() == KindRange {
		fresh.RawHeader().flags &^= flagFrozen
	}
	return fresh
}

// Allocate makes an instance of class without calling initialize.
func (c *Call) Allocate(class *Class) Value {
	if class.singleton {
		c.Raise(TypeError, "can't create instance of singleton class")
	}
	if allocate := class.allocator(); allocate != nil {
		return allocate(c, class)
	}
	return c.NewObject(class)
}

// New is class.new(args...).
func (c *Call) New(class *Class, args ...Value) Value { return c.Send(class.Value(), symNew, args...) }
