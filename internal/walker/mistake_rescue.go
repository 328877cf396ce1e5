package walker

import (
	"slices"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// A rescue clause saves a script from a mistake if it catches the mistake itself, or an
// earlier error that skips it. So inside such a clause's reach the way goes only past
// code that can raise nothing which the clause catches.

// begin reports whether a begin block must end in an error.
func (w *way) begin(n *ast.Begin) bool {
	if w.escapes(n.Ensure) {
		return false
	}
	if len(n.Rescues) == 0 {
		return w.inOrder(n.Body, n.Ensure)
	}
	failed := w.rescuedBody(n)
	return len(w.caught) == 0 && w.fails(n.Ensure) || failed
}

func (w *way) rescuedBody(n *ast.Begin) bool {
	body := way{analysis: w.analysis, visited: map[*activation]bool{}, caught: slices.Clip(w.caught)}
	for act := range w.visited {
		body.visited[act] = false // a method that must fail may yet fail in a way that is caught
	}
	for _, clause := range n.Rescues {
		// What a clause raises may be caught further out.
		if len(w.caught) == 0 && w.alwaysFails(clause.Body) {
			continue
		}
		classes, known := w.classesOf(clause)
		if !known {
			return false
		}
		body.caught = append(body.caught, classes...)
	}
	if !body.inOrder(n.Body, choose(len(body.caught) == 0, n.Else, nil)) {
		return false
	}
	w.met = append(w.met, body.met...)
	return true
}

// alwaysFails reports whether a rescue clause's body ends by raising, or by exiting with a failure.
func (a *analysis) alwaysFails(n ast.Node) bool { return a.endsInFailure(n) && !a.mayJump(n) }

func (a *analysis) endsInFailure(n ast.Node) bool {
	a.descend()
	defer func() { a.depth-- }()
	switch n := n.(type) {
	case *ast.Seq:
		return slices.ContainsFunc(n.Stmts, a.endsInFailure)
	case *ast.If:
		return a.endsInFailure(n.Then) && a.endsInFailure(n.Else)
	case *ast.Call:
		if n.Receiver == nil && (n.Name == "raise" || n.Name == "fail" || n.Name == "abort" || (n.Name == "exit" || n.Name == "exit!") && isFailingExit(n)) {
			a.watch(n.Name)
			return !a.scriptsDefine(n.Name)
		}
	}
	return false
}

// classesOf returns the classes that a clause names, if they alone decide what it catches.
func (w *way) classesOf(clause ast.Rescue) (classes []*object, known bool) {
	if len(clause.Classes) == 0 {
		return []*object{w.classNamed(rt.StandardError.Name())}, true
	}
	for _, test := range clause.Classes {
		if !isName(test) {
			return nil, false
		}
		v := w.valueOf(test)
		if v.bits != 0 || len(v.objs) == 0 || !every(v.objs, func(o *object) bool {
			return o.kind == kindClass && w.descendsFrom(o, rt.ExceptionClass.Name()) && !w.defines(o, "===")
		}) {
			return nil, false
		}
		classes = append(classes, v.objs...)
	}
	return classes, true
}

// valueOf follows a node once more, without judging it again.
func (w *way) valueOf(n ast.Node) value {
	judge := w.judge
	w.judge = nil
	defer func() { w.judge = judge }()
	return w.eval(n)
}

func (a *analysis) descendsFrom(class *object, name string) bool {
	a.ancestors(class)
	return class.module.descends(name)
}

// catches reports whether a clause around the way may catch an error of a class or its subclasses.
func (w *way) catches(name string) bool {
	return slices.ContainsFunc(w.caught, func(class *object) bool {
		return w.descendsFrom(class, name) || w.descendsFrom(w.classNamed(name), class.text)
	})
}

// catchesCore reports whether such a clause may catch what a pure core method raises.
func (w *way) catchesCore() bool {
	return slices.ContainsFunc(w.caught, func(class *object) bool {
		if w.descendsFrom(class, rt.SystemCallError.Name()) || w.descendsFrom(class, rt.IOError.Name()) {
			return false
		}
		return slices.ContainsFunc(class.module.natives, func(part nativePart) bool { return part.library.Core })
	})
}

// mayCatch reports whether such a clause may catch what a mistaken node raises.
func (w *way) mayCatch(m *mistake) bool {
	switch {
	case len(w.caught) == 0:
		return false
	case w.catches(m.Class) || m.instead != "" && w.catches(m.instead):
		return true
	case m.Class == rt.NameError.Name() || m.Class == rt.NoMethodError.Name() || m.Class == rt.LoadError.Name():
		return false
	}
	// The receiver may be nil, or another argument wrong.
	return w.catchesCore() || m.handsOver
}

// isQuiet reports whether n can raise nothing that such a clause catches.
func (w *way) isQuiet(n ast.Node) bool {
	w.charge(1)
	w.descend()
	defer func() { w.depth-- }()
	switch n := n.(type) {
	case nil, *ast.Nil, *ast.Bool, *ast.Int, *ast.Float, *ast.String, *ast.Symbol, *ast.Self, *ast.Local, *ast.InstanceVar:
		return true
	case *ast.Const:
		return isName(n) && w.isQuiet(n.Scope) && !w.scriptsDefine("const_missing") && !w.mayAutoload() &&
			(!w.catchesCore() || n.Scope == nil && w.isNativeClass(n))
	case *ast.Seq:
		return every(n.Stmts, w.isQuiet)
	case *ast.Array:
		return every(n.Elements, w.isQuiet)
	case *ast.Hash:
		return every(n.Pairs, func(pair ast.Pair) bool {
			_, named := pair.Key.(*ast.Symbol)
			return named && w.isQuiet(pair.Value)
		})
	case *ast.Assign:
		_, toLocal := n.Target.(*ast.Local)
		return toLocal && w.isQuiet(n.Value)
	case *ast.Interpolation:
		return !w.catchesCore() && every(n.Parts, w.isQuietData)
	case *ast.Call:
		return !w.catchesCore() && n.Block == nil && n.BlockPass == nil && every(n.Args, w.isQuietData) && w.isQuietCall(n)
	}
	return false
}

func (w *way) isNativeClass(n *ast.Const) bool {
	v := w.valueOf(n)
	return v.bits == 0 && len(v.objs) == 1 && v.objs[0].kind == kindClass && !v.objs[0].module.scripted
}

// mayAutoload reports whether naming a constant may run a file.
func (w *way) mayAutoload() bool {
	promises := func(class *object) bool { return len(class.module.autoloads) > 0 }
	return promises(w.classNamed("Object")) || slices.ContainsFunc(w.heap.classes, promises)
}

// isQuietData reports whether n is quiet, and has a value with no methods of the script's.
func (w *way) isQuietData(n ast.Node) bool {
	return w.isQuiet(n) && w.valueOf(n).flat() && !w.dataCallsBack()
}

// firstLoud returns the first part of a string that is not quiet data, or nil.
func (w *way) firstLoud(parts []ast.Node) ast.Node {
	for _, part := range parts {
		if !w.isQuietData(part) {
			return part
		}
	}
	return nil
}

// isQuietCall reports whether a call with quiet arguments prints, is a pure method of
// a string or symbol, or makes a URI.
func (w *way) isQuietCall(n *ast.Call) bool {
	if !w.isQuiet(n.Receiver) {
		return false
	}
	recv := w.self()
	if n.Receiver != nil {
		recv = w.valueOf(n.Receiver)
	}
	c := w.resolve(recv, n.Name)
	return c.exact && len(c.defs) > 0 && every(c.defs, func(def *object) bool {
		switch code := def.code; {
		case code.form != formNative:
			return false
		case code.native.Name == "URI" || code.native.Name == "URI.parse":
			return !w.catches("URI::Error") && !w.mayReaddress()
		case code.native.Name == "puts" || code.native.Name == "print":
			return !w.catches(rt.IOError.Name()) && w.globalCell("$stdout").empty() && !w.scriptsDefine("write") && !w.scriptsDefine("puts")
		default:
			return recv.flat() && code.behaviour.core && !code.behaviour.risky && !universal(code.owner.text) && !w.dataCallsBack()
		}
	})
}
