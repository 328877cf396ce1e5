package yaml

import (
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// rules says what a document may hold beyond plain data.
type rules struct {
	symbols, aliases, anyClass bool
	classes, symbolNames       []string
}

var trusting = rules{symbols: true, aliases: true, anyClass: true}

// with is r changed by the options that get finds.
func (r rules) with(c *call, get func(name string) (value, bool)) rules {
	names := func(list value) (names []string) {
		c.Each(list, func(v value) bool {
			c.Charge(32)
			names = append(names, c.ToS(v).Text())
			return true
		})
		return names
	}
	if classes, given := get("permitted_classes"); given {
		r.classes = names(classes)
		r.symbols = slices.Contains(r.classes, "Symbol")
	}
	if symbols, given := get("permitted_symbols"); given {
		r.symbolNames = names(symbols)
	}
	if aliases, given := get("aliases"); given {
		r.aliases = c.Truthy(aliases)
	}
	return r
}

func (r *rules) permitsSymbol(c *call, name string) bool {
	c.Step(len(r.symbolNames) / 4)
	return r.symbols && (len(r.symbolNames) == 0 || slices.Contains(r.symbolNames, name))
}

func (r *rules) permitsClass(c *call, name string) bool {
	c.Step(len(r.classes) / 4)
	return r.anyClass || slices.Contains(r.classes, name)
}

type loader struct {
	rules
	c        *call
	decoder  *yaml.Decoder
	filename value
	// disguised says that scalars need reveal.
	disguised bool
	anchors   map[*yaml.Node]value

	symbolize, freeze, strictInteger, parseSymbols bool
}

func newLoader(c *call, r rules, source, filename value) *loader {
	if c.Kind(source) != rt.KindString && c.RespondTo(source, rt.Intern("read"), false) {
		source = send(c, source, "read")
	}
	if given, ok := c.Keyword("filename"); ok {
		filename = given
	}
	text, disguised := disguise(c, c.Str(source))
	return &loader{
		rules: r.with(c, c.Keyword), c: c, filename: filename, anchors: map[*yaml.Node]value{},
		decoder: yaml.NewDecoder(&meteredInput{c, text}), disguised: disguised,
		symbolize: c.Flag("symbolize_names", false), freeze: c.Flag("freeze", false),
		strictInteger: c.Flag("strict_integer", false), parseSymbols: c.Flag("parse_symbols", true),
	}
}

// first is the first document's value, or the fallback when there is none.
func (l *loader) first() value {
	if root := l.document(); root != nil {
		return l.value(root)
	}
	fallback, given := l.c.Keyword("fallback")
	if !given && l.anyClass {
		return rt.False
	}
	return fallback
}

func (l *loader) all() value {
	c := l.c
	out := c.NewArray(0)
	for root := l.document(); root != nil; root = l.document() {
		v := l.value(root)
		if c.HasBlock() {
			c.Yield(v)
		} else {
			out.Push(c, v)
		}
		clear(l.anchors)
	}
	if fallback, given := c.Keyword("fallback"); given && out.Len() == 0 {
		return fallback
	}
	if c.HasBlock() {
		return rt.Nil
	}
	return out.Value()
}

func (l *loader) refuse(class string) {
	l.c.Raise(disallowedClass, "Tried to load unspecified class: %s", class)
}

func (l *loader) checkClass(class string) {
	if !l.permitsClass(l.c, class) {
		l.refuse(class)
	}
}

func (l *loader) symbol(name string) value {
	if !l.permitsSymbol(l.c, name) {
		l.refuse("Symbol")
	}
	return l.c.NewSymbol(name).Value()
}

func (l *loader) checkAliases() {
	if !l.aliases {
		l.c.Raise(aliasesNotEnabled, "Alias parsing was not enabled. To enable it, pass `aliases: true` to `Psych::load` or `Psych::safe_load`.")
	}
}

// anchor lets aliases find v, which may be a container that is yet to be filled.
func (l *loader) anchor(n *yaml.Node, v value) value {
	if n.Anchor != "" {
		l.anchors[n] = v
	}
	return v
}

// writtenTag is the tag that the text gives n, if any.
func writtenTag(n *yaml.Node) string {
	if n.Style&yaml.TaggedStyle == 0 {
		return ""
	}
	return n.Tag
}

func (l *loader) value(n *yaml.Node) value {
	c, tag := l.c, writtenTag(n)
	c.Enter()
	v, revived := rt.Nil, false
	if tag != "" {
		v, revived = l.revive(n, tag)
	}
	if !revived {
		v = l.data(n, tag)
	}
	if tag != "" {
		v = l.domainType(tag, v)
	}
	c.Leave()
	if l.freeze && n.Kind != yaml.AliasNode && c.Kind(v) != rt.KindClass {
		c.Freeze(v)
	}
	return v
}

// data reads a node whose tag names no class.
func (l *loader) data(n *yaml.Node, tag string) (v value) {
	c := l.c
	switch n.Kind {
	case yaml.AliasNode:
		l.checkAliases()
		var found bool
		if v, found = l.anchors[n.Alias]; !found {
			c.Raise(anchorNotDefined, "An alias referenced an unknown anchor: %s", n.Value)
		}
	case yaml.SequenceNode:
		v = l.sequence(n, tag)
	case yaml.MappingNode:
		if tag == "!!set" {
			l.checkClass("Psych::Set")
		}
		out := c.NewHash(len(n.Content) / 2)
		v = l.anchor(n, out.Value())
		l.fill(out, n)
	default:
		v = l.anchor(n, l.scalar(n, tag))
	}
	return v
}

// text returns a scalar as it was written.
func (l *loader) text(n *yaml.Node) string {
	if l.disguised {
		return reveal(n.Value, n.Style&yaml.DoubleQuotedStyle != 0)
	}
	return n.Value
}

func (l *loader) scalar(n *yaml.Node, tag string) value {
	c := l.c
	n.Value = l.text(n)
	switch tag {
	case "":
		if n.Style != 0 {
			return c.NewString(n.Value)
		}
	case "!!str", "!str":
		return c.NewString(n.Value)
	case "!!binary", "!binary":
		return send(c, c.NewString(n.Value), "unpack1", c.NewString("m"))
	case "!!float", "!float":
		return send(c, rt.Nil, "Float", l.plain(n.Value))
	case "!ruby/symbol", "!ruby/sym":
		return l.symbol(n.Value)
	}
	return l.plain(n.Value)
}

func (l *loader) sequence(n *yaml.Node, tag string) value {
	c := l.c
	if tag == "!!omap" || tag == "!omap" {
		out := c.NewHash(len(n.Content))
		l.anchor(n, out.Value())
		for _, pair := range n.Content {
			l.fill(out, pair)
		}
		return out.Value()
	}
	out := c.NewArray(len(n.Content))
	l.anchor(n, out.Value())
	for _, item := range n.Content {
		out.Push(c, l.value(item))
	}
	return out.Value()
}

func (l *loader) fill(out *rt.Hash, n *yaml.Node) {
	c := l.c
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, v := l.value(n.Content[i]), l.value(n.Content[i+1])
		if c.Kind(key) == rt.KindString {
			if c.Str(key) == "<<" && writtenTag(n.Content[i]) != "!!str" && l.merge(out, v, n.Content[i+1].Kind == yaml.SequenceNode) {
				continue
			}
			if l.symbolize {
				key = c.Symbol(key).Value()
			}
		}
		out.Set(c, key, v)
	}
}

// merge carries out the key <<, reporting false unless v is a hash or a list of
// them. In a list, the earlier hash wins.
func (l *loader) merge(out *rt.Hash, v value, isList bool) bool {
	c, sources := l.c, []value{v}
	if isList && c.Kind(v) == rt.KindArray {
		sources = c.Array(v).Values()
	}
	if slices.ContainsFunc(sources, func(source value) bool { return c.Kind(source) != rt.KindHash }) {
		return false
	}
	for _, source := range slices.Backward(sources) {
		for key, v := range c.Hash(source).All {
			c.Step(1)
			out.Set(c, key, v)
		}
	}
	return true
}
