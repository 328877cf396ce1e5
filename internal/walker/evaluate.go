package walker

import (
	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/risk"
)

// begin prepares the heap and loads what needs no require.
func (a *analysis) begin(p *ast.Program) {
	h := a.heap
	if h.main == nil {
		h.named = map[string]*object{}
		h.main = a.newObject(kindInstance)
		h.main.class = a.classNamed("Object")
	}
	a.scope, a.site = a.fileScope(&source{program: p, epoch: a.epoch}), p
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
	a.earn(p, workPerNode)
	a.statement(p.Body, !a.partial)
}

// earn adds the work that a file is worth.
func (a *analysis) earn(p *ast.Program, perNode int) {
	err := ast.Walk(p, func(ast.Node) bool {
		a.work += perNode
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
	certain = certain && len(a.threads) == 0 // a thread may run between any two steps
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
		a.judgeStatement(n, a.once(n, certain, func() { inner, body = a.openClass(n) }), certain)
		outer := a.scope
		a.scope = inner
		v := a.statement(body, certain && len(inner.self.objs) == 1)
		a.scope = outer
		return v
	}
	var v value
	a.judgeStatement(n, a.once(n, certain, func() { v = a.eval(n) }), certain)
	if assign, ok := n.(*ast.Assign); ok && certain && len(a.threads) == 0 {
		a.overwrite(assign.Target, v)
		a.noteNil(assign)
	}
	return v
}

// once evaluates one statement until nothing changes, and returns its activation.
func (a *analysis) once(n ast.Node, certain bool, body func()) *activation {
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
	a.runThreads()
	a.runExits()
	a.runThreads() // those that at_exit blocks start
	return act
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
	return place{a.site.Position(), a.path, a.iterated, a.rescued}
}

// enter records a call of act from here, and follows it.
func (a *analysis) enter(act *activation, step risk.Step, many bool) {
	key := edgeKey{a.act, act, a.site.Position()}
	e := a.edges[key]
	if e == nil {
		e = &edge{place: a.here(), to: act, step: step}
		a.edges[key] = e
		a.act.edges = append(a.act.edges, e)
	}
	e.iterated = e.iterated || many || a.iterated
	e.rescued = e.rescued && a.rescued
	a.charge(4)
	a.settle(act)
	a.subscribe(&act.callers)
}
