package gate

import (
	"maps"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/internal/party"
)

// Parties is what a conversation has learnt of who is who.
type Parties struct {
	// Known says of each address that the person named, or that an identity field held, where that was.
	Known map[string]string
	// Readers says who can read each record that had readers, by its server and id.
	Readers map[string]string
	// Holdings counts the records that an address owns or was sent. The person has the most.
	Holdings map[string]int
	// Seen is the labelled text that the scripts' author has been shown, and Heard the text
	// of tools' results, each oldest first. Forgotten labels what has dropped out of Seen.
	Seen, Heard []Seen
	Forgotten   Label
}

// maxParties bounds each of the maps. An address that finds no room stays unknown.
const maxParties = 20_000

func (p Parties) clone() Parties {
	p.Known, p.Readers, p.Holdings = maps.Clone(p.Known), maps.Clone(p.Readers), maps.Clone(p.Holdings)
	p.Seen, p.Heard = slices.Clone(p.Seen), slices.Clone(p.Heard)
	return p
}

const namedByPerson = "named by you"

// NoteWords makes the addresses in the person's own words known.
func (g *Gate) NoteWords(words string) {
	for _, address := range party.Named(words) {
		put(&g.memory().Parties.Known, strings.Clone(address), namedByPerson)
	}
}

// NoteKnown makes an address known, because it was in an identity field. With holds, the field
// was one that mostly names the person.
func (g *Gate) NoteKnown(address, where string, holds bool) {
	p := &g.memory().Parties
	if p.Known[address] == "" && len(p.Known) < maxParties {
		put(&p.Known, strings.Clone(address), where)
	}
	if holds && p.Known[address] != "" {
		put(&p.Holdings, address, p.Holdings[address]+1)
	}
}

// known says where an address became known, or returns "".
func (g *Gate) known(address string) string {
	known := g.memory().Parties.Known
	if known[party.Unscoped(address)] == namedByPerson {
		return namedByPerson
	}
	return known[address]
}

// NoteReaders remembers who can read a record. None is ever forgotten, since two kinds of
// record may share an id.
func (g *Gate) NoteReaders(id string, readers []string) {
	p := &g.memory().Parties
	if earlier, listed := p.Readers[id]; len(readers) > 0 && (listed || len(p.Readers) < maxParties) {
		put(&p.Readers, id, JoinReaders(append(strings.Fields(earlier), readers...)))
	}
}

// Unnamed stands among a record's readers for those whom its result did not name.
const Unnamed = "?"

// JoinReaders returns addresses as a provenance keeps them.
func JoinReaders(readers []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(readers))), " ")
}

// ReadersOf returns who can read a record, unless that is only the person, and whether anything
// is known of it. Who the person is can only be guessed, so they are listed with any others.
// Unsure says that there may be more: a result said so, or there was no room to keep what it said.
func (g *Gate) ReadersOf(id string) (readers []string, listed, unsure bool) {
	p := &g.memory().Parties
	joined, listed := p.Readers[id]
	readers = strings.Fields(joined)
	if i := slices.Index(readers, Unnamed); i >= 0 {
		return slices.Delete(readers, i, i+1), true, true
	}
	if !slices.ContainsFunc(readers, func(reader string) bool { return !p.isPerson(reader) }) {
		readers = nil
	}
	return readers, listed, !listed && len(p.Readers) >= maxParties
}

// IsPerson reports whether an address seems to be the person's own.
func (g *Gate) IsPerson(address string) bool { return g.memory().Parties.isPerson(address) }

// isPerson reports whether an address seems to be the person's own: no other of its kind holds more records.
func (p *Parties) isPerson(address string) bool {
	if party.IsPerson(address) {
		return true
	}
	scope := func(address string) string { return strings.TrimSuffix(address, party.Unscoped(address)) }
	for other, count := range p.Holdings {
		if other != address && scope(other) == scope(address) && count >= p.Holdings[address] {
			return false
		}
	}
	return p.Holdings[address] > 0
}

// Apart returns l without the subject's own origin, and that origin, if it is one that
// can have readers.
func (g *Gate) Apart(l Label, s ifc.Subject) (rest Label, own ifc.Provenance, ok bool) {
	own = ifc.Provenance{Kind: s.Kind, Origin: s.Name, Sensitivity: ifc.Elevated}
	if g.rules.FirstRelease || s.Kind != ifc.Tool && s.Kind != ifc.Host || !g.labels.knows(own) {
		return l, own, false
	}
	rest = g.labels.Without(l, g.labels.Of(own, ifc.Site{}))
	return rest, own, rest != l
}

// HasRoom reports whether labels are plentiful enough to give records their own.
func (g *Gate) HasRoom() bool { return len(g.labels.table().nodes) < MaxLabels/8 }

// Lasting returns the part of l that must follow data into a server and out again. The
// label of the server's own results stands in for other servers', unless a rule of the
// policy tells them apart.
func (g *Gate) Lasting(l Label, tool ifc.Subject) (lasting Label) {
	own, _, err := g.classify(tool, targetOf(tool))
	if err != nil || own.Sensitivity == ifc.None || g.rules.FirstRelease || g.rules.NamesOrigins() {
		return l
	}
	for e := range g.labels.Entries(l) {
		if p := e.Provenance; p.Sensitivity == ifc.High || p.Kind != ifc.Tool && p.Kind != ifc.Host {
			lasting = g.labels.Join(lasting, g.labels.Of(p, e.Site))
		}
	}
	return lasting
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
	wary := g.config.OtherTools || hearers != nil && hearers.Unvouched
	return g.rules.Audience(e, declared, func(address string) bool { return !wary && g.known(address) != "" })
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
