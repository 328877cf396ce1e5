package ifc

import (
	"math/bits"
	"strings"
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
	nodeBytes  = 64
	joinBytes  = 24
	entryBytes = 96
)

var topProvenance = Provenance{Origin: "(too many origins to track)", Sensitivity: High}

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
	provenances numbering[Provenance]
	sites       numbering[Site]
	bytes       int
}

// A labelNode is a leaf when bit is 0: key is then a provenance's number and
// site says where it entered. Otherwise key is the prefix its children share
// above bit.
type labelNode struct {
	key, bit, site uint32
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

// Of gives the label of data that came from p and entered the script at the
// given site. It is 0 when p's sensitivity is None.
func (ls *Labels) Of(p Provenance, entered Site) Label {
	if p.Sensitivity == None {
		return 0
	}
	t := ls.table()
	key, knownKey := t.provenances.ids[p]
	site, knownSite := t.sites.ids[entered]
	if t.full() && (!knownKey || !knownSite) {
		return topLabel
	}
	if !knownKey {
		p.Origin = strings.Clone(p.Origin) // it may be a view of a script's mutable string
		key = t.provenances.add(p)
		t.bytes += entryBytes + len(p.Origin)
	}
	if !knownSite {
		site = t.sites.add(entered)
		t.bytes += entryBytes
	}
	return t.intern(labelNode{key: key, site: site})
}

// Join gives the union of two labels. An origin in both keeps one of its sites.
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
func (ls *Labels) Provenances(l Label) []Provenance {
	var all []Provenance
	ls.each(l, func(p Provenance, _ Site, _ Label) { all = append(all, p) })
	return all
}

// Bytes estimates the memory that the labels hold.
func (ls *Labels) Bytes() int {
	if ls.t == nil {
		return 0
	}
	return ls.t.bytes + len(ls.t.nodes)*nodeBytes + len(ls.t.joins)*joinBytes
}

// each visits l's provenances, giving each one's own label too.
func (ls *Labels) each(l Label, visit func(p Provenance, entered Site, leaf Label)) {
	switch l {
	case 0:
	case topLabel:
		visit(topProvenance, Site{}, l)
	default:
		if n := ls.t.nodes[l]; n.bit == 0 {
			visit(ls.t.provenances.values[n.key], ls.t.sites.values[n.site], l)
		} else {
			ls.each(n.left, visit)
			ls.each(n.right, visit)
		}
	}
}

// without gives l less the provenances of drop. Nothing leaves the top label.
func (ls *Labels) without(l, drop Label) Label {
	if l == 0 || drop == 0 || l == topLabel || drop == topLabel {
		return l
	}
	n := ls.t.nodes[l]
	if n.bit != 0 {
		left, right := ls.without(n.left, drop), ls.without(n.right, drop)
		if left == n.left && right == n.right {
			return l
		}
		return ls.t.union(left, right)
	}
	if ls.t.covers(drop, l) {
		return 0
	}
	return l
}

func (ls *Labels) knows(p Provenance) bool {
	if ls.t == nil {
		return false
	}
	_, ok := ls.t.provenances.ids[p]
	return ok
}

func (t *labelTable) full() bool { return len(t.nodes) >= int(topLabel) }

func (t *labelTable) intern(n labelNode) Label {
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
