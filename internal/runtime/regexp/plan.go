package regexp

import (
	"math/bits"
	"unicode/utf8"
)

// plan is what a search knows about where a match can start.
type plan struct {
	anchored bool   // only at the search's first position
	literal  bool   // the pattern is prefix and nothing else
	prefix   string // every match starts with this
	required string // every match has this at or after its start
	// before, if set, says that a match starts with a run of this set which ends
	// exactly at required.
	before *charSet
	// window has bit i set for each byte that can be i bytes into a match, for i
	// below windowLen.
	window    [256]uint8
	windowLen int
}

func planSearch(t *tree) plan {
	var p plan
	if p.anchored = anchored(t.root); p.anchored {
		return p
	}
	parts := flatten(nil, t.root)
	for _, n := range parts {
		if n.kind != nodeAssert && n.kind != nodeLook {
			if n.kind == nodeText {
				p.prefix = n.text
			}
			break
		}
	}
	if p.prefix != "" {
		p.literal = t.root.kind == nodeText
		return p
	}
	for _, n := range parts {
		if n.kind == nodeText && len(n.text) > len(p.required) {
			p.required = n.text
		}
	}
	if run, next := leadingRun(t); run != nil && next != nil && next.kind == nodeText && next.text != "" {
		if set := t.repeatedSet(run); set.narrow && !set.leads.has(next.text[0]) {
			p.before, p.required = set, next.text
			return p
		}
	}
	w := windowBuilder{window: &p.window, budget: 4096}
	p.windowLen = bits.TrailingZeros8(w.add(t.root, 1))
	return p
}

func anchored(n *node) bool {
	switch n.kind {
	case nodeAssert:
		return n.assertion == atTextStart || n.assertion == atSearchStart
	case nodeConcat, nodeCapture, nodeAtomic:
		return anchored(n.subs[0])
	case nodeAlternate:
		for _, sub := range n.subs {
			if !anchored(sub) {
				return false
			}
		}
		return true
	}
	return false
}

// flatten appends the parts that n matches one after another.
func flatten(parts []*node, n *node) []*node {
	if n.kind != nodeConcat && n.kind != nodeCapture {
		return append(parts, n)
	}
	for _, sub := range n.subs {
		parts = flatten(parts, sub)
	}
	return parts
}

// leadingRun returns the unbounded repeat of one character that the pattern
// starts with, if any, and the part after it. Where such a pattern fails, it
// fails from every later position in the same run too.
func leadingRun(t *tree) (run, next *node) {
	if t.readsGroups || t.hasCalls {
		return nil, nil
	}
	parts := append(flatten(nil, t.root), nil)
	if run = parts[0]; run.kind != nodeRepeat || run.max != unbounded || t.repeatedSet(run) == nil {
		return nil, nil
	}
	return run, parts[1]
}

// windowBuilder fills a plan's window. It passes sets of offsets around as bits.
type windowBuilder struct {
	window *[256]uint8
	budget int // nodes left to visit; nested repeats multiply visits
}

// add records what n can match from the offsets at, and returns where it can end.
func (w *windowBuilder) add(n *node, at uint8) uint8 {
	if at == 0 {
		return 0
	}
	if w.budget--; w.budget < 0 {
		return w.anything(at)
	}
	var ends uint8
	switch n.kind {
	case nodeText:
		for i := 0; i < len(n.text) && at != 0; i++ {
			w.window[n.text[i]] |= at
			at <<= 1
		}
		return at
	case nodeSet:
		return w.addSet(n.set, at)
	case nodeAssert, nodeLook, nodeKeep:
		return at
	case nodeConcat, nodeCapture, nodeAtomic:
		for _, sub := range n.subs {
			at = w.add(sub, at)
		}
		return at
	case nodeAlternate, nodeCondition:
		for _, sub := range n.subs {
			ends |= w.add(sub, at)
		}
		return ends
	case nodeRepeat:
		// After eight rounds the offsets have left the window or stopped changing.
		for i := 0; i < min(n.max, 8); i++ {
			if i >= n.min {
				ends |= at
			}
			at = w.add(n.subs[0], at)
		}
		return ends | at
	}
	return w.anything(at)
}

func (w *windowBuilder) addSet(set *charSet, at uint8) (ends uint8) {
	var trailing uint8 // offsets of continuation bytes
	for b, class := range &set.table {
		if class == outside {
			continue
		}
		w.window[b] |= at
		width := 1
		if class == multiple {
			width = min(bits.LeadingZeros8(^uint8(b)), utf8.UTFMax)
		}
		for i := 1; i < width; i++ {
			trailing |= at << i
		}
		ends |= at << width
	}
	for b := 0x80; b < 0xC0 && trailing != 0; b++ {
		w.window[b] |= trailing
	}
	return ends
}

// anything allows every byte from the lowest offset in at onwards.
func (w *windowBuilder) anything(at uint8) uint8 {
	at |= -at
	for b := range w.window {
		w.window[b] |= at
	}
	return at
}

// scan returns the first position from pos whose bytes fit the window, or -1.
func (p *plan) scan(s string, pos int) int {
	var state uint8
	full := uint8(1) << ((p.windowLen - 1) & 7)
	for i := pos; uint(i) < uint(len(s)); i++ {
		if state = (state<<1 | 1) & p.window[s[i]]; state&full != 0 {
			return i + 1 - p.windowLen
		}
	}
	return -1
}
