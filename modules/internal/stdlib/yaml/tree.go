package yaml

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// The classes of Psych::Nodes are Ruby. They exchange a node with Go as an array of these parts.
const (
	partKind = iota
	partStyle
	partTag
	partAnchor
	partLine
	partColumn
	partContent // the text of a scalar or an alias, or the children
	// A node that was parsed goes on with the line and column of its end.
)

const (
	standardTags = "tag:yaml.org,2002:"
	// The numbers that Psych has for styles. Those of a scalar go on in the order of shape.
	firstStyle, flowStyle = 1, 2
)

var scalarStyles = [...]yaml.Style{0, yaml.SingleQuotedStyle, yaml.DoubleQuotedStyle, yaml.LiteralStyle, yaml.FoldedStyle}

func defineTree(static rt.Definer) {
	static.Def("__parse__(text, filename) -> data", func(c *call, _ value, a args) value {
		l, out := newLoader(c, trusting, c.String(a[0]).Value(), a[1]), c.NewArray(0)
		p, at := newPage(c, c.Str(a[0])), 0
		for root := l.document(); root != nil; root = l.document() {
			line, column := p.place(p.nextToken(at, ""))
			parts, end := l.parts(p, root)
			at = p.documentEnd(end)
			endLine, endColumn := p.place(at)
			out.Push(c, c.ArrayOf(parts, line, column, endLine, endColumn))
		}
		return out.Value()
	})
	static.Def("__load_tree__(parts, symbolize_names: false, freeze: false, strict_integer: false) -> data", func(c *call, _ value, a args) value {
		return newLoader(c, trusting, c.NewString(""), rt.Nil).value(parsedFrom(c, a[0], map[string]*yaml.Node{}))
	})
	static.Def("__emit__(documents, implicit, options) -> String", func(c *call, _ value, a args) value {
		e, _ := newEmitter(c, a[2])
		for i := 0; i < c.Array(a[0]).Len(); i++ {
			root := writtenFrom(c, c.Array(a[0]).At(i))
			if i > 0 || !c.Truthy(a[1]) {
				e.document(root, false)
				continue
			}
			e.fresh, e.spaced = true, true
			e.node(root, -e.step, false)
			e.indent(0)
		}
		return e.finish()
	})
}

// parts also returns where the node ends.
func (l *loader) parts(p *page, n *yaml.Node) (parts value, end int) {
	c := l.c
	text := func(s string) value {
		if s == "" {
			return rt.Nil
		}
		return c.NewString(s)
	}
	kind, style, content := "scalar", firstStyle, c.NewString(l.text(n))
	switch n.Kind {
	case yaml.AliasNode:
		kind = "alias"
	case yaml.MappingNode, yaml.SequenceNode:
		kind = map[bool]string{true: "mapping", false: "sequence"}[n.Kind == yaml.MappingNode]
		if n.Style&yaml.FlowStyle != 0 {
			style = flowStyle
		}
		children := c.NewArray(len(n.Content))
		c.Enter()
		for _, child := range n.Content {
			parts, end = l.parts(p, child)
			children.Push(c, parts)
		}
		c.Leave()
		content = children.Value()
	default:
		style += max(slices.Index(scalarStyles[:], n.Style&^yaml.TaggedStyle), 0)
	}
	tag := writtenTag(n)
	if short, ok := strings.CutPrefix(tag, "!!"); ok {
		tag = standardTags + short
	}
	end = p.end(n, end)
	endLine, endColumn := p.place(end)
	return c.ArrayOf(rt.Intern(kind).Value(), rt.Int(style), text(tag), text(n.Anchor), rt.Int(n.Line-1), rt.Int(n.Column-1), content, endLine, endColumn), end
}

// A treeNode is the parts of a node, as a script may have changed them.
type treeNode struct {
	kind, tag, anchor string
	style             int
	content           value
}

func readParts(c *call, v value) treeNode {
	c.Step(1)
	c.Charge(nodeBytes)
	parts := c.Array(v)
	text := func(i int) string { return c.ToS(parts.At(i)).Text() }
	return treeNode{text(partKind), strings.Replace(text(partTag), standardTags, "!!", 1), text(partAnchor), c.Int(parts.At(partStyle)), parts.At(partContent)}
}

func (t treeNode) shape() shape { return shape(min(max(t.style-firstStyle, 0), int(folded))) }

func (t treeNode) eachChild(c *call, visit func(value)) {
	c.Enter()
	for i := 0; i < c.Array(t.content).Len(); i++ {
		visit(c.Array(t.content).At(i))
	}
	c.Leave()
}

// parsedFrom returns the node that the parser would have made.
func parsedFrom(c *call, parts value, anchors map[string]*yaml.Node) *yaml.Node {
	t := readParts(c, parts)
	n := &yaml.Node{Kind: yaml.SequenceNode, Tag: t.tag, Anchor: t.anchor}
	anchors[t.anchor] = n
	switch t.kind {
	case "scalar":
		n.Kind, n.Value, n.Style = yaml.ScalarNode, c.Str(t.content), scalarStyles[t.shape()]
	case "alias":
		n.Kind, n.Value, n.Alias = yaml.AliasNode, c.Str(t.content), anchors[c.Str(t.content)]
	case "mapping":
		n.Kind = yaml.MappingNode
		fallthrough
	default:
		t.eachChild(c, func(child value) { n.Content = append(n.Content, parsedFrom(c, child, anchors)) })
	}
	if t.tag != "" {
		n.Style |= yaml.TaggedStyle
	}
	return n
}

// writtenFrom returns the node that the emitter takes.
func writtenFrom(c *call, parts value) *node {
	t := readParts(c, parts)
	n := &node{shape: sequence, tag: t.tag, anchor: t.anchor}
	switch t.kind {
	case "scalar":
		n.shape, n.text = t.shape(), c.Str(t.content)
	case "alias":
		n.shape, n.children = alias, []*node{{anchor: c.Str(t.content)}}
	case "mapping":
		n.shape = mapping
		fallthrough
	default:
		n.flow = t.style == flowStyle
		t.eachChild(c, func(child value) { n.children = append(n.children, writtenFrom(c, child)) })
	}
	if n.shape == mapping && len(n.children)%2 != 0 {
		c.Raise(rt.RuntimeError, "a mapping has a key with no value")
	}
	return n
}
