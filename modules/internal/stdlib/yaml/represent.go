package yaml

import (
	"encoding/base64"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/numfmt"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// shape is how a node would like to be written. The emitter overrules a scalar
// style that cannot hold the text.
type shape uint8

const (
	plain shape = iota
	singleQuoted
	doubleQuoted
	literal
	folded
	sequence
	mapping // its children are keys and values in turn
	alias   // of its one child
)

type node struct {
	shape     shape
	tag, text string
	children  []*node
	anchor    int
	// typed marks a scalar that would be read as a string if it were quoted.
	typed bool
}

// representedBytes is a node, with its place in its parent and among those seen.
const representedBytes = 160

// representer turns a value into nodes.
type representer struct {
	rules
	c *call
	// foldAt is the length past which a string is folded, or negative.
	foldAt         int
	stringifyNames bool
	// seen gives each object's position in nodes, by identity.
	seen    *rt.Hash
	nodes   []*node
	anchors int
}

func dump(c *call, documents args, options value, safe bool) value {
	get := func(name string) (value, bool) {
		if c.IsNil(options) {
			return rt.Nil, false
		}
		return c.Hash(options).Get(c, rt.Intern(name).Value())
	}
	flag := func(name string) bool {
		v, _ := get(name)
		return c.Truthy(v)
	}
	e := emitter{c: c, out: c.NewBuffer(128), step: 2, width: defaultWidth}
	r := representer{rules: trusting, c: c, foldAt: -1, stringifyNames: flag("stringify_names"), seen: c.NewHash(0)}
	r.seen.CompareByIdentity(c)
	if safe {
		r.rules = rules{}.with(c, get)
	}
	if step, _ := get("indentation"); c.Truthy(step) && c.Int(step) >= 2 && c.Int(step) <= 9 {
		e.step = c.Int(step)
	}
	if width, _ := get("line_width"); c.Truthy(width) {
		if r.foldAt = c.Int(width); r.foldAt < 0 {
			e.width = math.MaxInt
		} else if r.foldAt > 2*e.step {
			e.width = r.foldAt
		}
	}
	for _, document := range documents {
		r.seen.Clear()
		e.document(r.value(document), flag("header"))
	}
	return e.finish()
}

func (r *representer) value(v value) *node {
	c := r.c
	c.Step(1)
	c.Charge(representedBytes)
	switch c.Kind(v) {
	case rt.KindNil:
		return &node{typed: true}
	case rt.KindTrue, rt.KindFalse, rt.KindInt, rt.KindBig:
		return &node{text: c.ToS(v).Text(), typed: true}
	case rt.KindFloat:
		return &node{text: floatText(c.Float(v)), typed: true}
	case rt.KindString:
		return r.string(c.String(v))
	case rt.KindSymbol:
		name := c.Symbol(v).String()
		if !r.permitsSymbol(c, name) {
			c.Raise(disallowedClass, "Tried to dump unspecified class: Symbol(%s)", c.Inspect(v))
		}
		if name == "" {
			return &node{tag: "!ruby/symbol"}
		}
		c.Charge(len(name))
		return &node{text: ":" + name, typed: true}
	}
	if at, ok := r.seen.Get(c, v); ok {
		if !r.aliases {
			c.Raise(badAlias, "Tried to dump an aliased object")
		}
		first := r.nodes[c.Int(at)]
		if first.anchor == 0 {
			r.anchors++
			first.anchor = r.anchors
		}
		return &node{shape: alias, children: []*node{first}}
	}
	n := &node{shape: mapping}
	r.seen.Set(c, v, rt.Int(len(r.nodes)))
	r.nodes = append(r.nodes, n)
	c.Enter()
	r.object(n, v)
	c.Leave()
	return n
}

func floatText(f float64) string {
	switch {
	case math.IsNaN(f):
		return ".nan"
	case math.IsInf(f, 1):
		return ".inf"
	case math.IsInf(f, -1):
		return "-.inf"
	}
	return string(numfmt.AppendFloat(nil, f))
}

func (r *representer) string(s *rt.String) *node {
	c, n := r.c, &node{text: s.Text()}
	c.Step(s.Len() / bytesPerStep)
	switch text := n.text; {
	case !s.IsASCII() && (s.Encoding() != rt.UTF8 || !utf8.ValidString(text)):
		c.Charge(4 * len(text))
		n.shape, n.tag, n.text = literal, "!binary", base64.StdEncoding.EncodeToString([]byte(text))
	case strings.Contains(strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\n"), "\n"):
		n.shape = literal
	case text == "<<":
		n.shape, n.tag = singleQuoted, "!!str"
	case len(text) == 1 && strings.Contains("yYnN", text):
		n.shape = doubleQuoted
	case r.foldAt >= 0 && utf8.RuneCountInString(text) > r.foldAt:
		n.shape = folded
	case startsWithSign(text) || strings.HasSuffix(text, "\n\n"):
		n.shape = doubleQuoted
	case readsAsOther(c, text):
		n.shape = singleQuoted
	}
	return n
}

// startsWithSign reports whether text starts with other than a word character,
// and has no double quote after that.
func startsWithSign(text string) bool {
	first, width := utf8.DecodeRuneInString(text)
	return text != "" && !unicode.In(first, unicode.L, unicode.M, unicode.Nd, unicode.Pc) && !strings.Contains(text[width:], `"`)
}

// readsAsOther reports whether text, unquoted, would not come back as a string,
// or looks like a faulty octal number.
func readsAsOther(c *call, text string) bool {
	switch classify(c, text) {
	case isString:
		rest := strings.TrimLeft(text, "01234567")
		return text[0] == '0' && rest != "" && (rest[0] == '8' || rest[0] == '9')
	case isDate:
		_, ok := dateOf(text)
		return ok
	}
	return true
}

// isA reports whether v's class, or one above it, has the given name.
func (r *representer) isA(v value, name string) bool {
	for class := r.c.ClassOf(v); class != nil; class = class.Superclass() {
		if class.Name() == name {
			return true
		}
	}
	return false
}

// object fills in n, which starts as an empty mapping.
func (r *representer) object(n *node, v value) {
	c, kind, class := r.c, r.c.Kind(v), r.c.ClassOf(v)
	if class != rt.ArrayClass && class != rt.HashClass && !r.permitsClass(c, class.Name()) {
		c.Raise(disallowedClass, "Tried to dump unspecified class: %s", class)
	}
	tagged := func(kind string) string { return strings.TrimSuffix("!ruby/"+kind+":"+class.Name(), ":") }
	member := func(name string, v value) { n.children = append(n.children, r.value(c.NewString(name)), r.value(v)) }
	readers := func(tag string, names ...string) {
		n.tag = tag
		for _, name := range names {
			member(name, send(c, v, name))
		}
	}
	switch {
	case kind == rt.KindArray:
		n.shape = sequence
		if class != rt.ArrayClass {
			n.tag = tagged("array")
		}
		for i, items := 0, c.Array(v); i < items.Len(); i++ {
			n.children = append(n.children, r.value(items.At(i)))
		}
	case kind == rt.KindHash:
		if class != rt.HashClass {
			n.tag = tagged("hash")
		}
		r.entries(n, v, r.stringifyNames)
	case kind == rt.KindRange:
		readers("!ruby/range", "begin", "end")
		member("excl", rt.Bool(c.Range(v).Exclusive))
	case kind == rt.KindClass:
		n.shape, n.tag, n.text = singleQuoted, "!ruby/"+strings.ToLower(class.Name()), c.Class(v).Name()
	case r.isA(v, "Time"):
		n.shape, n.text = plain, r.timeText(v, c.Truthy(send(c, v, "utc?")))
	case r.isA(v, "DateTime"):
		n.shape, n.tag, n.text = plain, "!ruby/object:DateTime", r.timeText(v, c.Truthy(send(c, send(c, v, "offset"), "zero?")))
	case r.isA(v, "Date"):
		n.shape, n.text = plain, c.ToS(v).Text()
	case r.isA(v, "Regexp"):
		n.shape, n.tag, n.text = plain, "!ruby/regexp", c.Inspect(v)
	case r.isA(v, "BigDecimal"):
		n.shape, n.tag, n.text = plain, "!ruby/object:BigDecimal", c.Str(send(c, v, "_dump"))
	case r.isA(v, "Rational"):
		readers(tagged("object"), "denominator", "numerator")
	case r.isA(v, "Complex"):
		readers(tagged("object"), "real")
		member("image", send(c, v, "imaginary"))
	case r.isA(v, "Exception"):
		readers(tagged("exception"), "message", "backtrace")
	case r.isA(v, "Struct"):
		n.tag = tagged("struct")
		r.entries(n, send(c, v, "to_h"), true)
	case r.isA(v, "Data"):
		n.tag = tagged("data")
		r.entries(n, send(c, v, "to_h"), true)
	case r.isA(v, "OpenStruct"):
		n.tag = tagged("object")
		fields, _ := c.Ivar(v, rt.Intern("@table"))
		r.entries(n, fields, true)
	case r.isA(v, "Set"):
		members := c.NewHash(0)
		c.Each(v, func(item value) bool {
			members.Set(c, item, rt.True)
			return true
		})
		n.tag = tagged("object")
		member("hash", members.Value())
	default:
		n.tag = strings.TrimSuffix(tagged("object"), ":Object")
		for _, name := range c.IvarNames(v) {
			if bare, visible := strings.CutPrefix(name.String(), "@"); visible {
				held, _ := c.Ivar(v, name)
				member(bare, held)
			}
		}
	}
}

func (r *representer) entries(n *node, hash value, stringify bool) {
	for key, v := range r.c.Hash(hash).All {
		if stringify && r.c.Kind(key) == rt.KindSymbol {
			key = r.c.ToS(key).Value()
		}
		n.children = append(n.children, r.value(key), r.value(v))
	}
}

func (r *representer) timeText(v value, utc bool) string {
	zone := "%:z"
	if utc {
		zone = "Z"
	}
	return r.c.Str(send(r.c, v, "strftime", r.c.NewString("%Y-%m-%d %H:%M:%S.%9N "+zone)))
}
