package regexp

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const shortEscape = "too short escape sequence"

// escape parses what follows a backslash outside a class.
func (p *parser) escape() *node {
	begin := p.pos
	if members, ok := p.classEscape(false); ok {
		return p.setNode(p.src[begin-1:p.pos], func() spans { return members })
	}
	switch r := p.next(shortEscape); r {
	case 'A':
		return assertNode(atTextStart)
	case 'z':
		return assertNode(atTextEnd)
	case 'Z':
		return assertNode(atLastLineEnd)
	case 'G':
		return assertNode(atSearchStart)
	case 'b', 'B':
		a := atBoundary
		if p.binary || p.flags&asciiClasses != 0 {
			a = atASCIIBoundary
		}
		if r == 'B' {
			a++
		}
		return assertNode(a)
	case 'K':
		return branch(nodeKeep)
	case 'R':
		breaks := spans{{'\n', '\r'}, {0x85, 0x85}, {0x2028, 0x2029}}
		if p.binary {
			breaks = breaks[:1]
		}
		return p.crlfOr(`\R`, breaks)
	case 'X':
		if p.binary {
			return p.crlfOr(`\X`, spans{}.negate())
		}
		return branch(nodeGrapheme)
	case 'k', 'g':
		if !p.at("<") && !p.at("'") {
			break
		}
		if r == 'k' {
			return finish(p.reference(nodeBackref, p.name()))
		}
		return finish(p.reference(nodeCall, p.name()))
	case '1', '2', '3', '4', '5', '6', '7', '8', '9':
		p.pos = begin
		if number, _ := p.digits(10, len(p.src)); number <= 9 || number < len(p.groups) {
			return finish(p.reference(nodeBackref, strconv.Itoa(number)))
		}
	}
	p.pos = begin
	var subs []*node
	for _, r := range p.escapedCharacters() {
		subs = append(subs, p.literal(r))
	}
	// A quantifier after \u{a b} applies to b alone.
	if last := len(subs) - 1; last > 0 {
		subs[last] = p.quantified(subs[last])
	}
	return branch(nodeConcat, subs...)
}

func (p *parser) crlfOr(source string, members spans) *node {
	return branch(nodeAtomic, branch(nodeAlternate, textNode("\r\n"), p.setNode(source, func() spans { return members })))
}

// escapedCharacters reads an escape that stands for one or more characters.
func (p *parser) escapedCharacters() []rune {
	if p.eat("u") {
		return p.unicodeEscape()
	}
	r, isByte := p.escapedByte(0)
	if !isByte || r < utf8.RuneSelf || p.binary {
		return []rune{r}
	}
	encoded := []byte{byte(r)}
	for !utf8.FullRune(encoded) {
		if !p.eat(`\`) {
			refuse("too short escaped multibyte character")
		}
		r, _ = p.escapedByte(0)
		encoded = append(encoded, byte(r))
	}
	if !utf8.Valid(encoded) {
		refuse("invalid multibyte escape")
	}
	return []rune(string(encoded))
}

// escapedByte reads an escape other than \u. It is not a byte when it merely
// quotes a character. Prefixes counts the \C- and \M- already read.
func (p *parser) escapedByte(prefixes int) (r rune, isByte bool) {
	r = p.next(shortEscape)
	if i := strings.IndexRune("abefnrtv", r); i >= 0 {
		return rune("\a\b\x1b\f\n\r\t\v"[i]), true
	}
	switch r {
	case '0', '1', '2', '3', '4', '5', '6', '7':
		p.pos--
		value, _ := p.digits(8, 3)
		if value > 0xFF {
			refuse("invalid escape code")
		}
		return rune(value), true
	case 'x':
		value, count := p.digits(16, 2)
		if count == 0 {
			refuse("invalid hex escape")
		}
		return rune(value), true
	case 'c', 'C', 'M':
		reason := "too short control escape"
		if r == 'M' {
			reason = "too short meta escape"
		}
		if r != 'c' && !p.eat("-") || prefixes > 1 {
			refuse(reason)
		}
		operand := p.next(reason)
		if operand >= utf8.RuneSelf {
			refuse(reason)
		}
		if operand == '\\' {
			operand, _ = p.escapedByte(prefixes + 1)
		}
		if r == 'M' {
			return operand&0xFF | 0x80, true
		}
		return operand & 0x9F, true
	}
	return r, false
}

func (p *parser) unicodeEscape() []rune {
	var list []rune
	add := func(value int) {
		if !utf8.ValidRune(rune(value)) {
			refuse("invalid Unicode range")
		}
		if !p.binary {
			list = append(list, rune(value))
			return
		}
		for _, b := range utf8.AppendRune(nil, rune(value)) {
			list = append(list, rune(b))
		}
	}
	if !p.more() {
		refuse(shortEscape)
	}
	if !p.eat("{") {
		value, count := p.digits(16, 4)
		if count < 4 {
			refuse("invalid Unicode escape")
		}
		add(value)
		return list
	}
	for len(list) == 0 || !p.eat("}") {
		if p.eat(" ") || p.eat("\t") || p.eat("\n") {
			continue
		}
		value, count := p.digits(16, len(p.src))
		if count == 0 {
			refuse("invalid Unicode list")
		}
		add(value)
	}
	return list
}

// classEscape reads \d, \p{...} and their like, if one follows the backslash.
func (p *parser) classEscape(inClass bool) (members spans, ok bool) {
	if !p.more() {
		return nil, false
	}
	letter := p.src[p.pos]
	negated := letter < 'a'
	if i := strings.IndexByte("dswhDSWH", letter); i >= 0 {
		p.pos++
		members, _ = p.namedClass([...]string{"digit", "space", "word", "xdigit"}[i%4], p.flags&unicodeClasses == 0)
	} else if p.eat("p{") || p.eat("P{") {
		negated = negated != p.eat("^")
		members = p.propertyName()
		if !inClass {
			members = p.folded(members)
		}
	} else {
		return nil, false
	}
	if negated {
		members = members.negate()
	}
	return p.counted(members), true
}

func (p *parser) propertyName() spans {
	name, _, closed := strings.Cut(p.src[p.pos:], "}")
	if !closed {
		name = ""
	}
	var members spans
	if p.binary {
		members, _ = asciiClass(strings.ToLower(name))
	} else {
		members = property(propertyKey(name))
	}
	if members == nil {
		refuse("invalid character property name {" + name + "}")
	}
	p.pos += len(name) + 1
	return members
}

// namedClass returns the members of a POSIX bracket name.
func (p *parser) namedClass(name string, asciiOnly bool) (spans, bool) {
	members, ok := asciiClass(name)
	if !ok || asciiOnly || p.binary {
		return members, ok
	}
	if name == "punct" {
		name = "xposixpunct"
	}
	return property(name), true
}

// folded adds the other cases of members under /i.
func (p *parser) folded(members spans) spans {
	if p.flags&IgnoreCase == 0 {
		return members
	}
	if p.binary {
		return members.fold(unicode.MaxASCII)
	}
	for _, r := range members {
		p.spanCount += int(min(r.hi-r.lo, 2048)) / 8 // folding visits each cased member
	}
	return p.counted(members).fold(unicode.MaxRune)
}

// counted charges members to the pattern's allowance of spans.
func (p *parser) counted(members spans) spans {
	if p.spanCount += len(members); p.spanCount > maxSpans {
		refuse("too many multibyte code ranges are specified")
	}
	return members
}
