package collection

import (
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// fewElements is the most that a quick form will search.
const fewElements = 32

func quickArrayIsEmpty(_ *rt.Interp, self value, _ arguments) value {
	if !self.RawIs(rt.KindArray) {
		return rt.Missing
	}
	return rt.Bool(self.RawArray().Len() == 0)
}

func quickFirst(_ *rt.Interp, self value, args arguments) value {
	if !self.RawIs(rt.KindArray) || len(args) > 0 {
		return rt.Missing
	}
	return self.RawArray().At(0)
}

func quickLast(_ *rt.Interp, self value, args arguments) value {
	if !self.RawIs(rt.KindArray) || len(args) > 0 {
		return rt.Missing
	}
	return self.RawArray().At(self.RawArray().Len() - 1)
}

func isWritableArray(v value) bool { return v.RawIs(rt.KindArray) && v.RawHeader().RawWritable() }

func quickPush(_ *rt.Interp, self value, args arguments) value {
	if !isWritableArray(self) || len(args) != 1 || !self.RawArray().RawTryPush(args[0]) {
		return rt.Missing
	}
	return self
}

func quickPop(_ *rt.Interp, self value, args arguments) value {
	if !isWritableArray(self) || len(args) > 0 {
		return rt.Missing
	}
	return self.RawArray().Pop()
}

func quickShift(_ *rt.Interp, self value, args arguments) value {
	if !isWritableArray(self) || len(args) > 0 || self.RawArray().Len() == 0 {
		return rt.Missing
	}
	first := self.RawArray().At(0)
	self.RawArray().Shift(1)
	return first
}

func quickArrayIncludes(in *rt.Interp, self value, args arguments) value {
	if !self.RawIs(rt.KindArray) || self.RawArray().Len() > fewElements || !in.Fast.Basic {
		return rt.Missing
	}
	values := self.RawArray().Values()
	if slices.ContainsFunc(values, func(v value) bool { return !v.RawIsUnique() }) {
		return rt.Missing
	}
	return rt.Bool(slices.Contains(values, args[0]))
}

func quickHashIsEmpty(_ *rt.Interp, self value, _ arguments) value {
	if !self.RawIs(rt.KindHash) {
		return rt.Missing
	}
	return rt.Bool(self.RawHash().Len() == 0)
}

func quickHasKey(in *rt.Interp, self value, args arguments) value {
	if !self.RawIs(rt.KindHash) {
		return rt.Missing
	}
	return quickHolds(in, self.RawHash(), args[0])
}

func quickHolds(in *rt.Interp, table *rt.Hash, key value) value {
	if table.RawIsSimpleKey(key) {
		return rt.Bool(table.RawFind(in, key) != nil)
	}
	if slot, ok := table.RawFindObject(in, key); ok {
		return rt.Bool(slot != nil)
	}
	return rt.Missing
}

func quickFetch(in *rt.Interp, self value, args arguments) value {
	if self.RawIs(rt.KindHash) && self.RawHash().RawIsSimpleKey(args[0]) {
		if slot := self.RawHash().RawFind(in, args[0]); slot != nil {
			return *slot
		} else if len(args) > 1 {
			return args[1]
		}
	}
	return rt.Missing
}

func quickSetIncludes(in *rt.Interp, self value, args arguments) value {
	table, ok := asTable(in.RawPlain(), self)
	if !ok {
		return rt.Missing
	}
	return quickHolds(in, table, args[0])
}
