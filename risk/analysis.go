package risk

import (
	"fmt"

	"github.com/adjutant/adjutant/ast"
)

const (
	// A unit of work is about 40 ns. A walk starts with baseWork, and each node
	// of a file earns workPerNode, so the
	// time to give up is linear in the program.
	baseWork    = 3_000_000
	workPerNode = 150
	// maxWork is enough for some 100,000 lines.
	maxWork = 60_000_000
	// workSlice is the work between two looks at whether to stop.
	workSlice = 50_000
	// deferDepth is the nesting at which a call waits for the stack to unwind.
	deferDepth = 600
	// maxDepth is the nesting at which the walker gives up, far above what the
	// parser lets through.
	maxDepth = 10_000
	// maxClasses bounds what a heap keeps for good.
	maxClasses = 20_000
)

// heap is what programs leave for later ones.
type heap struct {
	serial, mark uint64
	epoch        uint32
	// layout changes whenever an ancestor or a library is added.
	layout int

	libraries []*Library
	required  []requiredFile
	named     map[string]*object // classes by full name
	classes   []*object          // those a script made
	reopened  []*object          // native classes of plain data that a script added to
	main      *object
	anyClass  *object // stands for the class of any plain data

	locals, globals, globalAliases, classVars table

	raised, thrown cell
	blamed         cell // by the errors of natives
	kept           cell // by opaque natives
	exits          cell // at_exit blocks
	// Flags.
	lostMutated cell // a string that is no longer followed may have been changed
	madePublic  cell // a private method may have been made public
	inspects    cell // a script defines a method that natives call on instance variables
	protocols   cell // a script defines a method that natives call
	hooked      cell // a script defines method_added
}

// source is a file being walked.
type source struct {
	program *ast.Program
	library bool
}

// scope is a frame: the variables of a file, class body, method or block.
type scope struct {
	source *source
	vars   *table
	own    table
	parent *scope // of a block
	home   *scope // the method, class body or file; itself for those
	self   cell
	nest   *nesting
	// definee is where def defines, and onSelf says that it is self's singleton.
	definee *cell
	onSelf  bool

	result cell
	block  cell    // the block that the method was given
	def    *object // the method being run
	proc   *object // the block being run
	// The boxes of *rest and **rest parameters.
	rest, keywordRest *object
	fresh             bool // the body of a class that did not exist before
}

// nesting is the chain of class bodies that constants are looked up in.
type nesting struct {
	classes cell
	outer   *nesting
}

// activation is a body that is evaluated as one piece.
type activation struct {
	id       int32
	layout   int // one more than the heap's when it last depended on it
	scope    *scope
	body     func()
	dirty    bool // something it read has changed
	stale    bool // something it called is dirty or stale
	running  bool
	repeats  bool // by redo
	defaults bool // some call may leave out an optional argument
	callers  readers
	// rounds counts its evaluations for one top-level statement.
	statement, rounds int32
	edges             []*edge
	reports           []*report

	// For the aggregator.
	parents  []*activation
	relevant bool
	waiting  int
}

// place is where in an activation something happens.
type place struct {
	pos      ast.Pos
	path     int32 // in analysis.steps
	iterated bool
}

// edge is a call from one activation to another.
type edge struct {
	place
	to   *activation
	step Step
}

type edgeKey struct {
	from, to *activation
	pos      ast.Pos
}

type siteKey struct {
	node ast.Node
	act  *activation
	role uint8
}

// The roles in which one node makes objects. A box's role is its shape.
const (
	rolePair = iota + 3
	roleBlock
	roleMethod
	roleClass
	roleCollector
	roleRest
	roleYield
	roleCarrier
	roleGenerator
	roleNested // and two for each further level of a nested literal
)

// cursor is where the analysis stands.
type cursor struct {
	act   *activation
	scope *scope
	site  ast.Node
	path  int32
	// iterated is set inside a loop of the current activation.
	iterated bool
	// unresolved is set while following a computed name or an unknown receiver.
	unresolved bool
	loop       *cell // takes the value of break in a while loop
	narrowed   *narrowing
	// certain is the node, if any, that surely runs exactly once, and direct
	// the one that surely runs before its class is used.
	certain, direct ast.Node
}

// analysis is one walk of one program.
type analysis struct {
	cursor
	world World
	heap  *heap
	epoch uint32
	undo  *undoLog
	// partial is set for a program that stopped early, so nothing in it is certain.
	partial bool
	// work is what may be spent, and credit what is left of the current slice.
	work, spent, credit int
	stopped             func() bool
	depth               int
	// dispatched counts the calls that found a method.
	dispatched int
	statements int32

	root              *activation
	acts              map[actKey]*activation
	edges             map[edgeKey]*edge
	sites             map[siteKey]*object
	bodies            map[siteKey]*scope
	defs              map[defKey]*object
	reports           map[reportKey]*report
	strings           map[stringKey]*object
	symbols           map[string]*object
	watches           map[string]*watch
	lookups           map[lookupKey]*lookup
	patterns          map[lookupKey]*candidates
	layout            cell // read by everything that depends on heap.layout
	all               []*activation
	args              []*args
	argsInUse         int
	freeLinks         int32
	merging, reaching []*object // scratch space for join and closure
	links             []link
	steps             []pathStep
	merges            []*object
	deferred          []*activation
	scratch           []*activation
	exits             *activation
	// active holds the indirect calls in progress, which may lead to themselves.
	active []activeCall
}

// gaveUp is the panic that ends an analysis early.
type gaveUp struct {
	reason string
	err    error
}

func (a *analysis) giveUp(reason string) { panic(gaveUp{reason: reason}) }

func (a *analysis) unknownNode(n ast.Node) {
	err := fmt.Errorf("risk: unknown node %T", n)
	panic(gaveUp{err.Error(), err})
}

func (a *analysis) charge(work int) {
	if a.credit -= work; a.credit < 0 {
		a.refill()
	}
}

func (a *analysis) refill() {
	a.spent += workSlice - a.credit
	a.credit = workSlice
	if a.spent > min(a.work, maxWork) {
		a.giveUp("following it takes too much work")
	}
	if a.stopped != nil && a.stopped() {
		a.giveUp("the assessment was interrupted")
	}
}

func (a *analysis) descend() {
	if a.depth++; a.depth > maxDepth {
		a.giveUp("it is nested too deeply")
	}
}

func newAnalysis(w World, h *heap, undo *undoLog) *analysis {
	h.epoch++
	a := &analysis{
		world: w, heap: h, epoch: h.epoch, undo: undo, work: baseWork, credit: workSlice,
		acts:    map[actKey]*activation{},
		edges:   map[edgeKey]*edge{},
		sites:   map[siteKey]*object{},
		bodies:  map[siteKey]*scope{},
		defs:    map[defKey]*object{},
		reports: map[reportKey]*report{},
		strings: map[stringKey]*object{},
		symbols: map[string]*object{},
		watches: map[string]*watch{},
		lookups: map[lookupKey]*lookup{},
	}
	a.root = a.newActivation(nil, nil)
	a.act = a.root
	return a
}

// newActivation makes one that is dirty if it has a body.
func (a *analysis) newActivation(s *scope, body func()) *activation {
	act := &activation{id: int32(len(a.all) + 1), scope: s, body: body, dirty: body != nil}
	a.all = append(a.all, act)
	return act
}

// attempt runs work, and says why if the analysis gave up.
func (a *analysis) attempt(work func()) (failure *gaveUp) {
	defer func() {
		if r := recover(); r != nil {
			g, ok := r.(gaveUp)
			if !ok {
				// A fault of the walker's own must not take the host down.
				g.err = fmt.Errorf("risk: the walker failed: %v", r)
				g.reason = g.err.Error()
			}
			failure = &g
		}
	}()
	work()
	return nil
}

// begin prepares the heap and loads what needs no require.
func (a *analysis) begin(p *ast.Program) {
	h := a.heap
	if h.main == nil {
		h.named = map[string]*object{}
		h.main = a.newObject(kindInstance)
		h.main.class = a.classNamed("Object")
	}
	a.scope, a.site = a.fileScope(&source{program: p}), p
	a.scope.vars = &h.locals
	for _, library := range a.world.Loaded() {
		a.load(library, !a.partial)
	}
}

// walk follows a whole program.
func (a *analysis) walk(p *ast.Program) {
	a.begin(p)
	for _, name := range p.Locals {
		a.entry(a.scope.vars, name)
	}
	a.earn(p)
	a.statement(p.Body, !a.partial)
}

// earn adds the work that a file is worth.
func (a *analysis) earn(p *ast.Program) {
	err := ast.Walk(p, func(ast.Node) bool {
		a.work += workPerNode
		return true
	})
	if err != nil {
		panic(gaveUp{err.Error(), err})
	}
}

func (a *analysis) fileScope(src *source) *scope {
	s := &scope{source: src, nest: new(nesting)}
	s.home, s.vars, s.definee = s, &s.own, &s.nest.classes
	s.self.value = a.heap.main.value()
	s.nest.classes.value = a.classNamed("Object").value()
	return s
}

// statement follows code that runs once, in order. If it is certain, it is also
// sure to run before whatever follows.
func (a *analysis) statement(n ast.Node, certain bool) value {
	a.descend()
	defer func() { a.depth-- }()
	switch n := n.(type) {
	case nil:
		return nilValue
	case *ast.Seq:
		v := nilValue
		for _, stmt := range n.Stmts {
			v = a.statement(stmt, certain)
		}
		return v
	case *ast.Class, *ast.Module, *ast.SingletonClass:
		var inner *scope
		var body ast.Node
		a.once(n, certain, func() { inner, body = a.openClass(n) })
		outer := a.scope
		a.scope = inner
		v := a.statement(body, certain && len(inner.self.objs) == 1)
		a.scope = outer
		return v
	}
	var v value
	a.once(n, certain, func() { v = a.eval(n) })
	if assign, ok := n.(*ast.Assign); ok && certain {
		a.overwrite(assign.Target, v)
	}
	return v
}

// once evaluates one statement until nothing changes.
func (a *analysis) once(n ast.Node, certain bool, body func()) {
	act := a.newActivation(a.scope, func() {
		a.site = n
		if certain {
			a.certain = n
		}
		if certain || a.scope.fresh {
			a.direct = n
		}
		body()
	})
	a.act.edges = append(a.act.edges, &edge{place: a.here(), to: act})
	a.statements++
	for act.dirty || act.stale {
		a.settle(act)
		a.drain()
	}
	a.runExits()
}

// drain catches up with the calls that were too deep to follow at once.
func (a *analysis) drain() {
	for len(a.deferred) > 0 {
		act := a.deferred[len(a.deferred)-1]
		a.deferred = a.deferred[:len(a.deferred)-1]
		a.evaluate(act)
	}
}

// runExits follows the at_exit blocks, which may run after any statement.
func (a *analysis) runExits() {
	if a.heap.exits.empty() {
		return
	}
	if a.exits == nil {
		site := a.site
		a.exits = a.newActivation(a.scope, func() {
			a.site = site
			a.callValue(a.read(&a.heap.exits), &args{label: "at_exit", spread: true, rest: dataValue})
		})
		a.root.edges = append(a.root.edges, &edge{to: a.exits})
	}
	for !a.exits.running && (a.exits.dirty || a.exits.stale) {
		a.evaluate(a.exits)
		a.drain()
	}
}

// settle brings an activation up to date, now or as soon as the stack allows.
func (a *analysis) settle(act *activation) {
	switch {
	case !act.dirty && !act.stale:
	case a.depth > deferDepth:
		a.deferred = append(a.deferred, act)
	default:
		a.evaluate(act)
	}
}

func (a *analysis) evaluate(act *activation) {
	if act.running {
		return
	}
	a.descend()
	saved, active := a.cursor, a.active
	act.running, a.active = true, nil
	for act.dirty || act.stale {
		a.cursor = cursor{act: act, scope: act.scope}
		a.charge(4)
		dirty := act.dirty
		act.dirty, act.stale = false, false
		if dirty {
			if act.statement != a.statements {
				act.statement, act.rounds = a.statements, 0
			}
			act.rounds++
			act.body()
		} else {
			a.charge(len(act.edges))
			for _, e := range act.edges {
				a.settle(e.to)
				a.subscribe(&e.to.callers)
			}
		}
		a.finishMerges()
	}
	act.running = false
	a.cursor, a.active = saved, active
	a.depth--
}

func (a *analysis) here() place {
	return place{a.site.Position(), a.path, a.iterated}
}

// enter records a call of act from here, and follows it.
func (a *analysis) enter(act *activation, step Step, many bool) {
	key := edgeKey{a.act, act, a.site.Position()}
	e := a.edges[key]
	if e == nil {
		e = &edge{place: a.here(), to: act, step: step}
		a.edges[key] = e
		a.act.edges = append(a.act.edges, e)
	}
	e.iterated = e.iterated || many || a.iterated
	a.charge(4)
	a.settle(act)
	a.subscribe(&act.callers)
}

// made gives the object that the current node makes in a role.
func (a *analysis) made(k kind, role uint8) (o *object, isNew bool) {
	key := siteKey{a.site, a.act, role}
	if o = a.sites[key]; o != nil {
		return o.find(), false
	}
	o = a.newObject(k)
	a.sites[key] = o
	return o, true
}

// box gives the container that the current node makes, with v among its contents.
func (a *analysis) box(s shape, v value) *object { return a.boxAs(uint8(s), s, v) }

func (a *analysis) boxAs(role uint8, s shape, v value) *object {
	o, isNew := a.made(kindBox, role)
	if isNew {
		o.shape = s
		if s == anyShape {
			o.elems.value = o.value().with(isData)
		}
	}
	a.put(o, v)
	return o
}

// plainData gives any data that the current node may make.
func (a *analysis) plainData() value { return a.box(anyShape, value{}).value().with(isData) }

// activeCall is a call that involves no activation, so that nothing else would
// notice it leading back to itself.
type activeCall struct {
	through *object
	name    string
	args    int
}

// guarded makes a call, unless the same one is already in progress.
func (a *analysis) guarded(c activeCall, call func() value) value {
	for _, other := range a.active {
		if other == c {
			return value{}
		}
	}
	a.descend()
	a.charge(2 + len(a.active))
	a.active = append(a.active, c)
	v := call()
	a.active = a.active[:len(a.active)-1]
	a.depth--
	return v
}
