package gate

import (
	"cmp"
	"errors"
	"slices"

	"github.com/adjutant/adjutant/ifc"
)

// SavedLabels is some labels as plain data, for a snapshot. The sets that they
// have in common are listed once, so it grows no faster than the labels did.
type SavedLabels struct {
	// A label's number is 0 if it is empty and 1 if it is the top label. The numbers
	// of Origins come next, in the order they were first met, and then those of Unions.
	Origins []SavedOrigin
	Unions  [][2]int
	Labels  []int
}

// SavedOrigin is one provenance, and where it entered.
type SavedOrigin struct {
	Provenance ifc.Provenance
	Entered    ifc.Site
}

// Save returns labels as plain data.
func (ls *Labels) Save(labels []Label) SavedLabels {
	var saved SavedLabels
	var leaves, unions []Label
	numbers := map[Label]int{0: 0, topLabel: 1}
	var visit func(l Label)
	visit = func(l Label) {
		if _, seen := numbers[l]; seen {
			return
		}
		numbers[l] = 0
		if n := ls.t.nodes[l]; n.bit == 0 {
			leaves = append(leaves, l)
		} else {
			visit(n.left)
			visit(n.right)
			unions = append(unions, l)
		}
	}
	for _, l := range labels {
		visit(l)
	}
	slices.SortFunc(leaves, func(a, b Label) int {
		return cmp.Or(cmp.Compare(ls.t.nodes[a].key, ls.t.nodes[b].key), cmp.Compare(a, b))
	})
	for i, l := range slices.Concat(leaves, unions) {
		numbers[l] = 2 + i
		if n := ls.t.nodes[l]; n.bit == 0 {
			saved.Origins = append(saved.Origins, SavedOrigin{ls.t.provenances.values[n.key], ls.t.sites.values[n.site]})
		} else {
			saved.Unions = append(saved.Unions, [2]int{numbers[n.left], numbers[n.right]})
		}
	}
	for _, l := range labels {
		saved.Labels = append(saved.Labels, numbers[l])
	}
	return saved
}

// Restore returns the labels that Save was given, as they are in this table.
func (ls *Labels) Restore(saved SavedLabels) ([]Label, error) {
	all := []Label{0, topLabel}
	ls.table()
	unknown := func(n int) bool { return n < 0 || n >= len(all) }
	errUnknown := errors.New("a label is made of one that is not listed")
	for _, o := range saved.Origins {
		all = append(all, ls.Of(o.Provenance, o.Entered))
	}
	for _, pair := range saved.Unions {
		if unknown(pair[0]) || unknown(pair[1]) {
			return nil, errUnknown
		}
		all = append(all, ls.Join(all[pair[0]], all[pair[1]]))
	}
	if slices.ContainsFunc(saved.Labels, unknown) {
		return nil, errUnknown
	}
	labels := make([]Label, len(saved.Labels))
	for i, n := range saved.Labels {
		labels[i] = all[n]
	}
	return labels, nil
}
