package regexp

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
)

type parser struct {
	*tree
	src        string
	pos        int
	flags      Flags
	depth      int
	behind     int   // enclosing lookbehinds
	namedOnly  bool  // plain parentheses do not capture
	spelt      spans // members of the current class that no shorthand such as \w gave it
	references []*node
	sets       map[setKey]*charSet
}

// setKey names a set that a pattern may use many times.
type setKey struct {
	source string
	flags  Flags
}

func parse(source string, flags Flags) *tree {
	t := parseOnce(source, flags, false)
	if t == nil {
		t = parseOnce(source, flags, true)
	}
	return t
}

// parseOnce returns nil on finding that namedOnly should have been set.
func parseOnce(source string, flags Flags, namedOnly bool) *tree {
	p := &parser{
		tree: &tree{groups: []*node{{kind: nodeCapture}}, binary: flags&Binary != 0},
		src:  source, flags: flags, namedOnly: namedOnly,
	}
	p.root = p.alternation()
	if p.more() {
		refuse("unmatched close parenthesis")
	}
	p.groups[0].subs = []*node{p.root}
	finish(p.groups[0])
	namedGroups := 0
	for _, groups := range p.named {
		namedGroups += len(groups)
	}
	if namedGroups > 0 && namedGroups < len(p.groups)-1 {
		return nil
	}
	for _, n := range p.references {
		p.resolve(n)
	}
	if p.hasCalls {
		p.checkRecursion()
	}
	return p.tree
}

func (p *parser) more() bool { return p.pos < len(p.src) }

func (p *parser) at(text string) bool { return strings.HasPrefix(p.src[p.pos:], text) }

func (p *parser) eat(text string) bool {
	found := p.at(text)
	if found {
		p.pos += len(text)
	}
	return found
}

// next consumes a character, or refuses the pattern for the given reason.
func (p *parser) next(reason string) rune {
	if !p.more() {
		refuse(reason)
	}
	r, n := rune(p.src[p.pos]), 1
	if !p.binary {
		r, n = utf8.DecodeRuneInString(p.src[p.pos:])
	}
	p.pos += n
	return r
}

func (p *parser) descend() {
	if p.depth++; p.depth > maxDepth {
		refuse("parse depth limit over")
	}
}

func (p *parser) alternation() *node { return branch(nodeAlternate, p.alternatives()...) }

func (p *parser) alternatives() []*node {
	p.descend()
	subs := []*node{p.sequence()}
	for p.eat("|") {
		subs = append(subs, p.sequence())
	}
	p.depth--
	return subs
}

func (p *parser) sequence() *node {
	var subs []*node
	var text []byte
	flush := func() {
		if len(text) > 0 {
			subs, text = append(subs, textNode(string(text))), text[:0]
		}
	}
	for p.skipBlanks(); p.more() && !p.at("|") && !p.at(")"); {
		n := p.quantified(p.atom())
		if n.kind == nodeText && n.height == 0 {
			text = append(text, n.text...)
			continue
		}
		flush()
		subs = append(subs, n)
	}
	flush()
	if len(subs) == 0 {
		return textNode("")
	}
	return branch(nodeConcat, subs...)
}

// skipBlanks passes comments and, under /x, white space.
func (p *parser) skipBlanks() {
	for p.more() {
		switch {
		case p.eat("(?#"):
			for !p.eat(")") {
				p.eat(`\`)
				p.next("end pattern in group")
			}
		case p.flags&Extended == 0:
			return
		case p.eat("#"):
			for p.more() && !p.eat("\n") {
				p.pos++
			}
		case strings.IndexByte(" \t\n\r\f", p.src[p.pos]) >= 0:
			p.pos++
		default:
			return
		}
	}
}

func (p *parser) quantified(n *node) *node {
	for {
		p.skipBlanks()
		repeat, possessive := p.quantifier()
		if repeat == nil {
			return n
		}
		repeat.subs = []*node{n}
		n = finish(repeat)
		if possessive {
			n = branch(nodeAtomic, n)
		}
	}
}

// quantifier returns a repeat without its operand, or nil.
func (p *parser) quantifier() (n *node, possessive bool) {
	lo, hi := 0, unbounded
	switch {
	case p.eat("*"):
	case p.eat("+"):
		lo = 1
	case p.eat("?"):
		hi = 1
	case p.at("{"):
		return p.interval(), false
	default:
		return nil, false
	}
	lazy := p.eat("?")
	return &node{kind: nodeRepeat, min: lo, max: hi, lazy: lazy}, !lazy && p.eat("+")
}

// interval reads {n,m}. Braces that hold anything else are ordinary text.
func (p *parser) interval() *node {
	begin := p.pos
	p.pos++
	lo, loDigits := p.digits(10, len(p.src))
	hi, hiDigits := lo, 0
	ranged := p.eat(",")
	if ranged {
		hi, hiDigits = p.digits(10, len(p.src))
	}
	if max(lo, hi) > maxRepeat {
		refuse("too big number for repeat range")
	}
	if loDigits+hiDigits == 0 || !p.eat("}") {
		p.pos = begin
		return nil
	}
	if ranged && hiDigits == 0 {
		hi = unbounded
	}
	if lo > hi {
		refuse("upper is smaller than lower in repeat range")
	}
	return &node{kind: nodeRepeat, min: lo, max: hi, lazy: ranged && p.eat("?")}
}

// digits reads up to limit digits. A huge value saturates.
func (p *parser) digits(base, limit int) (value, count int) {
	for ; count < limit && p.more(); count++ {
		digit := strings.IndexRune("0123456789abcdef"[:base], unicode.ToLower(rune(p.src[p.pos])))
		if digit < 0 {
			break
		}
		value = min(value*base+digit, 1<<26)
		p.pos++
	}
	return value, count
}

func (p *parser) atom() *node {
	if n, _ := p.quantifier(); n != nil {
		refuse("target of repeat operator is not specified")
	}
	begin := p.pos
	switch r := p.next(""); r {
	case '(':
		return p.group()
	case '[':
		members := p.class()
		return p.setNode(p.src[begin:p.pos], func() spans { return members })
	case '.':
		return p.setNode(".", func() spans {
			if p.flags&Multiline != 0 {
				return spans{}.negate()
			}
			return spans{{'\n', '\n'}}.negate()
		})
	case '^':
		return assertNode(atLineStart)
	case '$':
		return assertNode(atLineEnd)
	case '\\':
		return p.escape()
	default:
		if p.eatDoubleS(r) {
			return p.literal('ß')
		}
		return p.literal(r)
	}
}

// eatDoubleS consumes the rest of an "ss" that starts with r, where it is to
// match ß as well.
func (p *parser) eatDoubleS(r rune) bool {
	if r|0x20 != 's' || !p.foldsToMany() || !p.more() || p.src[p.pos]|0x20 != 's' {
		return false
	}
	begin := p.pos
	p.pos++
	p.skipBlanks()
	if p.more() && strings.IndexByte("*+?{", p.src[p.pos]) >= 0 {
		p.pos = begin
		return false
	}
	return true
}

// foldsToMany reports whether one character may match several here. In a
// lookbehind, whose length is fixed, it may not.
func (p *parser) foldsToMany() bool { return p.flags&IgnoreCase != 0 && !p.binary && p.behind == 0 }

func assertNode(a assertion) *node { return finish(&node{kind: nodeAssert, assertion: a}) }

// setNode returns a node for the set written as source, building it only once.
func (p *parser) setNode(source string, members func() spans) *node {
	key := setKey{source, p.flags}
	set := p.sets[key]
	if set == nil {
		if p.sets == nil {
			p.sets = map[setKey]*charSet{}
		}
		set = newCharSet(p.counted(members()), p.binary)
		p.sets[key] = set
		p.setCount++
	}
	return finish(&node{kind: nodeSet, set: set})
}

func (p *parser) literal(r rune) *node {
	text := string(r)
	if p.binary {
		text = string([]byte{byte(r)})
	}
	if p.flags&IgnoreCase == 0 {
		return textNode(text)
	}
	var n *node
	if unicode.SimpleFold(r) == r {
		n = textNode(text)
	} else {
		n = p.setNode(text, func() spans { return p.folded(spans{{r, r}}) })
	}
	if r < utf8.RuneSelf || !p.foldsToMany() {
		return n
	}
	folded := []rune(cases.Fold().String(text))
	if len(folded) == 1 {
		return n
	}
	parts := make([]*node, len(folded))
	for i, part := range folded {
		parts[i] = p.literal(part)
	}
	return branch(nodeAlternate, branch(nodeConcat, parts...), n)
}
