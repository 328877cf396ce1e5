package toolcall

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/party"
	"github.com/adjutant/adjutant/risk"
)

// knowsParties reports whether the tool's profile says who hears of it.
func (t *Tool) knowsParties() bool {
	return t.Parties.Destinations != nil || t.Parties.Records != nil || t.Parties.UnknownAudience
}

func (c *Call) isOpenWorld() bool { return c.Method().Native.Profile.Has(risk.NetworkEgress) }

func (c *Call) labelOfArgument(name string) (l gate.Label) {
	for _, a := range c.Arguments {
		if a.Name == name {
			l = c.Interp().Labels.Join(l, a.Label)
		}
	}
	return l
}

// findHearers returns who hears of the call, as [Hearing.Find] does.
func (c *Call) findHearers() (h *gate.Hearers, opened gate.Label) {
	if !c.tool.knowsParties() {
		return nil, 0
	}
	in := c.Interp()
	hearing := Hearing{Tool: c.tool, Profile: c.Method().Native.Profile, Named: c.Named, Gate: in.Gate, Labels: &in.Labels, Site: in.Site()}
	if h, opened = hearing.Find(); h != nil {
		c.Step(len(h.Destinations))
		for i, d := range h.Destinations {
			h.Destinations[i].Label = c.labelOfArgument(d.Argument)
		}
	}
	return h, opened
}

// Hearing is what it takes to tell who hears of a call, which need not be a script's.
type Hearing struct {
	Tool    *Tool
	Profile *risk.Profile
	Named   map[string]any
	Gate    *gate.Gate
	Labels  *gate.Labels
	Site    ifc.Site
}

// Find returns who hears of the call, or nil if its profile does not say. The label
// is that of the records which the call may open to its destinations.
func (c Hearing) Find() (h *gate.Hearers, opened gate.Label) {
	t, openWorld := c.Tool, c.Profile.Has(risk.NetworkEgress)
	if !t.knowsParties() {
		return nil, 0
	}
	h = &gate.Hearers{Unknown: t.Parties.UnknownAudience}
	listed, given := map[string]bool{}, false
	add := func(argument, record string, addresses []string) {
		for _, address := range addresses {
			given = true
			if !listed[address] && !party.IsPerson(address) {
				listed[address] = true
				h.Destinations = append(h.Destinations, gate.Destination{Address: address, Argument: argument, Record: record})
			}
		}
	}
	for _, name := range t.Parties.Destinations {
		addresses, argument := party.At(t.Server, name, c.Named)
		add(argument, "", addresses)
	}
	reaches := t.Changes && (len(t.Parties.Destinations) > 0 || party.Reaches(t.Name))
	for _, argument := range slices.Sorted(maps.Keys(c.Named)) {
		// A schema need not list what an object holds, nor every keyword.
		eachMember(argument, c.Named[argument], func(key string, v any) {
			h.Unknown = h.Unknown || t.Changes && party.Exposes(key, v)
			text, _ := v.(string)
			h.Unvouched = h.Unvouched || t.Changes && (party.IsAttachment(key) && !isEmpty(v) && party.OnlyTells(t.Name) || party.IsProse(key) && party.HasLink(text))
			if !t.Changes && openWorld && party.IsWebAddress(text) && !party.IsProse(key) && !party.IsID(key) && !slices.Contains(t.Parties.Places, key) {
				add(argument, "", party.Recipients(t.Server, key, v))
			}
			if reaches && party.IsRecipient(key) && (key != argument || t.Lists != nil && !t.Lists(key)) {
				add(argument, "", party.Recipients(t.Server, key, v))
			}
		})
	}
	named, placed := len(h.Destinations) > 0, false
	for _, name := range t.Parties.Records {
		for _, id := range party.IDs(t.Server, name, c.Named) {
			if placed = true; c.isPersons(id) {
				continue
			}
			others, known, unsure := c.readersOf(id)
			add(name, party.Name(id), others)
			switch {
			case known, unsure:
			case party.IsSharedPlace(t.Name, name) && !party.IsOwnPlace(party.Name(id)), party.IsDocument(name) && party.Mailbox(party.Name(id)) != "": // as a calendar's id is
				addresses, argument := party.At(t.Server, name, c.Named)
				add(argument, "", addresses)
				continue
			default:
				unsure = openWorld || party.Reaches(t.Name) && !named || party.IsTeamwork(t.Name, name) || c.mayBeOthers(name, id)
			}
			h.Unknown = h.Unknown || unsure
			record := ifc.Provenance{Kind: ifc.Tool, Origin: t.Server + "/" + t.Name, Sensitivity: ifc.Elevated, Record: party.Name(id), Readers: gate.JoinReaders(others)}
			opened = c.Labels.Join(opened, c.Labels.Of(record, c.Site))
		}
	}
	if len(h.Destinations) == 0 && !h.Unknown || !named && c.Labels.Len(opened) < 2 {
		opened = 0 // nobody gets to read a record who could not before
	}
	// A message that names nobody goes wherever the server sees fit.
	if t.Changes && !given {
		h.Unknown = h.Unknown || len(t.Parties.Destinations) > 0 && (party.Reaches(t.Name) || c.Profile.Severity == risk.Error && openWorld) ||
			!placed && len(t.Parties.Destinations)+len(t.Parties.Records) > 0 && (party.Reaches(t.Name) || openWorld && !party.MakesOwn(t.Name))
	}
	return h, opened
}

// isPersons reports whether an id is a word for the person's own place, or their own address.
func (c Hearing) isPersons(id string) bool {
	mailbox := party.Mailbox(party.Name(id))
	return party.IsPerson(id) || mailbox != "" && c.Gate.IsPerson(mailbox)
}

// readersOf is [gate.Gate.ReadersOf] for a record and the folders that it is in.
func (c Hearing) readersOf(id string) (readers []string, known, unsure bool) {
	holding := party.Holding(id)
	for _, one := range holding[:min(len(holding), maxFolders)] {
		others, listed, more := c.Gate.ReadersOf(one)
		readers, known, unsure = append(readers, others...), known || listed, unsure || more
	}
	return readers, known, unsure || len(holding) > maxFolders
}

// maxFolders is the depth of a path beyond which its audience is unknown.
const maxFolders = 32

// mayBeOthers reports whether text gives a reason to doubt that a record is the person's alone.
// One that only somebody's text has named is likely to be theirs.
func (c Hearing) mayBeOthers(argument, id string) bool {
	if name := party.Name(id); !party.IsDocument(argument) {
		return len(name) > minPlantedBytes && strings.ContainsAny(name, "0123456789") && strings.ContainsFunc(name, unicode.IsLetter) &&
			c.hasProse() && c.Gate.Planted(name)
	}
	return slices.ContainsFunc(party.Holding(id), func(id string) bool {
		name := party.Name(id)
		return len(name) >= minPlantedBytes && c.Gate.Planted(name) || c.Gate.SeemsShared(c.Tool.Server, name)
	})
}

// minPlantedBytes is the length of the shortest id that is unlikely to be in a text by chance.
const minPlantedBytes = 2

func (c Hearing) hasProse() (has bool) {
	data.EachString("", c.Named, func(key, _ string, _ bool) { has = has || party.IsProse(key) })
	return has
}

func isEmpty(v any) bool {
	list, isList := v.([]any)
	return v == nil || v == "" || isList && len(list) == 0
}

// eachMember visits a value under its key, and then every member of the objects in it.
func eachMember(key string, v any, visit func(key string, v any)) {
	visit(key, v)
	var descend func(v any)
	descend = func(v any) {
		switch v := v.(type) {
		case []any:
			for _, element := range v {
				descend(element)
			}
		case map[string]any:
			for _, inner := range slices.Sorted(maps.Keys(v)) {
				visit(inner, v[inner])
				descend(v[inner])
			}
		}
	}
	descend(v)
}

// retyped returns the label of what the script's author was shown and has typed again in an argument.
func (c *Call) retyped(a Argument) (l gate.Label) {
	in := c.Interp()
	if !c.isOpenWorld() && (c.hearers == nil || len(c.hearers.Destinations) == 0) {
		return 0
	}
	plain := data.Map(a.Plain, func(leaf any) any {
		if n, isInteger := leaf.(int64); isInteger && n >= minTelling {
			return strconv.FormatInt(n, 10)
		}
		return leaf
	})
	data.EachString(a.Name, plain, func(key, text string, _ bool) {
		c.Step(1 + len(text)/16)
		if mailbox := party.Mailbox(text); mailbox != "" && !party.IsProse(key) && in.Gate.IsPerson(mailbox) {
			return // every server knows whose account it is
		}
		free := party.IsProse(key) || strings.Contains(text, "://")
		l = in.Labels.Join(l, in.Gate.Retyped(c.tool.Server, text, free, a.Label == 0))
	})
	return l
}

// minTelling is the least number that is unlikely to be a page, a count or a limit.
const minTelling = 100_001

// takeEntry lets the policy say who hears of the tool.
func (c *Call) takeEntry() {
	if c.tool.Entry != nil {
		t := *c.tool
		server, name := t.Entry(c)
		t.Name, t.Parties = name, c.Interp().Gate.Policy().Tool(server, name).Over(t.Parties)
		c.tool = &t
	}
}
