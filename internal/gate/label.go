package gate

import (
	"iter"
	"math/bits"
	"strings"

	"github.com/adjutant/adjutant/ifc"
)

// Label is a set of provenances, meaningful only to the Labels that made it.
// The zero Label is the empty set.
type Label uint32

// MaxLabels bounds every Label, so that one fits in a value's tag. Once they
// are used up, every new set is one top label, which is High and matches no
// rule that allows by origin.
const MaxLabels = 1 << 20

const (
	topLabel Label = MaxLabels - 1

	// maxMemoisedJoins bounds a cache that could otherwise grow with the square of the labels.
	maxMemoisedJoins = 1 << 14

	// What the memory meter is charged for each entry, slices and maps together.
	nodeBytes  = 72
	joinBytes  = 24
	entryBytes = 96
)

var topProvenance = ifc.Provenance{Origin: "(too many origins to track)", Sensitivity: ifc.High}

// Labels interns the labels of one interpreter. The zero value is ready to use.
type Labels struct{ t *labelTable }

// A labelTable keeps each set as a hash-consed Patricia trie over provenance
// numbers, in which every node is itself a label. Equal sets are one node, and
// adding an origin to n others costs log n nodes, where flat sets would make a
// loop over n files quadratic.
type labelTable struct {
	nodes       []labelNode // indexed by Label
	nodeIDs     map[labelNode]Label
	joins       map[[2]Label]Label
	provenances numbering[ifc.Provenance]
	sites       numbering[ifc.Site]
	bytes       int
}

// A labelNode is a leaf when bit is 0: key is then a provenance's number and
// site says where it entered. Otherwise key is the prefix its children share
// above bit.
type labelNode struct {
	key, bit, site uint32
	size           uint32 // how many provenances it holds, less one
	left, right    Label
}

func (n labelNode) spans(key uint32) bool { return key&^(n.bit<<1-1) == n.key }

// A numbering gives each distinct value the next number.
type numbering[T comparable] struct {
	values []T
	ids    map[T]uint32
}

func (n *numbering[T]) add(v T) uint32 {
	if n.ids == nil {
		n.ids = map[T]uint32{}
	}
	id := uint32(len(n.values))
	n.values = append(n.values, v)
	n.ids[v] = id
	return id
}

func (ls *Labels) table() *labelTable {
	if ls.t == nil {
		ls.t = &labelTable{nodes: make([]labelNode, 1, 8), nodeIDs: map[labelNode]Label{}, joins: map[[2]Label]Label{}}
	}
	return ls.t
}

// Of returns the label of data that came from p and entered the script at the
// given site. It is 0 when p's sensitivity is None.
func (ls *Labels) Of(p ifc.Provenance, entered ifc.Site) Label {
	if p.Sensitivity == ifc.None {
		return 0
	}
	t := ls.table()
	key, knownKey := t.provenances.ids[p]
	site, knownSite := t.sites.ids[entered]
	if t.full() && (!knownKey || !knownSite) {
		return topLabel
	}
	if !knownKey {
		p.Origin, p.Record = strings.Clone(p.Origin), strings.Clone(p.Record) // each may be a view of a script's mutable string
		key = t.provenances.add(p)
		t.bytes += entryBytes + len(p.Origin) + len(p.Record) + len(p.Readers)
	}
	if !knownSite {
		site = t.sites.add(entered)
		t.bytes += entryBytes
	}
	return t.intern(labelNode{key: key, site: site})
}

// Join returns the union of two labels. An origin in both keeps one of its sites.
func (ls *Labels) Join(a, b Label) Label {
	if a == b || a == 0 || b == 0 {
		return a | b
	}
	return ls.t.join(a, b)
}

// Covers reports whether a holds every provenance of b.
func (ls *Labels) Covers(a, b Label) bool {
	return a == b || b == 0 || a != 0 && ls.t.covers(a, b)
}

// Provenances lists what l holds, in the order the interpreter first met them.
func (ls *Labels) Provenances(l Label) []ifc.Provenance {
	var all []ifc.Provenance
	for e := range ls.Entries(l) {
		all = append(all, e.Provenance)
	}
	return all
}

// Bytes estimates the memory that the labels hold.
func (ls *Labels) Bytes() int {
	if ls.t == nil {
		return 0
	}
	return ls.t.bytes + len(ls.t.nodes)*nodeBytes + len(ls.t.joins)*joinBytes
}

// Len counts the provenances of l.
func (ls *Labels) Len(l Label) int {
	switch l {
	case 0:
		return 0
	case topLabel:
		return 1
	}
	return int(ls.t.nodes[l].size) + 1
}

// An Entry is one provenance of a label, with the place where it entered the script.
type Entry struct {
	Provenance ifc.Provenance
	Site       ifc.Site
	// Label holds this provenance alone.
	Label Label
}

// Entries yields what l holds, in the order the interpreter first met them.
func (ls *Labels) Entries(l Label) iter.Seq[Entry] {
	return func(yield func(Entry) bool) { ls.walk(l, yield) }
}

func (ls *Labels) walk(l Label, yield func(Entry) bool) bool {
	if l == 0 {
		return true
	}
	if left, right := ls.halves(l); left != 0 {
		return ls.walk(left, yield) && ls.walk(right, yield)
	}
	return yield(ls.entry(l))
}

// halves returns the two parts of l, or zeros if it holds one provenance.
func (ls *Labels) halves(l Label) (left, right Label) {
	if l == topLabel {
		return 0, 0
	}
	return ls.t.nodes[l].left, ls.t.nodes[l].right
}

func (ls *Labels) entry(leaf Label) Entry {
	if leaf == topLabel {
		return Entry{Provenance: topProvenance, Label: leaf}
	}
	n := ls.t.nodes[leaf]
	return Entry{ls.t.provenances.values[n.key], ls.t.sites.values[n.site], leaf}
}

// Without returns l less the provenances of drop. Only the top label leaves the top label.
func (ls *Labels) Without(l, drop Label) Label {
	switch {
	case l == drop:
		return 0
	case l == 0 || drop == 0 || l == topLabel || drop == topLabel:
		return l
	case ls.t.covers(drop, l):
		return 0
	}
	left, right := ls.halves(l)
	if left == 0 {
		return l
	}
	return ls.rejoin(l, ls.Without(left, drop), ls.Without(right, drop))
}

// rejoin returns the union of what is left of l's two halves.
func (ls *Labels) rejoin(l, left, right Label) Label {
	if n := ls.t.nodes[l]; left == n.left && right == n.right {
		return l
	}
	return ls.t.union(left, right)
}

// A labelMark is the size of a table at one moment.
type labelMark struct{ nodes, provenances, sites, bytes int }

func (t *labelTable) mark() labelMark {
	return labelMark{len(t.nodes), len(t.provenances.values), len(t.sites.values), t.bytes}
}

// cut forgets every label that was made since the mark.
func (t *labelTable) cut(m labelMark) {
	for _, n := range t.nodes[m.nodes:] {
		delete(t.nodeIDs, n)
	}
	t.nodes, t.bytes = t.nodes[:m.nodes], m.bytes
	t.provenances.cut(m.provenances)
	t.sites.cut(m.sites)
	clear(t.joins)
}

func (n *numbering[T]) cut(count int) {
	for _, v := range n.values[count:] {
		delete(n.ids, v)
	}
	n.values = n.values[:count]
}

func (ls *Labels) knows(p ifc.Provenance) bool {
	if ls.t == nil {
		return false
	}
	_, ok := ls.t.provenances.ids[p]
	return ok
}

func (t *labelTable) full() bool { return len(t.nodes) >= int(topLabel) }

func (t *labelTable) intern(n labelNode) Label {
	if n.bit != 0 && n.left != topLabel && n.right != topLabel {
		n.size = t.nodes[n.left].size + t.nodes[n.right].size + 1
	}
	if l, ok := t.nodeIDs[n]; ok {
		return l
	}
	if t.full() || n.left == topLabel || n.right == topLabel {
		return topLabel
	}
	l := Label(len(t.nodes))
	t.nodes = append(t.nodes, n)
	t.nodeIDs[n] = l
	return l
}

func (t *labelTable) join(a, b Label) Label {
	pair := [2]Label{min(a, b), max(a, b)}
	l, ok := t.joins[pair]
	if !ok {
		if len(t.joins) >= maxMemoisedJoins {
			clear(t.joins)
		}
		l = t.union(a, b)
		t.joins[pair] = l
	}
	return l
}

// union recurses once for each bit of a key at most.
func (t *labelTable) union(a, b Label) Label {
	if a == b || a == 0 || b == 0 {
		return a | b
	}
	if a == topLabel || b == topLabel {
		return topLabel
	}
	x, y := t.nodes[a], t.nodes[b]
	if x.bit < y.bit {
		a, b, x, y = b, a, y, x
	}
	switch {
	case x.bit == 0 && x.key == y.key:
		return min(a, b)
	case x.bit == y.bit && x.key == y.key:
		x.left, x.right = t.union(x.left, y.left), t.union(x.right, y.right)
	case x.bit > y.bit && x.spans(y.key) && y.key&x.bit == 0:
		x.left = t.union(x.left, b)
	case x.bit > y.bit && x.spans(y.key):
		x.right = t.union(x.right, b)
	default:
		bit := uint32(1) << (bits.Len32(x.key^y.key) - 1)
		if x.key&bit != 0 {
			a, b = b, a
		}
		x = labelNode{key: x.key &^ (bit<<1 - 1), bit: bit, left: a, right: b}
	}
	return t.intern(x)
}

func (t *labelTable) covers(a, b Label) bool {
	if a == b || a == topLabel {
		return true
	}
	if b == topLabel {
		return false
	}
	switch x, y := t.nodes[a], t.nodes[b]; {
	case x.bit == y.bit:
		return x.key == y.key && (x.bit == 0 || t.covers(x.left, y.left) && t.covers(x.right, y.right))
	case x.bit < y.bit || !x.spans(y.key):
		return false
	case y.key&x.bit == 0:
		return t.covers(x.left, b)
	default:
		return t.covers(x.right, b)
	}
}
