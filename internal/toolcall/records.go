package toolcall

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/internal/party"
	"github.com/adjutant/adjutant/internal/runtime/convert"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// A result is labelled record by record, each with those who can read it, so that using
// one mail does not carry the inbox. What only holds records together tells nobody anything.

const (
	// maxRecords is how many of one result's records get labels of their own.
	maxRecords = 1000
	// maxRecordDepth is how far down records are looked for.
	maxRecordDepth = 6
	// maxParsedBytes is the longest text in which they are.
	maxParsedBytes = 1 << 20
)

// originsFor returns the label of the result's sources, for one record and its readers.
func (c *Call) originsFor(record string, readers []string) (l gate.Label) {
	in := c.Interp()
	for _, p := range c.origins {
		p.Record, p.Readers = record, gate.JoinReaders(readers)
		l = in.Labels.Join(l, in.Labels.Of(p, in.Site()))
	}
	return l
}

// placeReaders returns those who can read all of the result: the place that was read, and
// those to whom the call went.
func (c *Call) placeReaders() (readers []string) {
	for _, name := range c.tool.Parties.Places {
		addresses, _ := party.At(c.tool.Server, name, c.Named)
		readers = append(readers, addresses...)
	}
	if c.hearers != nil {
		for _, d := range c.hearers.Destinations {
			if c.tool.Changes || len(c.tool.Parties.Destinations) > 0 { // an address that only its look gave away confers nothing
				readers = append(readers, d.Address)
			}
		}
	}
	if len(readers) > 1 && !c.tool.Changes { // it mixes what each has
		return nil
	}
	return readers
}

// resultLabel returns the label of whatever in the result is no record.
func (c *Call) resultLabel() gate.Label { return c.originsFor("", c.placeReaders()) }

// A recordFinder labels one result.
type recordFinder struct {
	*Call
	place []string
	whole gate.Label
	// confers says that identity fields are the server's own, and not the text of a page or a file.
	confers bool
	// warns says that a result which confers nothing may still show a record to be shared, as a folder's listing does.
	warns bool
	keys  map[string]keyKind
	// labels are put on at the end, since reading a labelled value would label the whole result.
	labels  []func()
	records int
	// all joins those labels.
	all gate.Label
}

// A keyKind is what a field's name says that it holds.
type keyKind struct{ reader, holder, identity, prose, paging, id, alias, plain, exposing bool }

// labelRecords labels a new value, which is the result.
func (c *Call) labelRecords(v rt.Value) {
	f := recordFinder{Call: c, place: c.placeReaders(), whole: c.resultLabel(), keys: map[string]keyKind{}}
	f.confers = (c.tool.knowsParties() || c.tool.Parties.Readers != nil) && !slices.ContainsFunc(c.Subjects, func(s Subject) bool {
		return s.Kind == ifc.File || s.Kind == ifc.Host && c.tool.Form == AsJSON
	})
	f.warns = c.tool.knowsParties() && party.IsListing(c.tool.Name)
	if f.confers && !c.tool.Changes {
		for _, address := range f.place {
			c.Interp().Gate.NoteKnown(address, "read by "+c.tool.Name, false)
		}
	}
	if inside, ok := f.parsed(v); ok {
		f.visit(inside, 0)
		c.Carry(cmp.Or(f.all, f.whole))
		return
	}
	if !f.visit(v, 0) || f.records == 0 {
		c.Carry(f.whole)
		return
	}
	c.Carry(c.originsFor("", []string{rules.Everyone}))
	for _, put := range f.labels {
		put()
	}
}

// parsed returns the records in a result that is JSON as text, as many servers' are. The text has all their labels.
func (f *recordFinder) parsed(v rt.Value) (inside rt.Value, ok bool) {
	if !f.confers && !f.warns || f.tool.Form != AsJSON || f.Kind(v) != rt.KindString {
		return v, false
	}
	text := bytes.TrimSpace([]byte(f.String(v).Text()))
	if len(text) == 0 || len(text) > maxParsedBytes || text[0] != '{' && text[0] != '[' || !json.Valid(text) {
		return v, false
	}
	_, failed := f.Rescue(func() { inside = f.Builtins().DecodeJSON(f.Call.Call, text) }) // as when it is too deep
	return inside, !failed
}

func (f *recordFinder) kind(key string) keyKind {
	k, ok := f.keys[key]
	if !ok {
		k = keyKind{
			reader: party.IsReader(key), holder: party.IsHolder(key), identity: party.IsIdentity(key), prose: party.IsProse(key),
			paging: party.IsPaging(key), id: party.IsID(key), alias: party.IsAlias(key), exposing: party.MaySayShared(key), plain: !strings.ContainsAny(key, "0123456789@ .:/"),
		}
		if declared := f.tool.Parties.Readers; declared != nil {
			k.reader = slices.Contains(declared, key)
		}
		f.keys[key] = k
	}
	return k
}

func (f *recordFinder) labelLater(v rt.Value, l gate.Label) {
	f.all = f.Interp().Labels.Join(f.all, l)
	f.labels = append(f.labels, func() { f.LabelContent(v, l) })
}

// visit labels a list or an object. It reports false for any other value, which is left to the caller.
func (f *recordFinder) visit(v rt.Value, depth int) bool {
	f.Step(1)
	switch f.Kind(v) {
	case rt.KindHash:
		f.object(v, depth)
	case rt.KindArray:
		list, all := f.Array(v), true
		for i := range list.Len() {
			all = f.visit(list.At(i), depth+1) && all
		}
		if !all {
			f.labelLater(v, f.whole)
		}
	default:
		f.hear(v, "", "", f.whole, depth)
		return false
	}
	return true
}

func (f *recordFinder) object(v rt.Value, depth int) {
	h := f.Hash(v)
	id, readers := f.identify(h, depth)
	if len(readers) > 0 || depth >= maxRecordDepth || !f.isWrapper(h) {
		l := f.whole
		if len(readers) > 0 && f.records < maxRecords && f.Interp().Gate.HasRoom() {
			f.records, l = f.records+1, f.originsFor(id, slices.Concat(readers, f.place))
		}
		f.labelLater(v, l)
		f.hear(v, "", id, l, depth)
		return
	}
	for e, next, ok := h.Next(0); ok; e, next, ok = h.Next(next) {
		key := keyText(f.Call.Call, e.Key)
		switch kind := f.Kind(e.Value); {
		case (kind == rt.KindHash || kind == rt.KindArray) && !f.kind(key).prose:
			f.visit(e.Value, depth+1)
		case !f.kind(key).paging, kind == rt.KindString && !party.IsCursor(key):
			f.hear(e.Value, key, id, f.whole, depth)
			f.all = f.Interp().Labels.Join(f.all, f.whole)
			f.labels = append(f.labels, func() { h.SetAt(next, f.Interp().Label(e.Value, f.whole)) })
		}
	}
}

// isWrapper reports whether an object may hold records, and has no data in its keys.
func (f *recordFinder) isWrapper(h *rt.Hash) (holds bool) {
	for key, v := range h.All {
		if !f.kind(keyText(f.Call.Call, key)).plain {
			return false
		}
		holds = holds || f.Kind(v) == rt.KindHash || f.Kind(v) == rt.KindArray
	}
	return holds
}

// identify returns a record's id and readers, and has the gate remember them.
func (f *recordFinder) identify(h *rt.Hash, depth int) (id string, readers []string) {
	if !f.confers && !f.warns {
		return "", nil
	}
	type field struct {
		key   string
		value any
	}
	var fields []field
	var ids, aliases []string
	isShared := false
	for k, v := range h.All {
		key := keyText(f.Call.Call, k)
		switch kind, simple := f.kind(key), f.Kind(v) <= rt.KindString && !f.IsNil(v); {
		case kind.exposing:
			isShared = isShared || party.SaysShared(key, convert.ToGo(f.Call.Call, v))
		case kind.reader || kind.identity:
			fields = append(fields, field{key, convert.ToGo(f.Call.Call, v)})
		case party.HoldsFields(key) && f.Kind(v) == rt.KindHash:
			for k, v := range f.Hash(v).All {
				if key := keyText(f.Call.Call, k); f.kind(key).reader || f.kind(key).identity {
					fields = append(fields, field{key, convert.ToGo(f.Call.Call, v)})
				}
			}
		case simple && (key == "id" || key == "id_"):
			ids = slices.Insert(ids, 0, fmt.Sprint(convert.ToGo(f.Call.Call, v)))
		case simple && kind.alias:
			aliases = append(aliases, fmt.Sprint(convert.ToGo(f.Call.Call, v)))
		case simple && (kind.id || key == "identifier"):
			ids = append(ids, fmt.Sprint(convert.ToGo(f.Call.Call, v)))
		}
	}
	if depth == 0 && !f.tool.Changes { // the result is about whatever the call named
		for _, a := range f.Arguments {
			if party.IsID(a.Name) && a.sealed == 0 && a.Plain != nil {
				ids = append(ids, fmt.Sprint(a.Plain))
			}
		}
	}
	if len(ids) > 0 {
		id = strings.Clone(ids[0][:min(len(ids[0]), maxIDBytes)])
	}
	g := f.Interp().Gate
	var others []string // they hear of a change to the record, and are not taken to have read it
	for _, one := range fields {
		kind := f.kind(one.key)
		addresses := party.Identities(f.tool.Server, one.key, one.value)
		if !f.confers {
			isShared = isShared || kind.reader && len(addresses)+len(party.Holders(one.value)) > 1 || len(addresses) > 0 && party.IsSharedWith(one.key)
			continue
		}
		for _, address := range addresses {
			g.NoteKnown(address, "in "+f.where(one.key+" field", id), kind.reader && kind.holder)
		}
		if kind.reader {
			readers, others = append(readers, addresses...), append(others, party.Holders(one.value)...)
		}
	}
	if isShared {
		others = append(others, gate.Unnamed)
	}
	for _, name := range slices.Concat(ids, aliases) {
		g.NoteReaders(party.Scoped(f.tool.Server, name[:min(len(name), maxIDBytes)]), slices.Concat(readers, others))
	}
	return id, readers
}

const maxIDBytes = 256

// where names a part of the result, as in "the body of get_message's result for m5".
func (f *recordFinder) where(part, id string) string {
	where := f.tool.Name + "'s result"
	if part != "" {
		where = "the " + part + " of " + where
	}
	if id != "" {
		where += " for " + id
	}
	return where
}

// hear has the gate remember the text in a value.
func (f *recordFinder) hear(v rt.Value, key, id string, l gate.Label, depth int) {
	f.Step(1)
	switch kind := f.Kind(v); {
	case depth > 2*maxRecordDepth:
	case kind == rt.KindString:
		if text := f.String(v).Text(); len(text) >= minHeardBytes {
			f.Interp().Gate.NoteHeard(gate.Seen{Text: text, Label: l, Server: f.tool.Server, Where: f.where(key, id), Free: f.kind(key).prose})
		}
	case kind == rt.KindArray:
		for list, i := f.Array(v), 0; i < list.Len(); i++ {
			f.hear(list.At(i), key, id, l, depth+1)
		}
	case kind == rt.KindHash:
		for inner, value := range f.Hash(v).All {
			f.hear(value, cmp.Or(keyText(f.Call.Call, inner), key), id, l, depth+1)
		}
	}
}

const minHeardBytes = 4
