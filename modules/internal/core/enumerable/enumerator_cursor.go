package enumerable

import (
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

func defineCursor(d rt.Definer) {
	d.Def("next()", fetching(true, item.value)).Does(rt.Consumes).Uses(rt.Iteration)
	d.Def("peek()", fetching(false, item.value)).Does(rt.Consumes).Uses(rt.Iteration)
	d.Def("next_values() -> Array", fetching(true, item.array))
	d.Def("peek_values() -> Array", fetching(false, item.array))
	d.Def("feed(value)", feed).Does(rt.Mutates)
	d.Def("rewind()", rewind)
}

// cursor is how far an enumerator has been read from outside. It counts through
// a plain array or integer range, and runs anything else as a coroutine.
type cursor struct {
	started   bool
	index     int
	coroutine *rt.Coroutine

	// ahead has been yielded, and when waiting is set not yet taken by next.
	ahead   item
	waiting bool
	// food is what the yield in progress will return, if fed is set.
	food value
	fed  bool
	// result is what each returned, once finished is set.
	result   value
	finished bool
}

func (k *cursor) trace(t *rt.Tracer) {
	t.Bytes(rt.SizeOf(k))
	t.Values([]value{k.ahead.a, k.ahead.b, k.food, k.result})
	if k.coroutine != nil {
		k.coroutine.Trace(t)
	}
}

func openCursor(c *call, self value) (*enumerator, *cursor) {
	initialized(c, self)
	e := rt.Write[enumerator](c, self)
	if e.cursor == nil {
		c.Charge(rt.SizeOf[cursor](nil))
		e.cursor = new(cursor)
	}
	return e, e.cursor
}

func (it item) array(c *call) value {
	var buffer [2]value
	return c.ArrayOf(it.values(c, buffer[:0])...)
}

func fetching(consume bool, present func(it item, c *call) value) rt.Func {
	return func(c *call, self value, _ arguments) value {
		e, k := openCursor(c, self)
		if !k.waiting && !k.finished {
			k.advance(c, self, e)
		}
		if !k.waiting {
			end := c.NewError(rt.StopIteration, "iteration reached an end")
			c.SetIvar(end, rt.FieldResult, k.result)
			return c.Fail(end)
		}
		k.waiting = !consume
		return present(k.ahead, c)
	}
}

func (k *cursor) advance(c *call, self value, e *enumerator) {
	if k.coroutine == nil && k.count(c, self, e) {
		k.started = true
		return
	}
	if k.coroutine == nil {
		k.started = true
		k.coroutine = c.NewCoroutine(func(c *call, suspend func(value)) { k.run(c, self, suspend) })
	}
	_, k.waiting = k.coroutine.Resume(c)
}

// count moves on by index, and reports false if the enumerator is not that simple.
func (k *cursor) count(c *call, self value, e *enumerator) bool {
	if e.method != symEach || len(e.args) > 0 || c.DispatchClass(self) != enumeratorClass {
		return false
	}
	if a, ok := plainArray(c, e.receiver); ok {
		k.ahead, k.waiting = one(a.At(k.index)), k.index < a.Len()
	} else if first, last, ok := plainIntegers(c, e.receiver); ok {
		k.ahead, k.waiting = one(rt.Int(first+k.index)), first <= last && uint(k.index) <= uint(last-first)
	} else {
		return false
	}
	k.fed = k.fed && k.index == 0
	k.index++
	k.result, k.finished = e.receiver, !k.waiting
	return true
}

// run is the body of the coroutine. After an error, the next call starts over.
func (k *cursor) run(c *call, self value, suspend func(value)) {
	defer func() { k.coroutine = nil }()
	k.result = walkMethod(c, self, symEach, rt.Invocation{}, func(it item) value {
		k.ahead = it
		suspend(rt.Nil)
		food := k.food
		k.food, k.fed = rt.Nil, false
		return food
	})
	k.finished = true
}

func feed(c *call, self value, args arguments) value {
	_, k := openCursor(c, self)
	if k.fed {
		c.Raise(rt.TypeError, "feed value already set")
	}
	k.food, k.fed = args[0], true
	return rt.Nil
}

func rewind(c *call, self value, _ arguments) value {
	c.Mutate(self)
	e := initialized(c, self)
	c.TrySend(e.receiver, symRewind)
	if k := e.cursor; k != nil && k.coroutine != nil {
		k.coroutine.Close()
	}
	e.cursor = nil
	return self
}
