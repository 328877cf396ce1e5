package regexp

import (
	"strings"
	"unicode"
)

const unclosedClass = "premature end of char-class"

// class parses what follows the opening bracket of an outermost class.
func (p *parser) class() spans {
	p.spelt = p.spelt[:0]
	members, negated := p.classBody()
	if p.flags&IgnoreCase != 0 {
		// Only what is spelt out folds into or out of ASCII: /[\w]/i does not match
		// the Kelvin sign, nor /[\W]/i a "k".
		const longS, kelvin = 0x17F, 0x212A
		crossing := spans{{0, unicode.MaxASCII}, {longS, longS}, {kelvin, kelvin}}
		free := union(crossing.negate(), p.spelt)
		members = union(members.fold(unicode.MaxASCII), p.folded(members.intersect(free)))
	}
	if negated {
		return members.negate()
	}
	return members
}

func (p *parser) classBody() (members spans, negated bool) {
	p.descend()
	negated = p.eat("^")
	if p.at("]") && !strings.Contains(p.src[p.pos+1:], "]") {
		refuse("empty char-class")
	}
	members = p.classOperand(true)
	for p.eat("&&") {
		members = p.counted(members.intersect(p.classOperand(false)))
	}
	p.pos++ // the closing bracket
	p.depth--
	return members, negated
}

// classOperand reads members up to "&&" or the closing bracket.
func (p *parser) classOperand(first bool) spans {
	var characters, sets spans
	for ; (first || !p.at("]")) && !p.at("&&"); first = false {
		nested := p.at("[") && !p.at("[:") // a dash after a nested class is itself
		list, set := p.classItem()
		if list == nil {
			sets = append(sets, set...)
			if !nested && p.atRangeDash() {
				refuse("unmatched range specifier in char-class")
			}
			continue
		}
		for _, r := range list {
			characters = append(characters, span{r, r})
		}
		if !p.atRangeDash() {
			continue
		}
		p.pos++
		if p.at("[") && !p.at("[:") {
			characters = append(characters, span{'-', '-'})
			continue
		}
		if list, _ = p.classItem(); list == nil {
			refuse("char-class value at end of range")
		}
		last := &characters[len(characters)-1]
		if last.hi = list[0]; last.hi < last.lo {
			refuse("empty range in char class")
		}
		for _, r := range list[1:] {
			characters = append(characters, span{r, r})
		}
	}
	p.spelt = append(p.spelt, characters...)
	return union(characters, sets)
}

func (p *parser) atRangeDash() bool {
	return p.at("-") && !p.at("-]") && !p.at("-&&") && p.pos+1 < len(p.src)
}

// classItem reads either characters or a set.
func (p *parser) classItem() ([]rune, spans) {
	switch r := p.next(unclosedClass); r {
	case '[':
		if members, ok := p.posixBracket(); ok {
			return nil, p.counted(members)
		}
		members, negated := p.classBody()
		if negated {
			members = members.negate()
		}
		return nil, p.counted(members)
	case '\\':
		isProperty := p.at("p") || p.at("P")
		if members, ok := p.classEscape(true); ok {
			if isProperty {
				p.spelt = append(p.spelt, members...)
			}
			return nil, members
		}
		return p.escapedCharacters(), nil
	default:
		return []rune{r}, nil
	}
}

// posixBracket reads the rest of [:name:], if that comes next.
func (p *parser) posixBracket() (spans, bool) {
	const longest = 24 // anything longer is a nested class
	ahead, _, closed := strings.Cut(p.src[p.pos:min(p.pos+longest, len(p.src))], "]")
	if !closed || len(ahead) < 2 || ahead[0] != ':' || ahead[len(ahead)-1] != ':' {
		return nil, false
	}
	name, negated := strings.CutPrefix(ahead[1:len(ahead)-1], "^")
	members, ok := p.namedClass(name, p.flags&asciiClasses != 0)
	if !ok {
		refuse("invalid POSIX bracket type")
	}
	p.pos += len(ahead) + 1
	if negated {
		members = members.negate()
	}
	if name != "word" && name != "ascii" {
		p.spelt = append(p.spelt, members...)
	}
	return members, true
}
