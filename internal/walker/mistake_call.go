package walker

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// judgeCall notes whether a call is bound to fail. Doubtful says that following it
// met something that could mean so.
func (a *analysis) judgeCall(n *ast.Call, recv value, in *args, doubtful bool) {
	var m *mistake
	if in.exactly(1) && !n.SafeNav && mayMix(recv, n.Name, in.pos[0]) {
		m = a.mixedOperands(n.Receiver, recv, n.Name, n.Args[0], in.pos[0])
	}
	if m == nil && (doubtful || n.Block != nil && strings.HasPrefix(n.Name, "popen")) {
		m = a.mistakeIn(n, recv, in)
	}
	if m != nil {
		m.name = cmp.Or(m.name, n.Name)
		m.handsOver = a.dataCallsBack() || slices.ContainsFunc(a.reach(in.since(a, 0)).from(kindInstance), func(o *object) bool { return !o.guessed })
	}
	a.note(n, m)
}

// judgeSymbol notes whether the method that &:name calls is unknown. Found says
// that following it reached one.
func (a *analysis) judgeSymbol(names, recv value, found bool) {
	call, ok := a.site.(*ast.Call)
	if !ok {
		return
	}
	symbol, ok := call.BlockPass.(*ast.Symbol)
	if !ok || a.spelling(names) != symbol.Name {
		return
	}
	var m *mistake
	if !found && !a.blind {
		if c := a.resolve(recv, symbol.Name); c.missing {
			m = a.unknownMethod(&ast.Call{Receiver: symbol, Name: symbol.Name}, recv, c)
			m.name = symbol.Name
		}
	}
	a.note(symbol, m)
}

func (a *analysis) mistakeIn(n *ast.Call, recv value, in *args) (first *mistake) {
	c := a.resolve(recv, n.Name)
	if !n.SafeNav && a.isSurelyNil(n.Receiver, recv) {
		c = a.resolveOnNil(n.Name)
	}
	switch {
	case c.missing && !a.blind:
		// The compiler implements some methods, which no class need have.
		if _, intrinsic := a.intrinsic(recv.without(isNil), n.Name, in); intrinsic {
			return nil
		}
		return a.unknownMethod(n, recv, c)
	case !c.exact:
		return nil
	}
	for _, def := range a.throughNew(recv, c.defs) {
		// A class that Struct or Data has made has class methods of its own.
		if class := firstObject(recv); class != nil && class.kind == kindClass && class.module.scripted && !isScripted(def) && def.code.owner.module.attached != nil {
			return nil
		}
		m := a.misuse(n, def, recv, in)
		if m == nil {
			return nil
		}
		first = cmp.Or(first, m)
	}
	if first != nil {
		first.guardable = first.guardable || !callsSelf(n) && !namesReceiver(n, recv, a.heap.main)
	}
	return first
}

// throughNew returns defs, or the initialize of a script's class if defs is Class#new.
func (a *analysis) throughNew(recv value, defs []*object) []*object {
	class := firstObject(recv)
	if len(defs) != 1 || isScripted(defs[0]) || defs[0].code.owner.text != "Class" || defs[0].text != "new" ||
		len(recv.objs) != 1 || class.kind != kindClass || !class.module.scripted || class.module.descends("Data") {
		return defs
	}
	found := a.lookup(a.singleton(a.instance(class, usualInstance)), "initialize").defs
	if slices.ContainsFunc(found, func(def *object) bool { return !isScripted(def) }) {
		return defs
	}
	return found
}

// misuse returns the error that calling def is sure to raise, or nil.
func (a *analysis) misuse(n *ast.Call, def *object, recv value, in *args) *mistake {
	c := def.code
	switch {
	case c.form == formBody && a.awaitsProgram(n, def):
		m := a.ungrantedProgram(n, "Open3."+n.Name, in)
		if m != nil {
			m.instead = rt.ExceptionClass.Name() // the block runs first
		}
		return m
	case c.form == formBody:
		return misfit(signatureOf(c.params), in)
	case c.form != formNative:
		return nil
	case c.native.Instead != "":
		m := leftOut(featureName(n), c.native.Instead)
		if class, ok := n.Receiver.(*ast.Const); ok {
			m.name = class.Name
		}
		return m
	case c.behaviour.core && def.text == "require":
		return a.unknownLibrary(in)
	}
	if m := misfit(c.native.Signature, in); m != nil {
		m.Hint = cmp.Or(m.Hint, "the signature is "+def.text+"("+c.native.Signature.Parameters+")")
		return m
	}
	if startsProgram(c.native) {
		if m := a.leftOutOption(n, c.native, in); m != nil {
			return m
		}
	}
	if check := c.native.Check; check != nil && !in.spread && !in.openKeywords {
		if err := check(literalArguments(n, in)); errors.As(err, new(rt.WrongType)) {
			return newMistake(rt.TypeError, "type", err.Error())
		} else if err != nil {
			return newMistake(rt.ArgumentError, "argument", err.Error())
		}
	}
	return a.ungranted(n, c.native, recv, in)
}

func featureName(n *ast.Call) string {
	if class, ok := n.Receiver.(*ast.Const); ok {
		return class.Name + "." + n.Name
	}
	return n.Name
}

func (a *analysis) unknownLibrary(in *args) *mistake {
	name := a.spelling(in.at(0))
	if !in.exactly(1) || isPattern(name) || a.world.Require(strings.TrimSuffix(name, ".rb")) != nil {
		return nil
	}
	first, _ := FileKey("require", "", name)
	if _, literal := a.site.(*ast.Call).Args[0].(*ast.String); !literal || a.mayLoadUnseen("require", name, false, a.scope.source) ||
		a.mayHaveWritten("") && a.judge.HasLoadPath() || len(a.world.Files(first, func(path string) bool { return path == name })) > 0 {
		return nil
	}
	m := newMistake(rt.LoadError, "unknown-library", "cannot load such file -- "+name)
	m.hint = func() string { return a.judge.LibraryHint(name) }
	return m
}

func signatureOf(p *ast.Params) *rt.Signature {
	s := &rt.Signature{Min: len(p.Required) + len(p.Post), AnyKeyword: p.KeywordRest != ""}
	s.Max = choose(p.Rest != "", rt.Many, s.Min+len(p.Optional))
	s.TakesKeywords = s.AnyKeyword || len(p.Keywords) > 0
	for _, k := range p.Keywords {
		s.Keywords = append(s.Keywords, rt.KeywordParameter{Name: k.Name, Required: k.Default == nil})
	}
	return s
}

// misfit returns the error that binding the arguments is sure to raise, or nil.
func misfit(s *rt.Signature, in *args) *mistake {
	if s == nil || in.spread || in.openKeywords {
		return nil
	}
	refuse := func(format string, args ...any) *mistake {
		return newMistake(rt.ArgumentError, "argument", fmt.Sprintf(format, args...))
	}
	given := len(in.pos) - choose(in.hasKeywords && s.TakesKeywords, 1, 0)
	if given < s.Min || given > s.Max {
		expected := strconv.Itoa(s.Min)
		if s.Max != s.Min {
			expected += choose(s.Max == rt.Many, "+", ".."+strconv.Itoa(s.Max))
		}
		return refuse("wrong number of arguments (given %d, expected %s)", given, expected)
	}
	names := make([]string, len(s.Keywords))
	for i, k := range s.Keywords {
		names[i] = k.Name
	}
	for _, k := range in.keywords {
		if s.TakesKeywords && !s.AnyKeyword && !slices.Contains(names, k.name) {
			m := refuse("unknown keyword: :%s", k.name)
			m.Hint = nearestHint(k.name, names)
			return m
		}
	}
	for _, k := range s.Keywords {
		if k.Required && !in.mayHaveKeyword(k.Name) {
			return refuse("missing keyword: :%s", k.Name)
		}
	}
	return nil
}

// literalArguments returns a call's arguments for a native's Check.
func literalArguments(n *ast.Call, in *args) (positional []any, keywords map[string]any) {
	shown := func(n ast.Node) any {
		if v, ok := literal(n); ok {
			return v
		}
		return rt.Unknown{}
	}
	count := len(n.Args) - choose(in.hasKeywords, 1, 0)
	for _, arg := range n.Args[:count] {
		positional = append(positional, shown(arg))
	}
	keywords = map[string]any{}
	if in.hasKeywords {
		for _, pair := range n.Args[count].(*ast.Hash).Pairs {
			keywords[pair.Key.(*ast.Symbol).Name] = shown(pair.Value)
		}
	}
	return positional, keywords
}

// literal returns a node as plain Go data, if it is made only of literals.
func literal(n ast.Node) (v any, known bool) {
	switch n := n.(type) {
	case *ast.Nil:
		return nil, true
	case *ast.Bool:
		return n.Value, true
	case *ast.Int:
		return n.Value, n.Big == nil
	case *ast.Float:
		return n.Value, true
	case *ast.String:
		return n.Value, true
	case *ast.Symbol:
		return n.Name, true
	case *ast.Array:
		list := make([]any, len(n.Elements))
		for i, element := range n.Elements {
			if list[i], known = literal(element); !known {
				return nil, false
			}
		}
		return list, true
	case *ast.Hash:
		table := make(map[string]any, len(n.Pairs))
		for _, pair := range n.Pairs {
			key, _ := literal(pair.Key)
			name, isText := key.(string)
			if table[name], known = literal(pair.Value); !known || !isText {
				return nil, false
			}
		}
		return table, true
	}
	return nil, false
}
