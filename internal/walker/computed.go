package walker

import (
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/parser"
	"github.com/adjutant/adjutant/risk"
)

// evals is the part of an analysis that follows code made at run time.
type evals struct {
	// parsed holds the block of each text that is evaluated in a scope, or nil if the
	// text is not Ruby.
	parsed map[textKey]*object
	top    *object // TOPLEVEL_BINDING
	// unseen stands for all computed code.
	unseen *activation
}

type textKey struct {
	text  string
	scope *scope
	mode  definee
}

// computedNative is the finding that stands for computed code itself.
var computedNative = &Native{Name: risk.ComputedCode, Profile: risk.Profile{Tags: []risk.Tag{risk.WritesOutput}}}

// digestOf names a text, whichever line it is put on.
func digestOf(text string) string {
	sum := sha256.Sum256([]byte(strings.TrimLeft(text, "\n")))
	return string(sum[:])
}

// binding returns the Binding that the current node makes of a scope.
func (a *analysis) binding(s *scope) value {
	key := textKey{text: wildcard, scope: s}
	if a.parsed[key] == nil {
		o := a.newObject(kindProc)
		o.code = &code{form: formBinding, node: a.site, scope: s}
		a.remember(key, o)
	}
	return a.parsed[key].value()
}

func (a *analysis) remember(key textKey, o *object) {
	if a.parsed == nil {
		a.parsed = map[textKey]*object{}
	}
	a.parsed[key] = o
}

func (a *analysis) topBinding() value {
	if a.top == nil {
		s := a.fileScope(nativeSource)
		s.vars = &a.heap.locals
		a.top = a.binding(s).objs[0]
	}
	return a.top.value()
}

// bindingMethod follows the methods of a Binding, and Proc#binding.
func (a *analysis) bindingMethod(o *object, name string, in *args) (v value, ok bool) {
	if o.kind != kindProc {
		return v, false
	}
	s := o.code.scope
	if o.code.form != formBinding {
		if name != "binding" {
			return v, false
		}
		return a.binding(s), true
	}
	switch name {
	case "eval":
		return a.evalText(in.at(0), s, nil), true
	case "receiver":
		return a.read(&s.self), true
	case "declare_locals":
		return o.value(), true
	case "local_variable_get", "local_variable_set":
		outer := a.scope
		a.scope = s
		for _, local := range a.names(in.at(0)) {
			if name == "local_variable_set" {
				a.setLocal(choose(isPattern(local), anyLocal, local), in.at(1))
				if isPattern(local) && !outer.source.library {
					a.setMatching(s, local, in.at(1))
				}
			}
			if isPattern(local) {
				v = a.join(v, a.visible(s))
			} else {
				v = a.join(v, a.readLocal(local))
			}
			v = a.join(v, a.boundLocal(anyLocal))
		}
		a.scope = outer
		a.store(&a.heap.computed, value{objs: in.at(1).from(kindBox)})
		return v.with(isNil), true
	}
	return v, false
}

// anyLocal names the variables that a binding was given under computed names.
const anyLocal = wildcard + "local"

// boundLocal returns what a binding may hold under a name that its scope lacks.
func (a *analysis) boundLocal(name string) value {
	return a.join(a.read(a.entry(&a.heap.globals, name)), a.read(a.entry(&a.heap.globals, anyLocal))).without(marked)
}

// setMatching assigns to each local of a scope that a computed name may be. The standard
// libraries need none of this, since they declare the locals that they set.
func (a *analysis) setMatching(s *scope, pattern string, v value) {
	for ; s != nil; s = s.parent {
		for _, name := range s.vars.names {
			if matches(pattern, name) {
				a.setLocal(name, v.with(marked))
			}
		}
	}
}

// visible returns all that the locals of a scope hold.
func (a *analysis) visible(s *scope) (v value) {
	for ; s != nil; s = s.parent {
		for _, c := range s.vars.cells {
			v = a.join(v, a.read(c).without(flagBits))
		}
	}
	return v
}

func (a *analysis) kernelEval(in *args) (v value) {
	place := in.at(1)
	if place.empty() || place.bits&isNil != 0 {
		v = a.evalText(in.at(0), a.scope, nil)
	}
	for _, o := range place.only(kindProc) {
		v = a.join(v, a.evalText(in.at(0), o.code.scope, nil))
	}
	return v
}

// evalText follows an eval of texts in a scope, with another self unless as is nil.
func (a *analysis) evalText(texts value, s *scope, as *binding) (v value) {
	names := a.names(texts)
	for _, text := range names {
		if !isPattern(text) {
			if block := a.blockOf(text, s, as); block != nil {
				v = a.join(v, a.callAs(block.value(), &args{}, as))
			}
		}
	}
	if !slices.ContainsFunc(names, isPattern) {
		return v
	}
	reached := a.join(a.visible(s), a.read(&s.home.block))
	if as != nil {
		return a.join(v, a.computedCode(a.join(reached, as.self)))
	}
	return a.join(v, a.computedCode(a.join(reached, a.read(&s.self))))
}

// blockOf returns a text as a block that is written in s, or nil if it is not Ruby.
// The locals that it adds are kept by name, with those that no scope lists.
func (a *analysis) blockOf(text string, s *scope, as *binding) *object {
	key := textKey{text: text, scope: s}
	if as != nil {
		key.mode = as.mode
	}
	block, known := a.parsed[key]
	if !known {
		a.charge(4 * len(text))
		around := &ast.Context{InMethod: true}
		for outer := s; outer != nil; outer = outer.parent {
			around.Scopes = append(around.Scopes, outer.vars.names)
		}
		if tree, err := parser.ParseIn(around, a.scope.source.program.File, []byte(text)); err == nil {
			a.earn(tree, workPerNode)
			a.entry(&a.heap.texts, digestOf(text))
			src := &source{program: &ast.Program{File: tree.File}, library: true, made: true, foreign: s.source.foreign, epoch: a.epoch}
			holder := &scope{source: src, parent: s, home: s.home, nest: s.nest, definee: s.definee, onSelf: s.onSelf}
			holder.vars = &holder.own
			if as != nil {
				holder.nest = &nesting{outer: s.nest}
			}
			block = a.newObject(kindProc)
			block.code = &code{node: &ast.Block{Body: tree.Body}, params: &ast.Params{}, body: tree.Body, scope: holder}
		}
		a.remember(key, block)
	}
	switch {
	case block == nil:
	case as == nil:
		a.store(&block.code.scope.self, a.read(&s.self))
	case as.mode == inClass:
		a.store(&block.code.scope.nest.classes, as.self)
	default:
		a.store(&block.code.scope.nest.classes, a.singletons(as.self))
	}
	return block
}

// foldText works out the result of a pure native whose arguments are all known.
func (a *analysis) foldText(n *Native, in *args) (v value, ok bool) {
	if n.Fold == nil || in.spread {
		return v, false
	}
	lists := [][]string{nil}
	for _, arg := range in.pos {
		options := a.names(arg)
		if arg.bits&isNil != 0 || arg.empty() {
			options = append(options, "")
		}
		if arg.bits&^isNil != 0 || !arg.flat() || slices.ContainsFunc(options, isPattern) || len(lists)*len(options) > maxStrings {
			return v, false
		}
		var longer [][]string
		for _, list := range lists {
			for _, option := range options {
				longer = append(longer, append(slices.Clip(list), option))
			}
		}
		lists = longer
	}
	if len(in.pos) != n.MinArgs {
		return v, false
	}
	for _, list := range lists {
		a.charge(len(list[0]) / 4)
		v = a.join(v, a.strUpTo(n.Fold(list), 4*maxText))
	}
	return v, true
}

// computedCode follows code whose text the source does not show, and which can get
// at reached. The gate refuses its own risky calls, so what matters is that it may
// print, and may call any method or block of the script's.
func (a *analysis) computedCode(reached value) value {
	h := a.heap
	if a.scope.source.foreign && !a.outlining {
		a.giveUp("a library on the load path computes code") // which may call any of its methods
	}
	a.mayEnd = true
	a.store(&h.computed, value{marked, reached.from(kindBox)})
	return a.enterUnseen()
}

// callComputed follows a call of a method that computed code may have defined.
func (a *analysis) callComputed(n *ast.Call, recv value, in *args) value {
	if !a.holds(&a.heap.computed, marked) || a.scope.source.library && !a.scope.source.made || n.Receiver != nil && recv.without(isNil).empty() {
		return value{}
	}
	given := a.join(a.join(recv, in.block), in.since(a, 0))
	a.store(&a.heap.computed, value{objs: given.from(kindBox)})
	return a.enterUnseen()
}

// passToOutlined notes what a call on plain data hands over, since that may be an
// object of a library that was only outlined.
func (a *analysis) passToOutlined(recv value, in *args) {
	isData := slices.ContainsFunc(recv.only(kindBox), func(box *object) bool { return box.find().shape == anyShape })
	if a.heap.hasOutline.bits != 0 && isData && !a.scope.source.library && recv.bits&isAtom != 0 {
		a.store(&a.heap.computed, value{objs: a.join(in.block, in.since(a, 0)).from(kindBox)})
		a.enterUnseen()
	}
}

func (a *analysis) enterUnseen() value {
	if a.unseen == nil {
		s, site := a.fileScope(nativeSource), new(ast.Nil)
		a.unseen = a.newActivation(s, func() {
			a.site = site
			a.store(&s.result, a.runAnything())
		})
	}
	a.enter(a.unseen, risk.Step{Kind: "computed code"}, true)
	return a.read(&a.unseen.scope.result)
}

// runAnything calls every method and block of the script's, and returns all that
// computed code could return.
func (a *analysis) runAnything() value {
	h := a.heap
	objects := value{objs: a.closure(a.read(&h.computed).without(marked), true).from(kindInstance)}
	all := a.wrap(roleYield, objects)
	call := func() *args { return &args{spread: true, rest: all, implicit: true, many: true} }
	a.report(computedNative, &args{})
	a.useStream("$stdout", "write")
	yield := call()
	yield.rest = a.join(all, a.enterOutlined(objects))
	results := a.callValue(value{objs: objects.callables()}, yield)
	a.watch(anyConstant)
	receivers := h.main.value()
	for _, class := range slices.Concat(h.classes, h.reopened) {
		receivers = a.join(receivers, class.value())
		if !class.module.isModule {
			receivers = a.join(receivers, a.instancesOf(class))
		}
	}
	results = a.join(results, a.receivers(receivers, func(recv value, class *object) (v value) {
		for _, name := range a.candidates(class, wildcard).names {
			for _, def := range a.lookup(class, name).defs {
				c := def.code
				own := c.form == formBody && (!c.scope.source.library || c.scope.source.made) || c.form == formCallable || c.form == formForward
				if own && (c.owner.text != "Object" || firstObject(recv) == h.main) {
					v = a.join(v, a.invoke(def, recv, name, call()))
				}
			}
		}
		return v
	}))
	a.store(&h.computed, value{objs: results.from(kindInstance)})
	return all
}
