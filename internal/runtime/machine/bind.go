package machine

import (
	"slices"
	"strings"

	bc "github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/testkit/mutant"
)

// bind turns a call's arguments into code's parameters, and gives the window
// that holds them. Strict is a method's or lambda's rules, as against a block's.
func (m *machine) bind(code *rt.Code, c *call, strict bool) rt.Window {
	arity := int(m.linked(code).BlockArity)
	if !c.Fits(code.Size) {
		used := c.Slice(0, 1+c.argc+len(c.keywords))
		c.Window = m.Reserve(c.Window, max(code.Size, registerBytes(len(used)+1)))
		copy(c.Slice(0, len(used)), used)
	}
	if len(c.keywords) == 0 && c.shape == 0 {
		if arity == c.argc {
			return c.Window
		}
		if first := *c.At(1); c.argc == 1 && arity > 1 && !strict && first.RawIsPlain(rt.KindArray, rt.ArrayClass) {
			for i := range arity {
				*c.At(uint16(1 + i)) = first.RawArray().At(i)
			}
			return c.Window
		}
	}
	p := &code.Func.Params
	if strict && c.shape == 0 && (m.bindInPlace(code, c) || m.bindRest(p, c)) {
		return c.Window
	}
	takesKeywords := len(p.Keywords) > 0 || p.KeywordRest
	if !takesKeywords || p.KeywordRest {
		m.packKeywords(c)
	}
	vm := m.PushCall(nil, nil, c.free())
	vm.AddLabel(c.shape)
	args := c.args()
	var given *rt.Hash
	switch {
	case c.keywordHash && p.NoKeywords:
		vm.Raise(rt.ArgumentError, "no keywords accepted")
	case c.keywordHash && takesKeywords:
		args, given = args[:len(args)-1], vm.Hash(args[len(args)-1])
	case c.keywordHash && code.MarksKeywords:
		args[len(args)-1] = vm.Copy(args[len(args)-1])
		vm.SetIvar(args[len(args)-1], rt.KeywordsMark, rt.True)
	}
	if strict {
		checkArity(vm, p, len(args), given != nil || len(c.keywords) > 0)
	} else if len(args) == 1 && destructures(p) && (!takesKeywords || given == nil && len(c.keywords) == 0 && !c.noKeywords) {
		if a, ok := vm.AsArray(args[0]); ok {
			args = a.Values()
		}
	}

	var buffer [16]rt.Value
	values := m.bindPositional(vm, p, args, append(buffer[:0], c.self()))
	if takesKeywords {
		values = bindKeywords(vm, code, c, given, values)
	}
	if vm.Total() != 0 && mutant.Off != mutant.Parameter {
		labelParameters(vm, p, values[1:])
	}
	if p.Block && !p.OwnBlock {
		values = append(values, m.BlockValue(c.block))
	}
	vm.Finish(rt.Nil, rt.Nil)
	copy(c.Slice(0, len(values)), values)
	return c.Window
}

// bindInPlace is bind for the usual call of a method with optional, keyword or
// block parameters. It reports false, having changed nothing, for any other.
func (m *machine) bindInPlace(code *rt.Code, c *call) bool {
	p := &code.Func.Params
	var keywords [8]rt.Value
	positional := p.Required + p.Optional
	if p.Rest || p.KeywordRest || p.Post > 0 || c.keywordHash || c.argc < p.Required || c.argc > positional || len(p.Keywords) > len(keywords) {
		return false
	}
	given, taken := c.Slice(1+c.argc, len(c.keywords)), 0
	for i, name := range code.Keywords {
		if at := slices.Index(c.keywords, name); at >= 0 {
			keywords[i] = given[at]
			taken++
		} else {
			keywords[i] = rt.Missing
			if p.Keywords[i].Required {
				return false
			}
		}
	}
	if taken < len(given) {
		return false
	}
	for i := c.argc; i < positional; i++ {
		*c.At(uint16(1 + i)) = rt.Missing
	}
	for i := range code.Keywords {
		*c.At(uint16(1 + positional + i)) = keywords[i]
	}
	if p.Block && !p.OwnBlock {
		*c.At(uint16(1 + positional + len(code.Keywords))) = m.BlockValue(c.block)
	}
	return true
}

// bindRest is bindInPlace for required parameters and a splat.
func (m *machine) bindRest(p *bc.Params, c *call) bool {
	if !p.Rest || p.Optional+p.Post+len(p.Keywords) > 0 || p.KeywordRest || c.keywordHash || len(c.keywords) > 0 || c.argc < p.Required {
		return false
	}
	rest := uint16(1 + p.Required)
	*c.At(rest) = m.RawArrayOf(c.args()[p.Required:]).Value()
	if p.Block && !p.OwnBlock {
		*c.At(rest + 1) = m.BlockValue(c.block)
	}
	return true
}

// destructures reports whether a block takes a lone array apart.
func destructures(p *bc.Params) bool {
	required := p.Required + p.Post
	return required+p.Optional > 1 || required == 1 && (p.Rest || p.TrailingComma)
}

func checkArity(vm *rt.Call, p *bc.Params, given int, hasKeywords bool) {
	least := p.Required + p.Post
	most := least + p.Optional
	if p.Rest {
		most = rt.Many
	}
	if given >= least && given <= most {
		return
	}
	var required []string
	for _, k := range p.Keywords {
		if k.Required && !hasKeywords {
			required = append(required, k.Name)
		}
	}
	suffix := ""
	if len(required) == 1 {
		suffix = "; required keyword: " + required[0]
	} else if len(required) > 1 {
		suffix = "; required keywords: " + strings.Join(required, ", ")
	}
	vm.RaiseArity(given, least, most, suffix)
}

func (m *machine) bindPositional(vm *rt.Call, p *bc.Params, args rt.Args, values []rt.Value) []rt.Value {
	next := 0
	for ; next < p.Required; next++ {
		values = append(values, args.At(next))
	}
	spare := max(len(args)-p.Required-p.Post, 0)
	for range p.Optional {
		if spare == 0 {
			values = append(values, rt.Missing)
			continue
		}
		values = append(values, args[next])
		next, spare = next+1, spare-1
	}
	if p.Rest {
		from := min(next, len(args))
		values = append(values, vm.ArrayOf(args[from:from+spare]...))
		next += spare
	}
	for i := range p.Post {
		values = append(values, args.At(next+i))
	}
	return values
}

// bindKeywords takes keywords from the hash given or, if that is nil, from those
// that the call names.
func bindKeywords(vm *rt.Call, code *rt.Code, c *call, given *rt.Hash, values []rt.Value) []rt.Value {
	p := &code.Func.Params
	var missing, unknown []string
	taken := 0
	for i, name := range code.Keywords {
		v, found := rt.Missing, false
		if given != nil {
			v, found = given.RawGetSymbol(name)
		} else if at := slices.Index(c.keywords, name); at >= 0 {
			v, found = c.Slice(1+c.argc, len(c.keywords))[at], true
		}
		if found {
			taken++
		} else {
			v = rt.Missing
			if p.Keywords[i].Required {
				missing = append(missing, vm.Inspect(name.Value()))
			}
		}
		values = append(values, v)
	}
	vm.RaiseKeywords("missing", missing)

	if !p.KeywordRest && given == nil {
		for _, name := range c.keywords {
			if taken < len(c.keywords) && !slices.Contains(code.Keywords, name) {
				unknown = append(unknown, vm.Inspect(name.Value()))
			}
		}
	} else if p.KeywordRest || taken < given.Len() {
		rest := vm.NewHash(0)
		if given != nil {
			rest.CopyFrom(vm, given)
			for _, name := range code.Keywords {
				rest.Delete(vm, name.Value())
			}
		}
		if p.KeywordRest {
			return append(values, rest.Value())
		}
		for key := range rest.All {
			unknown = append(unknown, vm.Inspect(key))
		}
	}
	vm.RaiseKeywords("unknown", unknown)
	return values
}

// labelParameters is for a binding that depended on something labelled: the
// length of a splat, or the keys of a hash.
func labelParameters(vm *rt.Call, p *bc.Params, values []rt.Value) {
	if p.Optional > 0 || slices.ContainsFunc(p.Keywords, func(k bc.Keyword) bool { return !k.Required }) {
		vm.Decide() // whether a default runs
	}
	for i, v := range values {
		if p.Rest && i == p.Required+p.Optional || p.KeywordRest && i == len(values)-1 {
			vm.Mutate(v)
		} else if !v.IsMissing() {
			values[i] = vm.Labelled(v)
		}
	}
}
