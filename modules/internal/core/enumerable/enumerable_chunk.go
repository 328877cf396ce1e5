package enumerable

import (
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

func defineChunking(d rt.Definer) {
	d.Def("chunk(&block)", chunk).Does(rt.KeepsBlock).Enumerates(sizeOf)
	d.Def("chunk_while(&block)", slicingBetween(false)).Does(rt.KeepsBlock).Uses(rt.Iteration)
	d.Def("slice_when(&block)", slicingBetween(true)).Does(rt.KeepsBlock).Uses(rt.Iteration)
	d.Def("slice_before(pattern = nil, &block)", sliceBefore).Does(rt.KeepsBlock)
	d.Def("slice_after(pattern = nil, &block)", sliceAfter).Does(rt.KeepsBlock)
}

var symChunk = rt.Intern("chunk")

func blockAsProc(c *call) *rt.Proc {
	if !c.HasBlock() {
		c.Raise(rt.ArgumentError, "tried to create Proc object without a block")
	}
	return c.KeepBlock()
}

// grouper gathers runs of elements, and yields each as it ends.
type grouper struct {
	pending *rt.Array
	out     *rt.Proc
	// key goes out with each run when keyed is set.
	key   value
	keyed bool
}

func (g *grouper) flush(c *call) {
	if g.pending.Len() == 0 {
		return
	}
	run := drain(c, g.pending)
	if g.keyed {
		run = c.ArrayOf(g.key, run)
	}
	c.CallProc(g.out, run)
}

// grouping makes the enumerator of the runs that place puts the elements of
// source in. Criterion is the block or pattern that place has captured.
func grouping(c *call, source, criterion value, place func(c *call, g *grouper, v value)) value {
	body := c.NewProc(-1, false, func(c *call, _ value, args arguments) value {
		g := &grouper{pending: c.NewArray(0), out: rt.Read[yielder](c, args[0]).proc(c)}
		walk(c, source, func(it item) value {
			place(c, g, it.value(c))
			return rt.Nil
		})
		g.flush(c)
		return rt.Nil
	}, source, criterion)
	return NewEnumerator(c, newGenerator(c, body), symEach, nil, false, nil)
}

func chunk(c *call, self value, _ arguments) value {
	block := c.KeepBlock()
	return grouping(c, self, block.Value(), func(c *call, g *grouper, v value) {
		key, reserved := c.CallProc(block, v), ""
		if c.Kind(key) == rt.KindSymbol && strings.HasPrefix(c.Symbol(key).String(), "_") {
			reserved = c.Symbol(key).String()
		}
		switch {
		case c.IsNil(key) || reserved == "_separator":
			g.flush(c)
			return
		case reserved != "" && reserved != "_alone":
			c.Raise(rt.RuntimeError, "symbols beginning with an underscore are reserved")
		case reserved != "" || g.pending.Len() == 0 || !c.Equal(g.key, key):
			g.flush(c)
			g.key, g.keyed = key, true
		}
		g.pending.Push(c, v)
	})
}

// slicingBetween makes a method that cuts between two neighbours when the block's
// answer for them is cut.
func slicingBetween(cut bool) rt.Func {
	return func(c *call, self value, _ arguments) value {
		block := blockAsProc(c)
		return grouping(c, self, block.Value(), func(c *call, g *grouper, v value) {
			if n := g.pending.Len(); n > 0 && c.Truthy(c.CallProc(block, g.pending.At(n-1), v)) == cut {
				g.flush(c)
			}
			g.pending.Push(c, v)
		})
	}
}

// boundary is the pattern or block of slice_before or slice_after, and its test.
func boundary(c *call, args arguments) (value, func(c *call, v value) bool) {
	if block := c.KeepBlock(); block != nil {
		return block.Value(), func(c *call, v value) bool { return c.Truthy(c.CallProc(block, v)) }
	}
	c.CheckArity(len(args), 1, 1)
	pattern := args[0]
	return pattern, func(c *call, v value) bool { return c.CaseEqual(pattern, v) }
}

func sliceBefore(c *call, self value, args arguments) value {
	if c.HasBlock() {
		c.CheckArity(len(args), 0, 0)
	}
	criterion, starts := boundary(c, args)
	return grouping(c, self, criterion, func(c *call, g *grouper, v value) {
		if starts(c, v) {
			g.flush(c)
		}
		g.pending.Push(c, v)
	})
}

func sliceAfter(c *call, self value, args arguments) value {
	if c.HasBlock() && len(args) > 0 {
		c.Raise(rt.ArgumentError, "both pattern and block are given")
	}
	criterion, finishes := boundary(c, args)
	return grouping(c, self, criterion, func(c *call, g *grouper, v value) {
		g.pending.Push(c, v)
		if finishes(c, v) {
			g.flush(c)
		}
	})
}
