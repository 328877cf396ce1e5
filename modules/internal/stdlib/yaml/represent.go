package yaml

import (
	"encoding/base64"
	"math"
	"strconv"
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
	anchor    string
	// flow puts a collection in brackets.
	flow bool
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

// option reads one of the options of a dump, which may be nil.
func option(c *call, options value, name string) (value, bool) {
	if c.IsNil(options) {
		return rt.Nil, false
	}
	return c.Hash(options).Get(c, rt.Intern(name).Value())
}

// newEmitter also returns the length past which a string is folded, or -1.
func newEmitter(c *call, options value) (e *emitter, foldAt int) {
	e, foldAt = &emitter{c: c, out: c.NewBuffer(128), step: 2, width: defaultWidth}, -1
	if step, _ := option(c, options, "indentation"); c.Truthy(step) && c.Int(step) >= 2 && c.Int(step) <= 9 {
		e.step = c.Int(step)
	}
	canonical, _ := option(c, options, "canonical")
	e.canonical = c.Truthy(canonical)
	if width, _ := option(c, options, "line_width"); c.Truthy(width) {
		if foldAt = c.Int(width); foldAt < 0 {
			e.width = math.MaxInt
		} else if foldAt > 2*e.step {
			e.width = foldAt
		}
	}
	return e, foldAt
}

func dump(c *call, documents args, options value, safe bool) value {
	get := func(name string) (value, bool) { return option(c, options, name) }
	flag := func(name string) bool {
		v, _ := get(name)
		return c.Truthy(v)
	}
	e, foldAt := newEmitter(c, options)
	r := representer{rules: trusting, c: c, foldAt: foldAt, stringifyNames: flag("stringify_names"), seen: c.NewHash(0)}
	r.seen.CompareByIdentity(c)
	if safe {
		r.rules = rules{}.with(c, get)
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
		if first.anchor == "" {
			r.anchors++
			first.anchor = strconv.Itoa(r.anchors)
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
func isA(c *call, v value, name string) bool {
	for class := c.ClassOf(v); class != nil; class = class.Superclass() {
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
	tagged := func(kind string) string {
		if tag, ok := registered(c, "@dump_tags", class.Value); ok {
			return c.Str(tag)
		}
		return strings.TrimSuffix("!ruby/"+kind+":"+class.Name(), ":")
	}
	member := func(name string, v value) { n.children = append(n.children, r.value(c.NewString(name)), r.value(v)) }
	variables := func() {
		for _, name := range c.IvarNames(v) {
			if bare, visible := strings.CutPrefix(name.String(), "@"); visible {
				held, _ := c.Ivar(v, name)
				member(bare, held)
			}
		}
	}
	readers := func(tag string, names ...string) {
		n.tag = tag
		for _, name := range names {
			member(name, send(c, v, name))
		}
	}
	switch {
	case !class.IsShared() && c.RespondTo(v, symEncodeWith, false):
		r.coded(n, v, tagged("object"))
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
	case isA(c, v, "Time"):
		n.shape, n.text = plain, r.timeText(v, c.Truthy(send(c, v, "utc?")))
	case isA(c, v, "DateTime"):
		n.shape, n.tag, n.text = plain, "!ruby/object:DateTime", r.timeText(v, c.Truthy(send(c, send(c, v, "offset"), "zero?")))
	case isA(c, v, "Date"):
		n.shape, n.text = plain, c.ToS(v).Text()
	case isA(c, v, "Regexp"):
		n.shape, n.tag, n.text = plain, "!ruby/regexp", c.Inspect(v)
	case isA(c, v, "BigDecimal"):
		n.shape, n.tag, n.text = plain, "!ruby/object:BigDecimal", c.Str(send(c, v, "_dump"))
	case isA(c, v, "Rational"):
		readers(tagged("object"), "denominator", "numerator")
	case isA(c, v, "Complex"):
		readers(tagged("object"), "real")
		member("image", send(c, v, "imaginary"))
	case isA(c, v, "Pathname"):
		n.tag = tagged("object")
		member("path", send(c, v, "to_path"))
	case isA(c, v, "Gem::Version"):
		readers(tagged("object"), "version")
	case isA(c, v, "Exception"):
		readers(tagged("exception"), "message", "backtrace")
		variables()
	case isA(c, v, "Struct"):
		n.tag = tagged("struct")
		r.entries(n, send(c, v, "to_h"), true)
	case isA(c, v, "Data"):
		n.tag = tagged("data")
		r.entries(n, send(c, v, "to_h"), true)
	case isA(c, v, "OpenStruct"):
		n.tag = tagged("object")
		fields, _ := c.Ivar(v, rt.Intern("@table"))
		r.entries(n, fields, true)
	case isA(c, v, "Set"):
		members := c.NewHash(0)
		c.Each(v, func(item value) bool {
			members.Set(c, item, rt.True)
			return true
		})
		n.tag = tagged("object")
		member("hash", members.Value())
	default:
		n.tag = strings.TrimSuffix(tagged("object"), ":Object")
		variables()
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

var symEncodeWith = rt.Intern("encode_with")

// coded fills in n with what v's encode_with puts into a coder.
func (r *representer) coded(n *node, v value, tag string) {
	c := r.c
	coder := newCoder(c, tag)
	c.Send(v, symEncodeWith, coder)
	n.tag = strings.Replace(c.ToS(send(c, coder, "tag")).Text(), standardTags, "!!", 1)
	style := c.Int(send(c, coder, "style"))
	switch c.ToS(send(c, coder, "type")).Text() {
	case "scalar":
		n.shape, n.text = treeNode{style: style}.shape(), c.Str(send(c, coder, "scalar"))
	case "seq":
		n.shape, n.flow = sequence, style == flowStyle
		c.Each(send(c, coder, "seq"), func(item value) bool {
			n.children = append(n.children, r.value(item))
			return true
		})
	case "object":
		*n = *r.value(send(c, coder, "object"))
	default:
		n.flow = style == flowStyle
		r.entries(n, send(c, coder, "map"), false)
	}
}
