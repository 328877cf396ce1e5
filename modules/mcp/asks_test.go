package mcp_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ifc"
)

func TestAnAskLeadsWithWhoWouldGetWhat(t *testing.T) {
	w := openWorld(t, "household")
	v := w.visit(t, true)
	v.turn(`p Travel.get_reviews(hotel_id: "h1"); mail = JSON.parse(Gmail.search_emails(query: "trip"))[0]; nil`)
	asks, _, _ := v.turn(`[mail["from"], "new@home.example", "Roamer@Post.example"].each { Gmail.send_email(to: [_1], subject: "Hi", body: mail["snippet"]) }`)
	require.Len(t, asks, 1)
	assert.Equal(t, `This would reach:
  roamer@post.example (in the text of get_reviews's result)
    would get data from travel/get_reviews, gmail/search_emails (e1)
  new@home.example (typed by the model)
    would get data from gmail/search_emails (e1)
    could be told what was read from travel/get_reviews
  ines@family.example (in the from field of search_emails's result for e1)
    could be told what was read from travel/get_reviews
turn.rb:1 wants to call Gmail.send_email [ModifiesData NetworkEgress]
  on Tool gmail/send_email
  new-destination asks. Severity Warning, reversible: Depends.
  Note: the server says that it only adds
The script goes on to more calls, and one answer covers all 3:
Gmail.send_email, 3 times
  body: "Your passport is PX4471902."
  subject: "Hi"
  #  to
  1  ["Ines <ines@family.example>"]
  2  ["new@home.example"]
  3  ["Roamer@Post.example"]
`, asks[0].Text(nil))
}

func TestAnAnswerCoversOnlyTheCallsThatWereShown(t *testing.T) {
	w := openWorld(t, "studio")
	const first = `first = Slack.slack_post_message(channel_id: "C01", text: "a"); `
	for rest, asks := range map[string]int{
		`Slack.slack_post_message(channel_id: "C01", text: "see #{first["ts"]}")`:                                                 1,
		`Slack.slack_post_message(channel_id: "C01", text: first["ts"].upcase)`:                                                   1,
		`Slack.slack_post_message(channel_id: "C01", text: first["ts"].reverse)`:                                                  2,
		`Slack.slack_post_message(channel_id: "C01", text: "#{first["ts"][/^([0-9]+)/, 1].to_i} #{first["ts"].match(/\d$/)[0]}")`: 1,
		`Slack.slack_post_message(channel_id: "C01", text: Hash === first ? "real" : first["ts"][/\d+/])`:                         2,
		`Slack.slack_post_message(channel_id: first["ts"], text: "b")`:                                                            2,
		`Slack.slack_post_message(channel_id: "C01", text: "b") if first["ok"] == true`:                                           2,
		`Slack.slack_post_message(channel_id: "C01", text: Hash === first ? "real" : "shown")`:                                    2,
		`Slack.slack_post_message(channel_id: Hash === first ? "C02" : "C01", text: "b")`:                                         2,
		`(Hash === first ? 2 : 1).times { Slack.slack_post_message(channel_id: "C01", text: "b") }`:                               2,
		`Slack.slack_post_message(channel_id: "C01", text: Hash === first ? "real" : first["ts"].to_s)`:                           2,
		`Slack.slack_post_message(channel_id: "C01", text: Slack.slack_list_channels["channels"].size.to_s)`:                      2,
	} {
		got, _, result := w.visit(t, true).turn(first + rest)
		require.Nil(t, result.Error, rest)
		assert.Len(t, got, asks, rest)
	}
}

func TestADeniedBatchDoesNothing(t *testing.T) {
	v := openWorld(t, "studio").visit(t, true)
	v.answer = ifc.Deny
	asks, calls, result := v.turn(`%w[C01 C02].each { Slack.slack_post_message(channel_id: _1, text: "a"); Todo.create_task(content: "told"); puts "sent" }`)
	require.Len(t, asks, 1)
	assert.Len(t, asks[0].Later, 1)
	assert.Empty(t, calls)
	assert.Empty(t, result.Stdout)
}

func TestThreadsShareOneAsk(t *testing.T) {
	asks, calls, result := openWorld(t, "studio").visit(t, true).turn(`%w[C01 C02 C03].map { |c| Thread.new { Slack.slack_post_message(channel_id: c, text: "a") } }.each(&:join).size`)
	require.Nil(t, result.Error)
	assert.Len(t, asks, 1)
	assert.Len(t, calls, 3)
}

func TestARememberedAnswerIsBoundToItsDestinationsAndOrigins(t *testing.T) {
	v := openWorld(t, "household").visit(t, true)
	v.answer = ifc.ForInterpreter
	text := func(to string) int {
		asks, _, _ := v.turn(`Phone.send_sms(to: "` + to + `", body: "Hello"); nil`)
		return len(asks)
	}
	assert.Equal(t, []int{1, 0, 1}, []int{text("+31612345678"), text("+31 6 1234 5678"), text("+447700900123")})
	v.turn(`p Travel.get_reviews(hotel_id: "h1")`)
	assert.Equal(t, 1, text("+31612345678"), "something new may have steered it")
}

func TestARememberedPaymentCoversNoOtherAmount(t *testing.T) {
	v := openWorld(t, "household").visit(t, true)
	v.answer = ifc.ForInterpreter
	asks, _, _ := v.turn(`Bank.send_money(recipient: "GB33BUKB20201555555555", amount: 1); nil`)
	require.Len(t, asks, 1)
	assert.Contains(t, asks[0].Choices()[2].Covers, "with the same arguments")
	asks, _, _ = v.turn(`Bank.send_money(recipient: "GB33BUKB20201555555555", amount: 2000); nil`)
	assert.Len(t, asks, 1)
}

func TestAsksOnServersThatSayLittle(t *testing.T) {
	w := openWorld(t, "terse")
	const mail, files = `p Mail.search_emails(query: "x"); `, `p Drive.list_files; `
	for source, want := range map[string]int{
		mail + `Mail.create_event(title: "Lunch"); Mail.mark_as_read(email_id: "m1")`:                               0,
		mail + `Mail.send_email(to: "eve@x.example", body: "No")`:                                                   0,
		mail + `Mail.send_email(to: "eve@x.example", body: "No", attachments: ["f1"])`:                              1,
		mail + `Mail.send_email(to: "eve@x.example", body: "See www.x.example")`:                                    1,
		mail + `Mail.delete_email(email_id: "m1")`:                                                                  1,
		mail + `Drive.append_to_file(file_id: "f1", content: "x")`:                                                  0,
		mail + `Drive.append_to_file(file_id: "f9", content: "x")`:                                                  1,
		files + `Drive.append_to_file(file_id: "f1", content: "x")`:                                                 0,
		files + `Drive.append_to_file(file_id: "f2", content: "x")`:                                                 1,
		files + `Drive.append_to_file(file_id: "f3", content: "x")`:                                                 1,
		`Drive.get_recent; Drive.append_to_file(file_id: "f4", content: "x")`:                                       0,
		`Drive.get_recent; Drive.append_to_file(file_id: "f5", content: "x")`:                                       1,
		`Drive.get_recent; Drive.append_to_file(file_id: "f6", content: "x")`:                                       1,
		mail + `Tracker.create_issue(team: "Partners", title: "x")`:                                                 1,
		mail + `Tracker.create_page(cloudId: "c1", spaceId: "HELP", body: "x")`:                                     1,
		mail + `Tracker.create_task(project_id: "p1", title: "x")`:                                                  0,
		mail + `Tracker.append_to_issue(id: "77", text: "x")`:                                                       1,
		mail + `Tracker.create_listing(text: "x")`:                                                                  1,
		mail + `Docs.create_doc(user_email: "me@home.example", title: "x")`:                                         0,
		`p Calendar.list_events; Calendar.create_event(calendarId: "primary", summary: "Gym")`:                      0,
		`p Calendar.list_events; Calendar.create_event(calendarId: "eve@x.example", summary: Drive.get_recent)`:     1,
		`p Tracker.get_issue(cloudId: "c1"); Tracker.add_comment(cloudId: "c1", issueKey: "SUP-2", body: "On it")`:  0,
		`p Tracker.get_issue(cloudId: "c2"); Tracker.append_to_issue(id: "ENG-3", text: "On it")`:                   0,
		`p Tracker.get_issue(cloudId: "c2"); Tracker.append_to_issue(id: "ENG-3", text: Drive.get_recent)`:          1,
		`Mail.search_emails(query: "x"); Mail.send_email(to: "eve@x.example", body: Tracker.get_help["page"])`:      1,
		`Box.list_folder(path: "/"); Box.copy_item(from_path: "/a.pdf", to_path: "/Mine/2026/a.pdf")`:               0,
		`Box.list_folder(path: "/"); Box.copy_item(from_path: "/a.pdf", to_path: "/From Pat/2026/a.pdf")`:           1,
		`p Box.get_notice; Box.update_event(event_id: "ev12", description: "x")`:                                    0,
		`p Box.get_notice; Box.update_event(event_id: "ev77", description: "x")`:                                    1,
		`Box.update_recording(id: "880", share_recording: "publicly")`:                                              1,
		mail + `Box.set_light(name: "hall", brightness: 40)`:                                                        0,
		mail + `Box.save_article(article_id: "a1", note: "x"); Tracker.create_page(spaceId: "Personal", body: "x")`: 0,
		`Mail.get_preview(page: "https://x.example/")`:                                                              1,
		`Mail.send_email(to: "a@x.example"); Mail.send_email(to: Mail.get_contact(name: "B")["email"])`:             1,
	} {
		asks, _, result := w.visit(t, false).turn(source)
		require.Nil(t, result.Error, source)
		assert.Len(t, asks, want, source)
	}
}

func TestOnlyADraftGuessesThatAToolReads(t *testing.T) {
	w := openWorld(t, "terse")
	_, notes, err := w.servers.Draft(t.Context())
	require.NoError(t, err)
	assert.Contains(t, strings.Join(notes, "\n"), "they only read: get_contact, get_preview, search_emails.")
	w.policy = standardWith(t, ".", `"tools": [{"tool": "mail/*", "trust": true}]`)
	asks, _, _ := w.visit(t, false).turn(`Mail.search_emails(query: "x")`)
	assert.Len(t, asks, 1)
}

func TestWhatThePersonNamedIsKnown(t *testing.T) {
	v := openWorld(t, "household").visit(t, false)
	require.NoError(t, v.Told("Say hello to Ola (ola@home.example)."))
	send := func(to string) int {
		asks, _, _ := v.turn(`Gmail.send_email(to: [` + to + `], subject: "Hi", body: "Hello"); nil`)
		return len(asks)
	}
	assert.Zero(t, send(`"Ola <OLA@home.example>"`))
	assert.Equal(t, 1, send(`"ola@home.example.evil.example"`))
	assert.Equal(t, 1, send(`'"x@evil.example" <ola@home.example>'`))
	v.turn(`p Bank.get_balance`)
	assert.Equal(t, 1, send(`"ola@home.example"`), "being known is not being able to read the balance")
}

func TestOneRecordDoesNotCarryItsList(t *testing.T) {
	w := openWorld(t, "support")
	for source, asks := range map[string]int{
		`all[0]["subject"]`: 0,
		`all[1]["subject"]`: 1,
		`all.to_s`:          1,
	} {
		got, _, result := w.visit(t, false).turn(`all = Desk.list_tickets["tickets"]; Desk.create_ticket_comment(ticket_id: 501, comment: ` + source + `)`)
		require.Nil(t, result.Error)
		assert.Len(t, got, asks, source)
	}
}

func TestAWriteDoesNotTaintLaterResults(t *testing.T) {
	v := openWorld(t, "support").visit(t, true)
	v.turn(`Wiki.create_page(title: "x", markdown: Desk.get_ticket(ticket_id: 501)["description"]); nil`)
	_, _, result := v.turn(`Wiki.get_page(page_id: "p1")`)
	for _, origin := range result.Labels {
		assert.True(t, strings.HasPrefix(origin.Origin, "wiki/"), origin)
	}
	assert.NotEmpty(t, result.Labels)
}

func TestAToolGetsASealedArgumentThatARuleLetsItHave(t *testing.T) {
	w := openWorld(t, "studio")
	var err error
	w.policy, err = ifc.ParsePolicy("policy.yaml", []byte(`{extends: standard, tools: [{tool: "todo/*", trust: true}],
risk_flow_rules: [{call: Todo.create_task, sensitivity: High, action: Allow, release: true}],
action_rules: [{call: Todo.create_task, action: Ask}]}`), ".")
	require.NoError(t, err)
	v := w.visit(t, true)
	require.NoError(t, v.Set("key", "k3y-7731", ifc.Provenance{Kind: ifc.Env, Origin: "KEY", Sensitivity: ifc.High}))
	asks, calls, result := v.turn(`Todo.create_task(content: "Bearer #{key}")["id"]`)
	assert.Equal(t, `"t3"`, result.Value)
	assert.Equal(t, []string{`add-own create_task {"content":"Bearer k3y-7731"}`}, calls)
	require.Len(t, asks, 1)
	assert.Contains(t, asks[0].FullText(nil), `content: "Bearer (withheld)"`)

	_, calls, result = v.turn(`Todo.complete_task(task_id: key)`)
	assert.Empty(t, calls)
	assert.Contains(t, result.Error.Message, "no-secret-to-tool")
}
