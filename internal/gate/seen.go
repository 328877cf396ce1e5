package gate

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/party"
)

// Seen is some text with its label.
type Seen struct {
	Text  string
	Label Label
	// Server and Where say which result it was in, as in "the body of get_message's result for m5".
	Server, Where string
	// Free says that it was in a field of free text, which anyone may have written.
	Free bool
}

const (
	// maxSeenBytes bounds each of the two lists of text, and maxHeardBytes one entry from a result.
	maxSeenBytes  = 512 << 10
	maxHeardBytes = 32 << 10
	seenBytes     = 96
)

func (s Seen) size() int { return seenBytes + len(s.Text) + len(s.Where) }

// traces finds the latest entry of Seen that holds a trace. It is rebuilt after Seen changes.
type traces struct {
	seed  maphash.Seed
	index map[uint64]int
	// heard is the size of Heard, or 0 if that has not been counted.
	heard int
	// squeezed keeps party.Squeezed of the texts in Heard.
	squeezed map[string]string
}

// HasShown reports whether the evaluation has given its author labelled data, and no secret.
func (g *Gate) HasShown() bool {
	return g.mem != nil && g.mem.shownNow != 0 && !g.rules.FirstRelease && !g.Holding()
}

// MaxNotedOutput is how much of a text NoteOutput remembers. Of more, it notes that there was more.
const MaxNotedOutput = maxSeenBytes / 2

// NoteOutput remembers the text that the evaluation has given its author.
func (g *Gate) NoteOutput(text string) {
	m, p := g.mem, &g.mem.Parties
	if len(text) > MaxNotedOutput {
		text, p.Forgotten = text[:MaxNotedOutput], g.labels.Join(p.Forgotten, m.shownNow)
	}
	p.Seen, m.index = append(p.Seen, Seen{Text: strings.Clone(text), Label: m.shownNow}), nil
	size := 0
	for i, s := range slices.Backward(p.Seen) {
		if size += s.size(); size > maxSeenBytes {
			for _, dropped := range p.Seen[:i+1] {
				p.Forgotten = g.labels.Join(p.Forgotten, dropped.Label)
			}
			p.Seen = slices.Clone(p.Seen[i+1:])
			return
		}
	}
}

// NoteHeard remembers some text of a tool's result. It only makes questions fewer and
// clearer, so what finds no room is dropped.
func (g *Gate) NoteHeard(s Seen) {
	m, p := g.memory(), &g.mem.Parties
	if m.heard == 0 {
		for _, earlier := range p.Heard {
			m.heard += earlier.size()
		}
	}
	s.Text = strings.Clone(s.Text[:min(len(s.Text), maxHeardBytes)])
	for m.heard += s.size(); m.heard > maxSeenBytes; p.Heard = p.Heard[1:] {
		m.heard -= p.Heard[0].size()
	}
	p.Heard = append(p.Heard, s)
}

// Planted reports whether a name has been in the free text of a result, and in no other field of one.
func (g *Gate) Planted(name string) (planted bool) {
	for _, s := range g.memory().Parties.Heard {
		if party.HasName(s.Text, name) {
			if !s.Free {
				return false
			}
			planted = true
		}
	}
	return planted
}

// SeemsShared reports whether the text of a server's result has described a record as shared.
func (g *Gate) SeemsShared(server, id string) bool {
	return slices.ContainsFunc(g.memory().Parties.Heard, func(s Seen) bool {
		return s.Server == server && strings.Contains(s.Text, id) && party.DescribesAsShared(s.Text, id)
	})
}

// Retyped returns the label of what the scripts' author was shown, and has typed again in a
// text that is on its way to a server. What that server has said itself does not count.
// Free says that the text is not a name, and typed that it has no label of its own.
func (g *Gate) Retyped(server, text string, free, typed bool) (l Label) {
	if g.mem == nil || len(g.mem.Parties.Seen) == 0 && g.mem.Parties.Forgotten == 0 {
		return 0
	}
	if free && typed {
		l = g.mem.Parties.Forgotten
	}
	search := retyping{Gate: g, server: server}
	for _, reading := range party.Readings(text) {
		l = g.labels.Join(l, search.in(reading, free))
	}
	// A text that the script worked out may hide anything that is typed in it.
	if typed && len(text) >= minHiddenBytes && !strings.Contains(g.run.Source, text) && party.Squeezed(text) != "" {
		l = g.labels.Join(l, search.in(g.run.Source, false))
	}
	return l
}

const (
	minHiddenBytes = 8
	// maxLookups bounds the searches of Heard for one text.
	maxLookups = 32
)

type retyping struct {
	*Gate
	server  string
	lookups int
}

func (r *retyping) in(text string, free bool) (l Label) {
	m := r.mem
	if m.index == nil {
		m.seed, m.index = maphash.MakeSeed(), map[uint64]int{}
		for i, s := range m.Parties.Seen {
			for trace := range party.ShownTraces(s.Text) {
				m.index[maphash.String(m.seed, trace)] = i
			}
		}
	}
	for trace := range party.Traces(text, free) {
		i, found := m.index[maphash.String(m.seed, trace)]
		if found && !r.labels.Covers(l, m.Parties.Seen[i].Label) {
			l = r.labels.Join(l, r.origin(trace, m.Parties.Seen[i].Label))
		}
	}
	return l
}

// origin narrows the label of the output that held a trace to that of the result which did.
func (r *retyping) origin(trace string, shown Label) Label {
	if r.lookups++; r.lookups > maxLookups {
		return shown
	}
	narrowed := shown
	for _, s := range r.mem.Parties.Heard {
		if s.Server != r.server && (narrowed != shown || !r.labels.Covers(shown, s.Label)) || !strings.Contains(r.squeezed(s.Text), trace) {
			continue
		}
		if s.Server == r.server {
			return 0
		}
		narrowed = s.Label
	}
	return narrowed
}

func (r *retyping) squeezed(text string) string {
	squeezed, ok := r.mem.squeezed[text]
	if !ok {
		squeezed = party.Squeezed(text)
		if len(r.mem.squeezed) > len(r.mem.Parties.Heard) {
			clear(r.mem.squeezed)
		}
		put(&r.mem.squeezed, text, squeezed)
	}
	return squeezed
}
