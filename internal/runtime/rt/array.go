package rt

import "unsafe"

// Array is a Ruby array.
type Array struct {
	Header
	elems []Value
	// front counts the free slots just before elems, which make both Shift and
	// Unshift cheap.
	front int
}

const arraySize = int(unsafe.Sizeof(Array{}))

type inlineArray[B any] struct {
	Array
	buf B
}

// RawNewArray makes an empty array with room for n elements. A short one takes
// a single allocation.
func (in *Interp) RawNewArray(n int) *Array {
	in.charge(arraySize + Product(n, valueSize))
	var a *Array
	switch {
	case n == 0:
		a = new(Array)
	case n <= 2:
		x := new(inlineArray[[2]Value])
		a, x.elems = &x.Array, x.buf[:0]
	case n <= 4:
		x := new(inlineArray[[4]Value])
		a, x.elems = &x.Array, x.buf[:0]
	case n <= 8:
		x := new(inlineArray[[8]Value])
		a, x.elems = &x.Array, x.buf[:0]
	default:
		a = &Array{elems: allocate[Value](0, n)}
	}
	a.class, a.kind = ArrayClass, KindArray
	return a
}

// RawArrayOf makes an array of a copy of values.
func (in *Interp) RawArrayOf(values []Value) *Array {
	a := in.RawNewArray(len(values))
	a.elems = a.elems[:len(values)]
	if len(values) == 2 {
		a.elems[0], a.elems[1] = values[0], values[1]
	} else {
		copy(a.elems, values)
	}
	return a
}

// NewArray makes an empty array with room for n elements.
func (c *Call) NewArray(n int) *Array {
	a := c.in.RawNewArray(n)
	c.pin(&a.Header, arraySize+n*valueSize)
	return a
}

// ArrayOf makes an array of a copy of values.
func (c *Call) ArrayOf(values ...Value) Value {
	a := c.NewArray(len(values))
	a.elems = append(a.elems, values...)
	return a.Value()
}

// Len counts elements.
func (a *Array) Len() int { return len(a.elems) }

// At is element i, or nil when there is none.
func (a *Array) At(i int) Value {
	if uint(i) < uint(len(a.elems)) {
		return a.elems[i]
	}
	return Value{}
}

// RawHolds reports whether i is an unlabelled index of an element, from the front.
func (a *Array) RawHolds(i Value) bool { return i.p == tag(KindInt) && i.n < uint64(len(a.elems)) }

// Values is the array's own storage. Script code can resize an array, so a loop
// that may run any uses Len and At instead.
func (a *Array) Values() []Value { return a.elems }

// Push adds v at the end.
func (a *Array) Push(c *Call, v Value) {
	if len(a.elems) == cap(a.elems) {
		a.Grow(c, 1)
	}
	n := len(a.elems)
	a.elems = a.elems[:n+1]
	a.elems[n] = v
}

// RawTryPush adds v at the end if there is room.
func (a *Array) RawTryPush(v Value) bool {
	n := len(a.elems)
	if n == cap(a.elems) {
		return false
	}
	a.elems = a.elems[:n+1]
	a.elems[n] = v
	return true
}

// Append adds values at the end.
func (a *Array) Append(c *Call, values ...Value) {
	a.Grow(c, len(values))
	a.elems = append(a.elems, values...)
}

// Grow makes room to add n more elements.
func (a *Array) Grow(c *Call, n int) {
	if n <= cap(a.elems)-len(a.elems) {
		return
	}
	room := max(Sum(len(a.elems), n), grown(len(a.elems), valueSize), 4)
	c.Charge(Product(room-cap(a.elems), valueSize))
	a.elems, a.front = append(allocate[Value](0, room), a.elems...), 0
}

// Resize drops elements from the end, or adds nils there.
func (a *Array) Resize(c *Call, n int) {
	if n < len(a.elems) {
		clear(a.elems[n:])
	} else {
		a.Grow(c, n-len(a.elems))
	}
	a.elems = a.elems[:n]
}

// Pop takes the last element off, or gives nil.
func (a *Array) Pop() (last Value) {
	if n := len(a.elems) - 1; n >= 0 {
		last, a.elems[n] = a.elems[n], Value{}
		a.elems = a.elems[:n]
	}
	return last
}

// Clear drops every element, and the room they took.
func (a *Array) Clear() {
	clear(a.elems)
	a.elems, a.front = nil, 0
}

// Set stores v at i, filling any gap with nils.
func (a *Array) Set(c *Call, i int, v Value) {
	if i >= len(a.elems) {
		a.Resize(c, Sum(i, 1))
	}
	a.elems[i] = v
}

// Shift drops the first n elements.
func (a *Array) Shift(n int) {
	clear(a.elems[:n])
	if n == cap(a.elems) {
		a.elems, a.front = nil, 0
		return
	}
	a.elems, a.front = a.elems[n:], a.front+n
}

// Unshift adds values at the front.
func (a *Array) Unshift(c *Call, values ...Value) {
	n := len(values)
	if n == 0 {
		return
	}
	if n > a.front {
		// Room at the end is kept, or pushing and unshifting by turns would copy each time.
		front, back := n+len(a.elems)/2, min(cap(a.elems)-len(a.elems), len(a.elems))+1
		c.Charge((front + 1) * valueSize)
		all := allocate[Value](front+len(a.elems), front+len(a.elems)+back)
		copy(all[front:], a.elems)
		a.elems, a.front = all[front:], front
	}
	first := (*Value)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(a.elems)), -n*valueSize))
	a.elems, a.front = unsafe.Slice(first, cap(a.elems)+n)[:len(a.elems)+n], a.front-n
	copy(a.elems, values)
}
