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
