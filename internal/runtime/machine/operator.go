package machine

import (
	"cmp"
	"math"
	"math/bits"
	"strings"

	"github.com/adjutant/adjutant/internal/gate"
	bc "github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/testkit/mutant"
)

// operatorNames is the method that each operator falls back to.
var operatorNames = func() (names [bc.IsNil + 1]*rt.Symbol) {
	for op, name := range map[bc.Op]string{
		bc.Add: "+", bc.Sub: "-", bc.Mul: "*", bc.Div: "/", bc.Mod: "%", bc.And: "&", bc.Or: "|", bc.Xor: "^",
		bc.Shl: "<<", bc.Shr: ">>", bc.Neg: "-@", bc.GetIndex: "[]", bc.SetIndex: "[]=", bc.Size: "size",
		bc.Lt: "<", bc.Le: "<=", bc.Gt: ">", bc.Ge: ">=", bc.Eq: "==", bc.Ne: "!=", bc.CaseEq: "===",
		bc.Not: "!", bc.IsNil: "nil?",
	} {
		names[op] = rt.Intern(name)
	}
	return names
}()

// withRegister is the form of an operator whose operand is not immediate.
var withRegister = [bc.IsNil + 1]bc.Op{
	bc.AddI: bc.Add, bc.SubI: bc.Sub, bc.MulI: bc.Mul, bc.DivI: bc.Div, bc.ModI: bc.Mod, bc.AndI: bc.And,
	bc.LtI: bc.Lt, bc.LeI: bc.Le, bc.GtI: bc.Gt, bc.GeI: bc.Ge, bc.EqI: bc.Eq, bc.NeI: bc.Ne,
}

var (
	symLength    = rt.Intern("length")
	operatorSpec = &bc.Site{Block: -1}
	// caseSpec is for when and in, which may call a private ===.
	caseSpec = &bc.Site{Block: -1, OnSelf: true}
)

// operate carries out an operator that dispatch could not: on mixed or labelled
// numbers, on strings, or by calling its method.
//
//go:noinline
func (m *machine) operate(f *rt.Frame, pc *instr) *instr {
	op, x, argc := pc.Op, *f.At(pc.B), 1
	if site := pc.Site(); site != nil && op <= bc.Shr && pc.X == 0 && site.Route == routeScript && site.Epoch == m.MethodEpoch && x.RawIsPlain(rt.KindObject, site.Class) {
		if w := above(f); w.Fits(site.Code.Size) { // an object's own arithmetic
			*w.At(0), *w.At(1) = x, *f.C(pc)
			return m.push(site.Code, w, nil, 0)
		}
	}
	var y rt.Value
	switch {
	case withRegister[op] != 0:
		op, y = withRegister[op], rt.Int(pc.Imm())
	case op == bc.Neg || op == bc.Size || op == bc.Not || op == bc.IsNil:
		argc = 0
	default:
		y = *f.At(pc.C)
	}

	kind, label := x.RawKindAndLabel()
	if kind == rt.KindObject && op < bc.Not {
		return m.sendOperator(f, op, x, y, argc)
	}
	var result rt.Value
	var done bool
	switch {
	case m.Labels.Bytes() > 0 && op < bc.Not && m.meetsSealed(op, x, y):
	case op == bc.CaseEq && kind == rt.KindClass:
		result, done = m.isInstance(pc.Site(), x, y)
	case op == bc.Not || op == bc.IsNil:
		result, done = m.labelled(rt.Bool(kind == rt.KindNil || kind == rt.KindFalse && op == bc.Not), label, 0), m.Fast.Basic
	case kind == rt.KindInt || kind == rt.KindFloat:
		result, done = m.arithmetic(op, x, y)
	case kind == rt.KindHash && op == bc.Size:
		if done = x.RawClassOf() == m.Fast.Hash; done {
			result = m.labelled(rt.Int(x.RawHash().Len()), m.ownLabel(x), 0)
		}
	case kind == rt.KindArray && (op != bc.Shl || pc.X != bc.LiteralKey):
		result, done = m.onArray(op, x, y)
	case kind == rt.KindString:
		result, done = m.onString(op, x, y)
	case kind <= rt.KindSymbol && (op == bc.Eq || op == bc.Ne || op == bc.CaseEq):
		same := x.RawRelabel(0) == y.RawRelabel(0)
		result, done = m.labelled(rt.Bool(same != (op == bc.Ne)), label, y.RawLabel()), m.Fast.Basic
	}
	if done {
		f.At(pc.A).RawSet(result)
		return rt.Step(pc, 1)
	}

	return m.sendOperator(f, op, x, y, argc)
}

// meetsSealed reports whether an operator must be left to its method, which decides on
// opening an operand before it looks at it. Pushing onto an array only moves the value.
func (m *machine) meetsSealed(op bc.Op, x, y rt.Value) bool {
	return m.Gate.HasSecrets() && mutant.Off != mutant.FastPath && (m.IsSealed(x) || m.IsSealed(y) && (op != bc.Shl || x.RawKind() != rt.KindArray))
}

// sendOperator calls the method that an operator stands for.
func (m *machine) sendOperator(f *rt.Frame, op bc.Op, x, y rt.Value, argc int) *instr {
	pc := f.PC
	if (op == bc.GetIndex || op == bc.SetIndex) && needsOwnKey(pc, x) || (op == bc.Add || op == bc.Shl) && pc.X == bc.LiteralKey {
		y = y.RawString().RawCopy(&m.Interp).Value()
	}
	w := above(f)
	*w.At(0), *w.At(1) = x, y
	if op == bc.SetIndex {
		*w.At(2) = *f.Stored(pc)
	}
	site := pc.Site()
	if site == nil {
		site = newOperatorSite(pc, op, argc)
	}
	if class, labels := x.RawDispatch(); labels == 0 {
		if entry := m.cached(site, class); entry != nil && entry.Route == routeScript && w.Fits(entry.Code.Size) {
			return m.push(entry.Code, w, nil, 0)
		} else if entry != nil {
			return m.sendCached(f, entry, x, w)
		}
	}
	return m.sendAt(f, site, &call{Window: w, argc: argc})
}

func newOperatorSite(pc *instr, op bc.Op, argc int) *rt.Site {
	site := &rt.Site{Name: operatorNames[op], Spec: operatorSpec, Positional: uint16(argc), Simple: true}
	if op == bc.Size && pc.X == 1 {
		site.Name = symLength
	} else if op == bc.CaseEq {
		site.Spec = caseSpec
	}
	pc.SetSite(site)
	return site
}

// labelled is the result of reading values labelled a and b.
func (m *machine) labelled(v rt.Value, a, b gate.Label) rt.Value {
	if a|b == 0 {
		return v
	}
	return m.relabelled(v, a, b)
}

func (m *machine) relabelled(v rt.Value, a, b gate.Label) rt.Value {
	if mutant.Off == mutant.Operator {
		return v
	}
	l := m.Labels.Join(a, b)
	m.NoteRead(l)
	return m.Label(v, l)
}

// arithmetic reports false for what only the method knows: an overflow, a
// division by zero, an operand that is not a small number.
func (m *machine) arithmetic(op bc.Op, x, y rt.Value) (result rt.Value, ok bool) {
	if !m.Fast.Numbers() {
		return result, false
	}
	kx, lx := x.RawKindAndLabel()
	ky, ly := y.RawKindAndLabel()
	switch {
	case op == bc.Neg && kx == rt.KindFloat:
		result, ok = rt.Float(-x.RawFloat()), true
	case op == bc.Neg:
		result, ok = integerOperator(bc.Sub, 0, x.RawInt())
	case kx == rt.KindInt && ky == rt.KindInt:
		result, ok = integerOperator(op, x.RawInt(), y.RawInt())
	default:
		a, exactA := exactFloat(kx, x)
		b, exactB := exactFloat(ky, y)
		if exactA && exactB {
			result, ok = floatOperator(op, a, b)
		}
	}
	if !ok {
		return result, false
	}
	if lx|ly != 0 {
		result = m.labelled(result, lx, ly)
		m.Fast.Expect(result.RawLabel())
	}
	return result, true
}

func exactFloat(kind rt.Kind, v rt.Value) (float64, bool) {
	if kind == rt.KindInt {
		return float64(v.RawInt()), v.RawInt()<<11>>11 == v.RawInt()
	}
	return v.RawFloat(), kind == rt.KindFloat
}

func integerOperator(op bc.Op, x, y int64) (rt.Value, bool) {
	switch op {
	case bc.Add:
		return rt.Int(x + y), ((x+y)^x)&((x+y)^y) >= 0
	case bc.Sub:
		return rt.Int(x - y), ((x-y)^x)&(x^y) >= 0
	case bc.Mul:
		product, fits := multiply(x, y)
		return rt.Int(product), fits
	case bc.Div:
		if y > 0 {
			return rt.Int(x/y + (x%y)>>63), true
		}
	case bc.Mod:
		if y > 0 {
			return rt.Int(floorMod(x, y)), true
		}
	case bc.And, bc.Or, bc.Xor:
		return rt.Int(bitwise(op, x, y)), true
	case bc.Shl:
		return rt.Int(x << (y & 63)), uint64(y) < 64 && x<<(y&63)>>(y&63) == x
	case bc.Shr:
		return rt.Int(x >> (y & 63)), uint64(y) < 64
	case bc.Lt, bc.Le, bc.Gt, bc.Ge, bc.Eq, bc.Ne:
		return rt.Bool(ordered(op, cmp.Compare(x, y))), true
	case bc.CaseEq:
		return rt.Bool(x == y), true
	}
	return rt.Value{}, false
}

func floatOperator(op bc.Op, x, y float64) (rt.Value, bool) {
	switch op {
	case bc.Add:
		return rt.Float(x + y), true
	case bc.Sub:
		return rt.Float(x - y), true
	case bc.Mul:
		return rt.Float(x * y), true
	case bc.Div:
		return rt.Float(x / y), true
	case bc.Lt, bc.Le, bc.Gt, bc.Ge, bc.Eq, bc.Ne:
		return rt.Bool(ordered(op, cmp.Compare(x, y))), !math.IsNaN(x) && !math.IsNaN(y)
	}
	return rt.Value{}, false
}

// ordered answers the test op, from Lt to Ne, given the sign of a comparison.
func ordered(op bc.Op, sign int) bool {
	// One nibble for each test: whether it holds when less, equal or greater.
	const table = 0b0101_0010_0110_0100_0011_0001
	return table>>(4*uint(op-bc.Lt)+uint(sign+1))&1 != 0
}

func multiply(x, y int64) (product int64, fits bool) {
	hi, lo := bits.Mul64(uint64(x), uint64(y))
	return int64(lo), int64(hi)-x>>63&y-y>>63&x == int64(lo)>>63
}

// ownLabel is all of a value's own labels.
func (m *machine) ownLabel(v rt.Value) gate.Label {
	return m.Labels.Join(v.RawOwnLabels())
}

// isInstance is class === v, once the site has seen that it means is_a?.
func (m *machine) isInstance(site *rt.Site, class, v rt.Value) (rt.Value, bool) {
	meta, labels := class.RawDispatch()
	of, valueLabels := v.RawDispatch()
	if labels|valueLabels != 0 || site == nil || site.Class != meta || site.Epoch != m.MethodEpoch ||
		site.Method.Native == nil || site.Method.Owner != rt.ModuleClass || site.Method.Original != symCaseEqual {
		return v, false
	}
	return rt.Bool(m.Inherits(of, class.RawClass())), true
}

func (m *machine) onArray(op bc.Op, x, y rt.Value) (rt.Value, bool) {
	switch a := x.RawArray(); {
	case a.RawClassOf() != m.Fast.Array:
	case op == bc.Shl && x.RawLabel() == 0 && a.RawWritable():
		a.Push(m.RawPlain(), y)
		return x, true
	case op == bc.Size:
		return m.labelled(rt.Int(a.Len()), m.ownLabel(x), 0), true
	}
	return x, false
}

func (m *machine) onString(op bc.Op, x, y rt.Value) (rt.Value, bool) {
	s := x.RawString()
	switch {
	case s.RawClassOf() != m.Fast.String:
		return x, false
	case op == bc.Size && s.IsASCII():
		return m.labelled(rt.Int(s.Len()), m.ownLabel(x), 0), true
	case y.RawKind() != rt.KindString:
		return x, false
	}
	t := y.RawString()
	m.Scanning(t)
	switch op {
	case bc.Lt, bc.Le, bc.Gt, bc.Ge:
		holds := ordered(op, strings.Compare(s.Peek(), t.Peek()))
		return m.labelled(rt.Bool(holds), m.ownLabel(x), m.ownLabel(y)), s.Encoding() == t.Encoding()
	case bc.Eq, bc.Ne, bc.CaseEq:
		return m.labelled(rt.Bool(s.Equal(t) != (op == bc.Ne)), m.ownLabel(x), m.ownLabel(y)), m.Fast.Basic
	case bc.Add:
		if x.RawUnlabelled() && y.RawUnlabelled() && s.Encoding() == t.Encoding() && s.Encoding() <= rt.USASCII {
			return m.RawJoin(s, t).Value(), true
		}
	case bc.Shl:
		if s.RawWritable() && x.RawUnlabelled() && y.RawUnlabelled() && s.Encoding() == t.Encoding() {
			s.AppendString(m.RawPlain(), t)
			return x, true
		}
	}
	return x, false
}
