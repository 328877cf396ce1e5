package walker

import (
	"cmp"
	"slices"
)

// Bounds on the members of one value. Past them literals become unknown text
// and containers merge, so that a cell can grow only so often.
const (
	maxStrings = 16
	maxSymbols = 48
	maxBoxes   = 8
	// maxRounds is how often one statement may evaluate an activation before all
	// the containers that meet in it merge.
	maxRounds = 8
	// maxObjects is where the walker gives up: classes and procs cannot merge.
	maxObjects = 2048
)

// bits holds the members of a value that need no identity, and a cell's flags.
type bits uint16

const (
	isNil    bits = 1 << iota
	isNumber      // or a boolean
	isAtom        // a regexp, or a range of plain data
	isText        // any string or symbol
	hasLost       // may be a string literal that was dropped from the set

	shadows // a definition that surely hides those further up
	removed // a method that may have been removed again
	marked  // a fact that holds, on a cell used as a flag
	guarded // a class in which any method, even an inherited one, may not be public
	// guardsOwn marks a class in which only a method of its own may not be.
	guardsOwn

	isData   = isNil | isNumber | isAtom | isText
	flagBits = shadows | removed | marked | guarded | guardsOwn
)

// value is a set of what an expression may be. Its objects are sorted by id
// and never changed in place.
type value struct {
	bits bits
	objs []*object
}

var (
	nilValue    = value{bits: isNil}
	numberValue = value{bits: isNumber}
	textValue   = value{bits: isText}
	scalarValue = value{bits: isNil | isNumber}
	dataValue   = value{bits: isData}
)

func (v value) empty() bool { return v.bits == 0 && len(v.objs) == 0 }

// orNil returns v, or nil if v is empty.
func (v value) orNil() value { return choose(v.empty(), nilValue, v) }

func (v value) with(b bits) value { return value{v.bits | b, v.objs} }

func (v value) without(b bits) value { return value{v.bits &^ b, v.objs} }

// from gives the objects of kind k and every later kind.
func (v value) from(k kind) []*object {
	for i, o := range v.objs {
		if o.kind >= k {
			return v.objs[i:]
		}
	}
	return nil
}

// only gives the objects of kind k.
func (v value) only(k kind) []*object {
	objs := v.from(k)
	for i, o := range objs {
		if o.kind != k {
			return objs[:i]
		}
	}
	return objs
}

// callables gives the procs and Method objects.
func (v value) callables() []*object {
	objs := v.from(kindProc)
	return objs[:len(objs)-len(v.from(kindCollector))]
}

func (v value) literals() []*object { return v.objs[:len(v.objs)-len(v.from(kindBox))] }

// flat reports whether v holds nothing that has contents or code.
func (v value) flat() bool {
	return len(v.objs) == 0 || v.objs[len(v.objs)-1].kind < kindBox
}

// kind orders the objects of a value.
type kind uint8

const (
	kindString    kind = iota // a literal, or a pattern with wildcards
	kindSymbol                // likewise
	kindBox                   // a container, or any other native object that is not a handle
	kindInstance              // every instance of a script's class or of a handle class
	kindClass                 // a class or module
	kindProc                  // a block or lambda
	kindMethod                // a Method or UnboundMethod
	kindCollector             // a native's block, which puts its arguments into a box
	kindDef                   // an entry of a method table
)

// shape says what class of box it is.
type shape uint8

const (
	anyShape shape = iota
	arrayShape
	hashShape
)

// object stands for one or many run-time objects.
type object struct {
	id    uint64 // the kind, then the order of creation
	kind  kind
	shape shape
	// guessed marks an instance that only a library's silence suggests.
	guessed bool
	// crowded marks a box of plain data that has taken over others. It takes over
	// any more that it meets, which saves its readers another round for each.
	crowded bool
	mark    uint64  // of the last closure that found it
	merged  *object // the box that took this one over
	alone   [1]*object
	text    string // of a literal; the name of a class or method

	// elems is a container's contents, a Method's receivers or a string's state.
	elems cell
	*parts
}

// parts is what all objects but literals have.
type parts struct {
	// keys is a hash's keys, a Method's definitions, or what was stored in an
	// instance variable with a computed name. A range has it marked.
	keys cell
	// runs is what using a box may call, or the names of a late-bound Method.
	runs   cell
	class  *object // of an instance
	meta   *object // the singleton class, once there is one
	fields table   // instance variables
	module *module // of a class
	code   *code   // of a proc, Method, definition or collector
}

func (o *object) value() value { return value{objs: o.alone[:]} }

// find gives the box that now stands for o.
func (o *object) find() *object {
	for o.merged != nil {
		o = o.merged
	}
	return o
}

func (a *analysis) newObject(k kind) *object {
	var o *object
	if k < kindBox {
		o = new(object)
	} else {
		both := new(struct {
			object
			p parts
		})
		o = &both.object
		o.parts = &both.p
	}
	a.heap.serial++
	o.id, o.kind, o.alone[0] = uint64(k)<<56|a.heap.serial, k, o
	a.charge(4)
	return o
}

// join gives the union of two values.
func (a *analysis) join(x, y value) value {
	v := value{bits: x.bits | y.bits}
	if v.bits&isText != 0 {
		x.objs, y.objs = a.dropLiterals(x.objs, &v.bits), a.dropLiterals(y.objs, &v.bits)
	}
	switch {
	case len(y.objs) == 0:
		v.objs = x.objs
	case len(x.objs) == 0:
		v.objs = y.objs
	case a.covers(x.objs, y.objs):
		v.objs = x.objs
	default:
		a.merging = merge(a.merging[:0], x.objs, y.objs)
		switch v = a.bound(v.bits, a.merging); {
		case slices.Equal(v.objs, x.objs):
			v.objs = x.objs
		case slices.Equal(v.objs, y.objs):
			v.objs = y.objs
		default:
			v.objs = slices.Clone(v.objs)
		}
	}
	return v
}

// merge appends the union of two sorted lists, with merged boxes replaced.
func merge(out, x, y []*object) []*object {
	stale := false
	for len(x) > 0 || len(y) > 0 {
		var o *object
		switch {
		case len(y) == 0 || len(x) > 0 && x[0].id < y[0].id:
			o, x = x[0], x[1:]
		case len(x) > 0 && x[0] == y[0]:
			o, x, y = x[0], x[1:], y[1:]
		default:
			o, y = y[0], y[1:]
		}
		stale = stale || o.merged != nil
		out = append(out, o)
	}
	if stale {
		return sortObjects(out)
	}
	return out
}

func (a *analysis) covers(all, some []*object) bool {
	if len(some) > len(all) {
		return false
	}
	if len(some) == len(all) && len(all) > 0 && &all[0] == &some[0] {
		return true
	}
	a.charge(len(all) / 8)
	i := 0
	for _, o := range some {
		for i < len(all) && all[i].id < o.id {
			i++
		}
		if i == len(all) || all[i] != o {
			return false
		}
	}
	return true
}

// dropLiterals removes what unknown text already covers. A dropped string can
// still be mutated through the set, so it is remembered as lost.
func (a *analysis) dropLiterals(objs []*object, b *bits) []*object {
	for len(objs) > 0 && objs[0].kind < kindBox {
		if objs[0].kind == kindString {
			a.flag(&objs[0].elems, hasLost)
			*b |= hasLost
		}
		objs = objs[1:]
	}
	return objs
}

// gather makes a value of objs, which it takes over.
func (a *analysis) gather(b bits, objs []*object) value { return a.bound(b, sortObjects(objs)) }

// bound applies the bounds to a sorted list, in place.
func (a *analysis) bound(b bits, objs []*object) value {
	a.charge(1 + len(objs)/2)
	v := value{b, objs}
	if boxes := v.only(kindBox); len(boxes) > 1 && a.mergeBoxes(boxes) {
		v.objs = sortObjects(v.objs)
	}
	if len(v.objs) > maxStrings && (len(v.only(kindString)) > maxStrings || len(v.only(kindSymbol)) > maxSymbols) {
		v.bits |= isText
	}
	if len(v.objs) > maxObjects {
		a.giveUp("too many classes and procs reach one place")
	}
	if v.bits&isText != 0 {
		v.objs = a.dropLiterals(v.objs, &v.bits)
	}
	return v
}

func sortObjects(objs []*object) []*object {
	for i, o := range objs {
		objs[i] = o.find()
	}
	slices.SortFunc(objs, func(x, y *object) int { return cmp.Compare(x.id, y.id) })
	return slices.Compact(objs)
}

// mergeBoxes lets the oldest box of each shape stand for the others, if there are
// too many. Their contents follow in finishMerges, since this runs in the middle
// of a store.
func (a *analysis) mergeBoxes(boxes []*object) (merged bool) {
	var oldest [3]*object
	all := len(boxes) > maxBoxes || a.act.rounds > maxRounds
	if i := slices.IndexFunc(boxes, func(box *object) bool { return box.crowded }); i >= 0 {
		oldest[anyShape] = boxes[i]
	} else if !all {
		return false
	}
	for _, box := range boxes {
		into := oldest[box.shape]
		if into == nil || into == box {
			oldest[box.shape] = box
			continue
		}
		// An enumerator keeps apart while it can, or all plain data would run it.
		if !all && box.shape != anyShape || len(boxes) <= maxBoxes && box.shape == anyShape && (len(box.runs.objs) > 0) != (len(into.runs.objs) > 0) {
			continue
		}
		was := into.crowded
		box.merged, into.crowded, merged = into, box.shape == anyShape, true
		if a.undo != nil {
			a.onUndo(func() { box.merged, into.crowded = nil, was })
		}
		a.merges = append(a.merges, box)
	}
	return merged
}

func (a *analysis) finishMerges() {
	for len(a.merges) > 0 {
		box := a.merges[len(a.merges)-1]
		a.merges = a.merges[:len(a.merges)-1]
		into := box.find()
		a.store(&into.elems, box.elems.value)
		a.store(&into.keys, box.keys.value)
		a.store(&into.runs, box.runs.value)
		if texts := into.fields.get(addressField); texts != nil {
			a.store(texts, textValue)
		}
		a.touch(&box.elems)
		a.touch(&box.keys)
		a.touch(&box.runs)
	}
}

// reach gives v with everything inside it, at any depth.
func (a *analysis) reach(v value) value { return a.closure(v, false) }

// closure is reach, through instance variables too if asked.
func (a *analysis) closure(v value, fields bool) value {
	if v.flat() {
		return v
	}
	a.heap.mark++
	found, b := a.reaching[:0], v.bits
	add := func(more value) {
		b |= more.bits
		for _, o := range more.objs {
			if o = o.find(); o.mark != a.heap.mark {
				o.mark = a.heap.mark
				found = append(found, o)
			}
		}
		a.charge(1 + len(more.objs)/4)
	}
	add(v)
	for i := 0; i < len(found); i++ {
		o := found[i]
		if o.kind != kindBox && o.kind != kindInstance {
			continue
		}
		add(a.read(&o.elems))
		if o.shape == hashShape {
			add(a.read(&o.keys))
		}
		if fields && o.kind == kindInstance {
			add(a.allFields(o))
		}
	}
	a.reaching = found
	all := a.gather(b, found)
	if slices.Equal(all.objs, v.objs) {
		return value{all.bits, v.objs}
	}
	return value{all.bits, slices.Clone(all.objs)}
}

// inside gives what a box or instance holds directly.
func (a *analysis) inside(o *object) value {
	a.charge(1)
	o = o.find()
	if o.shape == hashShape {
		return a.join(a.read(&o.elems), a.read(&o.keys))
	}
	return a.read(&o.elems)
}

// put adds v to what a box or instance holds.
func (a *analysis) put(o *object, v value) { a.store(&o.find().elems, v) }
