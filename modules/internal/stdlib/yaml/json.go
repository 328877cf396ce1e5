package yaml

import (
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// toJSON is Psych.to_json, which is YAML's flow style with every string in quotes.
func toJSON(c *call, _ value, a args) value {
	e, foldAt := newEmitter(c, rt.Nil)
	r := representer{rules: trusting, c: c, foldAt: foldAt, seen: c.NewHash(0)}
	r.seen.CompareByIdentity(c)
	e.fresh, e.spaced = true, true
	e.node(asJSON(c, r.value(a[0])), -e.step, false)
	e.indent(0)
	return e.finish()
}

// asJSON copies a node without its tags and aliases.
func asJSON(c *call, n *node) *node {
	c.Step(1)
	c.Charge(representedBytes)
	if n.shape == alias {
		n = n.children[0]
	}
	switch {
	case n.shape >= sequence:
		out := &node{shape: n.shape, flow: true}
		c.Enter()
		for _, child := range n.children {
			out.children = append(out.children, asJSON(c, child))
		}
		c.Leave()
		return out
	case !n.typed && (n.shape != plain || !isDateText(n.text)):
		return &node{shape: doubleQuoted, text: n.text}
	case n.text == "":
		return &node{text: "null"}
	case strings.Contains(n.text, ":"): // a symbol or a time
		return &node{shape: doubleQuoted, text: strings.TrimPrefix(n.text, ":")}
	}
	return &node{text: n.text}
}

func isDateText(text string) bool {
	_, ok := dateOf(text)
	return ok
}
