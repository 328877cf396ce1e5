package object

import "unicode/utf8"

// document is text with places where it may break, in nested groups. A group
// stays on one line if it fits, and otherwise breaks at all of its own places.
type document struct{ tokens []token }

type tokenKind uint8

const (
	tokenText  tokenKind = iota
	tokenBreak           // text is what stands there when the line goes on
	tokenOpen
	tokenClose
	tokenIndent // changes the indentation by amount
)

type token struct {
	kind   tokenKind
	text   string
	amount int // for tokenOpen, once measured: the width that the group needs
}

// tokenSize is what a token costs the memory meter, with room for the list to grow.
const tokenSize = 64

func (d *document) add(c *call, t token) {
	c.Step(1)
	c.Charge(tokenSize + len(t.text))
	d.tokens = append(d.tokens, t)
}

func (d *document) text(c *call, text string) { d.add(c, token{text: text}) }

func (d *document) breakable(c *call, text string) { d.add(c, token{kind: tokenBreak, text: text}) }

func (d *document) nest(c *call, indent int, body func()) {
	d.add(c, token{kind: tokenIndent, amount: indent})
	body()
	d.add(c, token{kind: tokenIndent, amount: -indent})
}

func (d *document) group(c *call, indent int, open, end string, body func()) {
	d.text(c, open)
	d.add(c, token{kind: tokenOpen})
	d.nest(c, indent, body)
	d.add(c, token{kind: tokenClose})
	d.text(c, end)
}

// measure finds each group's width on one line, together with whatever follows
// it up to the next place to break.
func (d *document) measure() {
	var open, closed []int
	column := 0
	settle := func() {
		for _, i := range closed {
			d.tokens[i].amount = column - d.tokens[i].amount
		}
		closed = closed[:0]
	}
	for i := range d.tokens {
		switch t := &d.tokens[i]; t.kind {
		case tokenOpen:
			t.amount, open = column, append(open, i)
		case tokenClose:
			open, closed = open[:len(open)-1], append(closed, open[len(open)-1])
		case tokenBreak:
			settle()
		}
		column += utf8.RuneCountInString(d.tokens[i].text)
	}
	closed = append(closed, open...)
	settle()
}

func (d *document) render(c *call, width int) string {
	d.measure()
	out := c.NewBuffer(0)
	column, indent := 0, 0
	broken := []bool{false}
	for _, t := range d.tokens {
		switch {
		case t.kind == tokenOpen:
			broken = append(broken, column+t.amount > width)
		case t.kind == tokenClose:
			broken = broken[:len(broken)-1]
		case t.kind == tokenIndent:
			indent += t.amount
		case t.kind == tokenBreak && broken[len(broken)-1]:
			column = max(indent, 0)
			out.AppendByte(c, '\n')
			out.AppendRepeat(c, " ", column)
		default:
			column += utf8.RuneCountInString(t.text)
			out.Append(c, t.text)
		}
	}
	out.AppendByte(c, '\n')
	return out.Text()
}
