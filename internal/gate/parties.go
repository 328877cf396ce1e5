package gate

import (
	"maps"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/gate/rules"
)

// Parties is what a conversation has learnt of who is who.
type Parties struct {
	// Known says of each address that the person named, or that an identity field held, where that was.
	Known map[string]string
	// Seen is the labelled text that the scripts' author has been shown, oldest first.
	Seen []Seen
}

// Seen is some text that the scripts' author was shown.
type Seen struct {
	Text  string
	Label Label
}

func (p Parties) clone() Parties {
	p.Known, p.Seen = maps.Clone(p.Known), slices.Clone(p.Seen)
	return p
}

// audienceOf returns who hears of an effect.
func (g *Gate) audienceOf(e *rules.Effect, hearers *Hearers) rules.Audience {
	if g.rules.FirstRelease {
		return rules.Audience{}
	}
	var declared rules.Declared
	if hearers != nil {
		declared.Given, declared.Unknown = true, hearers.Unknown
		for _, d := range hearers.Destinations {
			declared.Addresses = append(declared.Addresses, d.Address)
		}
	}
	return g.rules.Audience(e, declared, func(address string) bool {
		return !g.config.OtherTools && g.memory().Parties.Known[address] != ""
	})
}

// commonReaders returns those who can already see all the origins in l.
func (g *Gate) commonReaders(l Label) []string {
	common := []string{rules.Everyone}
	for e := range g.labels.Entries(l) {
		switch readers := strings.Fields(e.Provenance.Readers); {
		case slices.Contains(readers, rules.Everyone):
		case slices.Contains(common, rules.Everyone):
			common = readers
		default:
			common = slices.DeleteFunc(common, func(r string) bool { return !slices.Contains(readers, r) })
		}
		if len(common) == 0 {
			return []string{}
		}
	}
	return common
}
