package enumerable

import (
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/order"
)

func defineOrdering(d rt.Definer) {
	d.Def("sort(&block) -> Array", sortElements).Does(rt.Consumes).Uses(rt.Ordering)
	d.Def("sort_by(&block) -> Array", sortBy).Uses(rt.Ordering).Enumerates(sizeOf)
	d.Def("min(n = nil, &block)", extremeElement(order.Least)).Does(rt.Consumes).Uses(rt.Ordering)
	d.Def("max(n = nil, &block)", extremeElement(order.Greatest)).Does(rt.Consumes).Uses(rt.Ordering)
	d.Def("min_by(n = nil, &block)", extremeBy(order.Least)).Uses(rt.Ordering).Enumerates(sizeOf)
	d.Def("max_by(n = nil, &block)", extremeBy(order.Greatest)).Uses(rt.Ordering).Enumerates(sizeOf)
	d.Def("minmax(&block) -> Array", minmax).Uses(rt.Ordering)
	d.Def("minmax_by(&block) -> Array", minmaxBy).Enumerates(sizeOf)
}

func sortElements(c *call, self value, _ arguments) value {
	all := elements(c, self, nil)
	order.Sort(c, all.Values())
	return all.Value()
}

func sortBy(c *call, self value, _ arguments) value {
	n := sizeHint(c, self)
	values, keys := c.NewArray(n), c.NewArray(n)
	walk(c, self, func(it item) value {
		it = it.settled(c)
		keys.Push(c, c.Must(it.offer(c)))
		values.Push(c, it.value(c))
		return rt.Nil
	})
	order.SortByKeys(c, values.Values(), keys.Values())
	return values.Value()
}

func extremeElement(end order.End) rt.Func {
	return func(c *call, self value, args arguments) value {
		if c.IsNil(args.At(0)) {
			best := order.Extreme{End: end, Compare: order.Given(c)}
			offerElements(c, self, best.Offer)
			return best.Value
		}
		top := order.NewTop(c, args[0], end, order.Given(c))
		if !top.Empty() {
			offerElements(c, self, top.Offer)
		}
		return top.Values(c)
	}
}

func offerElements(c *call, source value, offer func(c *call, key, value value)) {
	walk(c, source, func(it item) value {
		v := it.value(c)
		offer(c, v, v)
		return rt.Nil
	})
}

// best is order.Extreme for items, so that only the winning pair becomes an array.
type best struct {
	end   order.End
	key   value
	item  item
	found bool
}

func (b *best) offer(c *call, it item, key value) {
	if !b.found || c.Compare(key, b.key) == int(b.end) {
		b.key, b.item, b.found = key, it, true
	}
}

func extremeBy(end order.End) rt.Func {
	return func(c *call, self value, args arguments) value {
		if c.IsNil(args.At(0)) {
			b := best{end: end}
			answers(c, self, item.offer, func(it item, key value) { b.offer(c, it, key) })
			return b.item.value(c)
		}
		top := order.NewTop(c, args[0], end, order.Natural)
		if !top.Empty() {
			answers(c, self, item.offer, func(it item, key value) { top.Offer(c, key, it.value(c)) })
		}
		return top.Values(c)
	}
}

func minmax(c *call, self value, _ arguments) value {
	both := order.NewExtremes(order.Given(c))
	offerElements(c, self, both.Offer)
	return both.Values(c)
}

func minmaxBy(c *call, self value, _ arguments) value {
	both := order.NewExtremes(order.Natural)
	answers(c, self, item.offer, func(it item, key value) { both.Offer(c, key, it.value(c)) })
	return both.Values(c)
}
