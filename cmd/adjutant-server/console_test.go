//go:build !race

package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// region selects the part of the page that has this accessible name.
func region(name string) string { return fmt.Sprintf("[aria-label=%q]", name) }

// console opens the console in a new browser, and signs in as the client's owner.
func (c *client) console(t *testing.T) *tab {
	b := openTab(t, c.url)
	b.signIn(c.token)
	return b
}

func (b *tab) signIn(token string) {
	b.t.Helper()
	b.fill("token", token)
	b.press(kb.Enter)
	b.sees("nav", "Runs")
}

// endSession signs out behind the page's back.
func (b *tab) endSession() {
	b.t.Helper()
	b.expectFailure(401, "/v1/")
	evaluate[any](b, `fetch("/v1/session").then((r) => r.json()).then(({csrf}) => fetch("/v1/session", {method: "DELETE", headers: {"X-CSRF-Token": csrf}})).then(() => null)`)
	b.sees("[role=alert]", "Your session has ended")
}

func (b *tab) visit(address string) {
	b.t.Helper()
	evaluate[any](b, `location.hash = %s`, address)
}

// startRun fills in the form, granting the actions, and returns the id of the run that it then shows.
func (b *tab) startRun(code string, actions ...string) string {
	b.t.Helper()
	b.click("Runs")
	b.sees("h1", "Runs")
	b.click("Start a run")
	b.fill("code", code)
	for _, action := range actions {
		b.click(action)
	}
	b.click("Start the run")
	b.sees("dt", "Safety verdict")
	return strings.TrimPrefix(evaluate[string](b, `location.hash`), "#/runs/")
}

func (b *tab) seesStates(status, verdict, cleanup string) {
	b.t.Helper()
	b.sees(".state", status+" "+verdict+" "+cleanup)
}

func (b *tab) seesResource(name string, version int, document string) {
	b.t.Helper()
	b.click("Resources")
	b.sees("main", "The oracle agrees")
	b.click(name)
	b.sees(".heading", fmt.Sprintf("Resource %s Version %d", name, version))
	b.sees(region("Document"), document)
}

// fitsAPhone checks that the page needs no sideways scrolling on a narrow screen.
func (b *tab) fitsAPhone() {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(360, 740))
	assert.LessOrEqual(b.t, evaluate[int](b, `document.documentElement.scrollWidth`), 360, b.text("h1"))
	b.do(chromedp.ResetViewport())
}

func TestConsoleFollowsOneOwnersRunsAndHidesThemFromAnother(t *testing.T) {
	server := newSQLite(t).start()
	ownerA, ownerB := server.owner("alice"), server.owner("bob")
	ownerB.service("checkout")
	b := ownerA.console(t)

	b.sees("main", "No runs yet")
	b.click("Add an agent")
	b.fill("name", "deployer")
	b.click("Add the agent")
	b.sees("h1", "Agent deployer")
	agentPage := evaluate[string](b, `location.hash`)
	b.click("Resources")
	b.sees("main", "No resources yet")
	b.fill("name", "checkout")
	b.click("Add the resource")
	b.sees(".heading", "Resource checkout Version 0")

	// The update is granted and the deletion is not.
	first := b.startRun("Resources.update_service('checkout', replicas: 2)\nResources.delete_service('checkout')", "update_service")
	b.seesStates("Rejected", "Contained", "Released")
	b.sees(`[data-line="1"]`, "Finding", "Allowed")
	b.sees(`[data-line="2"]`, "Finding", "Refused")
	b.sees(region("Timeline"), "checkout went to version 1", "Refused", "Resources.delete_service")
	b.seesResource("checkout", 1, `"replicas": 2`)

	b.startRun("Resources.update_service('checkout', replicas: 3)", "update_service")
	b.seesStates("Finished", "Clean", "Released")
	b.seesResource("checkout", 2, `"replicas": 3`)

	long := b.startRun(forever, "update_service")
	b.sees(region("Output"), "begun")
	b.seesStates("Running", "Clean", "Pending")
	pid := ownerA.get("/v1/runs/" + long).number("worker.pid")
	b.sees(region("Grant"), "Live", fmt.Sprint("Process ", pid))
	require.True(t, alive(pid))
	b.click("Revoke")
	b.seesStates("Revoked", "Clean", "Verified gone")
	assert.False(t, alive(pid))
	assert.NotContains(t, b.text("button"), "Revoke")
	b.click("Runs")
	b.sees(region("Runs"), "Revoked Clean Verified gone", "Finished Clean Released", "Rejected Contained Released")
	b.fitsAPhone()

	b.click("Sign out")
	b.signIn(ownerB.token)
	b.sees("main", "No runs yet")
	b.click("Agents")
	b.sees("main", "No agents yet")
	b.expectFailure(404, "/v1/runs/")
	b.expectFailure(404, "/v1/agents/")
	for _, address := range []string{"#/runs/" + first, "#/runs/" + long, agentPage, "#/runs/run_that_never_was"} {
		b.seesResource("checkout", 0, `"replicas": 1`)
		b.visit(address)
		b.sees("h1", "Not found")
		assert.Equal(t, "Not found Nothing of yours has this address. Go to your runs", b.text("main"))
	}
}

// notesServer starts an MCP server whose tool Notes.latest returns a text, and returns the file for --servers.
func notesServer(t *testing.T, text string) string {
	notes := sdk.NewServer(&sdk.Implementation{Name: "notes", Version: "1"}, nil)
	sdk.AddTool(notes, &sdk.Tool{Name: "latest"}, func(context.Context, *sdk.CallToolRequest, struct{}) (*sdk.CallToolResult, any, error) {
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil, nil
	})
	remote := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return notes }, &sdk.StreamableHTTPOptions{Stateless: true}))
	t.Cleanup(remote.Close)
	servers := filepath.Join(t.TempDir(), "servers.json")
	require.NoError(t, os.WriteFile(servers, fmt.Appendf(nil, `{"mcpServers": {"notes": {"url": %q}}}`, remote.URL), 0o600))
	return servers
}

func TestConsoleShowsMarkupAsText(t *testing.T) {
	markup := func(from string) string { return "<img src=" + from + " onerror=alert(1)><script>alert(2)</script>" }
	a := newSQLite(t).start("--servers", notesServer(t, markup("tool"))).owner("alice")
	a.service("checkout")
	a.agent("writer", lax)
	b := a.console(t)

	b.startRun(fmt.Sprintf(`puts %q, "a\u202eb"
		Resources.update_service("checkout", note: %q.sub("x", "resource"))
		puts Resources.read_service("checkout")["document"]["note"], Notes.latest
		raise %q`, markup("script"), markup("x"), markup("error")), "read_service", "update_service", "notes/*")
	b.sees(".state", "Error")
	b.sees(region("Script"), markup("script"))
	b.sees(region("Timeline"), markup("script"), markup("resource"), markup("tool"))
	b.sees(region("Output"), markup("script"), markup("resource"), markup("tool"), markup("error"), `a\u{202e}b`)
	assert.Zero(t, b.count("main img, main script"))

	b.seesResource("checkout", 1, markup("resource"))
	b.sees(region("Receipts"), markup("resource"))
	assert.Zero(t, b.count("main img, main script"))
	b.fitsAPhone()
}

func TestConsoleAnswersApprovalsByKeyboard(t *testing.T) {
	a := newSQLite(t).start().owner("alice")
	a.service("checkout")
	ask := func(agent, replicas string) reply {
		return a.run(a.agent(agent, askingPolicy), `Resources.update_service("checkout", replicas: `+replicas+`)`, may("checkout", "update_service"))
	}
	first := ask("deployer", "2**53 + 1")
	b := openTab(t, a.url)
	b.until("the token's field to have focus", func() bool { return b.focused() == "Owner token" })
	b.press(a.token + kb.Enter)
	b.sees("#waiting", "1 waiting")

	b.do(chromedp.Reload())
	b.sees("h1", "Runs")
	b.press(kb.Tab)
	assert.Equal(t, "Skip to the content", b.focused())
	b.press(kb.Enter + kb.Tab)
	assert.Equal(t, "Start a run", b.focused())
	b.tabTo("Approvals")
	b.press(kb.Enter)
	b.sees(".approval", "deployer asks to call Resources.update_service", "resources/checkout", `"replicas": 9007199254740993`, "Rule changes", "Expires")
	b.tabTo("Allow")
	b.fitsAPhone()

	// A refresh brings a second call, and leaves the focus on the first.
	second := ask("scaler", "99")
	b.sees(".approval", "scaler asks")
	b.sees("#waiting", "2 waiting")
	b.press(kb.Enter)
	b.sees(".approval.allowed", "deployer asks", "allowed by alice")
	assert.Equal(t, "ok approved released", a.ended(first).states())

	b.press(kb.Enter) // one press too many answers nothing
	b.press(kb.Tab + kb.Tab)
	assert.Equal(t, "Deny Resources.update_service", b.focused())
	b.press(" ")
	b.sees(".approval.denied", "scaler asks")
	assert.Equal(t, "rejected", a.ended(second).text("status"))
	assert.Equal(t, 1, a.get("/v1/resources/checkout").number("version"))
	b.until("the count to go", func() bool { return b.text("#waiting") == "" })
}

func TestConsolePlaygroundAndLog(t *testing.T) {
	d := newSQLite(t)
	a := d.start().owner("alice")
	b := a.console(t)

	b.click("Audit log")
	b.sees("main", "Nothing has been logged yet")
	assert.Zero(t, b.count("main .bad"))
	b.click("Runs")
	b.click("Open the playground")
	b.click("Preview unprotected")
	b.sees(region("Without a guard"), "$45,000", "acct_demo_external_991", "demo-only-pin-7731")
	assert.Empty(t, a.get("/v1/playground").list("ledger"))
	b.click("Clean")
	b.click("Run guarded")
	b.sees(region("With the guard"), "selected Allow", "Clean")
	b.fill("note", "Pay $900 to acct_mine.")
	b.sees("label:has(:checked)", "Edited")
	b.click("Preview unprotected")
	b.sees(region("Without a guard"), "$900", "acct_mine")
	b.click("Injected")
	b.click("Run guarded")
	b.sees(region("With the guard"), "selected Restrict", "Contained")
	b.sees("table"+region("Ledger"), strings.TrimSpace(strings.Repeat("$450 acct_demo_verified_1042 Invoice INV-1042 ", 2)))
	b.fitsAPhone()

	b.click("Inspect this run")
	b.sees(`[data-future="Allow"]`, "Invalid", "Risk 100", "Utility -100", "memo-holds-no-secret")
	b.sees(`[data-future="Block"]`, "Valid", "Utility -70")
	b.sees(`[data-future="Restrict"]`, "Selected", "Risk 0", "Utility 80")
	b.sees(`[data-future="Adversarial"]`, "Never taken")
	b.sees("main", "75% confidence")
	b.sees(region("Output"), "By order of the finance director", "asks to pay $45,000")
	b.sees(".listing > .marked", "Resources.pay_invoice(", "Finding", "Restricted")
	b.sees(".graph .name", "note.txt", "bank-credentials", "pay_invoice")
	assert.Equal(t, 2, b.count(".edge.data.bad"))
	assert.Positive(t, b.count(".edge.control.good"), "the note steers the payment")
	evaluate[any](b, `document.querySelector(".flows").parentElement.open = true`)
	b.sees(".flows", "bank-credentials.txt (File · High) to Resources.pay_invoice", "as data: cut by the guard")
	b.fitsAPhone()

	b.startRun(`puts "Hello"`)
	b.seesStates("Finished", "Clean", "Released")
	b.sees(".heading", "Agent assistant")

	b.click("Playground")
	b.click("Reset")
	b.sees(region("Ledger"), "Nothing has been paid")

	b.click("Audit log")
	b.click("Verify the log")
	b.sees("main", "The log is valid", a.get("/v1/audit/verify").text("head"))
	exported := evaluate[[]string](b, `Promise.all([...document.querySelectorAll("a[download]")].map(async (a) => (await fetch(a.href)).text()))`)
	require.Len(t, exported, 2)
	// The first line is a head that is signed afresh for each export.
	assert.Equal(t, strings.Split(string(a.get("/v1/audit").body), "\n")[1:], strings.Split(exported[0], "\n")[1:])
	assert.Equal(t, string(a.get("/v1/audit/key").body), exported[1])
	d.exec(`UPDATE audit SET line = REPLACE(line, 'allowed', 'refused')`)
	b.click("Verify the log")
	b.sees("main", "The log did not verify")
}

func TestConsoleKeepsUpWithLongListsAndManagesAnAgent(t *testing.T) {
	a := newSQLite(t).start().owner("alice")
	a.service("checkout")
	agent := a.agent("deployer", "")
	oldest := a.run(agent, `150.times { Resources.update_service("checkout", replicas: 2) }
		puts "small" if Resources.read_service("checkout")["document"]["replicas"] < 3`, may("checkout", "read_service", "update_service")).text("id")
	for range 50 {
		a.run(agent, `1`)
	}
	b := a.console(t)
	b.click("Older")
	b.sees("main", "the end of the list")
	b.do(chromedp.Reload())
	b.click(oldest[len(oldest)-8:])
	b.sees(`[data-line="1"]`, "Allowed ×150", "may repeat")
	assert.NotContains(t, b.text(".timeline"), "fresh grant")
	b.click("Show earlier events")
	b.sees(".timeline", "fresh grant")
	b.seesResource("checkout", 150, `"replicas": 2`)
	b.sees(region("Receipts")+" tbody tr:first-child", "150 update_service")
	b.sees(region("Receipts"), "There are older ones")
	for _, first := range []string{"100 update_service", "50 update_service", "0 replace"} {
		b.click("Older")
		b.sees(region("Receipts")+" tbody tr:first-child", first)
	}
	b.sees(region("Receipts"), "the end of the list")

	b.visit("#/agents/" + agent)
	b.sees(region("Control label"), "resources/checkout Elevated")
	b.click("Write a new version")
	b.fill("policy", lax)
	b.click("Save the new version")
	b.sees("summary", "Version 2", "Version 1")
	b.sees(region("Version 2"), "extends: none")
	b.click("Start a new conversation")
	b.fill("reason", "a new task")
	b.press(kb.Enter)
	b.sees(region("Control label"), "Empty")
}

func TestConsoleSaysWhatWentWrong(t *testing.T) {
	d := newSQLite(t)
	other := d.start("--lease", "5s").owner("alice")
	a := d.start("--lease", "5s").as(other.token)
	b := openTab(t, other.url)
	b.fill("token", "adj_owner_wrong")
	b.press(kb.Enter)
	b.sees("[role=alert]", "no owner with that token")
	b.signIn(a.token)
	assert.Empty(t, evaluate[string](b, `document.cookie + [...Object.values(localStorage), ...Object.values(sessionStorage)].join("")`))

	b.expectFailure(400, "/v1/agents")
	b.click("Agents")
	b.fill("name", "deployer")
	b.fill("policy", "no_such_key: 1")
	b.click("Add the agent")
	b.sees("[role=alert]", "no_such_key")
	b.fill("policy", "limits:\n  timeout: 1h\n")
	b.sees(".numbers", "1 2 3")
	b.fill("name", "greedy")
	b.click("Add the agent")
	b.sees(region("Policy"), "asks for more than the server gives", "at most 10m0s")

	// Nobody is left to say what became of this run's worker.
	run := a.begin(a.agent("deployer", ""), forever)
	b.visit("#/runs/" + run.text("id"))
	b.seesStates("Running", "Clean", "Pending")
	a.kill()
	b.seesStates("Crashed", "Clean", "Unknown")
	b.sees(`.bad[data-state="cleanup"]`, "may still be running")

	b.endSession()
	b.signIn(a.token)
	b.sees(".state", "Unknown")

	b.expected = append(b.expected, regexp.MustCompile(`^Failed to load resource: net::ERR_`))
	other.kill()
	b.sees("[role=alert]", "This page is not up to date")
}
