package yaml

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// A page is the text that was parsed. The parser says only where a node starts, so
// its end is found here. Places are counted in characters, as the parser's columns are.
type page struct {
	text       []rune
	lineStarts []int
}

// pageBytes is the most that a page takes for a byte of text: a character, and the start of a line.
const pageBytes = 20

func newPage(c *call, text string) *page {
	c.Step(len(text) / bytesPerStep)
	c.Charge(rt.Product(len(text), pageBytes))
	p := &page{text: []rune(strings.TrimPrefix(text, "\uFEFF")), lineStarts: []int{0}}
	for i, r := range p.text {
		if r == '\n' {
			p.lineStarts = append(p.lineStarts, i+1)
		}
	}
	if p.lineStarts[len(p.lineStarts)-1] < len(p.text) { // the end of the text starts a line
		p.lineStarts = append(p.lineStarts, len(p.text)+1)
	}
	return p
}

func (p *page) start(n *yaml.Node) int {
	return p.lineStarts[min(max(n.Line-1, 0), len(p.lineStarts)-1)] + max(n.Column-1, 0)
}

// place returns the line and column of a position, counted from 0.
func (p *page) place(at int) (line, column value) {
	next, _ := slices.BinarySearch(p.lineStarts, at+1)
	return rt.Int(next - 1), rt.Int(at - p.lineStarts[next-1])
}

func (p *page) has(at int, among string) bool {
	return at < len(p.text) && strings.ContainsRune(among, p.text[at])
}

func (p *page) until(at int, stops string) int {
	for at < len(p.text) && !p.has(at, stops) {
		at++
	}
	return at
}

const blanks = " \t\r\n"

// nextToken passes blanks, comments and any of also.
func (p *page) nextToken(at int, also string) int {
	for ; at < len(p.text); at++ {
		if p.has(at, "#") {
			at = p.until(at, "\n")
		} else if !p.has(at, blanks) && !p.has(at, also) {
			return at
		}
	}
	return p.lineStarts[len(p.lineStarts)-1]
}

// content returns where a node's anchor and tag end, and where what follows them starts.
func (p *page) content(n *yaml.Node) (propertiesEnd, start int) {
	start = p.start(n)
	for propertiesEnd = start; (n.Anchor != "" || writtenTag(n) != "") && p.has(start, "&!"); start = p.nextToken(propertiesEnd, "") {
		propertiesEnd = p.until(start, blanks)
	}
	return propertiesEnd, start
}

// past passes as many characters as text has that are not blank, since folding changes only blanks.
func (p *page) past(at int, text string) int {
	for _, r := range text {
		if !strings.ContainsRune(blanks, r) {
			for p.has(at, blanks) {
				at++
			}
			at++
		}
	}
	return min(at, len(p.text))
}

// end returns where a node ends, given where its last child does.
func (p *page) end(n *yaml.Node, childEnd int) int {
	propertiesEnd, at := p.content(n)
	switch {
	case n.Kind == yaml.AliasNode:
		return p.past(at+1, n.Value)
	case n.Kind != yaml.ScalarNode && n.Style&yaml.FlowStyle != 0 && p.has(at, "[{"):
		return p.nextToken(max(childEnd, at+1), ",:") + 1
	case n.Kind != yaml.ScalarNode:
		return p.nextToken(childEnd, "")
	case n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		return p.quotedEnd(at, n.Style&yaml.DoubleQuotedStyle != 0)
	case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		end := p.past(p.until(at, "\n"), n.Value)
		for at = end; p.has(at, blanks); at++ {
			if p.has(at, "\n") {
				end = at + 1
			}
		}
		return end
	case n.Value == "":
		return propertiesEnd
	}
	return p.past(at, n.Value)
}

func (p *page) quotedEnd(at int, double bool) int {
	for at++; at < len(p.text); at++ {
		switch {
		case double && p.has(at, `\`), !double && p.has(at, "'") && p.has(at+1, "'"):
			at++
		case double && p.has(at, `"`), !double && p.has(at, "'"):
			return at + 1
		}
	}
	return len(p.text)
}

// documentEnd returns where the document ends whose root ends at a position.
func (p *page) documentEnd(at int) int {
	if at = p.nextToken(at, ""); p.has(at, ".") {
		return at + len("...")
	}
	return at
}
