package compiler

import (
	"strconv"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
)

// locate finds a Local or a slot.
func (f *function) locate(n ast.Node) slot {
	if local, ok := n.(*ast.Local); ok {
		owner, register := f.scope.resolve(local.Pos, local.Name)
		return slot{local.Pos, f.scope.depth - owner.depth, register}
	}
	return *n.(*slot)
}

// homeSlot is a register of the nearest function that is not a block.
func (f *function) homeSlot(register int) *slot {
	return &slot{f.pos, f.scope.depth - f.scope.home().depth, register}
}

func (f *function) outer(depth int) *function {
	for range depth {
		f = f.parent
	}
	return f
}

// noteRead records whether a local may be unassigned here. A block is compiled
// where it is created, so its parents' state is that of its earliest call.
func (f *function) noteRead(at slot) {
	if owner := f.outer(at.depth); owner.isLocal(at.register) && !owner.assigned.has(at.register) {
		owner.readEarly[at.register-1] = true
	}
}

func (f *function) noteWrite(register int) { f.assigned |= 1 << register }

func (f *function) load(at slot, dst int) {
	f.noteRead(at)
	if at.depth == 0 {
		f.move(dst, at.register)
	} else {
		f.emitX(bytecode.GetOuter, at.depth, dst, at.register, 0)
	}
}

func (f *function) ivar(name string) int {
	return add(f, &f.out.Ivars, name, "uses of instance variables")
}

// constScope is what stands before the :: of a constant, if anything.
func constScope(n *ast.Const) ast.Node {
	if n.Top {
		return &objectClass{n.Pos}
	}
	return n.Scope
}

func (f *function) constLookup(n *ast.Const, dst int) {
	op, outside := bytecode.GetConst, 0
	if scope := constScope(n); scope != nil {
		op, outside = bytecode.GetScoped, f.operand(scope, dst)
	}
	f.emit(op, dst, add(f, &f.out.Consts, n.Name, "uses of constants"), outside)
}

// reference is a part of the last match, or with whole set the match itself.
type reference struct {
	whole       bool
	part, group int
}

// matchReference recognises the globals that read the last match.
func matchReference(name string) (reference, bool) {
	switch name {
	case "$~", "$LAST_MATCH_INFO":
		return reference{whole: true}, true
	case "$&", "$MATCH":
		return reference{part: bytecode.RefGroup}, true
	case "$`", "$PREMATCH":
		return reference{part: bytecode.RefBefore}, true
	case "$'", "$POSTMATCH":
		return reference{part: bytecode.RefAfter}, true
	case "$+", "$LAST_PAREN_MATCH":
		return reference{part: bytecode.RefLastGroup}, true
	}
	if len(name) < 2 || name[1] < '1' || name[1] > '9' {
		return reference{}, false
	}
	// Past the range this gives the largest number, a group that no regexp has.
	group, _ := strconv.ParseUint(name[1:], 10, 16)
	return reference{part: bytecode.RefGroup, group: int(group)}, true
}

func (f *function) lastMatch() *slot { return f.homeSlot(f.scope.home().match) }

func (f *function) global(n *ast.Global, dst int) {
	switch ref, ok := matchReference(n.Name); {
	case !ok:
		f.emit(bytecode.GetGlobal, dst, f.name(n.Name), 0)
	case ref.whole:
		f.load(*f.lastMatch(), dst)
	default:
		f.emitX(bytecode.BackRef, ref.part, dst, f.operand(f.lastMatch(), dst), ref.group)
	}
}

func (f *function) setGlobal(n *ast.Global, src int) {
	if ref, _ := matchReference(n.Name); !ref.whole {
		f.emit(bytecode.SetGlobal, src, f.name(n.Name), 0)
		return
	}
	var valid label
	value := f.slot(src)
	f.jumpOn(bytecode.JumpIfNil, src, &valid)
	f.caseEqual(f.coreClass("MatchData"), src, true, &valid)
	message := f.text("wrong argument type ", f.callOn(value, "class"), " (expected MatchData)")
	f.expr(f.callOn(f.coreClass("Kernel"), "raise", f.coreClass("TypeError"), message), discard)
	f.bind(&valid)
	f.store(f.lastMatch(), src)
}

// text builds an interpolation of strings and nodes.
func (f *function) text(parts ...any) *ast.Interpolation {
	text := &ast.Interpolation{Pos: f.pos}
	for _, part := range parts {
		if s, ok := part.(string); ok {
			part = &ast.String{Pos: f.pos, Value: s}
		}
		text.Parts = append(text.Parts, part.(ast.Node))
	}
	return text
}
