package object

import (
	"time"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var (
	queueClass       = rt.NewClass(threadClass, "Queue", rt.ObjectClass)
	sizedQueueClass  = rt.NewClass(threadClass, "SizedQueue", queueClass)
	closedQueueError = rt.NewClass(rt.ObjectClass, "ClosedQueueError", rt.StopIteration)
)

// queue is the payload of a Queue or a SizedQueue.
type queue struct {
	items  value // an array
	closed bool
	max    int // or 0 for a Queue
	// takers wait for an item, and givers for room.
	takers, givers rt.Waiters
}

// CopyPayload implements [rt.Copier].
func (*queue) CopyPayload(c *call) { c.Raise(rt.TypeError, "can't copy %s", queueClass) }

func defineQueues(b *rt.Builder) {
	b.Class(closedQueueError)
	class := b.Class(queueClass).Allocator(func(c *call, class *rt.Class) value {
		return rt.NewData(c, class, queue{items: c.ArrayOf()})
	})
	b.Class(rt.ObjectClass).Const("Queue", queueClass.Value())
	class.Def("initialize(items = [])", func(c *call, self value, args arguments) value {
		if len(args) > 0 {
			given := c.Array(c.Convert(args[0], rt.KindArray, "Array", symToA))
			q := rt.Write[queue](c, self)
			c.MutArray(q.items).Append(c, given.Values()...)
			c.WakeAll(&q.takers)
		}
		return self
	})
	class.Def("push, <<, enq(item) -> self", func(c *call, self value, args arguments) value {
		return queuePush(c, self, args[0], rt.Forever)
	}).Does(rt.Mutates)
	class.Def("pop, shift, deq(non_block = false, timeout: nil)", queuePop)
	class.Def("size, length() -> Integer", func(c *call, self value, _ arguments) value { return rt.Int(rt.Read[queue](c, self).size(c)) })
	class.Def("empty?()", func(c *call, self value, _ arguments) value { return rt.Bool(rt.Read[queue](c, self).size(c) == 0) })
	class.Def("closed?()", func(c *call, self value, _ arguments) value { return rt.Bool(rt.Read[queue](c, self).closed) })
	class.Def("num_waiting() -> Integer", func(c *call, self value, _ arguments) value {
		q := rt.Read[queue](c, self)
		return rt.Int(q.takers.Len() + q.givers.Len())
	})
	class.Def("clear() -> self", func(c *call, self value, _ arguments) value {
		q := rt.Write[queue](c, self)
		c.MutArray(q.items).Resize(c, 0)
		c.WakeAll(&q.givers)
		return self
	})
	class.Def("close() -> self", func(c *call, self value, _ arguments) value {
		q := rt.Write[queue](c, self)
		q.closed = true
		c.WakeAll(&q.takers)
		c.WakeAll(&q.givers)
		return self
	})

	sized := b.Class(sizedQueueClass)
	b.Class(rt.ObjectClass).Const("SizedQueue", sizedQueueClass.Value())
	sized.Def("initialize(max)", setQueueMax)
	sized.Def("max=(max)", setQueueMax)
	sized.Def("max() -> Integer", func(c *call, self value, _ arguments) value { return rt.Int(rt.Read[queue](c, self).max) })
	sized.Def("push, <<, enq(item, non_block = false, timeout: nil) -> self", func(c *call, self value, args arguments) value {
		limit, waits := queueLimit(c, args.At(1))
		if q := rt.Read[queue](c, self); !waits && !q.accepts(c) {
			c.Raise(rt.ThreadError, "queue full")
		}
		return queuePush(c, self, args[0], limit)
	}).Does(rt.Mutates)
}

func (q *queue) size(c *call) int { return c.Array(q.items).Len() }

// accepts reports whether a push need not wait.
func (q *queue) accepts(c *call) bool { return q.closed || q.max == 0 || q.size(c) < q.max }

func setQueueMax(c *call, self value, args arguments) value {
	requireThreads(c, "SizedQueue.new", "use an Array, with push and shift")
	limit := c.Int(args[0])
	if limit <= 0 {
		c.Raise(rt.ArgumentError, "queue size must be positive")
	}
	q := rt.Write[queue](c, self)
	q.max = limit
	c.WakeAll(&q.givers)
	return args[0]
}

// queueLimit reads the non_block argument and the timeout keyword.
func queueLimit(c *call, nonBlock value) (limit time.Duration, waits bool) {
	timeout, _ := c.Keyword("timeout")
	if c.Truthy(nonBlock) && !c.IsNil(timeout) {
		c.Raise(rt.ArgumentError, "can't set a timeout if non_block is enabled")
	}
	return waitLimit(c, timeout), !c.Truthy(nonBlock)
}

func queuePush(c *call, self, item value, limit time.Duration) value {
	q := rt.Read[queue](c, self)
	if !q.accepts(c) && (limit == 0 || !c.WaitUntil(&q.givers, limit, func() bool { return q.accepts(c) })) {
		return rt.Nil
	}
	if q.closed {
		c.Raise(closedQueueError, "queue closed")
	}
	c.MutArray(rt.Write[queue](c, self).items).Push(c, item)
	c.WakeOne(&q.takers)
	return self
}

func queuePop(c *call, self value, args arguments) value {
	q := rt.Read[queue](c, self)
	limit, waits := queueLimit(c, args.At(0))
	if q.size(c) == 0 {
		switch hasThreads := !c.FirstRelease(); {
		case !waits:
			c.Raise(rt.ThreadError, "queue empty")
		case !hasThreads && limit == rt.Forever && !q.closed:
			c.Raise(rt.ThreadError, "the queue is empty and no other thread can fill it: test empty? first")
		case hasThreads && limit > 0:
			c.WaitUntil(&q.takers, limit, func() bool { return q.closed || q.size(c) > 0 })
		}
	}
	items := c.MutArray(rt.Write[queue](c, self).items)
	first := items.At(0)
	if items.Len() > 0 {
		items.Shift(1)
		c.WakeOne(&q.givers)
	}
	return first
}
