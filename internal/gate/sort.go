package gate

import (
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate/rules"
)

// maxSorted bounds what the sorter remembers: about 4 MiB.
const maxSorted = 1 << 16

// A sorted is a label, split by what the flow rules say of each origin.
type sorted struct {
	// parts is indexed by action, and then by whether the origin is High.
	parts    [3][2]Label
	released Label
}

func (g *Gate) part(s *sorted, action rules.Action) Label {
	return g.labels.Join(s.parts[action][0], s.parts[action][1])
}

// A route is one way in which labels reach one selection of flow rules.
type route struct {
	rules    string // the selection's key
	via      rules.Via
	argument string
}

// A sorter remembers how labels were split. A label shares all but a few nodes with the
// one that it grew from, so judging a control label of n origins again takes log n steps.
type sorter struct {
	flows  rules.Flows
	routes map[route]uint32
	known  map[sortKey]sorted
}

type sortKey struct {
	route uint32
	label Label
}

// sort splits l by what the selected flow rules say of it.
func (g *Gate) sort(flows *rules.Flows, l Label, via rules.Via, argument string) sorted {
	var number uint32 // 0 if nothing can be remembered
	if key, reusable := flows.Key(); reusable && g.labels.Len(l) > 1 {
		s := &g.memory().sorter
		if len(s.known)+len(s.routes) > maxSorted {
			s.routes, s.known = nil, nil
		}
		if number = s.routes[route{string(key), via, argument}]; number == 0 {
			number = uint32(len(s.routes) + 1)
			put(&s.routes, route{string(key), via, strings.Clone(argument)}, number)
		}
	}
	return g.sortNode(flows, sortKey{number, l}, via, argument)
}

func (g *Gate) sortNode(flows *rules.Flows, key sortKey, via rules.Via, argument string) (s sorted) {
	if key.label == 0 {
		return s
	}
	if s, ok := g.mem.known[key]; ok {
		return s
	}
	if left, right := g.labels.halves(key.label); left == 0 {
		p := g.labels.entry(key.label).Provenance
		r := flows.Judge(flowOf(p, via, argument))
		s.parts[r.Action][p.Sensitivity/ifc.High] = key.label
		if r.Release {
			s.released = key.label
		}
	} else {
		a, b := g.sortNode(flows, sortKey{key.route, left}, via, argument), g.sortNode(flows, sortKey{key.route, right}, via, argument)
		for action := range s.parts {
			for high := range s.parts[action] {
				s.parts[action][high] = g.labels.rejoin(key.label, a.parts[action][high], b.parts[action][high])
			}
		}
		s.released = g.labels.rejoin(key.label, a.released, b.released)
	}
	if key.route != 0 {
		put(&g.mem.known, key, s)
	}
	return s
}

func flowOf(p ifc.Provenance, via rules.Via, argument string) rules.Flow {
	f := rules.Flow{Origin: targetOf(p.Subject()), Sensitivity: rules.Sensitivity(p.Sensitivity), Via: via, Argument: argument}
	if p.ByContent {
		f.Origin.Content = rules.HoldsSecret
	}
	if p.Readers != "" {
		f.Readers = strings.Fields(p.Readers)
	}
	return f
}
