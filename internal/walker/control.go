package walker

import (
	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/risk"
)

// pathStep is a branch taken inside an activation, after those at outer.
type pathStep struct {
	step  risk.Step
	outer int32
}

// turn adds a step to the current path. The caller restores a.path.
func (a *analysis) turn(step risk.Step) {
	a.steps = append(a.steps, pathStep{step, a.path})
	a.path = int32(len(a.steps))
}

// branch evaluates code that runs only on some paths.
func (a *analysis) branch(step risk.Step, n ast.Node) value {
	switch n.(type) {
	case nil, *ast.Local, *ast.Int, *ast.String, *ast.Symbol, *ast.Nil, *ast.Bool:
		return a.eval(n)
	}
	outer := a.path
	a.turn(step)
	v := a.eval(n)
	a.path = outer
	return v
}

func stepAt(kind string, pos ast.Pos) risk.Step { return risk.Step{Kind: kind, Line: int(pos.Line)} }

func (a *analysis) evalControl(n ast.Node) value {
	switch n := n.(type) {
	case *ast.If:
		return a.evalIf(n)
	case *ast.And:
		left := a.eval(n.Left)
		return a.branch(stepAt("&&", n.Pos), n.Right).with(left.bits&(isNil|isNumber) | isNil)
	case *ast.Or:
		left := a.eval(n.Left)
		return a.join(left.without(isNil), a.branch(stepAt("||", n.Pos), n.Right))
	case *ast.FlipFlop:
		a.eval(n.Begin)
		a.eval(n.End)
		return numberValue
	case *ast.While:
		return a.evalLoop(stepAt(choose(n.Until, "until", "while"), n.Pos), func() {
			a.eval(n.Cond)
			a.eval(n.Body)
		})
	case *ast.For:
		return a.evalFor(n)
	case *ast.Case:
		return a.evalCase(n)
	case *ast.CaseIn:
		return a.evalCaseIn(n)
	case *ast.PatternTest:
		a.match(n.Pattern, a.eval(n.Value))
		return scalarValue
	case *ast.Begin:
		return a.evalBegin(n)
	case *ast.Return:
		a.evalReturn(a.eval(n.Value))
	case *ast.Break:
		a.evalBreak(a.eval(n.Value))
	case *ast.Next:
		if v := a.eval(n.Value); a.loop == nil {
			a.store(&a.scope.result, v)
		}
	case *ast.Redo:
		a.act.repeats = a.act.repeats || a.loop == nil
	case *ast.Retry:
	default:
		return a.evalDefinition(n)
	}
	return value{}
}

func choose[T any](cond bool, yes, no T) T {
	if cond {
		return yes
	}
	return no
}

func (a *analysis) evalIf(n *ast.If) value {
	a.eval(n.Cond)
	if a.isSureBlock(n.Cond) {
		return a.eval(n.Then)
	}
	outer := a.narrowed
	a.narrowByCondition(n.Cond, n.Then)
	v := a.branch(stepAt(choose(n.Unless, "else of unless", "if"), n.Pos), n.Then)
	a.narrowed = outer
	return a.join(v, a.branch(stepAt(choose(n.Unless, "unless", "else of if"), n.Pos), n.Else))
}

func (a *analysis) evalLoop(step risk.Step, body func()) value {
	path, iterated, loop := a.path, a.iterated, a.loop
	a.turn(step)
	var breaks cell
	a.iterated, a.loop = true, &breaks
	body()
	a.path, a.iterated, a.loop = path, iterated, loop
	return breaks.with(isNil)
}

func (a *analysis) evalFor(n *ast.For) value {
	collection := a.eval(n.Collection)
	items := a.box(arrayShape, value{})
	v := a.send(collection, "each", &args{block: a.collector(items)})
	return a.join(v, a.evalLoop(stepAt("for", n.Pos), func() {
		a.assign(n.Target, a.inside(items))
		a.eval(n.Body)
	}))
}

func (a *analysis) evalCase(n *ast.Case) value {
	subject := a.eval(n.Subject)
	var v value
	for _, when := range n.Whens {
		var tests value
		for _, test := range when.Values {
			var pattern value
			if splat, ok := test.(*ast.Splat); ok {
				pattern = a.splat(a.eval(splat.Value), "to_a")
			} else {
				pattern = a.eval(test)
			}
			if n.Subject != nil {
				a.caseEqual(test, pattern, subject)
			}
			tests = a.join(tests, pattern)
		}
		if n.Subject != nil && a.scope.source.library && a.cannotMatch(tests, subject) {
			continue
		}
		outer := a.narrowed
		a.narrow(n.Subject, when.Body, tests)
		v = a.join(v, a.branch(stepAt("when", when.Pos), when.Body))
		a.narrowed = outer
	}
	return a.join(v, a.branch(stepAt("else of case", n.Pos), n.Else))
}

// caseEqual is pattern === subject, placed at the node that gave the pattern.
func (a *analysis) caseEqual(at ast.Node, pattern, subject value) {
	if pattern.flat() && subject.flat() && !a.dataCallsBack() {
		return
	}
	outer := a.site
	a.site = at
	a.send(pattern, "===", &args{pos: []value{subject}, implicit: true})
	a.site = outer
}

func (a *analysis) evalBegin(n *ast.Begin) value {
	path, iterated := a.path, a.iterated
	if a.retries(n) {
		a.turn(stepAt("retry of begin", n.Pos))
		a.iterated = true
	}
	rescued := a.rescued
	a.rescued = rescued || a.rescuesMistakes(n)
	v := a.eval(n.Body)
	a.rescued = rescued
	inner := a.path
	for _, clause := range n.Rescues {
		a.turn(stepAt("rescue", clause.Pos))
		a.assign(clause.Target, a.caught(clause.Classes))
		v = a.join(v, a.eval(clause.Body))
		a.path = inner
	}
	a.path, a.iterated = path, iterated
	if n.Else != nil {
		v = a.join(v, a.branch(stepAt("else of begin", n.Pos), n.Else))
	}
	if n.Ensure != nil {
		a.branch(stepAt("ensure of begin", n.Pos), n.Ensure)
	}
	return v
}

// caught returns the exceptions that a clause may catch. Natives never raise a
// script's own classes.
func (a *analysis) caught(tests []ast.Node) value {
	errors := a.global("$!")
	own := len(tests) > 0
	for _, test := range tests {
		classes := a.splat(a.eval(test), "to_ary")
		a.caseEqual(test, classes, errors)
		own = own && len(classes.objs) > 0
		for _, class := range classes.objs {
			own = own && class.kind == kindClass && class.module.scripted && !class.module.isModule && !a.defines(class, "===")
		}
	}
	if own {
		return a.read(&a.heap.raised)
	}
	return errors
}

func (a *analysis) retries(n *ast.Begin) (found bool) {
	for _, clause := range n.Rescues {
		nodes := 0
		// An unknown node is reported when the clause is evaluated.
		_ = ast.Walk(clause.Body, func(n ast.Node) bool {
			_, retry := n.(*ast.Retry)
			nodes++
			found = found || retry || nodes > maxDepth
			return !found
		})
		a.charge(nodes)
	}
	return found
}

// evalReturn gives v to the nearest method or lambda.
func (a *analysis) evalReturn(v value) {
	for s := a.scope; s != nil; s = s.parent {
		if s.proc == nil || s.def != nil || s.proc.code.lambda {
			a.store(&s.result, v)
			a.mayEnd = a.mayEnd || s.proc == nil && s.def == nil
			return
		}
	}
}

func (a *analysis) evalBreak(v value) {
	switch proc := a.scope.proc; {
	case a.loop != nil:
		a.loop.value = a.join(a.loop.value, v)
	case proc != nil:
		a.store(&proc.elems, v)
		if a.scope.def != nil || proc.code.lambda {
			a.store(&a.scope.result, v)
		}
	}
}

func (a *analysis) evalCaseIn(n *ast.CaseIn) value {
	subject := a.eval(n.Subject)
	var v value
	outer := a.path
	for _, clause := range n.Clauses {
		a.turn(stepAt("in", clause.Pos))
		a.match(clause.Pattern, subject)
		a.eval(clause.Guard)
		v = a.join(v, a.eval(clause.Body))
		a.path = outer
	}
	if n.Else != nil {
		v = a.join(v, a.branch(stepAt("else of case", n.Pos), n.Else))
	}
	return v
}

// match follows a pattern, and gives what of the subject may pass it.
func (a *analysis) match(pattern ast.Node, subject value) value {
	a.descend()
	outer := a.site
	a.site = pattern
	switch p := pattern.(type) {
	case *ast.ValuePattern:
		test := a.eval(p.Value)
		a.caseEqual(p, test, subject)
		if symbols := test.only(kindSymbol); test.bits == 0 && len(symbols) == len(test.objs) && !a.dataCallsBack() {
			subject = test
		}
	case *ast.BindPattern:
		if p.Pattern != nil {
			subject = a.match(p.Pattern, subject)
		}
		a.setLocal(p.Name, subject)
	case *ast.AltPattern:
		subject = a.join(a.match(p.Left, subject), a.match(p.Right, subject))
	case *ast.ArrayPattern:
		a.matchElements(p.Const, subject, [][]ast.Node{p.Before, p.After}, p.Rest)
	case *ast.FindPattern:
		a.matchElements(p.Const, subject, [][]ast.Node{p.Middle}, p.Before, p.After)
	case *ast.HashPattern:
		a.matchConst(p.Const, subject)
		keys, values := a.entries(subject, "deconstruct_keys")
		for _, pair := range p.Pairs {
			a.match(pair.Pattern, values)
		}
		if p.Rest != "" {
			rest := a.box(hashShape, values)
			a.store(&rest.keys, keys)
			a.setLocal(p.Rest, rest.value())
		}
	default:
		a.unknownNode(pattern)
	}
	a.site = outer
	a.depth--
	return subject
}

func (a *analysis) matchConst(class ast.Node, subject value) {
	if class != nil {
		a.caseEqual(class, a.eval(class), subject)
	}
}

func (a *analysis) matchElements(class ast.Node, subject value, lists [][]ast.Node, rests ...string) {
	a.matchConst(class, subject)
	elems := a.splat(subject, "deconstruct")
	for _, list := range lists {
		for _, pattern := range list {
			a.match(pattern, elems)
		}
	}
	for _, rest := range rests {
		if rest != "" {
			a.setLocal(rest, a.box(arrayShape, elems).value())
		}
	}
}
