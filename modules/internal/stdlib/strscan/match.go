package strscan

import "github.com/adjutant/adjutant/internal/runtime/rt"

func defineMatch(d rt.Definer) {
	ofMatch := func(declaration string, get func(c *call, s *scanner, text *rt.String) value) {
		reader(d, declaration, func(c *call, s *scanner, text *rt.String) value {
			if !s.matched() {
				return rt.Nil
			}
			return get(c, s, text)
		})
	}
	reader(d, "matched?() -> data", func(_ *call, s *scanner, _ *rt.String) value { return rt.Bool(s.matched()) })
	ofMatch("matched() -> String", func(c *call, s *scanner, text *rt.String) value { return s.group(c, text, 0) })
	ofMatch("matched_size() -> Integer", func(_ *call, s *scanner, _ *rt.String) value { return rt.Int(s.match[1] - s.match[0]) })
	ofMatch("size() -> Integer", func(_ *call, s *scanner, _ *rt.String) value { return rt.Int(len(s.match) / 2) })
	ofMatch("pre_match() -> String", func(c *call, s *scanner, text *rt.String) value { return slice(c, text, 0, s.match[0]) })
	ofMatch("post_match() -> String", func(c *call, s *scanner, text *rt.String) value { return slice(c, text, s.match[1], text.Len()) })
	ofMatch("captures() -> Array<String>", func(c *call, s *scanner, text *rt.String) value {
		out := c.NewArray(len(s.match)/2 - 1)
		for i := 1; i < len(s.match)/2; i++ {
			out.Push(c, s.group(c, text, i))
		}
		return out.Value()
	})
	reader(d, "named_captures() -> data", func(c *call, s *scanner, text *rt.String) value {
		out := c.NewHash(0)
		if s.program != nil {
			for _, name := range s.program.Names() {
				captured := rt.Nil
				if s.matched() {
					captured = s.group(c, text, s.program.GroupIndex(name, s.match))
				}
				out.Set(c, c.NewString(name), captured)
			}
		}
		return out.Value()
	})
	d.Def("[](group) -> String", func(c *call, self value, a args) value { return groupOf(c, self, a[0]) })
	d.Def("values_at(*groups) -> Array<String>", func(c *call, self value, a args) value {
		if s, _ := read(c, self); !s.matched() {
			return rt.Nil
		}
		out := c.NewArray(len(a))
		for _, ref := range a {
			out.Push(c, groupOf(c, self, ref))
		}
		return out.Value()
	})
}

func (s *scanner) group(c *call, text *rt.String, i int) value {
	if i < 0 {
		i += len(s.match) / 2
	}
	if i < 0 || i >= len(s.match)/2 {
		return rt.Nil
	}
	return slice(c, text, s.match[2*i], s.match[2*i+1])
}

func groupOf(c *call, self, ref value) value {
	s, text := read(c, self)
	if !s.matched() {
		return rt.Nil
	}
	if kind := c.Kind(ref); kind != rt.KindString && kind != rt.KindSymbol {
		return s.group(c, text, c.Int(ref))
	}
	name := c.ToS(ref).Text()
	if s.program == nil || s.program.GroupsNamed(name) == nil {
		c.Raise(rt.IndexError, "undefined group name reference: %s", name)
	}
	return s.group(c, text, s.program.GroupIndex(name, s.match))
}
