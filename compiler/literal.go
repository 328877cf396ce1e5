package compiler

import (
	"math"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/runtime/regexp"
)

// chunk is how many registers a literal fills before it adds them to what it is
// building, so that a huge one does not make a huge frame.
const chunk = 64

func (f *function) literal(n ast.Node, dst int) {
	switch n := n.(type) {
	case nil, *ast.Nil:
		f.emit(bytecode.LoadNil, dst, 1, 0)
	case *ast.Bool:
		if n.Value {
			f.emit(bytecode.LoadTrue, dst, 0, 0)
		} else {
			f.emit(bytecode.LoadFalse, dst, 0, 0)
		}
	case *ast.Int:
		if n.Big == nil && n.Value >= math.MinInt32 && n.Value <= math.MaxInt32 {
			f.emitWide(bytecode.LoadInt, dst, int(n.Value))
		} else {
			f.loadConstant(dst, f.number(n))
		}
	case *ast.Float:
		f.loadConstant(dst, n.Value)
	case *ast.Rational:
		f.emitWide(bytecode.Literal, dst, f.constant(n.Value))
	case *ast.Imaginary:
		f.emitWide(bytecode.Literal, dst, f.constant(bytecode.Imaginary{Value: f.number(n.Value)}))
	case *ast.String:
		if f.unit.FrozenStrings {
			f.loadConstant(dst, stringConstant(n))
		} else {
			f.emitWide(bytecode.NewString, dst, f.constant(stringConstant(n)))
		}
	case *ast.Symbol:
		f.loadConstant(dst, bytecode.Symbol(n.Name))
	case *ast.Interpolation:
		f.concat(n.Parts, dst)
	case *ast.DynamicSymbol:
		text := f.scratch(dst)
		f.concat(n.Parts, text)
		f.emit(bytecode.ToSymbol, dst, text, 0)
	case *ast.Regexp:
		f.regexp(n, dst)
	case *ast.Array:
		f.array(n.Elements, dst)
	case *ast.Splat:
		f.array([]ast.Node{n}, dst)
	case *ast.Hash:
		f.hash(n.Pairs, dst)
	case *ast.Range:
		f.rangeLiteral(n, dst)
	default:
		refuseTree(f.pos, "%T is not an expression", n)
	}
}

func (f *function) rangeLiteral(n *ast.Range, dst int) {
	first, beginFixed := fixedEnd(n.Begin)
	if last, endFixed := fixedEnd(n.End); beginFixed && endFixed {
		f.emitWide(bytecode.Literal, dst, f.constant(bytecode.Range{Begin: first, End: last, Exclusive: n.Exclusive}))
		return
	}
	begin := f.operand(n.Begin, dst, n.End)
	f.emitX(bytecode.NewRange, flag(n.Exclusive), dst, begin, f.operand(n.End, discard))
}

// fixedEnd gives the end of a range that is absent or a small integer.
func fixedEnd(n ast.Node) (any, bool) {
	if i, ok := n.(*ast.Int); ok && i.Big == nil {
		return i.Value, true
	}
	return nil, n == nil
}

func stringConstant(n *ast.String) any {
	if n.Encoding == ast.UTF8 {
		return n.Value
	}
	return bytecode.Bytes{Text: n.Value, ASCII: n.Encoding == ast.USASCII}
}

func flag(set bool) int {
	if set {
		return 1
	}
	return 0
}

func (f *function) number(n ast.Node) any {
	switch n := n.(type) {
	case *ast.Int:
		if n.Big != nil {
			return n.Big
		}
		return n.Value
	case *ast.Float:
		return n.Value
	case *ast.Rational:
		return n.Value
	}
	refuseTree(f.pos, "%T is not a number", n)
	return nil
}

// key evaluates n where a string is only looked at, so a literal needs no copy.
func (f *function) key(n ast.Node, dst int) {
	if s, ok := n.(*ast.String); ok {
		f.loadConstant(dst, stringConstant(s))
	} else {
		f.expr(n, dst)
	}
}

// keyKind is the X of an instruction whose index key has loaded.
func (f *function) keyKind(n ast.Node) int {
	if _, ok := n.(*ast.String); ok && !f.unit.FrozenStrings {
		return bytecode.LiteralKey
	}
	return 0
}

// keyOperand is to key what operand is to expr.
func (f *function) keyOperand(n ast.Node, later ...ast.Node) int {
	if _, ok := n.(*ast.String); !ok {
		return f.operand(n, discard, later...)
	}
	register := f.temp()
	f.key(n, register)
	return register
}

func (f *function) concat(parts []ast.Node, dst int) {
	if len(parts) == 0 {
		f.emitWide(bytecode.NewString, dst, f.constant(""))
		return
	}
	lastEffect := len(parts) - 1
	for lastEffect > 0 && isInert(parts[lastEffect]) {
		lastEffect--
	}
	first := f.base(dst)
	f.top = first
	for i, part := range parts {
		if f.top-first == chunk {
			f.emit(bytecode.Concat, first, first, chunk)
			f.top = first + 1
		}
		register := f.temp()
		if i < lastEffect && !isLiteral(part) {
			f.emit(bytecode.ToS, register, f.operand(part, register), 0)
		} else {
			f.key(part, register)
		}
	}
	f.emit(bytecode.Concat, dst, first, f.top-first)
	f.top = first + 1
}

// onceSites numbers the /o literals of all programs, any two of which may run
// in one interpreter.
var onceSites atomic.Uint64

func (f *function) regexp(n *ast.Regexp, dst int) {
	flags := strings.ReplaceAll(n.Flags, "o", "")
	if source, ok := staticText(n.Parts); ok {
		// Each literal is an object of its own, so it is not interned.
		f.out.Constants = append(f.out.Constants, f.compileRegexp(source, flags))
		f.emitWide(bytecode.Literal, dst, len(f.out.Constants)-1)
		return
	}
	if flags != n.Flags {
		// The first result is kept in a global that no script can name.
		cache := &ast.Global{Pos: n.Pos, Name: "%once" + strconv.FormatUint(onceSites.Add(1), 10)}
		f.expr(&ast.OpAssign{Pos: n.Pos, Target: cache, Op: "||", Value: &ast.Regexp{Pos: n.Pos, Parts: n.Parts, Flags: flags}}, dst)
		return
	}
	source := f.scratch(dst)
	f.concat(n.Parts, source)
	f.emit(bytecode.NewRegexp, dst, source, f.name(flags))
}

// maxRegexpBytes bounds a file's compiled regexps, as a few bytes of counted
// groups can make megabytes, and no meter runs yet.
const maxRegexpBytes = 32 << 20

func (f *function) compileRegexp(source, flags string) bytecode.Regexp {
	var options regexp.Flags
	for _, letter := range flags {
		switch letter {
		case 'i':
			options |= regexp.IgnoreCase
		case 'x':
			options |= regexp.Extended
		case 'm':
			options |= regexp.Multiline
		case 'n':
			options |= regexp.Binary
		}
	}
	compiled, err := regexp.Compile(source, options)
	if err != nil {
		refuse(f.pos, codeInvalidRegexp, err.Error(), "Put a backslash before a character that should match itself.")
	}
	if f.unit.regexpBytes += compiled.Size(); f.unit.regexpBytes > maxRegexpBytes {
		refuse(f.pos, codeTooLarge, "the regexp literals of this file compile to more than 32 MiB", "Use smaller counts in {n,m}, or fewer literals.")
	}
	return bytecode.Regexp{Source: source, Flags: flags, Compiled: compiled}
}

func staticText(parts []ast.Node) (string, bool) {
	var text strings.Builder
	for _, part := range parts {
		s, ok := part.(*ast.String)
		if !ok {
			return "", false
		}
		text.WriteString(s.Value)
	}
	return text.String(), true
}

// builder fills an array or a hash, a run of registers at a time.
type builder struct {
	*function
	create, extend bytecode.Op
	width          int // registers for each item
	result         int // also where the first run starts
	run            int
}

func (f *function) newBuilder(create, extend bytecode.Op, width, dst int) builder {
	result := f.base(dst)
	f.top = result
	return builder{f, create, extend, width, result, result}
}

// item makes room for an item and returns its first register.
func (b *builder) item() int {
	if b.top-b.run >= chunk {
		b.flush()
	}
	return b.temp()
}

func (b *builder) flush() {
	items := (b.top - b.run) / b.width
	if b.run == b.result {
		b.emit(b.create, b.result, b.run, items)
	} else if items > 0 {
		b.emit(b.extend, b.result, b.run, items)
	}
	b.run, b.top = b.result+1, b.result+1
}

func (b *builder) splat(op bytecode.Op, n ast.Node) {
	b.flush()
	b.emit(op, b.result, b.operand(n, discard), 0)
	b.top = b.run
}

func (b *builder) finish(dst int) {
	if b.run == b.result {
		b.emit(b.create, dst, b.run, (b.top-b.run)/b.width)
		b.top = b.result + 1
		return
	}
	b.flush()
	b.move(dst, b.result)
}

func (f *function) array(elements []ast.Node, dst int) {
	b := f.newBuilder(bytecode.NewArray, bytecode.AppendArray, 1, dst)
	for _, element := range elements {
		if splat, ok := element.(*ast.Splat); ok {
			b.splat(bytecode.SplatArray, splat.Value)
		} else if mayVanish(element) {
			var empty label
			b.flush()
			hash := f.operand(element, discard)
			f.branch(f.callOn(f.slot(hash), "empty?"), true, &empty)
			f.emit(bytecode.AppendArray, b.result, hash, 1)
			f.bind(&empty)
			f.top = b.run
		} else {
			f.expr(element, b.item())
		}
	}
	b.finish(dst)
}

// mayVanish reports whether n is **a, **b, which adds nothing to a list when empty.
func mayVanish(n ast.Node) bool {
	hash, ok := n.(*ast.Hash)
	if !ok || hash.Braces {
		return false
	}
	for _, pair := range hash.Pairs {
		if pair.Key != nil {
			return false
		}
	}
	return true
}

func (f *function) hash(pairs []ast.Pair, dst int) {
	b := f.newBuilder(bytecode.NewHash, bytecode.AppendHash, 2, dst)
	for _, pair := range pairs {
		if pair.Key == nil {
			b.splat(bytecode.SplatHash, pair.Value)
		} else {
			f.key(pair.Key, b.item())
			f.expr(pair.Value, f.temp())
		}
	}
	b.finish(dst)
}
