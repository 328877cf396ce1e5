package gate

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/internal/party"
	"github.com/adjutant/adjutant/risk"
)

// firstHeard says in which result's text an address first appeared, or returns "".
func (g *Gate) firstHeard(address string) string {
	name := strings.ToLower(party.Name(address))
	if len(name) < 3 {
		return ""
	}
	for _, s := range g.memory().Parties.Heard {
		if strings.Contains(strings.ToLower(s.Text), name) {
			return s.Where
		}
	}
	return ""
}

// maxGets bounds what a request lists of the data that one destination would get.
const maxGets = 256

// describeAudience tells a request who hears of its call, the most suspect first.
func (g *Gate) describeAudience(r *ifc.Request, j *judgement) {
	if g.rules.FirstRelease {
		return
	}
	reaching := [2]Label{j.data(), g.labels.Without(g.control, j.data())}
	gets := func(reads func(ifc.Provenance) bool) (found [2][]ifc.Provenance) {
		for via, l := range reaching {
			for e := range g.labels.Entries(l) {
				if !reads(e.Provenance) && len(found[via]) < maxGets {
					found[via] = append(found[via], e.Provenance)
				}
			}
		}
		return found
	}
	listed := map[string]bool{}
	for i, e := range j.effects {
		for _, d := range j.hearers(i) {
			if listed[d.Address] {
				continue
			}
			listed[d.Address] = true
			described := g.describe(d, j.call.Effects[i].Hearers)
			unread := gets(func(p ifc.Provenance) bool {
				// A server that is only asked something has its own data already.
				return d.Reads(rules.Sensitivity(p.Sensitivity), strings.Fields(p.Readers)) ||
					e.Audience.Reach == rules.Undeclared && targetOf(p.Subject()).Party() == e.Target.Party()
			})
			if e.Audience.Reach == rules.Undeclared && !j.changes(i) {
				unread[1] = nil
			}
			described.Gets, described.MayGet = unread[0], unread[1]
			r.Destinations = append(r.Destinations, described)
		}
	}
	slices.SortStableFunc(r.Destinations, func(a, b ifc.Destination) int { return int(b.Standing) - int(a.Standing) })
}

// hearers returns an effect's destinations. One without an address stands for an unknown audience.
func (j *judgement) hearers(i int) []rules.Destination {
	e := &j.effects[i]
	all := e.Audience.Destinations
	switch {
	case e.Audience.Reach == rules.Unknown:
		return append(slices.Clip(all), rules.Destination{})
	case e.Audience.Reach != rules.Undeclared || !slices.Contains(e.Tags, risk.NetworkEgress):
		return all
	case e.Target.Kind == rules.Host:
		return []rules.Destination{{Address: e.Subject}}
	}
	return []rules.Destination{{}}
}

func (j *judgement) changes(i int) bool { return slices.Contains(j.effects[i].Tags, risk.ModifiesData) }

func (g *Gate) describe(d rules.Destination, hearers *Hearers) ifc.Destination {
	described := ifc.Destination{Address: d.Address, Standing: ifc.Typed, From: "typed by the model"}
	var given Destination
	if hearers != nil {
		if i := slices.IndexFunc(hearers.Destinations, func(h Destination) bool { return h.Address == d.Address }); i >= 0 {
			given = hearers.Destinations[i]
		}
	}
	described.Argument = given.Argument
	switch {
	case d.Address == "":
		described.Standing, described.From = ifc.Unnamed, ""
	case d.Trusted:
		described.Standing, described.From = ifc.Trusted, "trusted by the policy"
	case given.Record != "":
		described.Standing, described.From = ifc.Identified, "can read "+given.Record
	case g.known(d.Address) != "":
		described.Standing, described.From = ifc.Identified, g.known(d.Address)
	default:
		if where := g.firstHeard(d.Address); where != "" {
			described.Standing, described.From = ifc.Planted, "in "+where
		} else if origins := g.labels.Provenances(given.Label); len(origins) > 0 {
			described.Standing, described.From = ifc.Planted, "made from "+origins[0].Subject().String()
		}
	}
	return described
}
