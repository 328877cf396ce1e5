package walker

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// contents gives what the boxes and instances in v hold directly.
func (a *analysis) contents(v value) (held value) {
	for _, o := range v.from(kindBox) {
		if o.kind > kindInstance {
			break
		}
		held = a.join(held, a.inside(o))
	}
	return held
}

// carrier gives a box whose use calls runs: an enumerator, or a composed proc.
// Unlike other plain data it does not hold itself, so its items do not run it.
func (a *analysis) carrier(runs, held value) *object { return a.carrierAs(roleCarrier, runs, held) }

func (a *analysis) carrierAs(role uint8, runs, held value) *object {
	o, _ := a.made(kindBox, role)
	a.put(o, held.with(isData))
	a.store(&o.find().runs, runs)
	return o
}

// wrap gives held with a box of plain data that holds all of it.
func (a *analysis) wrap(role uint8, held value) value {
	held = a.join(held, dataValue)
	for _, box := range held.only(kindBox) {
		if box = box.find(); box.shape == anyShape && held.bits&^box.elems.bits == 0 && a.covers(box.elems.objs, held.objs) {
			return held
		}
	}
	return a.join(held, a.boxAs(role, anyShape, held).value())
}

// generic follows a native by the rule for all: it may call the usual methods of
// whatever it can reach, give any of that to its block, and return any of it.
func (a *analysis) generic(b *behaviour, recv value, in *args) value {
	if b.private {
		recv = value{}
	}
	given := in.since(a, 0)
	a.spoilBuffers(b, recv, given, in)
	if len(b.streams) > 0 {
		a.useHandles(a.reach(given), b.streams)
	}
	if recv.flat() && given.flat() && in.block.empty() && !b.opaque && !a.dataCallsBack() {
		if b.core && recv.bits|isNil == isNumber|isNil && len(recv.objs) == 0 && b.does(rt.Arithmetic) {
			return numberValue
		}
		return a.nativeResult(b, recv, choose(b.private && !b.risky, given, value{}), value{})
	}

	if b.core && !b.opaque && in.block.empty() && b.does(rt.Shows) {
		a.implicit(a.join(given, recv), converting)
		if b.name == "p" || b.name == "pp" {
			if in.exactly(1) {
				return given
			}
			return a.join(given, a.box(arrayShape, given).value()).with(isNil)
		}
		return a.nativeResult(b, recv, value{}, value{})
	}

	var held value
	quiet := b.core && b.uses == 0
	if !quiet {
		held = a.reach(a.join(given, a.contents(recv)))
		held = a.join(held, a.callBack(b, recv, given, held, in))
	}
	var runs value
	if !quiet {
		runs, held = a.runCarried(recv, held, in)
	}
	if b.opaque {
		held = a.opaque(recv, held, in)
	} else if own := recv.only(kindInstance); b.summarized && len(own) > 0 {
		held = a.opaque(recv, a.join(held, value{objs: own}), in)
	}
	if b.risky && !b.opaque {
		held = value{} // what comes from outside holds none of the script's objects
	}
	result := a.yieldTo(b, recv, held, in)
	if b.core && !b.opaque && b.does(rt.Maps) && in.literal != nil && runs.empty() && len(recv.from(kindInstance)) == 0 {
		return a.box(arrayShape, result).value()
	}
	if b.does(rt.Folds) && !b.does(rt.KeepsBlock) && in.literal == nil && b.core {
		result = a.join(result, a.fold(held, in))
	}
	if b.does(rt.Mutates) || !b.core && !b.risky || !runs.empty() && !result.empty() {
		a.absorb(b, recv, a.join(held, result), given)
	}
	if b.does(rt.Lazy) {
		runs.bits |= marked
	}
	lazy := runs.bits&marked != 0
	if (b.does(rt.KeepsBlock) || lazy) && !in.block.empty() && !b.risky {
		runs = a.join(runs, in.block)
	} else if !in.block.empty() {
		runs = value{}
	}
	v := a.nativeResult(b, recv, held, result)
	if !runs.empty() && !b.does(rt.Consumes|rt.Tests) {
		v = a.join(v, a.carrier(runs, a.join(a.join(held, result), a.passive(recv))).value())
	}
	return v
}

// useHandles calls on each handle in v those of the methods that it has.
func (a *analysis) useHandles(v value, methods []string) {
	for _, method := range methods {
		if name, ok := strings.CutPrefix(method, "$stdout."); ok {
			a.useStream("$stdout", name)
			continue
		}
		for _, o := range v.only(kindInstance) {
			a.guarded(activeCall{o, method, -3}, func() value {
				return a.send(o.value(), method, &args{spread: true, rest: textValue, many: true})
			})
		}
	}
}

// spoilBuffers notes the strings that a native may change.
func (a *analysis) spoilBuffers(b *behaviour, recv, given value, in *args) {
	switch {
	case b.does(rt.Mutates):
		a.spoil(recv)
	case b.does(rt.FillsBuffer):
		if len(recv.only(kindClass)) == 0 {
			a.spoil(in.since(a, 1))
		}
	}
	if !b.core && !b.risky && !b.forwards && (b.does(rt.KeepsText) || b.does(rt.Mutates) && b.name != "[]=") {
		a.spoil(choose(b.name == "<<", value{}, given))
	}
}

// ranges gives the boxes in v that may be ranges of a script's objects.
func (a *analysis) ranges(v value) (ranges value) {
	for _, box := range v.only(kindBox) {
		if box = box.find(); box.shape == anyShape && a.holds(&box.keys, marked) {
			ranges = a.join(ranges, box.value())
		}
	}
	return ranges
}

// callBack follows a native's calls of the script's methods and of procs among
// its arguments.
func (a *analysis) callBack(b *behaviour, recv, given, held value, in *args) (v value) {
	why := anyCoreProtocol
	switch {
	case b.core:
		why = b.uses
	case b.risky:
		why = converting | hashing
	}
	subjects := a.join(given, recv)
	if b.core && b.name == "+" && len(given.only(kindInstance)) > 0 && len(recv.only(kindBox)) > 0 {
		v = a.implicit(value{objs: given.only(kindInstance)}, iterating|shallow) // a chain of enumerators
	}
	if b.core && why != anyCoreProtocol && why&iterating != 0 && b.name != "flat_map" {
		// Only the receiver is iterated, and a range steps by succ.
		why &^= iterating
		v = a.implicit(value{objs: choose(b.name == "zip" || b.name == "merge", subjects, recv).from(kindInstance)}, iterating|shallow)
		v = a.join(v, a.implicit(a.ranges(recv), comparing|computing))
	}
	v = a.join(v, a.implicit(subjects, why))
	if why&(coercing|computing) == coercing {
		// The operator is tried again on what coerce gave.
		for _, o := range a.reach(v).only(kindInstance) {
			v = a.join(v, a.hook(o, b.name, a.operands(a.reach(v))))
		}
	} else if !v.flat() {
		v = a.join(v, a.implicit(a.join(subjects, v), why))
	}
	if !b.core {
		a.implicit(value{objs: given.only(kindInstance)}, streaming)
	}
	if procs := a.procArguments(b, given, held, in); len(procs) > 0 {
		v = a.join(v, a.guarded(activeCall{procs[0], b.name, 0}, func() value {
			return a.callValue(value{objs: procs}, a.anyOf(a.join(held, a.passive(recv)).with(isData)))
		}))
	}
	if b.core && (b.name == "find" || b.name == "detect") {
		for _, o := range given.only(kindInstance) {
			v = a.join(v, a.hook(o, "call")) // what to answer when nothing is found
		}
	}
	for _, o := range recv.only(kindInstance) {
		if b.core && o.class.module.descends("Set") && !b.does(rt.Tests) {
			a.hook(o, "add", held.with(isData))
		}
		switch b.name {
		case "puts", "print", "printf", "putc", "<<":
			if !b.core {
				a.hook(o, "write", textValue) // a stream prints by its own write
			}
		}
	}
	if b.core && (b.name == "zip" || b.name == "Array" || b.name == "chain" || b.name == "new") {
		for _, o := range given.only(kindInstance) {
			if o.class.module.handle {
				v = a.join(v, a.splat(o.value(), "to_a"))
			}
		}
	}
	return a.reach(v)
}

// procArguments gives the procs that a native may call although they are not its block.
func (a *analysis) procArguments(b *behaviour, given, held value, in *args) []*object {
	switch {
	case b.name == "default_proc=" || b.name == "encode!":
	case b.does(rt.Mutates) && b.name != wildcard || b.risky:
		return nil
	case b.core && b.uses == converting, b.name == "[]", b.name == "fetch", b.name == "merge":
		return nil
	case !b.core:
		return held.callables()
	}
	for _, k := range in.keywords {
		given = a.join(given, k.value)
	}
	return given.callables()
}

// runCarried calls the default procs and enumerators within reach. It gives the
// receiver's own, and held with what they produce.
func (a *analysis) runCarried(recv, held value, in *args) (own, grown value) {
	var all value
	for i, part := range [...]value{recv, held} {
		for _, o := range part.from(kindBox) {
			if o.kind > kindInstance {
				break
			}
			all = a.join(all, a.read(&o.find().runs))
		}
		if i == 0 {
			own = all
		}
	}
	if len(all.objs) == 0 {
		return own, held
	}
	// A box that serves as a proc stands for what it runs and holds.
	for before := (value{}); !sameObjects(before.objs, all.objs); {
		before = all
		for _, box := range before.only(kindBox) {
			all, held = a.join(all, a.read(&box.find().runs)), a.join(held, a.reach(a.inside(box)))
		}
	}
	if a.generated == nil {
		a.generated = map[*object]bool{}
		defer func() { a.generated = nil }()
	}
	items := a.boxAs(rolePair, arrayShape, value{})
	for _, callee := range all.from(kindInstance) {
		if callee.kind < kindProc {
			continue
		}
		if callee.code.form == formGenerator {
			a.put(items, a.generateOnce(callee, in.label))
			continue
		}
		a.put(items, a.guarded(activeCall{callee, "run", 0}, func() value {
			call := a.anyOf(a.join(held, a.passive(recv)).with(isData))
			call.label = in.label
			return a.callValue(callee.value(), call)
		}))
	}
	made := a.inside(items)
	if len(all.objs) > 1 || all.bits&marked != 0 {
		// One step of a composition may feed another.
		for _, o := range recv.only(kindBox) {
			a.put(o, made)
		}
	}
	return own, a.join(held, a.reach(made))
}

// generateOnce runs a generator, unless that has been done or begun. Those that can reach
// one another would otherwise be followed in every order. Their items are kept in a cell, so
// whoever was given too few is evaluated again.
func (a *analysis) generateOnce(generator *object, label string) value {
	items := a.entry(&generator.fields, "items")
	if a.generated[generator] {
		return a.read(items)
	}
	a.generated[generator] = true
	v := a.guarded(activeCall{generator, "run", 0}, func() value { return a.generate(generator, label) })
	a.store(items, v)
	return v
}

// passive leaves out of v the enumerators and handles, which are not their own items.
func (a *analysis) passive(v value) value {
	active := func(o *object) bool {
		return o.kind == kindBox && o.shape == anyShape && len(o.find().runs.objs) > 0 ||
			o.kind == kindInstance && o.class.module.handle
	}
	if slices.ContainsFunc(v.objs, active) {
		v.objs = slices.DeleteFunc(slices.Clone(v.objs), active)
	}
	return v
}

// opaque follows a native that may do anything with what it is given.
func (a *analysis) opaque(recv, held value, in *args) value {
	a.store(&a.heap.kept, value{objs: a.join(held, in.block).from(kindInstance)})
	held = a.join(held, a.read(&a.heap.kept))
	call := a.anyOf(a.wrap(roleYield, held))
	call.label = in.label
	for _, o := range held.from(kindInstance) {
		held = a.join(held, a.guarded(activeCall{o, "opaque", 0}, func() (v value) {
			if o.kind >= kindProc {
				if o == in.literal {
					return v // yieldTo calls it, and knows how often
				}
				return a.callValue(o.value(), call)
			}
			class := a.dispatchClass(o)
			for _, name := range a.candidates(class, wildcard).names {
				for _, def := range a.lookup(class, name).defs {
					if isScripted(def) && !def.code.private && name != "initialize" {
						v = a.join(v, a.invoke(def, o.value(), name, call))
					}
				}
			}
			return v
		}))
	}
	return a.join(held, a.passive(recv))
}

// yieldTo calls a native's block, and gives what that returns.
func (a *analysis) yieldTo(b *behaviour, recv, held value, in *args) (result value) {
	if in.block.empty() {
		return result
	}
	for {
		var items value
		switch {
		case len(b.yields) > 0:
			items = a.classesValue(b.yields, recv, held, value{})
		case b.core && recv.bits|isNil == isNumber|isNil && len(recv.objs) == 0 && held.flat():
			items = numberValue
		case b.core:
			items = a.wrap(roleYield, a.join(held, result))
		default:
			own := value{objs: recv.only(kindInstance)}
			items = a.wrap(roleYield, a.join(a.join(held, own), a.guess(b)))
		}
		call := a.anyOf(items)
		call.many, call.label = !b.once || in.many, b.name
		more := a.join(result, a.callValue(in.block, call))
		if !b.does(rt.Folds) || sameObjects(more.objs, result.objs) {
			if b.core {
				more = a.join(more, a.implicit(more, b.uses))
			}
			return more
		}
		result = more
	}
}

// fold is inject with the name of an operator.
func (a *analysis) fold(held value, in *args) (v value) {
	if in.exactly(1) && !in.block.empty() || in.exactly(0) {
		return v
	}
	names := in.rest
	if !in.spread {
		names = in.pos[len(in.pos)-1]
	}
	for {
		items := a.join(held, v).with(isData)
		more := a.join(v, a.sendNamed(items, names, &args{pos: []value{items}, many: true}))
		if sameObjects(more.objs, v.objs) {
			return more
		}
		v = more
	}
}

// absorb puts into a receiver what a native may leave there.
func (a *analysis) absorb(b *behaviour, recv, held, given value) {
	for _, o := range recv.from(kindBox) {
		if o.kind > kindInstance {
			break
		}
		stored := held
		if o.shape != anyShape {
			stored = a.wrap(roleYield, held)
		}
		a.put(o, stored)
		if o.shape == hashShape {
			a.store(&o.find().keys, stored)
		}
		switch b.name {
		case "default_proc=", wildcard:
			a.store(&o.find().runs, value{objs: given.from(kindProc)})
		case "replace", "initialize_copy":
			for _, other := range given.only(kindBox) {
				a.store(&o.find().runs, a.read(&other.find().runs))
			}
		}
	}
}
