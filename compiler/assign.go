package compiler

import (
	"math"
	"slices"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
)

// store assigns a register to a target.
func (f *function) store(target ast.Node, src int) {
	saved := f.enter(target)
	f.assign(target, f.slot(src), discard)
	f.exit(saved)
}

func (f *function) assign(target, value ast.Node, dst int) {
	var src int
	switch target := target.(type) {
	case *ast.Local, *slot:
		at := f.locate(target)
		if at.depth == 0 {
			src = at.register
			f.expr(value, src)
			f.noteWrite(src)
		} else {
			src = f.operand(value, dst)
			f.emitX(bytecode.SetOuter, at.depth, src, at.register, 0)
		}
	case *ast.InstanceVar:
		src = f.operand(value, dst)
		f.emit(bytecode.SetIvar, src, f.ivar(target.Name), 0)
	case *ast.ClassVar:
		src = f.operand(value, dst)
		f.emit(bytecode.SetClassVar, src, f.name(target.Name), 0)
	case *ast.Global:
		src = f.operand(value, dst)
		f.setGlobal(target, src)
	case *ast.Const:
		op, outside := bytecode.SetConst, 0
		if scope := constScope(target); scope != nil {
			op, outside = bytecode.SetScoped, f.operand(scope, discard, value)
		}
		src = f.operand(value, dst)
		f.emit(op, src, f.name(target.Name), outside)
	case *ast.Call:
		f.assignThrough(target, value, dst)
		return
	case *ast.Targets:
		src = f.operand(value, dst, target)
		f.destructure(target, src)
	default:
		refuseTree(f.pos, "cannot assign to %T", target)
	}
	f.deliver(src, dst)
}

// assignThrough calls a writer. The result is the value, whatever that returns.
func (f *function) assignThrough(target *ast.Call, value ast.Node, dst int) {
	if target.SafeNav {
		f.unlessNil(target, value, dst, func(target *ast.Call) { f.assignThrough(target, value, dst) })
		return
	}
	if target.Name == "[]" && isOperator(target, 1) {
		receiver := f.operand(target.Receiver, discard, target.Args[0], value)
		key := f.keyOperand(target.Args[0], value)
		var src int
		if dst == discard {
			src = f.operand(value, discard)
		} else { // the writer may assign a local
			src = f.temp()
			f.expr(value, src)
		}
		f.emitX(bytecode.SetIndex, f.keyKind(target.Args[0]), src, receiver, key)
		f.deliver(src, dst)
		return
	}
	result := discard
	if dst != discard {
		result = f.scratch(dst)
		value = &kept{f.pos, value, result}
	} else if hash, ok := value.(*ast.Hash); ok && !hash.Braces {
		value = &ast.Hash{Pos: hash.Pos, Pairs: hash.Pairs, Braces: true}
	}
	writer := *target
	writer.Name += "="
	writer.Args = append(slices.Clip(target.Args), value)
	f.send(&writer, f.temp())
	f.deliver(result, dst)
}

// unlessNil does the &. of a target: it gives nil for a nil receiver, and
// otherwise has then compile the rest for the plain target.
func (f *function) unlessNil(target *ast.Call, later ast.Node, dst int, then func(*ast.Call)) {
	var isNil, done label
	plain := *target
	plain.SafeNav = false
	plain.Receiver = f.pin(target.Receiver, later)
	f.jumpOn(bytecode.JumpIfNil, f.operand(plain.Receiver, discard), &isNil)
	then(&plain)
	f.otherwise(&isNil, &done, nil, dst)
}

// pin evaluates n now, and returns a node that stands for the result until the
// later nodes have been evaluated.
func (f *function) pin(n ast.Node, later ...ast.Node) ast.Node {
	if isLiteral(n) {
		return n
	}
	if splat, ok := n.(*ast.Splat); ok {
		return &ast.Splat{Pos: splat.Pos, Value: f.slot(f.operand(splat, discard))}
	}
	return f.slot(f.operand(n, discard, later...))
}

// pinTarget evaluates the receivers, indexes and scopes within a target. The
// whole is all that is evaluated until the target is used.
func (f *function) pinTarget(target, whole ast.Node) ast.Node {
	switch target := target.(type) {
	case *ast.Call:
		pinned := *target
		pinned.Receiver = f.pin(target.Receiver, whole)
		pinned.Args = make([]ast.Node, len(target.Args))
		for i, arg := range target.Args {
			pinned.Args[i] = f.pin(arg, whole)
		}
		pinned.BlockPass = f.pin(target.BlockPass, whole)
		return &pinned
	case *ast.Const:
		return &ast.Const{Pos: target.Pos, Scope: f.pin(target.Scope, whole), Name: target.Name, Top: target.Top}
	case *ast.Splat:
		return &ast.Splat{Pos: target.Pos, Value: f.pinTarget(target.Value, whole)}
	case *ast.Targets:
		pinned := &ast.Targets{Pos: target.Pos, Items: make([]ast.Node, len(target.Items))}
		for i, item := range target.Items {
			pinned.Items[i] = f.pinTarget(item, whole)
		}
		return pinned
	}
	return target
}

func (f *function) opAssign(n *ast.OpAssign, dst int) {
	if call, ok := n.Target.(*ast.Call); ok && call.SafeNav {
		f.unlessNil(call, n, dst, func(target *ast.Call) {
			f.opAssign(&ast.OpAssign{Pos: n.Pos, Target: target, Op: n.Op, Value: n.Value}, dst)
		})
		return
	}
	target := f.pinTarget(n.Target, n)
	if n.Op != "||" && n.Op != "&&" {
		f.assign(target, f.callOn(target, n.Op, n.Value), dst)
		return
	}
	current := target
	switch target.(type) {
	case *ast.Const, *ast.ClassVar:
		if n.Op == "||" {
			current = &ast.And{Pos: n.Pos, Left: &ast.Defined{Pos: n.Pos, Value: target}, Right: target}
		}
	}
	f.logical(current, &ast.Assign{Pos: n.Pos, Target: target, Value: n.Value}, n.Op == "||", dst)
}

func (f *function) multiAssign(n *ast.MultiAssign, dst int) {
	targets := f.pinTarget(n.Targets, n).(*ast.Targets)
	list, ok := n.Value.(*ast.Array)
	if !ok || dst != discard || len(list.Elements) != len(targets.Items) || len(list.Elements) == 0 ||
		slices.ContainsFunc(list.Elements, isSplat) || slices.ContainsFunc(targets.Items, isSplat) {
		f.assign(targets, n.Value, dst)
		return
	}
	// Pair the two sides off without building the array. Where the order of the
	// assignments cannot be seen, the last value goes straight to its place.
	first, count := f.top, len(list.Elements)
	if f.areDistinctLocals(targets.Items) {
		count--
	}
	for _, element := range list.Elements[:count] {
		f.expr(element, f.temp())
	}
	if count < len(list.Elements) {
		f.assign(targets.Items[count], list.Elements[count], discard)
	}
	for i, item := range targets.Items[:count] {
		f.store(item, first+i)
	}
}

func isSplat(n ast.Node) bool {
	_, ok := n.(*ast.Splat)
	return ok || mayVanish(n)
}

// areDistinctLocals reports whether all are locals, and the last is there once.
func (f *function) areDistinctLocals(items []ast.Node) bool {
	last, ok := items[len(items)-1].(*ast.Local)
	return ok && !slices.ContainsFunc(items[:len(items)-1], func(item ast.Node) bool {
		local, ok := item.(*ast.Local)
		return !ok || local.Name == last.Name
	})
}

func (f *function) destructure(targets *ast.Targets, src int) {
	count := len(targets.Items)
	splat := f.fit(slices.IndexFunc(targets.Items, isSplat), math.MaxUint8-1, "targets before a splat") + 1
	if first := f.consecutiveLocals(targets.Items); first != 0 && (src < first || src >= first+count) {
		f.emitX(bytecode.Destructure, splat, first, src, count)
		for i := range count {
			f.noteWrite(first + i)
		}
		return
	}
	first := f.temps(count)
	f.emitX(bytecode.Destructure, splat, first, src, count)
	for i, item := range targets.Items {
		if item = unsplat(item); item != nil {
			f.store(item, first+i)
		}
	}
}

func unsplat(n ast.Node) ast.Node {
	if splat, ok := n.(*ast.Splat); ok {
		return splat.Value
	}
	return n
}

// consecutiveLocals returns the first register if the items are locals that lie
// side by side, and otherwise 0.
func (f *function) consecutiveLocals(items []ast.Node) (first int) {
	for i, item := range items {
		local, ok := unsplat(item).(*ast.Local)
		if !ok {
			return 0
		}
		at := f.locate(local)
		if i == 0 {
			first = at.register
		}
		if at.depth != 0 || at.register != first+i {
			return 0
		}
	}
	return first
}

func (f *function) matchAssign(n *ast.MatchAssign, dst int) {
	result := f.operand(n.Match, dst)
	for _, name := range n.Names {
		group := f.callOn(f.lastMatch(), "[]", &ast.Symbol{Pos: n.Pos, Name: name})
		value := &ast.If{Pos: n.Pos, Cond: f.slot(result), Then: group}
		f.expr(&ast.Assign{Pos: n.Pos, Target: &ast.Local{Pos: n.Pos, Name: name}, Value: value}, discard)
	}
	f.deliver(result, dst)
}
