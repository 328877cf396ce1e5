package walker

import (
	"maps"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// judgeStatement finds the mistakes on the way of a statement that has just been
// followed. If it is sure to run, and the script cannot have ended well before
// it, they are fatal.
func (a *analysis) judgeStatement(n ast.Node, act *activation, certain bool) {
	if !certain || len(a.found) == 0 || !a.judging() {
		return
	}
	w := way{analysis: a, visited: map[*activation]bool{}}
	if class, ok := n.(*ast.Class); ok {
		n = class.Super // the body has statements of its own
	}
	fatal := w.through(act, n) && !a.mayEnd
	for _, m := range w.met {
		m.Fatal = m.Fatal || fatal
	}
	if fatal && a.first == nil {
		a.first, a.refused = w.met[0], a.mayHaveChanged()
	}
	a.unavoidable = append(a.unavoidable, w.met...)
}

// mayHaveChanged reports whether a call that has been followed so far may change
// something. One that is bound to fail changes nothing.
func (a *analysis) mayHaveChanged() bool {
	denied := false
	for _, m := range a.found {
		denied = denied || m.Class == rt.GrantDeniedError.Name()
	}
	for key, r := range a.reports {
		// What is done to an open file is no change if opening it is refused.
		if !r.profile.Changes() || a.found[siteKey{node: r.site, act: key.act}] != nil || denied && strings.HasPrefix(r.native.Name, "File#") {
			continue
		}
		f := newFinding(r.native, "", r.pos)
		f.Profile, f.Resolved, f.patterns = r.profile, true, slices.Clone(r.subjects)
		f.showSubjects()
		if a.judge.Permits(&f.Finding, a.heap.moved.bits&marked != 0) {
			return true
		}
	}
	return false
}

// way goes along the code that surely runs unless something raises.
type way struct {
	*analysis
	met []*mistake
	// visited says of each activation that has been entered whether it must fail.
	visited map[*activation]bool
	// caught holds the classes of the rescue clauses around it that may let the script go on.
	caught []*object
}

// through reports whether running body in an activation must end in an error.
func (w *way) through(act *activation, body ast.Node) bool {
	if failed, seen := w.visited[act]; seen || act == nil {
		return failed
	}
	w.visited[act] = false
	saved := w.cursor
	w.cursor = cursor{act: act, scope: act.scope, site: saved.site}
	w.visited[act] = w.fails(body)
	w.cursor = saved
	return w.visited[act]
}

// fails reports whether n must end in an error.
func (w *way) fails(n ast.Node) bool {
	w.charge(1)
	w.descend()
	defer func() { w.depth-- }()
	switch n := n.(type) {
	case *ast.Seq:
		return w.inOrder(n.Stmts...)
	case *ast.Const:
		return w.inOrder(n.Scope) || !w.escapes(n.Scope) && w.meets(n)
	case *ast.Call:
		return w.call(n)
	case *ast.Assign:
		return w.fails(n.Value)
	case *ast.MultiAssign:
		return w.fails(n.Value)
	case *ast.OpAssign:
		call, _ := n.Target.(*ast.Call)
		return n.Op != "||" && n.Op != "&&" && (call == nil || !call.SafeNav) && !w.escapes(n.Target) &&
			(w.fails(n.Value) || !w.escapes(n.Value) && w.meets(n))
	case *ast.Return:
		return w.fails(n.Value)
	case *ast.Splat:
		return w.fails(n.Value)
	case *ast.Array:
		return w.inOrder(n.Elements...)
	case *ast.Interpolation:
		if len(w.caught) > 0 {
			return w.fails(w.firstLoud(n.Parts))
		}
		return w.inOrder(n.Parts...)
	case *ast.Range:
		return w.inOrder(n.Begin, n.End)
	case *ast.Hash:
		var parts []ast.Node
		for _, pair := range n.Pairs {
			if _, named := pair.Key.(*ast.Symbol); !named && len(w.caught) > 0 {
				return false // the key's own methods may raise
			}
			parts = append(parts, pair.Key, pair.Value)
		}
		return w.inOrder(parts...)
	case *ast.And:
		return w.fails(n.Left)
	case *ast.Or:
		return w.fails(n.Left)
	case *ast.Case:
		return w.fails(n.Subject)
	case *ast.CaseIn:
		return w.fails(n.Subject)
	case *ast.While:
		return !n.BodyFirst && w.fails(n.Cond)
	case *ast.For:
		return w.fails(n.Collection)
	case *ast.If:
		return w.branches(n)
	case *ast.Begin:
		return w.begin(n)
	}
	return false
}

// inOrder goes on past a failure, so that every mistake is met.
func (w *way) inOrder(nodes ...ast.Node) (failed bool) {
	for i, n := range nodes {
		failed = w.fails(n) || failed
		if i < len(nodes)-1 && w.escapes(n) {
			break
		}
	}
	return failed
}

func (w *way) meets(n ast.Node) bool {
	m := w.found[siteKey{node: n, act: w.act}]
	if m == nil || w.mayCatch(m) {
		return false
	}
	w.met = append(w.met, m)
	return true
}

// escapes reports whether n may leave the code around it, and the script go on.
func (w *way) escapes(n ast.Node) bool { return w.mayJump(n) || len(w.caught) > 0 && !w.isQuiet(n) }

// mayJump reports whether n may leave the code around it other than by an error.
func (a *analysis) mayJump(n ast.Node) (found bool) {
	nodes := 0
	// An unknown node has ended the analysis before now.
	_ = ast.Walk(n, func(n ast.Node) bool {
		nodes++
		switch n.(type) {
		case *ast.Return, *ast.Break, *ast.Next, *ast.Redo, *ast.Retry:
			found = true
		case *ast.Def, *ast.Lambda:
			return false
		}
		return !found
	})
	a.charge(nodes / 4)
	return found
}

func (w *way) branches(n *ast.If) bool {
	if w.isMainTest(n.Cond) {
		return w.fails(n.Then)
	}
	if failed := w.fails(n.Cond); failed || w.escapes(n.Cond) {
		return failed
	}
	// A branch alone may never run.
	both := way{analysis: w.analysis, visited: maps.Clone(w.visited), caught: w.caught}
	if n.Then == nil || n.Else == nil || !both.fails(n.Then) || !both.fails(n.Else) {
		return false
	}
	w.met = append(w.met, both.met...)
	return true
}

// isMainTest reports whether n is __FILE__ == $PROGRAM_NAME, in the main file.
func (w *way) isMainTest(n ast.Node) bool {
	call, ok := n.(*ast.Call)
	if !ok || call.Name != "==" || len(call.Args) != 1 || w.scope.vars != &w.heap.locals {
		return false
	}
	is := func(x, y ast.Node) bool {
		file, isText := x.(*ast.String)
		global, isGlobal := y.(*ast.Global)
		return isText && isGlobal && file.Value == w.scope.source.program.File && (global.Name == "$0" || global.Name == "$PROGRAM_NAME")
	}
	return (is(call.Receiver, call.Args[0]) || is(call.Args[0], call.Receiver)) &&
		w.globalCell("$0").empty() && w.globalCell("$PROGRAM_NAME").empty()
}

func (w *way) call(n *ast.Call) bool {
	if n.SafeNav {
		return w.fails(n.Receiver)
	}
	operands := slices.Concat([]ast.Node{n.Receiver}, n.Args, []ast.Node{n.BlockPass})
	failed := w.inOrder(operands...)
	switch {
	case slices.ContainsFunc(operands, w.escapes):
		return failed
	case w.meets(n):
		return true
	case w.catchesCore(): // the receiver or the arguments may be wrong
		return failed
	case n.BlockPass != nil:
		return isFilled(n.Receiver) && startsEach(n.Name) && !w.scriptsDefine(n.Name) && w.meets(n.BlockPass) || failed
	}
	return w.inside(n) || failed
}

// inside reports whether the method or block that a call surely runs must fail.
func (w *way) inside(n *ast.Call) bool {
	if !isPlainReceiver(n.Receiver) {
		return false
	}
	recv := w.receiver(n)
	c := w.resolve(recv, n.Name)
	if n.Block != nil && isFilled(n.Receiver) {
		// With no definition of the script's own, it is the core's.
		return startsEach(n.Name) && !w.scriptsDefine(n.Name) && w.block(n.Block)
	}
	defs := w.throughNew(recv, c.defs)
	if !c.exact || len(defs) != 1 || len(recv.objs) != 1 || recv.bits&^isNil != 0 {
		return false
	}
	code := defs[0].code
	if code.form == formNative {
		// One that opens something for its block runs the block, or else raises.
		opens := code.native.Once && (code.native.Profile.Risky() || len(code.native.Calls) > 0) && recv.objs[0].kind == kindClass
		starts := code.native.Name == clientClass+".start" || code.native.Name == clientClass+"#start"
		return (opens || starts) && len(w.caught) == 0 && n.Block != nil && w.block(n.Block)
	}
	if code.form != formBody || code.scope.source.library || n.Block != nil && w.escapes(n.Block.Body) || w.defaultsJump(code.params) {
		return false
	}
	key := actKey{callee: defs[0], self: recv.objs[0]}
	if defs[0] != c.defs[0] {
		key.self = w.instance(key.self, usualInstance)
	}
	if n.Block != nil {
		key.block = n.Block
	}
	return w.through(w.acts[key], code.body)
}

func (w *way) block(b *ast.Block) bool {
	proc := w.sites[siteKey{b, w.act, roleBlock}]
	return proc != nil && !w.defaultsJump(&b.Params) && w.through(w.acts[actKey{callee: proc}], b.Body)
}

func (w *way) defaultsJump(p *ast.Params) bool {
	return slices.ContainsFunc(slices.Concat(p.Optional, p.Keywords), func(param ast.Param) bool { return w.escapes(param.Default) })
}

// isPlainReceiver reports whether following n a second time is cheap and defines nothing.
func isPlainReceiver(n ast.Node) bool {
	switch n := n.(type) {
	case nil, *ast.Self, *ast.Local, *ast.InstanceVar, *ast.Const:
		return true
	case *ast.Call:
		_, ofConstant := n.Receiver.(*ast.Const)
		return ofConstant && n.Name == "new" && n.Block == nil
	}
	return isFilled(n)
}

// isFilled reports whether n is a literal that has something to iterate over.
func isFilled(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.Array:
		return len(n.Elements) > 0 && !hasSplat(n.Elements)
	case *ast.Int:
		return n.Value > 0
	}
	return false
}

// startsEach reports whether a method of such a literal surely calls its block.
func startsEach(name string) bool {
	return name == "each" || name == "each_with_index" || name == "map" || name == "times"
}
