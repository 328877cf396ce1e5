package enumerable

import "github.com/adjutant/adjutant/internal/rt"

var symForce = rt.Intern("force")

func defineStages(d rt.Definer) {
	d.Def("map, collect(&block)", blockStage("map", startMap, sizeOf))
	d.Def("flat_map, collect_concat(&block)", blockStage("flat_map", startFlatMap, nil))
	d.Def("select, filter, find_all(&block)", blockStage("select", startFilter(true), nil))
	d.Def("reject(&block)", blockStage("reject", startFilter(false), nil))
	d.Def("filter_map(&block)", blockStage("filter_map", startFilterMap, nil))
	d.Def("take_while(&block)", blockStage("take_while", startTakeWhile, nil))
	d.Def("drop_while(&block)", blockStage("drop_while", startDropWhile, nil))
	d.Def("grep(pattern, &block)", plainStage(startGrep(true)))
	d.Def("grep_v(pattern, &block)", plainStage(startGrep(false)))
	d.Def("uniq(&block)", plainStage(startUniq))
	d.Def("compact()", plainStage(startCompact))
	d.Def("take(n)", countingStage("take", startTake, takenSize))
	d.Def("drop(n)", countingStage("drop", startDrop, fewer))
	d.Def("zip(*others, &block)", lazyZip)
	d.Def("with_index(offset = 0, &block)", lazyWithIndex)
}

func blockStage(name string, start starter, size rt.Func) rt.Func {
	return func(c *Call, self Value, _ Args) Value {
		return addStage(c, self, nil, stage{start: start, block: lazyBlock(c, name)}, size)
	}
}

func plainStage(start starter) rt.Func {
	return func(c *Call, self Value, args Args) Value {
		return addStage(c, self, args, stage{start, c.KeepBlock(), args.At(0)}, nil)
	}
}

func countingStage(verb string, start starter, resize func(c *Call, size Value, n int) Value) rt.Func {
	return func(c *Call, self Value, args Args) Value {
		n := count(c, args[0], verb)
		return addStage(c, self, args, stage{start: start, operand: rt.Int(n)}, func(c *Call, source Value, _ Args) Value {
			return resize(c, sizeOf(c, source, nil), n)
		})
	}
}

func startMap(r *pipeline, s *stage, emit visitor) visitor {
	return func(it item) Value { return emit(one(it.call(r.Call, s.block))) }
}

func startFlatMap(r *pipeline, s *stage, emit visitor) visitor {
	return func(it item) Value {
		v := it.call(r.Call, s.block)
		if r.Kind(v) != rt.KindArray && (!r.RespondTo(v, symForce, false) || !r.RespondTo(v, symEach, false)) {
			inner, ok := r.TryConvert(v, rt.KindArray, "Array", symToAry)
			if !ok {
				return emit(one(v))
			}
			v = inner
		}
		return unlessEnded(walk(r.Call, v, emit), rt.Nil)
	}
}

// emitIf passes it on if keep is set.
func emitIf(keep bool, emit visitor, it item) Value {
	if keep {
		return emit(it)
	}
	return rt.Nil
}

func startFilter(wanted bool) starter {
	return func(r *pipeline, s *stage, emit visitor) visitor {
		return func(it item) Value {
			return emitIf(r.Truthy(r.CallProc(s.block, it.value(r.Call))) == wanted, emit, it)
		}
	}
}

func startFilterMap(r *pipeline, s *stage, emit visitor) visitor {
	return func(it item) Value {
		v := it.call(r.Call, s.block)
		return emitIf(r.Truthy(v), emit, one(v))
	}
}

func startTakeWhile(r *pipeline, s *stage, emit visitor) visitor {
	return func(it item) Value {
		if r.Truthy(it.call(r.Call, s.block)) {
			return emit(it)
		}
		return stop
	}
}

func startDropWhile(r *pipeline, s *stage, emit visitor) visitor {
	dropping := true
	return func(it item) Value {
		dropping = dropping && r.Truthy(it.call(r.Call, s.block))
		return emitIf(!dropping, emit, it)
	}
}

// answer is what the stage's block gives for v, or v itself without a block.
func (s *stage) answer(c *Call, v Value) Value {
	if s.block == nil {
		return v
	}
	return c.CallProc(s.block, v)
}

func startGrep(wanted bool) starter {
	return func(r *pipeline, s *stage, emit visitor) visitor {
		return func(it item) Value {
			v := it.value(r.Call)
			if r.CaseEqual(s.operand, v) != wanted {
				return rt.Nil
			}
			if s.block != nil {
				it = one(r.CallProc(s.block, v))
			}
			return emit(it)
		}
	}
}

func startUniq(r *pipeline, s *stage, emit visitor) visitor {
	seen := r.NewHash(0)
	r.state.Push(r.Call, seen.Value())
	return func(it item) Value { return emitIf(isNew(r.Call, seen, s.answer(r.Call, it.value(r.Call))), emit, it) }
}

func startCompact(r *pipeline, _ *stage, emit visitor) visitor {
	return func(it item) Value { return emitIf(!r.IsNil(it.value(r.Call)), emit, it) }
}

func startTake(r *pipeline, s *stage, emit visitor) visitor {
	left := r.Int(s.operand)
	if left == 0 {
		return nil
	}
	return func(it item) Value {
		left--
		return unlessEnded(emit(it), stopIf(left <= 0))
	}
}

func takenSize(c *Call, size Value, n int) Value {
	if c.IsNil(size) || c.Compare(size, rt.Int(n)) < 0 {
		return size
	}
	return rt.Int(n)
}

func startDrop(r *pipeline, s *stage, emit visitor) visitor {
	left := r.Int(s.operand)
	return func(it item) Value {
		if left == 0 {
			return emit(it)
		}
		left--
		return rt.Nil
	}
}

func lazyZip(c *Call, self Value, args Args) Value {
	if c.HasBlock() {
		return zip(c, self, args)
	}
	sources, arrays := zipSources(c, args)
	start := func(r *pipeline, s *stage, emit visitor) visitor {
		own := r.ArrayOf(r.Array(s.operand).Values()...)
		r.state.Push(r.Call, own)
		z := newZipper(r.Call, r.Array(own), arrays)
		return func(it item) Value { return emit(one(z.row(r.Call, it))) }
	}
	return addStage(c, self, args, stage{start: start, operand: sources.Value()}, sizeOf)
}

func lazyWithIndex(c *Call, self Value, args Args) Value {
	if c.IsNil(args.At(0)) {
		args = Args{rt.Int(0)}
	}
	return addStage(c, self, args, stage{startWithIndex, c.KeepBlock(), args[0]}, sizeOf)
}

func startWithIndex(r *pipeline, s *stage, emit visitor) visitor {
	next := s.operand // which is passed on as it is, and converted only to be counted from
	return func(it item) Value {
		out := item{it.value(r.Call), next, double}
		if s.block != nil {
			r.CallProc(s.block, out.a, next)
			out = one(out.a)
		}
		next = successor(r.Call, rt.Int(r.Int(next)))
		return emit(out)
	}
}
