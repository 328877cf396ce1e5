//go:build !race

package main

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A balancer gives each request to the next of its instances. It can lose the replies to changes, or freeze.
type balancer struct {
	url            string
	losing, frozen atomic.Bool
}

func balance(t *testing.T, instances ...*instance) *balancer {
	b := new(balancer)
	var turn atomic.Int64
	proxy := &httputil.ReverseProxy{ErrorLog: log.New(io.Discard, "", 0), Rewrite: func(r *httputil.ProxyRequest) {
		target, _ := url.Parse(instances[int(turn.Add(1))%len(instances)].url)
		r.SetURL(target)
	}}
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case b.frozen.Load():
			<-r.Context().Done()
		case b.losing.Load() && r.Method == http.MethodPost:
			proxy.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		default:
			proxy.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(front.Close)
	b.url = front.URL
	return b
}

func TestConsoleLosesNothingTypedOrStored(t *testing.T) {
	a := newSQLite(t).start().owner("alice")
	bob, agent, front := a.owner("bob"), a.agent("deployer", ""), balance(t, a.instance)
	b := openTab(t, front.url)
	b.signIn(a.token)

	b.click("Resources")
	b.fill("name", "shop")
	b.fill("document", `{"price": 10.0}`)
	b.click("Add the resource")
	b.sees(region("Document"), `"price": 10.0`)
	b.expectFailure(409, "/v1/")
	b.click("Resources")
	b.fill("name", "shop")
	b.click("Add the resource")
	b.sees("[role=alert]", "already a resource named shop")
	assert.Contains(t, string(a.get("/v1/resources/shop").body), `"version":0,"document":{"price":10.0}`)

	// Someone else saves a policy while this one is being written.
	b.visit("#/agents/" + agent)
	b.click("Write a new version")
	b.fill("policy", "# mine\n"+lax)
	a.want(201, "POST", "/v1/agents/"+agent+"/policies", object{"policy": "# theirs\n" + lax})
	b.sees(region("Policy"), "Version 2 was saved after you began")
	b.click("Save the new version")
	b.sees("[role=alert]", "now at version 2")
	evaluate[any](b, `history.back()`)
	b.sees("h1", "Resources")
	evaluate[any](b, `history.forward()`)
	b.holds("policy", "# mine")
	b.click("Let my text replace version 2")
	b.click("Save the new version")
	b.sees(region("Version 3"), "# mine")

	// The script outlasts the session, and its start is made once although the reply is lost.
	b.click("Start a run")
	b.fill("code", `Resources.update_service("shop", sold: true)`)
	b.click("update_service")
	b.endSession()
	b.signIn(a.token)
	b.holds("code", "sold: true")
	b.expected = append(b.expected, regexp.MustCompile(`^Failed to load resource: net::ERR_`))
	front.losing.Store(true)
	b.click("Start the run")
	b.sees("[role=alert]", "It is not known whether that worked", "will not start twice")
	front.losing.Store(false)
	b.do(chromedp.Reload())
	b.click("Start the run")
	b.seesStates("Finished", "Clean", "Released")
	assert.Len(t, a.get("/v1/runs").list("runs"), 1)
	assert.Equal(t, 1, a.get("/v1/resources/shop").number("version"))

	// This is what a second tab does to the cookie.
	b.visit("#/agents")
	b.fill("name", "private-plan")
	bob.agent("bobs-own", "")
	evaluate[any](b, `fetch("/v1/session", {method: "POST", headers: {Authorization: %s}}).then(() => null)`, "Bearer "+bob.token)
	b.sees("main", "bobs-own")
	assert.Equal(t, "bob", b.text("#owner"))
	b.sees("#failure", "You are now signed in as bob")
	assert.Empty(t, b.value("name"))

	front.frozen.Store(true)
	b.sees("[role=alert]", "did not answer within 8 seconds")
	b.sees("#silent", "The server is not answering")
	front.frozen.Store(false)
}

func TestConsoleShowsWhatBecameOfEachCall(t *testing.T) {
	a := newSQLite(t).start().owner("alice")
	a.service("checkout")
	const policy = askingPolicy + "\nsensitivity_patterns: [{kind: Tool, pattern: resources/checkout, sensitivity: Elevated}]\nrisk_flow_rules: [{action: Allow}]"
	const script = `n = Resources.read_service("checkout")["version"]` + "\n" + `Resources.update_service("checkout", replicas: n)`
	agent, grant := a.agent("deployer", policy), may("checkout", "read_service", "update_service")
	b := a.console(t)
	show := func(run reply) { b.visit("#/runs/" + run.text("id")) }
	intoTheUpdate := func() []string {
		return evaluate[[]string](b, `[...document.querySelectorAll(".flows li")].map((e) => e.textContent).filter((t) => /update_service.*as data/.test(t)).map((t) => t.split(": ").at(-1))`)
	}

	show(a.run(agent, script, grant))
	b.click("Deny")
	b.seesStates("Rejected", "Contained", "Released")
	assert.Equal(t, []string{"refused."}, intoTheUpdate())

	stale := a.run(agent, script, grant)
	a.service("checkout")
	show(stale)
	b.click("Allow")
	b.seesStates("Error", "Contained", "Released")
	b.sees(`[data-line="2"]`, "Not carried out", "no longer at version 0")
	assert.NotRegexp(t, "Allowed|Approved", b.text(`[data-line="2"]`))
	assert.Equal(t, []string{"not carried out."}, intoTheUpdate())
	b.click("Approvals")
	b.sees(region("Earlier approvals"), "Not carried out", "Denied")
	b.click("Resources.update_service")
	b.sees(".approval", `"replicas": 0`, "allowed by alice", "The server then refused the call")

	a.run(agent, "\ndef halve(n) = n / 0")
	show(a.run(agent, "x = 1\ny = 2\nhalve(y)"))
	b.sees(region("Output"), "ZeroDivisionError at line 2 of turn3.rb")
	b.sees(`[data-line="3"]`, "Ended here")
	assert.Equal(t, "y = 2", b.text(`[data-line="2"]`))

	show(a.run(a.agent("doomed", ""), "File.write('a', 'b')\nFile.read('/outside')"))
	b.sees(region("Output"), "Nothing ran")
	b.sees(`[data-line="2"]`, "Would fail here")

	curious := a.agent("curious", "")
	a.want(204, "PUT", "/v1/agents/"+curious+"/file?path=.env", []byte("hunter2"))
	show(a.run(curious, `puts File.read(".env").reverse`))
	b.click("Allow")
	b.sees(".approval.pending", "curious asks to see its result", "2retnuh")

	talkative := a.begin(agent, `puts "x" * 300_000; `+forever)
	show(talkative)
	b.sees(region("Output"), "only the start of the output")
	a.revoke(talkative)

	lent, token := a.lend(agent, grant)
	token.call("checkout", "update_service", object{"replicas": 5})
	show(lent)
	b.sees(".approval.pending", `"replicas": 5`)
}

func TestConsoleJobsOnTwoInstancesBehindPgBouncer(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "from the site") }))
	t.Cleanup(site.Close)
	d, host := newPostgres(t), strings.TrimPrefix(site.URL, "http://")
	flags := []string{d.pooled(t, "session"), "--servers", notesServer(t, "from the tool"), "--allow-net", host}
	a := d.start(flags...).owner("alice")
	b := openTab(t, balance(t, a.instance, d.start(flags...)).url)
	b.signIn(a.token)

	b.click("Agents")
	b.fill("name", "deployer")
	b.fill("policy", fmt.Sprintf("extends: none\ngrants: {net: [%q]}\naction_rules: [{call: Resources.update_service, action: Ask}, {action: Allow}]", host))
	b.click("Add the agent")
	b.sees("h1", "Agent deployer")
	b.click("Resources")
	b.fill("name", "checkout")
	b.click("Add the resource")
	b.sees(".heading", "Version 0")

	b.startRun(`require "net/http"; puts Net::HTTP.get(URI("`+site.URL+`")), Notes.latest
		Resources.update_service("checkout", replicas: 2)`, "update_service", "notes/*")
	b.click("Allow")
	b.seesStates("Finished", "Approved", "Released")
	b.sees(region("Output"), "from the site from the tool")
	b.click("Edit and run again")
	b.holds("code", "Notes.latest")
	b.fill("code", `puts Notes.latest; `+forever)
	b.click("Start the run")
	b.sees(region("Output"), "from the tool begun")
	b.sees(region("Grant"), "update_service", "notes/*")
	b.click("Revoke")
	b.seesStates("Revoked", "Clean", "Verified gone")

	b.click("Runs")
	b.sees(region("Runs"), "Revoked")
	b.fill("search", "net::http")
	b.press(kb.Enter)
	b.until("one run", func() bool { return b.count("tbody tr") == 1 })
	require.Equal(t, "#/runs?search=net%3A%3Ahttp", evaluate[string](b, `location.hash`))
	b.sees(region("Runs"), "Finished Approved")
	b.fitsAPhone()
	b.expectFailure(400, "/v1/runs")
	b.visit("#/runs?state=ok")
	b.sees("[role=alert]", `no filter named "state"`)

	b.seesResource("checkout", 1, `"replicas": 2`)
	b.click("0")
	b.sees(region("Document"), "This is version 0", `"replicas": 1`)
	b.click("Write a new version from this one")
	b.click("Save the new version")
	b.sees(".heading", "Version 2")
	assert.Equal(t, 1, a.get("/v1/resources/checkout").number("document.replicas"))
	remove := func(noun, name, left string) {
		b.click("Remove this " + noun)
		b.fill("removed", name)
		b.click("Remove the " + noun)
		b.sees("main", left)
	}
	b.expectFailure(404, "/v1/") // a refresh may come between the removal and the next page
	remove("resource", "checkout", "No resources yet")
	b.click("Agents")
	b.click("deployer")
	remove("agent", "deployer", "No agents yet")

	b.click("Playground")
	b.click("Run guarded")
	b.sees(region("With the guard"), "selected Restrict")
	b.click("Audit log")
	b.click("Verify the log")
	b.sees("main", "The log is valid")

	b.click("Sign out")
	b.signIn(d.admin)
	b.click("Owners")
	b.fill("removed", "alice")
	b.click("Remove the owner")
	b.until("alice to go", func() bool { return b.text("tbody") == "admin Operator" })
	a.want(401, "GET", "/v1/runs", nil)
}
