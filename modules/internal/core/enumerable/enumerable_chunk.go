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

// A placer adds v to the run in progress, or ends that run. Criterion is the
// method's block or pattern.
type placer func(c *call, g *grouper, criterion, v value)

// placers holds each way of grouping, by the name that snapshots keep it under.
var placers = map[string]placer{
	"chunk":                placeByKey,
	"slice_when":           placeBetween(true),
	"chunk_while":          placeBetween(false),
	"slice_before":         placeBefore(blockAccepts),
	"slice_before pattern": placeBefore((*call).CaseEqual),
	"slice_after":          placeAfter(blockAccepts),
	"slice_after pattern":  placeAfter((*call).CaseEqual),
}

// grouping makes the enumerator of the runs that a placer puts the elements of source in.
func grouping(c *call, source, criterion value, placer string) value {
	body := c.NewHoldingProc(-1, false, yieldGroups, source, criterion, rt.Intern(placer).Value())
	return NewEnumerator(c, newGenerator(c, body), symEach, nil, false, nil)
}

func yieldGroups(c *call, held []value, args arguments) value {
	source, criterion, place := held[0], held[1], placers[c.Symbol(held[2]).String()]
	g := &grouper{pending: c.NewArray(0), out: rt.Read[yielder](c, args[0]).proc(c)}
	walk(c, source, func(it item) value {
		place(c, g, criterion, it.value(c))
		return rt.Nil
	})
	g.flush(c)
	return rt.Nil
}

func chunk(c *call, self value, _ arguments) value {
	return grouping(c, self, c.KeepBlock().Value(), "chunk")
}

func placeByKey(c *call, g *grouper, block, v value) {
	key, reserved := c.CallProc(c.Proc(block), v), ""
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
}

// slicingBetween makes a method that cuts between two neighbours when the block
// returns cut for them.
func slicingBetween(cut bool) rt.Func {
	placer := "chunk_while"
	if cut {
		placer = "slice_when"
	}
	return func(c *call, self value, _ arguments) value { return grouping(c, self, blockAsProc(c).Value(), placer) }
}

func placeBetween(cut bool) placer {
	return func(c *call, g *grouper, block, v value) {
		if n := g.pending.Len(); n > 0 && c.Truthy(c.CallProc(c.Proc(block), g.pending.At(n-1), v)) == cut {
			g.flush(c)
		}
		g.pending.Push(c, v)
	}
}

func blockAccepts(c *call, block, v value) bool { return c.Truthy(c.CallProc(c.Proc(block), v)) }

// slicingAt is slice_before or slice_after, with a block or a pattern.
func slicingAt(c *call, self value, args arguments, placer string) value {
	if block := c.KeepBlock(); block != nil {
		return grouping(c, self, block.Value(), placer)
	}
	c.CheckArity(len(args), 1, 1)
	return grouping(c, self, args[0], placer+" pattern")
}

func sliceBefore(c *call, self value, args arguments) value {
	if c.HasBlock() {
		c.CheckArity(len(args), 0, 0)
	}
	return slicingAt(c, self, args, "slice_before")
}

func placeBefore(starts func(c *call, criterion, v value) bool) placer {
	return func(c *call, g *grouper, criterion, v value) {
		if starts(c, criterion, v) {
			g.flush(c)
		}
		g.pending.Push(c, v)
	}
}

func sliceAfter(c *call, self value, args arguments) value {
	if c.HasBlock() && len(args) > 0 {
		c.Raise(rt.ArgumentError, "both pattern and block are given")
	}
	return slicingAt(c, self, args, "slice_after")
}

func placeAfter(finishes func(c *call, criterion, v value) bool) placer {
	return func(c *call, g *grouper, criterion, v value) {
		g.pending.Push(c, v)
		if finishes(c, criterion, v) {
			g.flush(c)
		}
	}
}
