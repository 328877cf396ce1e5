package json

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

type parseOptions struct {
	maxNesting                                     int
	symbolize, freeze, allowNaN, allowBlank        bool
	trailingComma, controlCharacters, noDuplicates bool
	additions                                      bool
	objectClass, arrayClass, decimalClass, visitor value
}

func (o parseOptions) with(c *call, options value) parseOptions {
	eachOption(c, options, func(name string, v value) {
		switch name {
		case "max_nesting":
			o.maxNesting = toMaxNesting(c, v)
		case "symbolize_names":
			o.symbolize = c.Truthy(v)
		case "freeze":
			o.freeze = c.Truthy(v)
		case "allow_nan":
			o.allowNaN = c.Truthy(v)
		case "allow_blank":
			o.allowBlank = c.Truthy(v)
		case "allow_trailing_comma":
			o.trailingComma = c.Truthy(v)
		case "allow_control_characters":
			o.controlCharacters = c.Truthy(v)
		case "allow_duplicate_key":
			o.noDuplicates = c.Kind(v) == rt.KindFalse
		case "object_class":
			o.objectClass = v
		case "array_class":
			o.arrayClass = v
		case "decimal_class":
			o.decimalClass = v
		case "on_load":
			o.visitor = v
		case "create_additions":
			o.additions = c.Truthy(v)
		}
	})
	return o
}

const (
	// keySlots is enough for the keys of the records in one document.
	keySlots = 128
	// fragmentBytes is how much of the input an error quotes.
	fragmentBytes = 32
	valueBytes    = 16
	bytesPerStep  = 32
)

type cachedKey struct {
	text string // as written, with its quotes
	key  value
	next uint8 // the slot of the key that last followed it
}

type parser struct {
	parseOptions
	c     *call
	text  string
	pos   int
	depth int
	// finishes says that values are frozen or visited once made.
	finishes bool
	// pending holds the members of the open containers, so that each container
	// is made once, at its final size.
	pending []value
	// held keeps what has been made in the memory meter's sight while script code runs.
	held    *rt.Array
	escaped []byte
	keys    [keySlots]cachedKey
	lastKey uint8
}

// Decode is JSON.parse for another library, whatever a script has redefined. That
// library needs [Library].
func Decode(c *rt.Call, text []byte) rt.Value {
	return parse(c, c.NewString(string(text)), parseOptions{})
}

func parse(c *call, text value, options parseOptions) value {
	source := c.String(text)
	if encoding := source.Encoding(); encoding > rt.USASCII {
		source = c.String(c.Send(source.Value(), rt.Intern("encode"), c.NewString("UTF-8")))
	}
	p := parser{parseOptions: options, c: c, text: source.Text(), pending: make([]value, 0, 32)}
	p.additions = p.additions && mayNameClasses(c, p.text, p.symbolize)
	p.finishes = p.freeze || p.additions || c.Truthy(p.visitor)
	if p.additions || c.Truthy(p.visitor) || c.Truthy(p.objectClass) || c.Truthy(p.arrayClass) || c.Truthy(p.decimalClass) {
		p.held = c.NewArray(0)
	}
	c.Step(len(p.text) / bytesPerStep)
	v := p.value()
	p.skip()
	if p.pos < len(p.text) {
		p.failNear("unexpected token at end of stream %s")
	}
	return v
}

// skip passes space and comments, and gives the next byte, or 0 at the end.
func (p *parser) skip() byte {
	if p.pos < len(p.text) && p.text[p.pos] > ' ' && p.text[p.pos] != '/' {
		return p.text[p.pos]
	}
	return p.skipSpace()
}

func (p *parser) skipSpace() byte {
	text, i := p.text, p.pos
	for i < len(text) {
		switch b := text[i]; b {
		case ' ', '\n', '\t', '\r':
			i++
		case '/':
			p.pos = i
			i = p.commentEnd()
		default:
			p.pos = i
			return b
		}
	}
	p.pos = i
	return 0
}

func (p *parser) commentEnd() int {
	rest, ok := strings.CutPrefix(p.text[p.pos:], "//")
	if ok {
		_, rest, _ = strings.Cut(rest, "\n")
	} else if rest, ok = strings.CutPrefix(rest, "/*"); !ok {
		p.failNear("unexpected token %s")
	} else if _, rest, ok = strings.Cut(rest, "*/"); !ok {
		p.fail("unterminated comment, expected closing '*/'")
	}
	return len(p.text) - len(rest)
}

func (p *parser) value() (v value) {
	p.c.Step(1)
	switch b := p.skip(); b {
	case '"':
		v = p.c.NewString(p.string())
	case '{':
		v = p.object()
	case '[':
		v = p.array()
	case '-', '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
		v = p.number()
	case 't':
		v = p.word("true", rt.True)
	case 'f':
		v = p.word("false", rt.False)
	case 'n':
		v = p.word("null", rt.Nil)
	case 'N', 'I':
		v = p.notFinite()
	case 0:
		p.fail("unexpected end of input")
	default:
		p.failNear("unexpected character: %s")
	}
	if p.finishes {
		v = p.finish(v)
	}
	return v
}

func (p *parser) finish(v value) value {
	if p.additions {
		v = create(p.c, v)
	}
	if p.c.Truthy(p.visitor) {
		v = p.c.Send(p.visitor, symCall, v)
	}
	if p.freeze {
		p.c.Freeze(v)
	}
	return v
}

func (p *parser) word(word string, v value) value {
	if !strings.HasPrefix(p.text[p.pos:], word) {
		p.failNear("unexpected token %s")
	}
	p.pos += len(word)
	return v
}

func (p *parser) push(v value) {
	if len(p.pending) == cap(p.pending) {
		p.c.Charge(2 * valueBytes * len(p.pending))
		p.pending = append(make([]value, 0, 2*len(p.pending)), p.pending...)
	}
	p.pending = append(p.pending, v)
	if p.held != nil {
		p.held.Set(p.c, len(p.pending)-1, v)
	}
}

// open enters a container, reporting false if it is empty and so closed already.
func (p *parser) open(closer byte) bool {
	p.pos++
	if p.skip() == closer {
		p.pos++
		return false
	}
	if p.depth++; p.maxNesting != 0 && p.depth > p.maxNesting {
		p.c.Raise(nestingError, "nesting of %d is too deep", p.depth)
	}
	p.c.Enter()
	return true
}

// more passes what follows a member, reporting false if that closed the container.
func (p *parser) more(closer byte) bool {
	b := p.skip()
	if b == ',' {
		p.pos++
		if !p.trailingComma || p.skip() != closer {
			return true
		}
	} else if b != closer && closer == ']' {
		p.fail("expected ',' or ']' after array value")
	} else if b != closer {
		p.failNear("expected ',' or '}' after object value, got: %s")
	}
	p.pos++
	p.depth--
	p.c.Leave()
	return false
}

func (p *parser) array() value {
	c, base := p.c, len(p.pending)
	for more := p.open(']'); more; more = p.more(']') {
		p.push(p.value())
	}
	members := p.pending[base:]
	p.pending = p.pending[:base]
	if p.held == nil || !c.Truthy(p.arrayClass) {
		return c.ArrayOf(members...)
	}
	out := c.New(c.Class(p.arrayClass))
	for _, v := range members {
		c.Send(out, symAppend, v)
	}
	return out
}

func (p *parser) object() value {
	c, base, start := p.c, len(p.pending), p.pos
	for more := p.open('}'); more; more = p.more('}') {
		if b := p.skip(); b != '"' && len(p.pending) == base {
			p.failNear("expected object key, got %s")
		} else if b != '"' {
			p.failNear("expected object key, got: %s")
		}
		p.push(p.key())
		if p.skip() != ':' {
			p.fail("expected ':' after object key")
		}
		p.pos++
		p.push(p.value())
	}
	members := p.pending[base:]
	p.pending = p.pending[:base]
	if p.held != nil && c.Truthy(p.objectClass) {
		out := c.New(c.Class(p.objectClass))
		for i := 0; i < len(members); i += 2 {
			c.Send(out, symStore, members[i], members[i+1])
		}
		return out
	}
	out := c.NewHash(len(members) / 2)
	for i := 0; i < len(members); i += 2 {
		out.Fill(c, members[i], members[i+1])
		if p.noDuplicates && out.Len() <= i/2 {
			p.pos = start
			p.fail("duplicate key " + c.Inspect(members[i]))
		}
	}
	return out.Value()
}

// key reads an object's key. Records repeat their keys, so those are shared.
func (p *parser) key() value {
	slot := &p.keys[p.keys[p.lastKey].next]
	if slot.text != "" && strings.HasPrefix(p.text[p.pos:], slot.text) {
		p.pos, p.lastKey = p.pos+len(slot.text), p.keys[p.lastKey].next
	} else {
		slot = p.unexpectedKey()
	}
	if p.finishes {
		return p.finish(slot.key)
	}
	return slot.key
}

func (p *parser) unexpectedKey() *cachedKey {
	start := p.pos
	text := p.string()
	hash := uint32(len(text))
	for i := range min(len(text), 24) {
		hash = hash*31 + uint32(text[i])
	}
	at := uint8(hash % keySlots)
	p.keys[p.lastKey].next, p.lastKey = at, at
	slot, written := &p.keys[at], p.text[start:p.pos]
	if slot.text != written {
		slot.text = written
		if p.symbolize {
			if !utf8.ValidString(text) {
				p.c.Raise(rt.EncodingError, "invalid symbol in encoding UTF-8 :%s", p.c.Inspect(p.c.NewString(text)))
			}
			slot.key = p.c.NewSymbol(text).Value()
		} else {
			slot.key = p.c.Freeze(p.c.NewString(text))
		}
	}
	return slot
}

// failNear fails with a message that quotes the input from here to the next space.
func (p *parser) failNear(format string) {
	rest := p.text[min(p.pos, len(p.text)):]
	fragment := rest[:min(len(rest), fragmentBytes)]
	if i := strings.IndexAny(fragment, " \t\r\n\x00"); i >= 0 {
		fragment = fragment[:i]
	}
	switch {
	case rest == "":
		fragment = "EOF"
	case fragment == "":
		fragment = rest[:min(len(rest), 8*fragmentBytes)]
	default:
		// The last character is dropped if it is a wide one, which may have been cut.
		for fragment != "" && !utf8.RuneStart(fragment[len(fragment)-1]) {
			fragment = fragment[:len(fragment)-1]
		}
		if fragment != "" && fragment[len(fragment)-1] >= utf8.RuneSelf {
			fragment = fragment[:len(fragment)-1]
		}
		fragment = "'" + fragment + "'"
	}
	p.fail(fmt.Sprintf(format, fragment))
}

func (p *parser) fail(message string) {
	// As in json 2.18, the first line break is not counted.
	before := p.text[:min(p.pos+1, len(p.text))]
	line, column := max(1, strings.Count(before, "\n")), p.pos-strings.LastIndexByte(before, '\n')
	exception := p.c.NewError(parserError, "%s at line %d column %d", message, line, column)
	p.c.SetIvar(exception, symLine, rt.Int(line))
	p.c.SetIvar(exception, symColumn, rt.Int(column))
	p.c.RaiseValue(exception)
}
