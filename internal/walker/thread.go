package walker

import "github.com/adjutant/adjutant/risk"

// A thread's block may go on after any later statement, so it is an activation of its
// own that is brought up to date after each. A fiber's block runs when it is resumed.
//
// All threads are one instance, which holds their results and their locals. All that
// passes in and out of fibers is held by the one instance of Fiber.

// spawned is the block of a thread that one node starts.
type spawned struct {
	act          *activation
	block, given cell
	exact        *args // its arguments, if they have always had one shape
}

// threadMethod follows the core methods of threads and fibers that run or pass on a block's work.
func (a *analysis) threadMethod(recv value, name string, in *args) (value, bool) {
	if len(recv.objs) == 0 {
		return value{}, false
	}
	switch o := recv.objs[0]; {
	case o.kind <= kindBox:
		return a.fiberMethod(recv.only(kindBox), name, in)
	case len(recv.objs) > 1:
	case o.kind == kindClass && o.text == "Thread" && name == "new",
		o.kind == kindClass && (name == "start" || name == "fork") && a.inherits(o, "Thread"):
		return a.spawn(a.instance(o, usualInstance), in), true
	case o.kind == kindClass && (name == "current" || name == "main") && a.inherits(o, "Thread"):
		return a.anyThread(), true
	case o.kind == kindClass && name == "list" && a.inherits(o, "Thread"):
		return a.box(arrayShape, a.anyThread()).value(), true
	case o.kind == kindClass && a.inherits(o, "Fiber"):
		return a.fiberClassMethod(o, name, in)
	case o.kind == kindInstance && a.inherits(o.class, "Thread"):
		return a.threadInstanceMethod(o, name, in)
	case o.kind == kindInstance && a.inherits(o.class, "Fiber") && name == "initialize":
		a.store(&o.runs, in.block)
		a.put(a.passed(), a.keywordValues(in))
		return recv, true
	case o.kind == kindInstance && a.inherits(o.class, "Fiber"):
		return a.fiberMethod(recv.objs, name, in)
	}
	return value{}, false
}

func (a *analysis) inherits(class *object, name string) bool {
	a.ancestors(class)
	return class.text == name || class.module.scripted && class.module.descends(name)
}

func (a *analysis) threadInstanceMethod(o *object, name string, in *args) (value, bool) {
	all := a.instance(a.classNamed("Thread"), usualInstance)
	switch name {
	case "initialize":
		return a.spawn(o, in), true
	case "value", "[]", "thread_variable_get":
		return a.inside(all).with(isNil), true
	case "fetch":
		return a.join(a.join(a.inside(all), in.at(1)), a.callValue(in.block, &args{pos: []value{in.at(0)}, label: name})), true
	case "[]=", "thread_variable_set":
		a.put(all, in.at(1))
		return in.at(1), true
	case "join", "kill", "terminate", "exit", "wakeup", "run":
		return o.value().with(isNil), true
	case "raise":
		a.raise(in)
		return nilValue, true
	}
	return value{}, false
}

// anyThread returns the threads of every class.
func (a *analysis) anyThread() value {
	return a.join(a.instance(a.classNamed("Thread"), usualInstance).value(), a.read(a.entry(&a.heap.globals, wildcard+"threads")))
}

// spawn follows the start of a thread, and returns the thread.
func (a *analysis) spawn(thread *object, in *args) value {
	a.store(a.entry(&a.heap.globals, wildcard+"threads"), thread.value())
	key := siteKey{a.site, a.act, roleBlock}
	s := a.spawns[key]
	if s == nil {
		s = &spawned{exact: in.withoutBlock()}
		s.exact.pos, s.exact.keywords = append([]value(nil), in.pos...), append([]keyword(nil), in.keywords...)
		site, unresolved := a.site, a.unresolved
		s.act = a.newActivation(a.scope, func() {
			a.site, a.unresolved = site, unresolved
			call := args{spread: true, rest: a.read(&s.given)}
			if s.exact != nil {
				call = *s.exact
			}
			call.label, call.many, call.implicit = "Thread.new", false, false
			a.put(a.instance(a.classNamed("Thread"), usualInstance), a.callValue(a.read(&s.block), &call))
		})
		if a.spawns == nil {
			a.spawns = map[siteKey]*spawned{}
		}
		a.spawns[key], a.threads = s, append(a.threads, s.act)
	} else if s.exact != nil && !s.widen(a, in) {
		s.exact = nil
		a.touch(&s.given)
	}
	a.store(&s.block, in.block)
	a.store(&s.given, in.since(a, 0))
	a.enter(s.act, risk.Step{}, in.many)
	return thread.value()
}

// widen adds a later call's arguments to those known, and reports false if their shapes differ.
func (s *spawned) widen(a *analysis, in *args) bool {
	if sameArguments(s.exact, in) && !s.exact.spread {
		return true
	}
	if s.exact.spread || in.spread || in.hasKeywords || s.exact.hasKeywords || len(in.pos) != len(s.exact.pos) {
		return false
	}
	for i, v := range in.pos {
		if joined := a.join(s.exact.pos[i], v); joined.bits != s.exact.pos[i].bits || !sameObjects(joined.objs, s.exact.pos[i].objs) {
			s.exact.pos[i] = joined
			a.touch(&s.given)
		}
	}
	return true
}

// runThreads follows the threads' blocks again, if what they use has changed.
func (a *analysis) runThreads() {
	for again := len(a.threads) > 0; again; {
		again = false
		for i := 0; i < len(a.threads); i++ {
			a.charge(1)
			if act := a.threads[i]; !act.running && (act.dirty || act.stale) {
				a.evaluate(act)
				a.drain()
				again = true
			}
		}
	}
}

// passed holds all that crosses between fibers and their resumers, and their storage.
func (a *analysis) passed() *object { return a.instance(a.classNamed("Fiber"), guessedInstance) }

func (a *analysis) keywordValues(in *args) (v value) {
	for _, k := range in.keywords {
		v = a.join(v, k.value)
	}
	return a.reach(a.join(v, in.unnamed))
}

// pass sends arguments across, and returns what may come back.
func (a *analysis) pass(in *args) value {
	given := in.since(a, 0)
	if in.spread || len(in.pos) > 1 {
		given = a.join(given, a.box(arrayShape, given).value())
	}
	a.put(a.passed(), given)
	return a.inside(a.passed()).with(isNil)
}

func (a *analysis) fiberClassMethod(class *object, name string, in *args) (value, bool) {
	all := a.entry(&a.heap.globals, wildcard+"fibers")
	switch name {
	case "new":
		var made value
		if class.text == "Fiber" {
			a.put(a.passed(), a.keywordValues(in))
			made = a.carrier(in.block, value{}).value()
		} else {
			made = a.instantiate(class, in)
		}
		a.store(all, made)
		return made, true
	case "current":
		return a.join(a.read(all), a.plainData()), true
	case "yield", "[]", "[]=":
		return a.pass(in), true
	}
	return value{}, false
}

func (a *analysis) fiberMethod(fibers []*object, name string, in *args) (value, bool) {
	if name != "storage" && name != "raise" && name != "resume" && name != "kill" {
		return value{}, false
	}
	var blocks value
	for _, o := range fibers {
		blocks = a.join(blocks, a.read(&o.find().runs))
	}
	switch {
	case name == "storage":
		return a.wrap(roleYield, a.inside(a.passed())), true
	case blocks.empty():
		return value{}, false
	case name == "raise":
		a.raise(in)
	case name == "resume":
		a.pass(in)
	}
	call := &args{spread: true, rest: a.inside(a.passed()).with(isNil), label: "Fiber.new"}
	a.put(a.passed(), a.guarded(activeCall{fibers[0], "resume", 0}, func() value { return a.callValue(blocks, call) }))
	return a.join(a.inside(a.passed()), choose(name == "kill", value{objs: fibers}, value{})).with(isNil), true
}
