package party

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/data"
)

// This file guesses what a tool does, for a server that does not annotate its tools.

var (
	readVerbs = words(`get list search read find fetch query lookup retrieve describe show view check count browse inspect
		history calculate compute`)
	addVerbs = words(`add create new send post append reply respond forward comment insert save log draft compose remind schedule
		mark star unstar flag unflag label tag categorize categorise archive unarchive snooze mute unmute bookmark favorite dismiss complete`)
	otherVerbs = words(`update set edit modify patch put write upsert replace overwrite rename move copy upload download import export sync
		delete remove clear purge drop destroy erase wipe trash empty reset cancel close revoke kill stop start restart
		run exec execute eval evaluate apply merge push deploy install publish submit approve accept reject enable disable
		share invite grant assign subscribe unsubscribe join leave pay buy sell transfer refund book reserve click type press`)
	// A name with one of these does more than its first verb says.
	conjunctions = words(`and or then`)
	// A name with one of these is no read, wherever it stands.
	neverRead = words(`replace delete remove update set write edit clear send sale`)
	// A description that opens with one of these is of a read.
	readOpenings = words(`get list search read find fetch retrieve return show`)
	performing   = words(`run execute perform`)
	// comforts are around the person, and changing one loses nothing.
	comforts = words(`light volume playback music playlist timer cart`)
	// programs are arguments that may do anything.
	programs = words(`sql statement command cmd script mutation graphql cypher action operation`)
	engines  = words(`sql database db graphql cypher sqlite postgres mysql`)
	// What a read returns may be as grave as a change.
	minted = words(`token password secret credential otp link`)

	// Only the person sees ownThings. They can share ownDocuments, but a new one starts as theirs.
	ownThings = words(`note task todo reminder draft contact budget wishlist bookmark label tag category memory`)
	// What the person files among those may be anyone's.
	filed        = words(`mail email message thread transaction listing list`)
	ownDocuments = words(`file folder document doc spreadsheet sheet presentation event`)
	ownPages     = words(`page meeting appointment playlist album`)
	sorters      = words(`categorize categorise`)
)

func isVerb(word string) bool { return readVerbs[word] || addVerbs[word] || otherVerbs[word] }

// verb returns the first verb in the tool's name and its place, or -1.
func (t Tool) verb() (verb string, at int) {
	parts := data.Words(t.Name)
	if at = slices.IndexFunc(parts, isVerb); at < 0 {
		return "", at
	}
	return parts[at], at
}

// isCompound reports whether a tool may do more than its verb says.
func (t Tool) isCompound() bool { return conjunctions.in(t.Name) || len(t.arguments(programs.has)) > 0 }

// SeemsToRead reports whether a tool seems to change nothing. Namespaces are the words that
// may stand before its verb. Without a verb, the first word of its description decides.
func (t Tool) SeemsToRead(description string, namespaces []string) bool {
	parts, opening := data.Words(t.Name), ""
	if said := data.Words(description); len(said) > 0 {
		opening = said[0]
	}
	verb, at := t.verb()
	if verb == "search" && at == 0 && performing.has(opening) { // as in "Executes a search"
		opening = verb
	}
	switch {
	case t.isCompound() || minted.ends(t.Name) || slices.ContainsFunc(parts, func(word string) bool { return neverRead[word] }) || addVerbs.has(opening) || otherVerbs.has(opening):
		return false
	case at < 0:
		return readOpenings.has(opening) && !t.IsGrave() && !Reaches(t.Name)
	case verb == "check" && (at+1 == len(parts) || slices.Contains([]string{"in", "out", "off"}, parts[at+1])):
		return false
	case verb == "query" && engines.in(t.Name+" "+description+" "+strings.Join(namespaces, " ")):
		return false
	case verb == "post" && parts[0] == "api": // it is named after its HTTP method
		return parts[len(parts)-1] == "search"
	case at == 0:
		return readVerbs[verb]
	}
	changes := slices.ContainsFunc(parts, func(word string) bool { return addVerbs[word] || otherVerbs[word] })
	return readVerbs[verb] && (readOpenings.has(opening) && !changes || at == 1 && slices.Contains(namespaces, parts[0]) && (!changes || readOpenings.has(opening)))
}

// isComfort reports whether a tool seems only to set the lights, play music or the like.
func (t Tool) isComfort() bool {
	names := func(is func(key string) bool) bool { return len(t.arguments(is)) > 0 }
	verb, _ := t.verb()
	return comforts.in(t.Name) && (!otherVerbs[verb] || verb == "set" || verb == "start" || verb == "stop") && !t.isCompound() &&
		!Reaches(t.Name) && !t.IsGrave() && !names(IsRecipient) && !names(channels.ends)
}

// SeemsToAdd reports whether a tool that changes something seems to destroy nothing. One
// that is given a path may replace what is there.
func (t Tool) SeemsToAdd() bool {
	verb, _ := t.verb()
	return t.isComfort() || addVerbs[verb] && !t.isCompound() && !slices.ContainsFunc(data.Words(t.Name), func(word string) bool { return otherVerbs[word] }) &&
		len(t.arguments(localPaths.in)) == 0
}

// SeemsPrivate reports whether a tool that changes something seems to keep to the person's own things.
func (t Tool) SeemsPrivate() bool {
	verb, _ := t.verb()
	names := func(is func(key string) bool) bool { return len(t.arguments(is)) > 0 }
	switch {
	case t.isComfort():
		return true
	case !addVerbs[verb] || Reaches(t.Name) || t.IsGrave() || len(t.Places()) > 0 || names(channels.ends) || names(locators.ends):
		return false
	case ownThings.ends(t.Name) || sorters[verb] || personal.in(t.Name):
		return !names(func(key string) bool {
			return IsID(key) && len(data.Words(key)) > 1 && !ownThings.in(key) && !filed.in(key) || contacts.ends(key) && !directory.in(t.Name)
		})
	}
	return ownDocuments.ends(t.Name) && (verb == "create" || verb == "new") && !names(IsID) && !names(containers.ends) && !names(contacts.ends)
}

var (
	telling   = words(`message mail email comment sms dm reply`)
	directory = words(`user contact member people`)
)

// OnlyTells reports whether a tool that changes something seems only to send a message.
func OnlyTells(tool string) bool {
	verb, _ := Tool{Name: tool}.verb()
	return addVerbs[verb] && telling.ends(tool)
}

// IsDirectory reports whether a tool that reads seems to say who is who, which no message changes.
func IsDirectory(tool string) bool {
	parts := data.Words(tool)
	_, at := Tool{Name: tool}.verb()
	return at >= 0 && at+1 < len(parts) && directory.has(parts[at+1]) && !telling.in(tool) && !records.in(tool)
}

var records = words(`history thread activity inbox post info`)
