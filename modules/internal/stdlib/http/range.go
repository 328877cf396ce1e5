package http

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

func defineRanges(module rt.Definer) {
	module.Def("set_range, range=(range, length = nil) -> data", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		wanted := args[0]
		if !c.Truthy(wanted) {
			changeHeader(c, self).set("range")
			return wanted
		}
		if !c.IsNil(args.At(1)) {
			wanted = c.NewRange(wanted, rt.Int(c.Int(wanted)+c.Int(args[1])), true)
		}
		changeHeader(c, self).set("range", "bytes="+spellRange(c, wanted))
		return wanted
	})
	module.Def("range -> data", requestedRanges)
	module.Def("content_range -> Range", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		if first, last, ok := contentRange(c, readHeader(c, self)); ok {
			return c.NewRange(rt.Int(first), rt.Int(last), false)
		}
		return rt.Nil
	})
	module.Def("range_length -> Integer", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		if first, last, ok := contentRange(c, readHeader(c, self)); ok {
			return rt.Int(last - first + 1)
		}
		return rt.Nil
	})
}

func spellRange(c *rt.Call, wanted rt.Value) string {
	if c.IsA(wanted, rt.NumericClass) {
		n := c.Int(wanted)
		if n > 0 {
			return "0-" + strconv.Itoa(n-1)
		}
		return "-" + strconv.Itoa(-n)
	}
	if c.Kind(wanted) != rt.KindRange {
		c.Raise(rt.TypeError, "Range/Integer is required")
	}
	r := c.Range(wanted)
	first, last := c.Int(r.Begin), -1
	if !c.IsNil(r.End) {
		last = c.Int(r.End)
		if r.Exclusive {
			last--
		}
	}
	switch {
	case last == -1 && first > 0:
		return strconv.Itoa(first) + "-"
	case last == -1:
		return "-" + strconv.Itoa(-first)
	case first < 0:
		c.Raise(headerError, "range.first is negative")
	case last < 0:
		c.Raise(headerError, "range.last is negative")
	case first > last:
		c.Raise(headerError, "must be .first < .last")
	}
	return fmt.Sprintf("%d-%d", first, last)
}

func requestedRanges(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
	field := readHeader(c, self).get("range")
	if field == "" {
		return rt.Nil
	}
	ranges := c.NewArray(0)
	list, inBytes := strings.CutPrefix(field, "bytes=")
	for spec := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' || r == '\t' }) {
		c.Step(1)
		from, to, dashed := strings.Cut(spec, "-")
		first, badFirst := strconv.Atoi(from)
		last, badLast := strconv.Atoi(to)
		switch {
		case !inBytes || !dashed || badFirst != nil && from != "" || badLast != nil && to != "" || spec == "-":
			c.Raise(headerError, "invalid syntax for byte-ranges-specifier: '%s'", field)
		case from == "":
			first, last = -last, -1
		case to == "":
			last = -1
		case first > last:
			c.Raise(headerError, "last-byte-pos MUST greater than or equal to first-byte-pos but '%s'", spec)
		}
		ranges.Push(c, c.NewRange(rt.Int(first), rt.Int(last), false))
	}
	return ranges.Value()
}

func contentRange(c *rt.Call, h header) (first, last int, inBytes bool) {
	if h.index("content-range") < 0 {
		return 0, 0, false
	}
	var unit string
	if _, err := fmt.Sscanf(h.get("content-range"), "%s %d-%d/", &unit, &first, &last); err != nil {
		c.Raise(headerError, "wrong Content-Range format")
	}
	return first, last, unit == "bytes"
}
