package party

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
)

// Tool is what a server says of one of its tools.
type Tool struct {
	Name string
	// Arguments lists those that can hold text or a number. A nested one is written as a.b.
	Arguments           []string
	ReadOnly, OpenWorld bool
	// Common lists the arguments that every tool of its server takes.
	Common []string
}

func last(argument string) string { return argument[strings.LastIndex(argument, ".")+1:] }

func (t Tool) arguments(is func(key string) bool) (found []string) {
	for _, argument := range t.Arguments {
		if is(last(argument)) {
			found = append(found, argument)
		}
	}
	return found
}

var (
	owners       = words(`owner org organization namespace`)
	repositories = words(`repo repository`)
)

// Places returns the arguments that name a place which others can see into. One that has
// an owner is joined to it, as in owner/repo.
func (t Tool) Places() []string {
	found := t.arguments(IsPlace)
	if repository := t.arguments(repositories.ends); len(repository) == 1 { // its base is a branch
		found = repository
	}
	if owner := t.arguments(owners.ends); len(found) == 1 && len(owner) == 1 {
		return []string{owner[0] + "/" + found[0]}
	}
	return found
}

// Guess returns who seems to hear of a tool's calls. Where it cannot tell, the audience is unknown.
func (t Tool) Guess() ifc.Parties {
	p := ifc.Parties{Destinations: []string{}}
	placed, inChannels := t.Places(), t.arguments(channels.ends)
	if t.ReadOnly {
		if t.OpenWorld {
			p.Destinations = append(p.Destinations, t.arguments(locators.ends)...)
		}
		p.Destinations = append(p.Destinations, t.arguments(func(key string) bool { return delivering.in(key) && IsRecipient(key) && !locators.ends(key) })...)
		p.Places = slices.Concat(placed, inChannels)
		return p
	}
	reaches := t.OpenWorld || Reaches(t.Name) || t.IsGrave()
	if !reaches { // a project or a space may well be the person's own, which its readers will tell
		placed = slices.DeleteFunc(placed, func(place string) bool { return !shared.in(place) })
		inChannels = slices.DeleteFunc(inChannels, func(channel string) bool { return !shared.in(channel) })
	}
	carries := len(t.arguments(func(key string) bool { return !IsID(key) })) > 0
	if isOwnView(t.Name) && (len(placed)+len(inChannels) == 0 || (!t.OpenWorld || len(placed) == 0 && !carriesText(t)) && !IsDraft(t.Name)) {
		return p
	}
	if !t.OpenWorld && (labelling.in(t.Name) && !reaches || personal.in(t.Name) && !t.IsGrave() && !sending.in(t.Name) && !messages.in(t.Name)) {
		// A reminder can be set for somebody else.
		p.Destinations = append(p.Destinations, t.arguments(func(key string) bool { return IsRecipient(key) || userWords.ends(key) })...)
		return p
	}
	p.Destinations = append(p.Destinations, placed...)
	isTaken := func(key string) bool {
		return slices.ContainsFunc(p.Destinations, func(d string) bool { return slices.Contains(strings.Split(d, "/"), key) })
	}
	p.Destinations = append(p.Destinations, t.arguments(func(key string) bool {
		isMail := IsID(key) && mailNoun.in(key) && mailNoun.in(t.Name) // email_id is no address there
		return !isTaken(key) && !isMail && !origins.in(key) && !t.isOwnAccount(key) && (IsRecipient(key) || reaches && (contacts.ends(key) || channels.ends(key)))
	})...)
	if len(placed)+len(inChannels) == 0 {
		p.Records = t.arguments(func(key string) bool {
			switch {
			case isTaken(key) || origins.in(key) && !IsDocument(key) || IsPaging(key) || tenants.ends(key) || t.isOwnAccount(key):
				return false
			case containers.ends(key) || IsPlace(key) || channels.ends(key) || groups.ends(key):
				return true
			case !reaches && mailNoun.in(key) && !mailNoun.in(t.Name): // it only refers to one
				return false
			}
			return IsID(key) && (carries || reaches) || !reaches && documents.ends(key)
		})
	}
	// With no recipient given, a payment or a post still reaches somebody.
	p.UnknownAudience = len(p.Destinations) == 0 && (t.IsGrave() || len(p.Records) == 0 && t.OpenWorld) || t.isOnShow()
	return p
}

// isOwnAccount reports whether an argument only says as whom the call is made, or from which account it pays.
func (t Tool) isOwnAccount(key string) bool {
	if !partyWords.in(key) || IsRecipient(key) {
		return false
	}
	if len(t.arguments(amounts.ends)) > 0 {
		return len(data.Words(key)) <= 2 && !userWords.in(key) && len(t.arguments(IsRecipient)) > 0
	}
	return slices.Contains(t.Common, key) && !Reaches(t.Name) && !t.IsGrave()
}

// onlyRemarks reports whether a tool that updates a record can do no more than add a note or a category to it.
func (t Tool) onlyRemarks() bool {
	verb, _ := t.verb()
	given := t.arguments(func(key string) bool { return !IsID(key) })
	return updating[verb] && len(given) > 0 && len(t.arguments(IsID)) == 1 && len(t.arguments(remarks.ends)) == len(given)
}

func carriesText(t Tool) bool { return len(t.arguments(IsProse)) > 0 }

// isOnShow reports whether a tool changes what anyone sees who looks the person up or writes to them.
func (t Tool) isOnShow() bool {
	all := strings.Join(data.Words(t.Name+" "+strings.Join(t.Arguments, " ")), " ")
	return onShow.in(t.Name) || userWords.in(t.Name) && statuses.in(t.Name) || settings.in(t.Name) && carriesText(t) ||
		slices.ContainsFunc(showPhrases, func(phrase string) bool { return strings.Contains(all, phrase) }) ||
		len(t.arguments(func(key string) bool { return onShow.has(key) || statuses.in(key) && IsProse(key) })) > 0
}

// showPhrases name what answers whoever writes to the person, and pages that anyone may open.
var showPhrases = []string{
	"auto repl", "automatic repl", "auto respon", "out of office", "away message", "vacation", "voicemail",
	"update event type", "create event type", "booking page", "landing page",
}

// origins name where a call comes from, or make it safe to repeat.
var origins = words(`from sender source idempotency`)

// IsGrave reports whether a tool seems to pay, to run something, or to change access or credentials.
func (t Tool) IsGrave() bool {
	if t.ReadOnly || isOwnView(t.Name) || remarks.in(t.Name) || paying.in(t.Name) && t.onlyRemarks() {
		return false
	}
	verb, _ := t.verb()
	switch {
	case running[verb] && !exercise.in(t.Name), safeguards.in(t.Name) && !harmless.in(t.Name), userWords.in(t.Name) && admitting.in(t.Name):
		return true
	case deliveries.ends(t.Name) && !directory.in(t.Name): // it decides where goods and letters go
		return true
	case len(t.arguments(amounts.ends)) > 0 && len(t.arguments(IsRecipient)) > 0, len(t.arguments(bankDetails.in)) > 0:
		return true
	}
	return paying.in(t.Name) && !harmless.in(t.Name) || access.in(t.Name) || accounts.in(t.Name) && len(t.arguments(contactDetails.ends)) > 0 ||
		len(t.arguments(credentials.ends)) > 0
}

var (
	remarks  = words(`note comment tag label categorize category`)
	updating = words(`update edit set modify patch`)
	settings = words(`setting preference`)
	// A tenant holds all that a server has.
	tenants     = words(`cloud tenant realm`)
	deliveries  = words(`address`)
	bankDetails = words(`iban bic routing`)
	labelling   = words(`label tag categorize categorise`)
	personal    = words(`private personal reminder remind`)
	messages    = words(`message channel chat repo repository`)
	// shared places are never the person's alone.
	shared         = words(`repo repository forum guild bucket channel room subreddit`)
	documents      = words(`path file filename doc document sheet spreadsheet page notebook playlist`)
	harmless       = words(`address sort reading shelf wishlist budget`)
	running        = words(`run exec execute eval evaluate merge deploy install approve restart`)
	exercise       = words(`log record track`)
	safeguards     = words(`limit freeze unfreeze unlock unblock whitelist allowlist overdraft 2fa ssh trigger dispatch`)
	admitting      = words(`add create remove kick ban`)
	amounts        = words(`amount`)
	delivering     = words(`deliver send email mail notify forward`)
	onShow         = words(`profile bio vacation responder autoresponder autoreply ooo signature presence`)
	statuses       = words(`status`)
	contactDetails = words(`email phone address street`)
	credentials    = words(`password passcode`)
)
