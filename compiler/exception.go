package compiler

import (
	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
)

func (f *function) begin(n *ast.Begin, dst int) {
	// A clause may run between the value and its use, and must not see it early.
	result := discard
	if dst != discard {
		result = f.scratch(dst)
	}
	if n.Ensure == nil {
		f.rescued(n, result)
	} else {
		f.ensured(n, result)
	}
	f.deliver(result, dst)
}

// protect compiles body as the range of a handler, whose target is still to be set.
func (f *function) protect(kind bytecode.HandlerKind, register int, body func()) bytecode.Handler {
	cleanup := flag(kind != bytecode.Rescue)
	h := bytecode.Handler{Kind: kind, Register: register, Start: f.boundary()}
	f.cleanups += cleanup
	body()
	f.cleanups -= cleanup
	h.End = f.boundary()
	return h
}

// handle makes the next instruction the target of h. Only the locals that were
// assigned before its range are sure to be assigned there.
func (f *function) handle(h bytecode.Handler, assigned registerSet) {
	if h.Start < h.End {
		h.Target = f.pc()
		f.out.Handlers = append(f.out.Handlers, h)
		f.dead, f.assigned = false, assigned
	}
}

// restoring compiles body so that any way out of it but the end sets $! to a register.
func (f *function) restoring(register int, body func()) {
	if h := f.protect(bytecode.Restore, register, body); h.Start < h.End {
		f.out.Handlers = append(f.out.Handlers, h)
	}
}

func (f *function) ensured(n *ast.Begin, result int) {
	state, before := f.temps(2), f.assigned
	h := f.protect(bytecode.Ensure, state, func() { f.rescued(n, result) })
	after, finishes := f.assigned, !f.dead
	f.emit(bytecode.EnterEnsure, state, 0, 0)
	f.handle(h, before)
	f.restoring(state+1, func() {
		f.expr(n.Ensure, discard)
		f.emit(bytecode.Resume, state, 0, 0)
	})
	if finishes {
		f.assigned |= after
	}
}

func (f *function) rescued(n *ast.Begin, result int) {
	bodyResult := result
	if n.Else != nil {
		bodyResult = discard
	}
	if len(n.Rescues) == 0 {
		f.expr(n.Body, bodyResult)
		if n.Else != nil {
			f.expr(n.Else, result)
		}
		return
	}
	var done label
	before := f.assigned
	// The body is over when the handler's registers are set, so it may use them.
	h := f.protect(bytecode.Rescue, f.top, func() { f.expr(n.Body, bodyResult) })
	if n.Else != nil {
		f.expr(n.Else, result)
	}
	if h.Start < h.End {
		f.jump(&done)
	}
	exception := f.temps(2)
	f.handle(h, before)
	clauses := func() {
		outer := f.retry
		f.retry = h.Start
		f.restoring(exception+1, func() {
			for i := range n.Rescues {
				f.rescueClause(&n.Rescues[i], exception, result, &done)
			}
			f.emit(bytecode.Reraise, exception, 0, 0)
		})
		f.retry = outer
	}
	if h.Start < h.End {
		clauses()
	} else {
		f.unreachable(clauses)
	}
	f.bind(&done)
	f.top = exception
}

// unreachable checks code that can never run, and emits none of it.
func (f *function) unreachable(compile func()) {
	dead, assigned := f.dead, f.assigned
	f.dead = true
	compile()
	f.dead, f.assigned = dead, assigned
}

func (f *function) rescueClause(clause *ast.Rescue, exception, result int, done *label) {
	saved := f.enter(clause)
	var body, next label
	classes := clause.Classes
	if len(classes) == 0 {
		classes = []ast.Node{f.coreClass("StandardError")}
	}
	matches := f.temp()
	for i, class := range classes {
		f.emitX(bytecode.RescueMatch, flag(isSplat(class)), matches, f.operand(class, matches), exception)
		if i < len(classes)-1 {
			f.jumpIf(matches, true, &body)
		} else {
			f.jumpIf(matches, false, &next)
		}
	}
	f.top = matches
	f.bind(&body)
	if clause.Target != nil {
		f.store(clause.Target, exception)
	}
	f.expr(clause.Body, result)
	f.emit(bytecode.RestoreError, exception+1, 0, 0)
	f.jump(done)
	f.bind(&next)
	f.exit(saved)
}

func (f *function) retryBody() {
	if f.retry < 0 {
		refuse(f.pos, codeInvalidJump, "Invalid retry without rescue", "Use retry directly inside a rescue clause, not in a block within it.")
	}
	f.jumpBack(bytecode.JumpThrough, f.retry)
}
