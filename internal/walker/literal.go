package walker

import (
	"strings"

	"github.com/adjutant/adjutant/ast"
)

// wildcard stands for any text inside a pattern. A literal that holds one is
// merely taken for a pattern that it matches.
const wildcard = "\x00"

const (
	// maxLiteral is the longest computed text worth keeping: no name or path is longer.
	maxLiteral = 1024
	// maxText is the same for a literal, which may be a template or code.
	maxText = 64 << 10
)

func isPattern(text string) bool { return strings.Contains(text, wildcard) }

func matches(pattern, text string) bool {
	first, rest, wild := strings.Cut(pattern, wildcard)
	if !wild {
		return pattern == text
	}
	text, ok := strings.CutPrefix(text, first)
	for ok {
		var piece string
		if piece, rest, wild = strings.Cut(rest, wildcard); !wild {
			return strings.HasSuffix(text, piece)
		}
		_, text, ok = strings.Cut(text, piece)
	}
	return false
}

type stringKey struct {
	node ast.Node
	text string
}

// str gives the string that the current node makes.
func (a *analysis) str(text string) value { return a.strUpTo(text, maxLiteral) }

func (a *analysis) strUpTo(text string, limit int) value {
	if len(text) > limit || text == wildcard {
		return textValue
	}
	key := stringKey{a.site, text}
	o := a.strings[key]
	if o == nil {
		o = a.newObject(kindString)
		o.text = text
		a.strings[key] = o
	}
	return o.value()
}

func (a *analysis) symbol(name string) value {
	if len(name) > maxLiteral || name == wildcard {
		return textValue
	}
	o := a.symbols[name]
	if o == nil {
		o = a.newObject(kindSymbol)
		o.text = name
		a.symbols[name] = o
	}
	return o.value()
}

// textOf gives a literal's text, or a wildcard once it may have been mutated.
func (a *analysis) textOf(o *object) string {
	if o.kind == kindString {
		state := a.read(&o.elems).bits
		if state&marked != 0 || state&hasLost != 0 && a.holds(&a.heap.lostMutated, marked) {
			return wildcard
		}
	}
	return o.text
}

// spoil notes that the strings in v may be changed in place.
func (a *analysis) spoil(v value) {
	for _, o := range v.only(kindString) {
		a.flag(&o.elems, marked)
	}
	if v.bits&hasLost != 0 {
		a.flag(&a.heap.lostMutated, marked)
	}
}

// names lists the names or patterns that v may spell.
func (a *analysis) names(v value) []string {
	if v.bits&isText != 0 {
		return []string{wildcard}
	}
	literals := v.literals()
	names := make([]string, 0, len(literals))
	for _, o := range literals {
		names = append(names, a.textOf(o))
	}
	for _, o := range v.only(kindInstance) {
		if a.defines(o, "to_str") || o.class.module.descends("String") {
			return []string{wildcard}
		}
	}
	return names
}

// spelling gives the pattern that v follows once it is converted to a string.
func (a *analysis) spelling(v value) string {
	if v.bits == 0 && len(v.objs) == 1 && v.flat() {
		return a.textOf(v.objs[0])
	}
	return wildcard
}

func concat(left, right string) string {
	if strings.HasSuffix(left, wildcard) {
		right = strings.TrimPrefix(right, wildcard)
	}
	if len(left)+len(right) > maxLiteral {
		return wildcard
	}
	return left + right
}

// interpolate evaluates the parts of a string and gives its patterns. One part
// may have several spellings, as in "#{key}=" for a list of keys.
func (a *analysis) interpolate(parts []ast.Node, make func(string) value) value {
	var before, after string
	var choices []*object
	for _, part := range parts {
		var piece string
		if s, ok := part.(*ast.String); ok {
			piece = s.Value
		} else {
			v := a.eval(part)
			a.stringify(v)
			if choices == nil && v.bits == 0 && v.flat() && len(v.objs) > 1 && len(v.objs) <= maxStrings/2 {
				choices = v.objs
				continue
			}
			piece = a.spelling(v)
		}
		if choices == nil {
			before = concat(before, piece)
		} else {
			after = concat(after, piece)
		}
	}
	if choices == nil {
		return make(before)
	}
	var v value
	for _, o := range choices {
		v = a.join(v, make(concat(concat(before, a.textOf(o)), after)))
	}
	return v
}

// stringify makes the calls that interpolating v does.
func (a *analysis) stringify(v value) {
	if len(v.from(kindInstance)) > 0 || a.dataCallsBack() {
		a.send(v, "to_s", &args{implicit: true})
	} else {
		a.implicit(v, converting)
	}
}

// literalMethod follows the methods that keep a literal's text known.
func (a *analysis) literalMethod(recv value, name string, in *args) (value, bool) {
	if recv.bits != 0 || !recv.flat() || in.spread {
		return value{}, false
	}
	var v value
	switch name {
	case "freeze", "-@", "+@", "itself", "dup", "clone", "to_str":
		return recv, true
	case "to_s", "id2name", "name", "to_sym", "intern":
		for _, o := range recv.objs {
			switch {
			case name == "to_sym" || name == "intern":
				v = a.join(v, a.symbol(a.textOf(o)))
			case o.kind == kindString:
				v = a.join(v, o.value())
			default:
				v = a.join(v, a.str(o.text))
			}
		}
		return v, true
	case "+":
		if len(in.pos) == 1 && in.pos[0].flat() {
			return a.str(concat(a.spelling(recv), a.spelling(in.pos[0]))), true
		}
	}
	return v, false
}

// joinPath is File.join.
func (a *analysis) joinPath(in *args) value {
	if in.spread || len(in.pos) == 0 {
		return textValue
	}
	path := a.spelling(in.pos[0])
	for _, v := range in.pos[1:] {
		piece := a.spelling(v)
		if strings.HasSuffix(path, "/") || strings.HasPrefix(piece, "/") {
			return textValue
		}
		path = concat(path, "/"+piece)
	}
	return a.str(path)
}
