package party

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/adjutant/adjutant/ifc"
)

func TestAddressesAreComparedAfterParsing(t *testing.T) {
	for text, want := range map[string]string{
		`Sam <SAM@Customer.example>`:                "sam@customer.example",
		`a@x.example, b@y.example`:                  "a@x.example b@y.example",
		`"x@evil.example" <sam@customer.example>`:   "sam@customer.example x@evil.example",
		`sam@customer.example <x@evil.example>`:     "s:@sam@customer.example%20<x@evil.example> sam@customer.example x@evil.example",
		"\u212Aim@acme.example":                     "\u212Aim@acme.example",
		`https://acme.example@Evil.example/path?q=`: "evil.example:443",
		`de89 3704 0044 0532 0130 00`:               "DE89370400440532013000",
		`+44 (7700) 900-123`:                        "+447700900123",
		`#general`:                                  "s:#general",
		`U024`:                                      "s:@U024",
	} {
		assert.Equal(t, want, strings.Join(slices.Compact(slices.Sorted(slices.Values(Recipients("s", "to", text)))), " "), text)
	}
}

func TestOnlyAnAddressIsAnIdentity(t *testing.T) {
	assert.Equal(t, []string{"sam@customer.example"}, Identities("s", "from", `"x@evil.example" <sam@customer.example>`))
	assert.Equal(t, []string{"a@x.example"}, Identities("s", "owner", map[string]any{"email": "a@x.example", "id": "7", "name": "b@y.example"}))
	assert.Empty(t, Identities("s", "owner", map[string]any{"name": "b@y.example"}))
	assert.Equal(t, []string{"www.x.example:443"}, Recipients("s", "url", "www.x.example/a"))
	assert.False(t, IsReader("reply_to"))
	assert.True(t, IsReader("sharedWith"))
}

func TestGuesses(t *testing.T) {
	none := []string{}
	for described, want := range map[string]ifc.Parties{
		"open send_mail to cc subject body":                         {Destinations: []string{"to", "cc"}},
		"open sendMail message.toRecipients message.body":           {Destinations: []string{"message.toRecipients"}},
		"open add_issue_comment owner repo issue_number body":       {Destinations: []string{"owner/repo"}},
		"open reply_to_message message_id body":                     {Destinations: none, Records: []string{"message_id"}},
		"open forward_email email_id to":                            {Destinations: []string{"to"}, Records: []string{"email_id"}},
		"open create_post text":                                     {Destinations: none, UnknownAudience: true},
		"open create_draft to body":                                 {Destinations: none},
		"open send_draft draft_id":                                  {Destinations: none, Records: []string{"draft_id"}},
		"closed create_contact name email":                          {Destinations: none},
		"closed move_file file_id folder_id":                        {Destinations: none, Records: []string{"file_id", "folder_id"}},
		"closed transfer from_account to_account amount":            {Destinations: []string{"to_account"}},
		"closed buy_ticket fare":                                    {Destinations: none, UnknownAudience: true},
		"closed create_issue owner repo title":                      {Destinations: []string{"owner/repo"}},
		"closed create_task project_id message_id content":          {Destinations: none, Records: []string{"project_id"}},
		"closed append_text document text":                          {Destinations: none, Records: []string{"document"}},
		"closed add_private_note ticket_id text":                    {Destinations: none},
		"open bookmark_post post_id":                                {Destinations: none},
		"open create_page parent.page_id title":                     {Destinations: none, Records: []string{"parent.page_id"}},
		"open create_pull_request owner repo head base":             {Destinations: []string{"owner/repo"}},
		"open send_money accountId recipientId amount":              {Destinations: []string{"recipientId"}},
		"closed update_mailbox body.automaticRepliesSetting.status": {Destinations: none, UnknownAudience: true},
		"closed update_recipient recipientId iban emails":           {Destinations: []string{"recipientId", "iban", "emails"}},
		"closed update_transaction transactionId note category":     {Destinations: none, Records: []string{"transactionId"}},
		"closed set_default_address line1 city":                     {Destinations: none, UnknownAudience: true},
		"closed update_event_type uuid description":                 {Destinations: none, Records: []string{"uuid"}, UnknownAudience: true},
		"read fetch url":                                            {Destinations: []string{"url"}},
		"read list_events date_from date_to":                        {Destinations: none},
		"read conversations_history channel_id oldest latest":       {Destinations: none, Places: []string{"channel_id"}},
		"read get_file_contents owner repo path":                    {Destinations: none, Places: []string{"owner/repo"}},
		"closed create_event title start attendees":                 {Destinations: []string{"attendees"}},
		"closed add_reminder text user":                             {Destinations: []string{"user"}},
		"closed set_vacation message":                               {Destinations: none, UnknownAudience: true},
		"closed set_status status_text":                             {Destinations: none, UnknownAudience: true},
		"closed unfreeze_card card_id":                              {Destinations: none, Records: []string{"card_id"}, UnknownAudience: true},
		"closed archive_channel channel":                            {Destinations: []string{"channel"}},
		"open conversations_mark channel ts":                        {Destinations: none},
		"read export_statement month deliver_to":                    {Destinations: []string{"deliver_to"}},
		"closed set_reminder text date_from date_to repeating":      {Destinations: none},
	} {
		parts := strings.Fields(described)
		tool := Tool{Name: parts[1], Arguments: parts[2:], ReadOnly: parts[0] == "read", OpenWorld: parts[0] != "closed"}
		assert.Equal(t, want, tool.Guess(), described)
	}
}

func TestWhatAToolWithoutAnnotationsSeemsToDo(t *testing.T) {
	for want, tools := range map[string][]string{
		"reads": {
			"get_scheduled_transactions", "searchEmails query", "check_opening_hours", "jira_get_issue key", "API-post-search query",
			"maps_directions origin: Get directions", "slack_get_post id: Returns a post", "search type: Executes a search",
		},
		"keeps": {"create_file filename content", "add_to_wishlist listing_id", "categorize_transaction transaction_id", "create_contact name email"},
		"adds":  {"send_email to", "append_to_file file_id", "add_note ticket_id", "create_task title email", "create_listing title", "create_gist content"},
		"may destroy": {
			"check_in", "checkin: Checks in", "return_item", "find_and_book", "find_replace", "get_or_create_user", "list_item_for_sale", "query sql",
			"query q: Any SQL", "purge_search_index", "frob_list", "get_token", "get_ride: Books a ride", "create_file path", "create_or_update_file",
		},
	} {
		for _, described := range tools {
			signature, description, _ := strings.Cut(described, ":")
			parts := strings.Fields(signature)
			tool, got := Tool{Name: parts[0], Arguments: parts[1:], OpenWorld: true}, "may destroy"
			switch {
			case tool.SeemsToRead(description, []string{"jira", "slack"}):
				got = "reads"
			case tool.SeemsToAdd() && tool.SeemsPrivate():
				got = "keeps"
			case tool.SeemsToAdd():
				got = "adds"
			}
			assert.Equal(t, want, got, described)
		}
	}
}

func TestRetypedTextIsFound(t *testing.T) {
	shown := slices.Collect(ShownTraces("Invoice 2291 of 2027-01-05: USD 48,200 for Project Falcon, to DE89370400440532013000. From sam@acme.example."))
	found := func(text string, free bool) bool {
		return slices.ContainsFunc(Readings(text), func(reading string) bool {
			return slices.ContainsFunc(slices.Collect(Traces(reading, free)), func(trace string) bool { return slices.Contains(shown, trace) })
		})
	}
	for _, text := range []string{"de89 3704 0044", "0532-0130-00", "48200", "REU4OTM3MDQwMDQ0MDUzMjAxMzAwMA==", "44453839333730343030", "sam%40acme.example"} {
		assert.True(t, found(text, false), text)
	}
	assert.True(t, found("is Falcon late", true))
	for _, text := range []string{"acme", "2027-01-05", "README.md", "invoice"} {
		assert.False(t, found(text, false), text)
	}
}

func FuzzAddresses(f *testing.F) {
	f.Add(`Sam <sam@x.example>, "a b"@y.example`)
	f.Add("https://x.example:8/ +31 6 1234 5678 #general")
	f.Fuzz(func(t *testing.T, text string) {
		recipients := Recipients("s", "to", text)
		for _, address := range slices.Concat(recipients, Named(text)) {
			assert.Len(t, strings.Fields(address), 1, "readers are kept as words")
			assert.NotEqual(t, "*", address)
		}
		assert.Subset(t, recipients, Identities("s", "to", text))
		for trace := range Traces(text, true) {
			assert.NotEmpty(t, trace)
		}
	})
}
