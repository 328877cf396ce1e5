package enumerable

import "github.com/adjutant/adjutant/internal/runtime/rt"

var symForce = rt.Intern("force")

func defineStages(d rt.Definer) {
	d.Def("map, collect(&block)", blockStage("map", startMap, sizeOf)).Uses(rt.Iteration)
	d.Def("flat_map, collect_concat(&block)", blockStage("flat_map", startFlatMap, nil)).Uses(rt.Iteration | rt.Conversion)
	d.Def("select, filter, find_all(&block)", blockStage("select", startFilter(true), nil)).Uses(rt.Iteration)
	d.Def("reject(&block)", blockStage("reject", startFilter(false), nil)).Uses(rt.Iteration)
	d.Def("filter_map(&block)", blockStage("filter_map", startFilterMap, nil)).Uses(rt.Iteration)
	d.Def("take_while(&block)", blockStage("take_while", startTakeWhile, nil)).Uses(rt.Iteration)
	d.Def("drop_while(&block)", blockStage("drop_while", startDropWhile, nil)).Uses(rt.Iteration)
	d.Def("grep(pattern, &block)", plainStage("grep", startGrep(true)))
	d.Def("grep_v(pattern, &block)", plainStage("grep_v", startGrep(false)))
	d.Def("uniq(&block)", plainStage("uniq", startUniq)).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	d.Def("compact()", plainStage("compact", startCompact)).Uses(rt.Iteration)
	d.Def("take(n)", countingStage("take", startTake, takenSize)).Uses(rt.Iteration)
	d.Def("drop(n)", countingStage("drop", startDrop, fewer)).Uses(rt.Iteration)
	d.Def("zip(*others, &block)", lazyZip).Uses(rt.Iteration | rt.Conversion)
	d.Def("with_index(offset = 0, &block)", lazyWithIndex).Uses(rt.Iteration)
}

func blockStage(name string, start starter, size rt.Func) rt.Func {
	rt.SavedFunc("Lazy#"+name, start)
	return func(c *call, self value, _ arguments) value {
		return addStage(c, self, nil, stage{start: start, block: lazyBlock(c, name)}, size)
	}
}

func plainStage(name string, start starter) rt.Func {
	rt.SavedFunc("Lazy#"+name, start)
	return func(c *call, self value, args arguments) value {
		return addStage(c, self, args, stage{start, c.KeepBlock(), args.At(0)}, nil)
	}
}

func countingStage(verb string, start starter, resize func(c *call, size value, n int) value) rt.Func {
	size := func(c *call, source value, args arguments) value {
		return resize(c, sizeOf(c, source, nil), c.Int(args[0]))
	}
	rt.SavedFunc("Lazy#"+verb, start)
	rt.SavedFunc("size of Lazy#"+verb, size)
	return func(c *call, self value, args arguments) value {
		return addStage(c, self, args, stage{start: start, operand: rt.Int(count(c, args[0], verb))}, size)
	}
}

func startMap(r *pipeline, s *stage, emit visitor) visitor {
	return func(it item) value { return emit(one(it.call(r.call, s.block))) }
}

func startFlatMap(r *pipeline, s *stage, emit visitor) visitor {
	return func(it item) value {
		v := it.call(r.call, s.block)
		if r.Kind(v) != rt.KindArray && (!r.RespondTo(v, symForce, false) || !r.RespondTo(v, symEach, false)) {
			inner, ok := r.TryConvert(v, rt.KindArray, "Array", symToAry)
			if !ok {
				return emit(one(v))
			}
			v = inner
		}
		return unlessEnded(walk(r.call, v, emit), rt.Nil)
	}
}

// emitIf passes it on if keep is set.
func emitIf(keep bool, emit visitor, it item) value {
	if keep {
		return emit(it)
	}
	return rt.Nil
}

func startFilter(wanted bool) starter {
	return func(r *pipeline, s *stage, emit visitor) visitor {
		return func(it item) value {
			return emitIf(r.Truthy(r.CallProc(s.block, it.value(r.call))) == wanted, emit, it)
		}
	}
}

func startFilterMap(r *pipeline, s *stage, emit visitor) visitor {
	return func(it item) value {
		v := it.call(r.call, s.block)
		return emitIf(r.Truthy(v), emit, one(v))
	}
}

func startTakeWhile(r *pipeline, s *stage, emit visitor) visitor {
	return func(it item) value {
		if r.Truthy(it.call(r.call, s.block)) {
			return emit(it)
		}
		return stop
	}
}

func startDropWhile(r *pipeline, s *stage, emit visitor) visitor {
	dropping := true
	return func(it item) value {
		dropping = dropping && r.Truthy(it.call(r.call, s.block))
		return emitIf(!dropping, emit, it)
	}
}

// answer is what the stage's block gives for v, or v itself without a block.
func (s *stage) answer(c *call, v value) value {
	if s.block == nil {
		return v
	}
	return c.CallProc(s.block, v)
}

func startGrep(wanted bool) starter {
	return func(r *pipeline, s *stage, emit visitor) visitor {
		return func(it item) value {
			v := it.value(r.call)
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
	r.state.Push(r.call, seen.Value())
	return func(it item) value { return emitIf(isNew(r.call, seen, s.answer(r.call, it.value(r.call))), emit, it) }
}

func startCompact(r *pipeline, _ *stage, emit visitor) visitor {
	return func(it item) value { return emitIf(!r.IsNil(it.value(r.call)), emit, it) }
}

func startTake(r *pipeline, s *stage, emit visitor) visitor {
	left := r.Int(s.operand)
	if left == 0 {
		return nil
	}
	return func(it item) value {
		left--
		return unlessEnded(emit(it), stopIf(left <= 0))
	}
}

func takenSize(c *call, size value, n int) value {
	if c.IsNil(size) || c.Compare(size, rt.Int(n)) < 0 {
		return size
	}
	return rt.Int(n)
}

func startDrop(r *pipeline, s *stage, emit visitor) visitor {
	left := r.Int(s.operand)
	return func(it item) value {
		if left == 0 {
			return emit(it)
		}
		left--
		return rt.Nil
	}
}

func lazyZip(c *call, self value, args arguments) value {
	if c.HasBlock() {
		return zip(c, self, args)
	}
	sources, arrays := zipSources(c, args)
	start := startZip
	if arrays {
		start = startZipOfArrays
	}
	return addStage(c, self, args, stage{start: start, operand: sources.Value()}, sizeOf)
}

var startZip, startZipOfArrays = zipping(false), zipping(true)

func zipping(arrays bool) starter {
	return func(r *pipeline, s *stage, emit visitor) visitor {
		own := r.ArrayOf(r.Array(s.operand).Values()...)
		r.state.Push(r.call, own)
		z := newZipper(r.call, r.Array(own), arrays)
		return func(it item) value { return emit(one(z.row(r.call, it))) }
	}
}

func lazyWithIndex(c *call, self value, args arguments) value {
	if c.IsNil(args.At(0)) {
		args = arguments{rt.Int(0)}
	}
	return addStage(c, self, args, stage{startWithIndex, c.KeepBlock(), args[0]}, sizeOf)
}

func startWithIndex(r *pipeline, s *stage, emit visitor) visitor {
	next := s.operand // which is passed on as it is, and converted only to be counted from
	return func(it item) value {
		out := item{it.value(r.call), next, double}
		if s.block != nil {
			r.CallProc(s.block, out.a, next)
			out = one(out.a)
		}
		next = successor(r.call, rt.Int(r.Int(next)))
		return emit(out)
	}
}
