package party

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/data"
)

// This file is the vocabulary from which names are guessed at. Words are singular.

type vocabulary map[string]bool

func words(list string) vocabulary {
	v := vocabulary{}
	for word := range strings.FieldsSeq(list) {
		v[word] = true
	}
	return v
}

// has reports whether a word, or its singular, is in v.
func (v vocabulary) has(word string) bool {
	return v[word] || v[strings.TrimSuffix(word, "s")] || v[strings.TrimSuffix(word, "es")] || v[strings.TrimSuffix(word, "ies")+"y"]
}

// in reports whether any word of a name is in v.
func (v vocabulary) in(name string) bool { return slices.ContainsFunc(data.Words(name), v.has) }

// ends reports whether a name is about one of v: its last word is, or the last before
// words such as id and name.
func (v vocabulary) ends(name string) bool {
	for _, word := range slices.Backward(data.Words(name)) {
		if v.has(word) {
			return true
		}
		if !suffixes.has(word) {
			break
		}
	}
	return false
}

var (
	suffixes = words(`id iid uid uuid guid gid jid sid key name number no num slug handle login list email address phone account iban ref path`)
	idWords  = words(`id iid uid uuid guid gid sid key number ts sha ref slug`)

	// recipients choose who gets a call whatever the tool, and contacts do if it reaches out.
	recipients = words(`to cc bcc recipient receiver attendee participant invitee guest collaborator reviewer assignee follower watcher
		subscriber grantee principal payee beneficiary creditor counterparty iban channel webhook callback with forward delegate mention`)
	contacts = words(`email mail address phone mobile telephone msisdn user username login handle member people person contact
		account wallet vendor merchant customer group team domain org organization audience owner destination target
		url uri href link endpoint host hostname site website`)
	locators = words(`url uri href link endpoint host hostname website webhook callback`)
	channels = words(`channel room chat conversation space stream subreddit`)
	users    = words(`user username login handle member assignee reviewer collaborator author creator by owner sender from to cc bcc
		recipient participant attendee organizer guest invitee with viewer editor reader writer permission`)
	// Others can see into a place. A container may be the person's own.
	places = words(`repo repository project board bucket workspace wiki forum guild base site`)
	// Others see whatever is made in a group's place, and work on teamwork together.
	groups   = words(`team group org organization space`)
	teamwork = words(`issue ticket case incident pull story epic sprint milestone discussion deal opportunity lead booking reservation order invoice
		appointment meeting recording campaign newsletter broadcast announcement survey form article blog`)
	aliases    = words(`name path title`)
	containers = words(`folder parent directory calendar drive album collection`)

	// readers are the fields that say who can see a record, and holders those that mostly name the person.
	readers = words(`from sender to cc bcc recipient participant attendee organizer organiser owner with member collaborator viewer editor
		reader writer author creator assignee reviewer reporter requester submitter follower watcher guest invitee permission channel user team`)
	authoring = words(`created reported opened posted submitted requested filed sent owned shared`)
	holders   = words(`to owner recipient`)
	// identities make an address known without letting it read anything.
	identities = words(`email phone mobile iban login username payee beneficiary counterparty`)

	prose = words(`content text body message query q search term keyword pattern title subject description comment note summary
		snippet html markdown prompt question memo reference caption value data`)
	descriptions = words(`name role type status comment note optional permission access level label method`)
	paging       = words(`ok success count page offset cursor more estimate incomplete truncated`)
	exposures    = words(`public visibility anyone everyone published share shared sharing`)

	// What a tool's name says that it does.
	reaching = words(`send sent share invite forward reply respond rsvp notify dial sms dm pay transfer wire assign grant
		publish subscribe tweet broadcast announce comment submit export member collaborator webhook fetch navigate browse`)
	// These reach out too, unless they are what is noted, as in log_call.
	sometimes = words(`post call text request`)
	noting    = words(`log append record save insert replace track`)
	ownViews  = words(`archive unarchive star unstar flag unflag mark snooze mute unmute bookmark favorite favourite dismiss draft`)
	drafts    = words(`draft`)
	sorting   = words(`label tag move categorize modify`)
	mailNoun  = words(`mail email message thread inbox`)
	sending   = words(`send publish post submit`)
	paying    = words(`pay payment payout transfer wire refund charge purchase buy sell trade checkout withdraw withdrawal donate
		book booking reserve reservation order transaction subscription payee beneficiary money fund coupon voucher bid loan`)
	access = words(`share unshare sharing permission grant revoke acl access invite invitation collaborator member role password
		passcode credential secret token mfa otp webhook forwarding filter rule delegate visibility security login`)
	accounts = words(`user account profile setting key`)
	listing  = words(`list search find query history recent balance count all`)
	money    = words(`account balance statement wallet card budget portfolio`)

	// Exceptions to the above.
	userWords  = words(`user`)
	partyWords = words(`user account`)
	ranges     = words(`date time valid due up currency city convert`)
	notReaders = words(`reply date time valid due`)
	notPaging  = words(`amount price cost balance sum access id uuid`)
	cursors    = words(`cursor offset token next`)
	localPaths = words(`path dir`)
	everyone   = words(`public publicly anyone anybody everyone everybody`)
	sharing    = words(`shared sharing public`)
	negatives  = words(`private none no false off restricted`)
	private    = words(`private`)
	closing    = words(`archive unarchive`)
	settling   = words(`paid approved`)
	attaching  = words(`attachment attach file`)
	ownership  = words(`owned`)
	keeping    = words(`save log track watch follow pin download later wishlist`)
	ownPlaces  = words(`personal private inbox root`)
	agents     = words(`by`)
	answering  = words(`send forward`)
)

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
