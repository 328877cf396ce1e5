package party

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/data"
)

// This file guesses what an argument, a field or a tool is for, from its name.

func isChannelKey(key string) bool { return channels.ends(key) }

func isUserKey(key string) bool { return users.ends(key) }

// describes reports whether a key of an object that stands for a person only says more about them.
func describes(key string) bool {
	parts := data.Words(key)
	return len(parts) > 0 && descriptions.has(parts[len(parts)-1]) && !userWords.in(key)
}

// identifying ranks the keys of an object that stands for a person, and returns 0 for one that names nobody.
func identifying(key string) int {
	switch strings.Join(data.Words(key), "") {
	case "email", "emailaddress", "mail", "address":
		return 4
	case "user":
		return 3
	case "login", "username", "handle":
		return 2
	case "id", "userid", "accountid":
		return 1
	}
	return 0
}

// IsID reports whether a key seems to name a record.
func IsID(key string) bool {
	parts := data.Words(key)
	return len(parts) > 0 && idWords.has(parts[len(parts)-1])
}

// IsAlias reports whether a field of a result holds a name by which a call may refer to its record.
func IsAlias(key string) bool { return aliases.has(key) || localPaths.in(key) }

// IsProse reports whether a key seems to hold free text.
func IsProse(key string) bool {
	parts := data.Words(key)
	return len(parts) > 0 && prose.has(parts[len(parts)-1])
}

// IsRecipient reports whether a key chooses who gets a call, whatever the tool.
func IsRecipient(key string) bool {
	// Neither reply_to_id nor date_to sends anything anywhere.
	parts := data.Words(key)
	if slices.Contains(parts, "to") && (IsID(key) && !partyWords.in(key) || ranges.in(key) || IsDocument(key) && parts[len(parts)-1] != "to") {
		return false
	}
	return recipients.ends(key)
}

// IsReader reports whether a field of a result seems to say who can see its record. Where
// to reply is the sender's choice, and says no such thing.
func IsReader(key string) bool {
	return readers.ends(key) && !notReaders.in(key) || authoring.in(key) && agents.ends(key)
}

// IsHolder reports whether a reader's field mostly names the person themselves.
func IsHolder(key string) bool { return holders.ends(key) }

// IsIdentity reports whether a field of a result holds somebody's address.
func IsIdentity(key string) bool { return identities.ends(key) }

// IsPaging reports whether a field of a result only says how far a list goes.
func IsPaging(key string) bool { return paging.in(key) && !notPaging.in(key) }

// IsCursor reports whether such a field may hold text, which only says where the list goes on.
func IsCursor(key string) bool { return cursors.in(key) }

// HoldsFields reports whether a field of a record holds the rest of its fields, as Jira's and JSON:API's do.
func HoldsFields(key string) bool { return key == "fields" || key == "attributes" }

// IsListing reports whether a tool that reads gathers many records.
func IsListing(tool string) bool { return listing.in(tool) }

// IsMoney reports whether a tool that reads seems to tell of money, which any payment may move.
func IsMoney(tool string) bool { return money.in(tool) }

// IsDraft reports whether a tool seems to prepare a message without sending it.
func IsDraft(tool string) bool { return drafts.in(tool) && !sending.in(tool) }

// IsPlace reports whether an argument names a place on a server, such as a repository.
func IsPlace(key string) bool { return places.ends(key) && !localPaths.in(key) }

// IsSharedPlace reports whether an argument of a tool names a place where others see what the tool makes.
// A task or a note in a project is the person's own, unless a result says otherwise.
func IsSharedPlace(tool, key string) bool {
	key = last(key)
	return groups.ends(key) && !groups.ends(tool) && !directory.ends(tool) && !ownThings.ends(tool) || IsPlace(key) && !ownThings.ends(tool)
}

// IsTeamwork reports whether a tool changes the kind of record that is never one person's, by the
// argument that names it. Keeping such a record, or a note of it, changes nothing for the others.
func IsTeamwork(tool, key string) bool {
	verb, _ := Tool{Name: tool}.verb()
	return (teamwork.in(tool) || teamwork.in(last(key)) && updating[verb]) && !ownThings.ends(tool) && !keeping.in(tool)
}

// IsOwnPlace reports whether the name of a record says that it is the person's alone.
func IsOwnPlace(name string) bool { return ownPlaces[lower(name)] }

// MakesOwn reports whether a tool seems to make or change a kind of thing that starts as the person's own.
func MakesOwn(tool string) bool {
	return ownThings.in(tool) || ownDocuments.in(tool) || ownPages.in(tool)
}

// IsAttachment reports whether an argument has the server add something that it keeps to a message.
func IsAttachment(key string) bool { return attaching.ends(key) }

// IsDocument reports whether an argument names the kind of record that people share.
func IsDocument(key string) bool { return documents.ends(key) || containers.ends(key) }

// MaySayShared reports whether a field of a result can say that others see its record, without naming them.
func MaySayShared(key string) bool {
	name := strings.TrimPrefix(strings.Join(data.Words(key), " "), "is ")
	return name == "visibility" || name == "owned by me" || sharing.in(key) && !IsReader(key)
}

// IsSharedWith reports whether a reader's field lists only others than the owner.
func IsSharedWith(key string) bool { return sharing.in(key) }

// SaysShared reports whether such a field does. One such as public_url or sharing_info does by being there.
func SaysShared(key string, v any) bool {
	switch v := v.(type) {
	case string:
		return everyone.has(lower(v)) || lower(v) == "shared" || sharing.in(key) && v != "" && !negatives.has(lower(v))
	case map[string]any:
		return len(v) > 0
	case []any:
		return len(v) > 0
	}
	return v == !ownership.in(key)
}

// Exposes reports whether an argument opens something to everyone.
func Exposes(key string, v any) bool {
	text, _ := v.(string)
	if everyone.has(lower(text)) && !IsProse(key) {
		return true
	}
	return v == true && exposures.in(key) || v == false && private.in(key)
}

// Reaches reports whether a tool's name says that somebody hears of it.
func Reaches(tool string) bool {
	return (reaching.in(tool) || sometimes.in(tool) && !noting.in(tool)) && !isOwnView(tool)
}

// isOwnView reports whether a tool only changes how the person sees their things.
func isOwnView(tool string) bool {
	parts := data.Words(tool)
	if closing.in(tool) && (shared.in(tool) || places.in(tool)) || settling.in(tool) { // these are so for everyone
		return false
	}
	first := slices.IndexFunc(parts, ownViews.has)
	return first >= 0 && !slices.ContainsFunc(parts[:first], sending.has) && !answering.in(tool) || sorting.in(tool) && mailNoun.in(tool) && !reaching.in(tool)
}
