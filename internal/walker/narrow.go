package walker

import "github.com/adjutant/adjutant/ast"

// narrowing says that inside a branch a local spells one of a few names, as in
// when "+", "-" then a.send(op, b).
type narrowing struct {
	cell  *cell
	names value
	outer *narrowing
}

// apply puts the names in the place of unknown text. They are other objects
// than the variable's own, which is why no branch that mutates it is narrowed.
func (n *narrowing) apply(a *analysis, v value) value {
	if v.bits&isText == 0 {
		return v
	}
	return a.join(v.without(isText), n.names)
}

// narrow limits subject to names while body is evaluated. The caller restores
// a.narrowed.
func (a *analysis) narrow(subject, body ast.Node, names value) {
	local, ok := subject.(*ast.Local)
	if !ok || body == nil || names.bits&^isNil != 0 || !names.flat() || len(names.objs) == 0 {
		return
	}
	if c, _ := a.local(local.Name); c.bits&isText != 0 && a.usedAsName(local.Name, body) {
		a.narrowed = &narrowing{c, names.without(isNil), a.narrowed}
	}
}

// narrowByCondition handles NAMES.include?(local) and TABLE.key?(local).
func (a *analysis) narrowByCondition(cond, body ast.Node) {
	call, ok := cond.(*ast.Call)
	if !ok || len(call.Args) != 1 {
		return
	}
	switch call.Name {
	case "include?", "member?", "key?", "has_key?":
	default:
		return
	}
	switch call.Receiver.(type) {
	case *ast.Const, *ast.Array, *ast.Local:
	default:
		return
	}
	recv := a.eval(call.Receiver)
	if recv.bits != 0 || len(recv.objs) != 1 {
		return
	}
	switch box := recv.objs[0].find(); box.shape {
	case arrayShape:
		a.narrow(call.Args[0], body, a.read(&box.elems))
	case hashShape:
		a.narrow(call.Args[0], body, a.read(&box.keys))
	}
}

// usedAsName reports whether body passes the local to send, and neither assigns
// nor mutates it. A long body is not searched.
func (a *analysis) usedAsName(name string, body ast.Node) bool {
	const maxNodes = 400
	is := func(n ast.Node) bool {
		local, ok := n.(*ast.Local)
		return ok && local.Name == name
	}
	nodes, sent, changed := 0, false, false
	err := ast.Walk(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Assign:
			changed = changed || is(n.Target)
		case *ast.OpAssign:
			changed = changed || is(n.Target)
		case *ast.Targets:
			for _, item := range n.Items {
				splat, _ := item.(*ast.Splat)
				changed = changed || is(item) || splat != nil && is(splat.Value)
			}
		case *ast.For, *ast.MatchAssign, *ast.CaseIn, *ast.PatternTest, *ast.Begin:
			changed = true
		case *ast.Call:
			changed = changed || is(n.Receiver) && a.mayMutateData(n.Name)
			sent = sent || isSend(n.Name) || n.Name == "reduce" || n.Name == "inject" || n.Name == "method"
		}
		nodes++
		return !changed && nodes < maxNodes
	})
	a.charge(nodes)
	return err == nil && sent && !changed && nodes < maxNodes
}

// cannotMatch reports whether no value of subject is a String or an instance of
// the other classes in tests. It spares a Logger on $stdout the branch that opens
// a file. Scripts get no such pruning: a flaw in it would hide a whole branch.
func (a *analysis) cannotMatch(tests, subject value) bool {
	if subject.empty() || tests.bits != 0 || len(tests.objs) == 0 || len(tests.only(kindClass)) < len(tests.objs) {
		return false
	}
	for _, class := range tests.objs {
		switch {
		case a.defines(class, "==="):
			return false
		case class.text == "String":
			if subject.bits&isText != 0 || len(subject.only(kindString)) > 0 {
				return false
			}
		case !a.followed(class) || !class.module.handle || class.module.isModule:
			return false
		}
		for _, o := range subject.only(kindInstance) {
			a.ancestors(o.class)
			if o.class.module.descends(class.text) {
				return false
			}
		}
	}
	return true
}

// isSureBlock reports whether n is block_given? or the block parameter, in a
// library's method that always has a block. It keeps the enumerator of
// "return to_enum unless block_given?" out of the results of the other calls.
func (a *analysis) isSureBlock(n ast.Node) bool {
	home := a.scope.home
	if !home.source.library || home.def == nil || home.def.code.params == nil {
		return false
	}
	switch n := n.(type) {
	case *ast.Call:
		return n.Receiver == nil && n.Name == "block_given?" && !a.holds(&home.blockless, marked)
	case *ast.Local:
		return n.Name == home.def.code.params.Block && !a.holds(&home.blockless, marked)
	}
	return false
}
