package main

import (
	"bytes"
	"database/sql"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// eachRoute visits every operation of the description that the server gives.
func eachRoute(c *client, visit func(method, path string)) {
	for path, item := range c.as("").get("/openapi.json").at("paths").(object) {
		for method := range item.(object) {
			if method != "parameters" {
				visit(strings.ToUpper(method), path)
			}
		}
	}
}

func TestAnotherOwnersThingsDoNotExist(t *testing.T) {
	onBoth(t, func(t *testing.T, d *database) {
		a := d.start().owner("a")
		b := a.owner("b")
		a.service("private")
		agent := a.agent("deployer", askingPolicy)
		a.want(204, "PUT", "/v1/agents/"+agent+"/file?path=x", []byte("x"))
		run := a.run(agent, `Resources.update_service("private")`, may("private", "update_service"))
		running := a.begin(a.agent("sleeper", ""), forever)
		theirs := map[string][]string{"agents": {agent}, "runs": {run.text("id"), running.text("id")}, "approvals": {run.text("approval")}, "resources": {"private"}}
		bodies := map[string]any{"policies": object{"policy": "{}"}, "reset": object{"reason": "x"}, "runs": object{"code": "1"}, "file": []byte("x"), "{id}": object{"answer": "allow"}}

		tried := 0
		for _, outsider := range []*client{b, a.as(d.admin)} {
			eachRoute(a, func(method, path string) {
				parts := strings.Split(path, "/")
				if !strings.Contains(path, "{") || method == "PUT" && parts[2] == "resources" {
					return
				}
				ask := func(id string) reply {
					r := outsider.do(method, strings.NewReplacer("{id}", id, "{name}", id).Replace(path)+"?path=x", bodies[parts[len(parts)-1]])
					r.header.Del("Date")
					return r
				}
				for _, id := range theirs[parts[2]] {
					tried++
					assert.Equal(t, 404, ask(id).status, path)
					assert.Equal(t, ask("missing"), ask(id), path)
					assert.Equal(t, ask("missing"), ask("%00%ff"), path)
				}
			})
		}
		assert.Greater(t, tried, 40)
		for list, filter := range map[string]string{"agents": "", "runs": "agent=" + agent, "approvals": "run=" + run.text("id"), "resources": ""} {
			assert.Empty(t, b.get("/v1/"+list+"?"+filter).list(list))
		}
		b.want(404, "GET", "/v1/audit", nil)
		own := b.agent("deployer", "")
		b.want(404, "POST", "/v1/agents/"+own+"/runs", object{"resources": []object{may("private", "update_service")}})
		b.service("private")
		assert.Equal(t, "ok", b.run(own, `Resources.update_service("private")`, may("private", "update_service")).text("status"))
		assert.Equal(t, 0, a.get("/v1/resources/private").number("version"))
		assert.NotContains(t, string(b.get("/v1/audit").body), run.text("id"))
		assert.Equal(t, "running", a.get("/v1/runs/"+running.text("id")).text("status"))
	})
}

func TestEachTokenOpensOnlyItsOwnRoutesAndIsKeptNowhere(t *testing.T) {
	onBoth(t, func(t *testing.T, d *database) {
		a := d.start().owner("a")
		run, token := a.lend(a.agent("deployer", ""))
		eachRoute(a, func(method, path string) {
			path = strings.NewReplacer("{id}", run.text("id"), "{name}", "x").Replace(path)
			switch path {
			case "/healthz", "/openapi.json":
				a.as("").want(200, method, path, nil)
				return
			case "/v1/calls":
				a.want(401, method, path, nil)
			case "/metrics", "/v1/owners", "/v1/owners/x":
				a.want(403, method, path, nil)
			default:
				token.want(401, method, path, nil)
				assert.NotContains(t, a.do(method, path, nil).text("error.message"), "no such route", path)
			}
			a.as("").want(401, method, path, nil)
		})
		cookie := a.want(201, "POST", "/v1/session", nil).header.Get("Set-Cookie")
		secrets := []string{d.admin, a.token, token.token, strings.Split(strings.TrimPrefix(cookie, "adjutant_session="), ";")[0]}

		var everything bytes.Buffer
		db := d.connect()
		defer db.Close()
		for _, table := range []string{"owners", "tokens", "audit", "agents", "runs", "events"} {
			rows, err := db.Query("SELECT * FROM " + table)
			require.NoError(t, err)
			columns, _ := rows.Columns()
			cells := make([]any, len(columns))
			for i := range cells {
				cells[i] = new(sql.NullString)
			}
			for rows.Next() {
				require.NoError(t, rows.Scan(cells...))
				for _, cell := range cells {
					everything.WriteString(cell.(*sql.NullString).String)
				}
			}
			require.NoError(t, rows.Close())
		}
		fmt.Fprintf(&everything, "%s %s %s", a.log.String(), a.get("/v1/runs").body, a.as(d.admin).get("/metrics").body)
		assert.Contains(t, everything.String(), run.text("id"))
		for _, secret := range secrets {
			assert.NotContains(t, everything.String(), secret[len(secret)-20:])
		}

		replaced, err := d.command("token", "a").Output()
		require.NoError(t, err)
		a.want(401, "GET", "/v1/session", nil)
		a.as("").want(401, "GET", "/v1/session", nil, "Cookie", "adjutant_session="+secrets[3])
		assert.Equal(t, "a", a.as(strings.TrimSpace(string(replaced))).get("/v1/session").text("owner.name"))
	})
}

func TestACookieChangesNothingWithoutTheConsolesProof(t *testing.T) {
	t.Parallel()
	a := newSQLite(t).start().owner("a")
	session := a.want(201, "POST", "/v1/session", nil)
	cookie, err := http.ParseSetCookie(session.header.Get("Set-Cookie"))
	require.NoError(t, err)
	assert.True(t, cookie.HttpOnly)
	assert.Equal(t, http.SameSiteStrictMode, cookie.SameSite)
	page, jar, csrf := a.as(""), cookie.Name+"="+cookie.Value, session.text("csrf")
	agent := object{"name": "x"}
	page.want(200, "GET", "/v1/agents", nil, "Cookie", jar)
	page.want(403, "POST", "/v1/agents", agent, "Cookie", jar)
	page.want(403, "POST", "/v1/agents", agent, "Cookie", jar, "X-CSRF-Token", "guess")
	page.want(403, "POST", "/v1/agents", agent, "Cookie", jar, "X-CSRF-Token", csrf, "Sec-Fetch-Site", "cross-site")
	page.want(201, "POST", "/v1/agents", agent, "Cookie", jar, "X-CSRF-Token", csrf, "Sec-Fetch-Site", "same-origin")
	a.as(cookie.Value).want(401, "GET", "/v1/agents", nil)
	page.want(204, "DELETE", "/v1/session", nil, "Cookie", jar, "X-CSRF-Token", csrf)
	page.want(401, "GET", "/v1/agents", nil, "Cookie", jar)
}

func TestBadRequestsAreRefusedWithTheirCause(t *testing.T) {
	onBoth(t, func(t *testing.T, d *database) {
		a := d.start().owner("a")
		a.service("checkout")
		runs := "/v1/agents/" + a.agent("deployer", "") + "/runs"
		for _, c := range []struct {
			path, body string
			status     int
			says       string
		}{
			{"/v1/agents", ``, 400, "empty"},
			{"/v1/agents", `{"name": "x",}`, 400, "invalid character '}'"},
			{"/v1/agents", `{"name": "x"} {}`, 400, "goes on after"},
			{"/v1/agents", `{"nam": "x"}`, 400, `unknown field "nam"`},
			{"/v1/agents", `{"name": 1}`, 400, "cannot be this number"},
			{"/v1/agents", "{\"name\": \"caf\xe9\"}", 400, "not UTF-8"},
			{"/v1/agents", `{"name": "a\u0000b"}`, 400, "1 to 64 letters"},
			{"/v1/agents", `{"name": "deployer"}`, 409, "already"},
			{"/v1/agents", `{"name": "x", "policy": "grant: {}"}`, 400, `"grants"`},
			{"/v1/agents", `{"name": "` + strings.Repeat("x", 1<<20) + `"}`, 413, "at most 1 MiB"},
			{"/v1/agents", "\ufeff{\r\n\r\n\"Name\": \"saved\"}\r\n", 201, ""},
			{runs + "?wait=soon", `{}`, 400, "wait must be a whole number"},
			{runs, `{"expires_in": -1}`, 400, "expires_in"},
			{runs, `{"resources": [{"name": "checkout", "actions": ["explode"]}]}`, 400, `no action named "explode"`},
			{runs + "?wait=60", `{"code": "\"\u0000\".size"}`, 201, ""},
		} {
			assert.Contains(t, a.want(c.status, "POST", c.path, []byte(c.body)).text("error.message"), c.says)
		}
	})
}

func TestOverloadGets429AndARevocationStillWorks(t *testing.T) {
	t.Parallel()
	d := newSQLite(t)
	a := d.start("--max-runs", "5").owner("a")
	b, running := a.owner("b"), []reply{}
	for i := range 4 {
		running = append(running, a.begin(a.agent(fmt.Sprint("agent", i), ""), forever))
	}
	fifth := a.agent("fifth", "")
	assert.Equal(t, "1", a.want(429, "POST", "/v1/agents/"+fifth+"/runs", object{"code": "1"}).header.Get("Retry-After"))
	assert.Equal(t, "ok", b.run(b.agent("other", ""), "1").text("status"), "one owner cannot take every place")

	slow := d.start("--rate", "0.001").as(a.token)
	slow.get("/v1/agents")
	slow.want(429, "GET", "/v1/agents", nil)
	slow.as(b.token).get("/v1/agents")
	assert.Equal(t, "revoked", slow.revoke(running[0]).text("status"))
}

func TestLargeListsComeInPages(t *testing.T) {
	t.Parallel()
	a := newSQLite(t).start().owner("a")
	for i := range 11 {
		a.want(200, "PUT", fmt.Sprint("/v1/resources/big", i+10), object{"document": object{"x": strings.Repeat("x", 900_000)}, "actions": object{"look": "read"}})
	}
	first := a.get("/v1/resources")
	assert.Len(t, first.list("resources"), 10)
	assert.Equal(t, "big19", first.text("next"))
	assert.Equal(t, "big20", a.get("/v1/resources?after=big19").text("resources.0.name"))
}
