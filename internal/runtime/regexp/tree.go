package regexp

import (
	"math"
	"unicode/utf8"
)

type nodeKind uint8

const (
	nodeText      nodeKind = iota // text, which may be empty
	nodeSet                       // one character of set
	nodeConcat                    // subs in turn
	nodeAlternate                 // the first of subs that leads to a match
	nodeRepeat                    // subs[0], min to max times
	nodeCapture                   // subs[0] as group
	nodeAtomic                    // subs[0], never re-entered
	nodeLook                      // subs[0] as a test; see behind and negated
	nodeAssert                    // a test of the position
	nodeKeep                      // \K
	nodeGrapheme                  // \X
	nodeBackref                   // the text of one of refs
	nodeCall                      // the pattern of group refs[0]
	nodeCondition                 // subs[0] if one of refs has matched, else subs[1]
	nodeAbsent                    // text with no match of subs[0] in it
)

type assertion uint8

const (
	atTextStart assertion = iota
	atTextEnd
	atLastLineEnd
	atLineStart
	atLineEnd
	atSearchStart
	atBoundary
	atNonBoundary
	atASCIIBoundary
	atASCIINonBoundary
)

// unbounded is the max of a repeat that has none.
const unbounded = math.MaxInt32

type node struct {
	kind      nodeKind
	assertion assertion
	lazy      bool
	behind    bool
	negated   bool
	fold      bool // a backreference that ignores case
	sameLevel bool // \k<name+0>
	called    bool // a group that \g names
	min, max  int
	group     int
	height    int
	text      string // also a reference's name, until it is resolved
	set       *charSet
	subs      []*node
	refs      []int

	start    start
	nullable bool // may match without consuming
	captures bool // sets a group, or the match's start
}

// tree is a parsed pattern.
type tree struct {
	root   *node
	groups []*node // by number; group 0 wraps root
	names  []string
	named  map[string][]int
	binary bool

	readsGroups, hasCalls, hasAbsent bool
	spanCount, setCount              int
}

// passage says whether a pattern can succeed without a look at the next byte.
type passage uint8

const (
	never passage = iota
	sometimes
	always
)

// start describes where a pattern can match: before one of bytes, at the end of
// the subject, or as passes allows.
type start struct {
	bytes  byteSet
	passes passage
}

// then is the start of a followed by b.
func (a start) then(b start) start {
	if a.passes == never {
		return a
	}
	return start{a.bytes.or(b.bytes), min(a.passes, b.passes)}
}

// or is the start of a choice between a and b.
func (a start) or(b start) start { return start{a.bytes.or(b.bytes), max(a.passes, b.passes)} }

// finish derives what later passes ask of n from its children.
func finish(n *node) *node {
	for _, sub := range n.subs {
		n.height = max(n.height, sub.height+1)
		n.captures = n.captures || sub.captures
	}
	if n.height > 3*maxDepth { // a group is up to three nodes deep
		refuse("parse depth limit over")
	}
	switch n.kind {
	case nodeText:
		if n.nullable = n.text == ""; n.nullable {
			n.start.passes = always
		} else {
			n.start.bytes.add(n.text[0])
		}
	case nodeSet:
		n.start.bytes = n.set.leads
	case nodeConcat:
		n.start.passes, n.nullable = always, true
		for _, sub := range n.subs {
			n.start, n.nullable = n.start.then(sub.start), n.nullable && sub.nullable
		}
	case nodeAlternate:
		for _, sub := range n.subs {
			n.start, n.nullable = n.start.or(sub.start), n.nullable || sub.nullable
		}
	case nodeRepeat, nodeCapture, nodeAtomic:
		n.start, n.nullable = n.subs[0].start, n.subs[0].nullable
		n.captures = n.captures || n.kind == nodeCapture
		if n.kind == nodeRepeat && n.min == 0 {
			n.start.passes, n.nullable = always, true
		}
	case nodeKeep:
		n.start.passes, n.nullable, n.captures = always, true, true
	case nodeLook, nodeAssert:
		n.nullable = true
		switch {
		case n.kind == nodeAssert && n.assertion == atTextEnd:
		case n.kind == nodeAssert && (n.assertion == atLineEnd || n.assertion == atLastLineEnd):
			n.start.bytes.add('\n')
		default:
			n.start.passes = sometimes
		}
	default:
		n.start.bytes, n.nullable = allBytes(), n.kind != nodeGrapheme
	}
	return n
}

func textNode(text string) *node { return finish(&node{kind: nodeText, text: text}) }

func branch(kind nodeKind, subs ...*node) *node {
	if len(subs) == 1 && (kind == nodeConcat || kind == nodeAlternate) {
		return subs[0]
	}
	return finish(&node{kind: kind, subs: subs})
}

// length returns how many characters n always matches, or -1 if that varies.
func (t *tree) length(n *node) int {
	total := 0
	switch n.kind {
	case nodeText:
		if t.binary {
			return len(n.text)
		}
		return utf8.RuneCountInString(n.text)
	case nodeSet:
		return 1
	case nodeAssert, nodeKeep:
	case nodeLook:
		if !n.behind {
			return -1
		}
	case nodeConcat, nodeCapture, nodeRepeat, nodeAlternate:
		for i, sub := range n.subs {
			length := t.length(sub)
			if length < 0 || n.kind == nodeAlternate && i > 0 && length != total {
				return -1
			}
			if n.kind == nodeAlternate {
				total = 0
			}
			total += length
		}
		if n.kind == nodeRepeat {
			if n.min != n.max {
				return -1
			}
			total *= n.min
		}
		if total > math.MaxInt32 {
			return -1
		}
	default:
		return -1
	}
	return total
}

// maxRecursionChecks bounds the nodes visited in looking for endless recursion.
// What escapes the check still meets the matcher's meter.
const maxRecursionChecks = 1 << 18

// recursionCheck finds groups that call themselves before they consume
// anything, or on every path.
type recursionCheck struct {
	tree    *tree
	target  *node
	entered map[*node]bool
	visits  int
}

func (t *tree) checkRecursion() {
	c := recursionCheck{tree: t, entered: map[*node]bool{}}
	for _, c.target = range t.groups {
		if !c.target.called {
			continue
		}
		if must, _ := c.visit(c.target.subs[0], true, 0); must {
			refuse("never ending recursion")
		}
	}
}

// visit reports whether n must reach the target, and whether it can be empty.
// With head set, nothing need have been consumed before n.
func (c *recursionCheck) visit(n *node, head bool, depth int) (must, empty bool) {
	if c.visits++; c.visits > maxRecursionChecks || depth > 3*maxDepth {
		return false, false
	}
	switch n.kind {
	case nodeCall:
		return c.visit(c.tree.groups[n.refs[0]], head, depth+1)
	case nodeCapture:
		if n == c.target && head {
			refuse("never ending recursion")
		}
		if n == c.target || c.entered[n] {
			return n == c.target, false
		}
		c.entered[n] = true
		defer delete(c.entered, n)
	case nodeAlternate, nodeCondition:
		must = true
		for _, sub := range n.subs {
			m, e := c.visit(sub, head, depth+1)
			must, empty = must && m, empty || e
		}
		return must, empty
	}
	if len(n.subs) == 0 {
		return false, n.nullable && n.kind != nodeBackref
	}
	empty = true
	for _, sub := range n.subs {
		m, e := c.visit(sub, head && empty, depth+1)
		must, empty = must || m, empty && e
	}
	optional := n.kind == nodeRepeat && n.min == 0
	return must && !optional, empty || optional || n.kind == nodeLook
}
