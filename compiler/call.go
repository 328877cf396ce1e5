package compiler

import (
	"math"
	"slices"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
)

// maxArguments is how many arguments, or keywords, are passed in registers. More
// than that go in an array or a hash.
const maxArguments = 128

func (f *function) call(n *ast.Call, dst int) {
	if text, ok := n.Receiver.(*ast.String); ok && (n.Name == "freeze" || n.Name == "-@") && isOperator(n, 0) {
		f.loadConstant(dst, stringConstant(text))
	} else if n.Name == "block_given?" && n.Receiver == nil && hasPlainArguments(n, 0) {
		f.emit(bytecode.BlockGiven, dst, 0, 0)
	} else if op, ok := operatorFor(n); ok {
		f.operator(op, n, bytecode.Unfused, dst)
	} else if f.callsOwnBlock(n) {
		f.callOwnBlock(n, dst)
	} else {
		f.send(n, dst)
	}
}

func hasPlainArguments(n *ast.Call, count int) bool {
	return len(n.Args) == count && n.Block == nil && n.BlockPass == nil &&
		(count == 0 || !isSplat(n.Args[0]) && keywordsOf(n.Args) == nil)
}

func isOnSelf(n *ast.Call) bool {
	_, isSelf := n.Receiver.(*ast.Self)
	return isSelf || n.Receiver == nil
}

// isOperator reports whether n has the form that an instruction of its own needs.
func isOperator(n *ast.Call, arguments int) bool {
	return !isOnSelf(n) && !n.SafeNav && hasPlainArguments(n, arguments)
}

// operatorFor returns the instruction that stands for a call, if there is one.
func operatorFor(n *ast.Call) (bytecode.Op, bool) {
	if isOperator(n, 0) {
		switch n.Name {
		case "-@":
			return bytecode.Neg, true
		case "!":
			return bytecode.Not, true
		case "nil?":
			return bytecode.IsNil, true
		case "size", "length":
			return bytecode.Size, true
		}
	} else if isOperator(n, 1) {
		for _, b := range binaryOperators {
			if b.name != n.Name {
				continue
			}
			imm, ok := immediate(n.Args[0])
			if ok && fitsImmediate(b.op, imm) {
				return b.immediate, true
			}
			return b.op, true
		}
	}
	return 0, false
}

func fitsImmediate(op bytecode.Op, imm int) bool {
	switch op {
	case bytecode.Add, bytecode.Sub:
		return imm >= 0
	case bytecode.Div, bytecode.Mod:
		return imm > 0
	}
	return true
}

// binaryOperators repeats op where there is no form with an immediate.
var binaryOperators = [...]struct {
	name          string
	op, immediate bytecode.Op
}{
	{"[]", bytecode.GetIndex, bytecode.GetIndex},
	{"+", bytecode.Add, bytecode.AddI},
	{"-", bytecode.Sub, bytecode.SubI},
	{"*", bytecode.Mul, bytecode.MulI},
	{"/", bytecode.Div, bytecode.DivI},
	{"%", bytecode.Mod, bytecode.ModI},
	{"&", bytecode.And, bytecode.AndI},
	{"|", bytecode.Or, bytecode.Or},
	{"^", bytecode.Xor, bytecode.Xor},
	{"<<", bytecode.Shl, bytecode.Shl},
	{">>", bytecode.Shr, bytecode.Shr},
	{"<", bytecode.Lt, bytecode.LtI},
	{"<=", bytecode.Le, bytecode.LeI},
	{">", bytecode.Gt, bytecode.GtI},
	{">=", bytecode.Ge, bytecode.GeI},
	{"==", bytecode.Eq, bytecode.EqI},
	{"!=", bytecode.Ne, bytecode.NeI},
}

func immediate(n ast.Node) (int, bool) {
	i, ok := n.(*ast.Int)
	if !ok || i.Big != nil || i.Value < math.MinInt16 || i.Value > math.MaxInt16 {
		return 0, false
	}
	return int(i.Value), true
}

func (f *function) operator(op bytecode.Op, n *ast.Call, x, dst int) {
	var left, right int
	if _, ok := n.Receiver.(*ast.String); ok && (op == bytecode.Eq || op == bytecode.Ne) {
		left = f.keyOperand(n.Receiver)
	} else {
		left = f.operand(n.Receiver, dst, n.Args...)
	}
	switch {
	case op == bytecode.Size:
		x = flag(n.Name == "length")
	case len(n.Args) == 0:
	case op >= bytecode.AddI && op <= bytecode.AndI, op >= bytecode.LtI && op <= bytecode.NeI:
		right, _ = immediate(n.Args[0])
	case op == bytecode.GetIndex, op == bytecode.Add, op == bytecode.Shl:
		x, right = f.keyKind(n.Args[0]), f.keyOperand(n.Args[0])
	case op >= bytecode.Lt && op <= bytecode.Ne:
		right = f.keyOperand(n.Args[0])
	default:
		right = f.operand(n.Args[0], discard)
	}
	f.emitX(op, x, dst, left, right)
}

func (f *function) send(n *ast.Call, dst int) {
	window := f.base(dst)
	site := bytecode.Site{Name: n.Name, OnSelf: isOnSelf(n), Bare: n.Bare}
	if !site.OnSelf {
		site.Receiver = f.operand(n.Receiver, window, n.Args...)
		if f.mayAssign(site.Receiver, n.BlockPass) {
			f.move(window, site.Receiver)
			site.Receiver = window
		}
	}
	var isNil, done label
	if n.SafeNav {
		f.jumpOn(bytecode.JumpIfNil, site.Receiver, &isNil)
	}
	f.arguments(&site, &n.Arguments)
	op := bytecode.Send
	if site.Splat || site.KeywordHash || site.BlockPass || site.OwnBlock {
		op = bytecode.SendFull
	} else if site.Block >= 0 {
		op = bytecode.SendBlock
	}
	f.markPair(n, site.Receiver)
	f.emitCall(op, dst, window, site)
	if n.SafeNav {
		// The result is the receiver itself, which keeps whatever labels it has.
		f.otherwise(&isNil, &done, f.slot(site.Receiver), dst)
	}
}

// markPair marks the array just made if n is [a, b].max or [a, b].min.
func (f *function) markPair(n *ast.Call, receiver int) {
	list, ok := n.Receiver.(*ast.Array)
	if !ok || n.Name != "max" && n.Name != "min" || !isOperator(n, 0) || f.dead || receiver > math.MaxUint8 ||
		len(list.Elements) != 2 || slices.ContainsFunc(list.Elements, isSplat) {
		return
	}
	if last := &f.out.Code[f.pc()-1]; last.Op == bytecode.NewArray && int(last.A) == receiver {
		last.X = uint8(bytecode.PairMax + flag(n.Name == "min"))
	}
}

func (f *function) emitCall(op bytecode.Op, dst, window int, site bytecode.Site) {
	x := 0
	if op == bytecode.Send || op == bytecode.SendBlock {
		if x = site.Receiver; x > math.MaxUint8 {
			op, x = bytecode.SendFull, 0
		}
	}
	f.emitX(op, x, dst, window, add(f, &f.out.Sites, site, "method calls"))
}

func keywordsOf(args []ast.Node) *ast.Hash {
	if len(args) > 0 {
		if hash, ok := args[len(args)-1].(*ast.Hash); ok && !hash.Braces {
			return hash
		}
	}
	return nil
}

// arguments evaluates the arguments into the next temporaries and describes them.
func (f *function) arguments(site *bytecode.Site, a *ast.Arguments) {
	positional, keywords := a.Args, keywordsOf(a.Args)
	if keywords != nil {
		positional = positional[:len(positional)-1]
	}
	if len(positional) > maxArguments || slices.ContainsFunc(positional, isSplat) {
		site.Splat, site.Positional = true, 1
		f.array(positional, f.temp())
	} else {
		site.Positional = len(positional)
		for _, arg := range positional {
			f.expr(arg, f.temp())
		}
	}
	if keywords != nil {
		if site.Keywords = keywordNames(keywords); site.Keywords == nil {
			site.KeywordHash = true
			f.expr(keywords, f.temp())
		}
		for i := range site.Keywords {
			f.expr(keywords.Pairs[i].Value, f.temp())
		}
	}
	site.Block = -1
	if a.Block != nil {
		site.Block = f.child(a.Block, "", a.Block.Body)
	} else if f.isOwnBlock(a.BlockPass) {
		site.OwnBlock = true
	} else if a.BlockPass != nil {
		site.BlockPass = true
		f.expr(a.BlockPass, f.temp())
	}
}

// keywordNames returns the keys if they are distinct literal symbols.
func keywordNames(keywords *ast.Hash) []string {
	if len(keywords.Pairs) > maxArguments {
		return nil
	}
	var names []string
	for _, pair := range keywords.Pairs {
		key, ok := pair.Key.(*ast.Symbol)
		if !ok || slices.Contains(names, key.Name) {
			return nil
		}
		names = append(names, key.Name)
	}
	return names
}

func (f *function) yield(n *ast.Yield, dst int) {
	if home := f.scope.home(); home.kind != bytecode.Method && !home.yields {
		refuse(n.Pos, codeInvalidJump, "Invalid yield", "Use yield inside a def. In define_method, take &block and call it.")
	}
	window := f.base(dst)
	site := bytecode.Site{Name: "yield"}
	f.arguments(&site, &ast.Arguments{Args: n.Args})
	f.emitCall(bytecode.Yield, dst, window, site)
}

func (f *function) super(n *ast.Super, dst int) {
	window := f.base(dst)
	site := bytecode.Site{Name: "super", OnSelf: true}
	args := n.Arguments
	if n.Implicit {
		site.Bare = f.scope.home().kind != bytecode.Method
		args.Args = f.ownArguments()
	}
	f.arguments(&site, &args)
	f.emitCall(bytecode.Super, dst, window, site)
}

// ownArguments passes on the current values of the method's parameters.
func (f *function) ownArguments() (args []ast.Node) {
	p := f.scope.home().params
	optional, rest, post, keywords, keywordRest := paramRegisters(p)
	unfilled := f.outer(f.homeSlot(0).depth).unfilled
	param := func(register int) ast.Node {
		mayBeMissing := register >= optional && register < rest ||
			register >= keywords && register < keywordRest && p.Keywords[register-keywords].Default != nil
		if mayBeMissing && unfilled != 0 && register >= unfilled {
			return &ast.Nil{Pos: f.pos}
		}
		return f.homeSlot(register)
	}
	for register := 1; register < keywords; register++ {
		if register == rest && rest < post {
			args = append(args, &ast.Splat{Pos: f.pos, Value: param(register)})
		} else {
			args = append(args, param(register))
		}
	}
	var pairs []ast.Pair
	if p.KeywordRest != "" {
		pairs = append(pairs, ast.Pair{Value: param(keywordRest)})
	}
	for i, keyword := range p.Keywords {
		pairs = append(pairs, ast.Pair{Key: &ast.Symbol{Pos: f.pos, Name: keyword.Name}, Value: param(keywords + i)})
	}
	if pairs != nil {
		args = append(args, &ast.Hash{Pos: f.pos, Pairs: pairs})
	}
	return args
}
