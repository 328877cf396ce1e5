package walker

import (
	"fmt"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/risk"
)

const (
	// A unit of work is about 40 ns. A walk starts with baseWork, and each node
	// of a file earns workPerNode, so the time to give up is linear in the program.
	baseWork    = 3_000_000
	workPerNode = 150
	// A library's node earns more: all of a script's uses of it meet there.
	workPerLibraryNode  = 20_000
	workPerOutlinedCall = 3_000
	// maxLibraryWork bounds what libraries earn together: about a second.
	maxLibraryWork = 25_000_000
	// A node on the load path earns less, since such a library can be outlined instead.
	workPerForeignNode = 30
	// maxWork is enough for some 100,000 lines.
	maxWork = 60_000_000
	// workSlice is the work between two looks at whether to stop.
	workSlice = 50_000
	// deferDepth is the nesting at which a call waits for the stack to unwind.
	deferDepth = 600
	// maxDepth is the nesting at which the walker gives up, far above what the
	// parser lets through.
	maxDepth = 10_000
	// usualEntries is what a page of code puts in the busier maps.
	usualEntries = 56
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

	// methodNames and methodPatterns hold every name that a script has given a method.
	methodNames, methodPatterns table

	raised, thrown cell
	blamed         cell // by the errors of natives
	kept           cell // by opaque natives
	computed       cell // what computed code can reach; marked once there is any
	// outlined holds the calls that could be risky in the libraries that were only outlined.
	outlined []*ast.Call
	texts    table // by digest, the texts of eval that have been followed
	exits    cell  // at_exit blocks
	// Flags.
	lostMutated cell // a string that is no longer followed may have been changed
	madePublic  cell // a private method may have been made public
	inspects    cell // a script defines a method that natives call on instance variables
	protocols   cell // a script defines a method that natives call
	moved       cell // a script may have changed its working directory
	extendsPath cell // a script names the load path
	loadsUnseen cell // computed code may have come from a file, and so may load others
	hasOutline  cell // some library was only outlined
	hooked      cell // a script defines method_added
	readdressed cell // a URI or an HTTP client may have been pointed at another server

	clientHosts, clientPorts cell // the servers that HTTP clients were made for
	setVariables             cell // the names of the environment's variables that were set
}

// source is a file being walked.
type source struct {
	program *ast.Program
	// library says that its risky calls are reported at the script's call.
	library bool
	// made marks the text of an eval, and foreign a file on the host's load path.
	made, foreign bool
	// epoch is that of the analysis which first saw it.
	epoch uint32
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
	// blockless is marked once a library's method may have been given no block.
	blockless cell
	proc      *object // the block being run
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
	// rescued says that the script is ready for a mistake here.
	rescued bool
}

// edge is a call from one activation to another.
type edge struct {
	place
	to   *activation
	step risk.Step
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
	// rescued is set where the script is ready for a mistake.
	rescued bool
	// unresolved is set while following a computed name or an unknown receiver.
	unresolved bool
	loop       *cell // takes the value of break in a while loop
	narrowed   *narrowing
	// generated holds the generators that have been run during the outermost use of one.
	generated map[*object]bool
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
	libraryWork         int // the part of work that libraries earned
	stopped             func() bool
	depth               int
	// dispatched counts the calls that found a method.
	dispatched int
	statements int32
	// doubts counts the calls that may be mistakes although they found a method.
	doubts int
	mistakes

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
	patches           map[*Library]*patches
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
	evals
	outlines
	// lookedAt holds the programs that have been searched for results which nothing
	// can change, and the nodes that have those results.
	lookedAt map[ast.Node]bool
	spawns   map[siteKey]*spawned
	threads  []*activation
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
	err := fmt.Errorf("walker: unknown node %T", n)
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
		sites:   make(map[siteKey]*object, usualEntries),
		bodies:  map[siteKey]*scope{},
		defs:    make(map[defKey]*object, usualEntries),
		reports: map[reportKey]*report{},
		strings: map[stringKey]*object{},
		symbols: map[string]*object{},
		watches: make(map[string]*watch, usualEntries),
		lookups: make(map[lookupKey]*lookup, usualEntries),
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
				g.err = fmt.Errorf("walker: internal fault: %v", r)
				g.reason = g.err.Error()
			}
			failure = &g
		}
	}()
	work()
	return nil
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
