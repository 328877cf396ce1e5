package regexp

import (
	"strconv"
	"strings"
	"unicode"
)

const unclosedGroup = "end pattern with unmatched parenthesis"

// group parses what follows an opening parenthesis.
func (p *parser) group() *node {
	if !p.eat("?") {
		if p.namedOnly {
			return p.groupBody()
		}
		return p.capture("")
	}
	switch {
	case !p.more():
		refuse("end pattern in group")
	case p.eat(":"):
		return p.groupBody()
	case p.eat(">"):
		return branch(nodeAtomic, p.groupBody())
	case p.eat("~"):
		p.hasAbsent = true
		return branch(nodeAbsent, p.groupBody())
	case p.at("=") || p.at("!"):
		negated := p.next("") == '!'
		return finish(&node{kind: nodeLook, negated: negated, subs: []*node{p.groupBody()}})
	case p.eat("<="):
		return p.lookbehind(false)
	case p.eat("<!"):
		return p.lookbehind(true)
	case p.eat("("):
		return p.condition()
	case p.at("<") || p.at("'"):
		if p.src[p.pos:] == "<" {
			refuse(unclosedGroup)
		}
		name := p.name()
		if first := []rune(name)[0]; unicode.IsDigit(first) || first == '-' {
			refuse("invalid group name <" + name + ">")
		}
		return p.capture(name)
	}
	return p.options()
}

func (p *parser) groupBody() *node { return branch(nodeAlternate, p.groupAlternatives()...) }

func (p *parser) groupAlternatives() []*node {
	subs := p.alternatives()
	if !p.eat(")") {
		refuse(unclosedGroup)
	}
	return subs
}

func (p *parser) capture(name string) *node {
	n := &node{kind: nodeCapture, group: len(p.groups)}
	if n.group > maxGroups {
		refuse("too many capture groups are specified")
	}
	p.groups = append(p.groups, n)
	if name != "" {
		if p.named == nil {
			p.named = map[string][]int{}
		}
		if p.named[name] == nil {
			p.names = append(p.names, name)
		}
		p.named[name] = append(p.named[name], n.group)
	}
	n.subs = []*node{p.groupBody()}
	return finish(n)
}

// lookbehind gives each alternative its own test, since each has its own length.
func (p *parser) lookbehind(negated bool) *node {
	p.behind++
	subs := p.groupAlternatives()
	p.behind--
	if len(subs) == 1 && subs[0].kind == nodeAlternate {
		subs = subs[0].subs
	}
	looks := make([]*node, len(subs))
	for i, sub := range subs {
		length := p.length(sub)
		look := finish(&node{kind: nodeLook, behind: true, negated: negated, min: length, subs: []*node{sub}})
		if length < 0 {
			refuse("invalid pattern in look-behind")
		}
		// Plain groups stop capturing if a named one turns up, so judge them last.
		if negated && sub.captures {
			p.references = append(p.references, look)
		}
		looks[i] = look
	}
	if negated {
		return branch(nodeConcat, looks...)
	}
	return branch(nodeAlternate, looks...)
}

func (p *parser) condition() *node {
	var n *node
	if p.at("<") || p.at("'") {
		n = p.reference(nodeCondition, p.name())
	} else {
		begin := p.pos
		if _, count := p.digits(10, len(p.src)); count == 0 {
			refuse("invalid conditional pattern")
		}
		n = p.reference(nodeCondition, p.src[begin:p.pos])
	}
	if !p.eat(")") {
		refuse("undefined group option")
	}
	switch n.subs = p.groupAlternatives(); len(n.subs) {
	case 1:
		n.subs = append(n.subs, textNode(""))
	case 2:
	default:
		refuse("invalid conditional pattern")
	}
	return finish(n)
}

// options parses (?imx-imx:...) and (?imx-imx). The second form takes the rest
// of the enclosing group as its body, alternatives included.
func (p *parser) options() *node {
	outer := p.flags
	defer func() { p.flags = outer }()
	for off, first := false, true; ; first = false {
		var flag Flags
		switch r := p.next("end pattern in group"); {
		case r == ':':
			return p.groupBody()
		case r == ')' && !first:
			return p.alternation()
		case r == '-':
			off = true
		case r == 'i':
			flag = IgnoreCase
		case r == 'm':
			flag = Multiline
		case r == 'x':
			flag = Extended
		case !off && r == 'a':
			p.flags = p.flags&^unicodeClasses | asciiClasses
		case !off && r == 'u':
			p.flags = p.flags&^asciiClasses | unicodeClasses
		case !off && r == 'd':
			p.flags &^= asciiClasses | unicodeClasses
		default:
			refuse("undefined group option")
		}
		p.flags |= flag
		if off {
			p.flags &^= flag
		}
	}
}

// name reads <name> or 'name'.
func (p *parser) name() string {
	closer := ">"
	if p.next("") == '\'' {
		closer = "'"
	}
	name, _, closed := strings.Cut(p.src[p.pos:], closer)
	if name == "" {
		refuse("group name is empty")
	}
	if !closed || strings.Contains(name[1:], ")") {
		if cut := strings.IndexByte(name[1:], ')'); cut >= 0 {
			name = name[:cut+1]
		}
		refuse("invalid group name <" + name + ">")
	}
	p.pos += len(name) + 1
	return name
}

// reference makes an unfinished backreference, call or condition for a name, a
// number or a relative number.
func (p *parser) reference(kind nodeKind, target string) *node {
	n := &node{kind: kind, fold: p.flags&IgnoreCase != 0}
	p.references = append(p.references, n)
	if kind == nodeCall {
		p.hasCalls = true
	} else {
		p.readsGroups = true
		if cut := strings.LastIndexAny(target, "+-"); cut > 0 {
			if level, err := strconv.Atoi(target[cut:]); err == nil {
				if level != 0 {
					refuse("a backreference to another recursion level is not supported (only +0 is)")
				}
				target, n.sameLevel = target[:cut], true
			}
		}
	}
	number, err := strconv.Atoi(target)
	if err != nil {
		// A backreference sees only the groups opened before it.
		n.text, n.refs = target, p.named[target]
		return n
	}
	switch target[0] {
	case '-':
		if number += len(p.groups); number <= 0 {
			refuse("invalid backref number/name")
		}
	case '+':
		number += len(p.groups) - 1
	}
	if number == 0 && kind != nodeCall {
		refuse("invalid group name <" + target + ">>")
	}
	n.refs = []int{number}
	return n
}

// resolve checks n once all groups are known.
func (p *parser) resolve(n *node) {
	if n.kind == nodeLook {
		refuse("invalid pattern in look-behind")
	}
	if n.kind == nodeCall && n.text != "" {
		if n.refs = p.named[n.text]; len(n.refs) > 1 {
			refuse("multiplex definition name <" + n.text + "> call")
		}
	}
	switch {
	case len(n.refs) == 0:
		refuse("undefined name <" + n.text + "> reference")
	case n.text == "" && n.refs[0] != 0 && len(p.named) > 0:
		refuse("numbered backref/call is not allowed. (use name)")
	case n.refs[0] >= 0 && n.refs[0] < len(p.groups):
		if n.kind == nodeCall {
			p.groups[n.refs[0]].called = true
		}
	case n.kind == nodeCall:
		refuse("undefined group <" + strconv.Itoa(n.refs[0]) + "> reference")
	default:
		refuse("invalid backref number/name")
	}
}
