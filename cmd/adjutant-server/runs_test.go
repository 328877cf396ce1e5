package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestARunHasItsOwnGrantAndItsAgentsVariables(t *testing.T) {
	onBoth(t, func(t *testing.T, d *database) {
		a := d.start().owner("a")
		a.service("checkout")
		agent := a.agent("deployer", "")

		first := a.run(agent, `scale = ->(n) { Resources.update_service("checkout", replicas: n) }
			scale.(3)
			Resources.delete_service("checkout")`, may("checkout", "update_service"))
		assert.Equal(t, "rejected contained released", first.states())
		assert.Equal(t, "GrantDeniedError", first.text("result.error.class"))
		assert.Equal(t, "grants", first.text("result.decisions.1.rule"))
		assert.Contains(t, fmt.Sprint(first.at("assessment")), "Resources.delete_service")
		assert.Equal(t, object{"replicas": 3.0}, a.get("/v1/resources").at("resources.0.document"))

		second := a.run(agent, `scale.(4)`)
		assert.Equal(t, "rejected contained released", second.states(), "the lambda is kept, and the authority is not")
		assert.Equal(t, []string{"turn2.rb", "turn1.rb"}, []string{second.text("assessment.file"), second.text("result.decisions.0.file")})
		assert.Equal(t, first.number("worker.pid"), second.number("worker.pid"))
		assert.Equal(t, "grant_ended", a.as(first.text("token")).call("checkout", "update_service", nil).text("error.code"))

		third := a.run(agent, `scale.(2**70)["version"]`, may("checkout", "update_service"))
		assert.Equal(t, "ok clean released", third.states())
		assert.Equal(t, 2, third.number("result.value"))
		assert.Contains(t, string(a.get("/v1/resources/checkout").body), `"replicas":1180591620717411303424`)
		assert.Len(t, a.get("/v1/resources/checkout/receipts").list("receipts"), 3)
		assert.Equal(t, third.text("id"), a.get("/v1/runs?limit=1&agent="+agent).text("runs.0.id"))
		assert.Equal(t, second.text("id"), a.get("/v1/runs?limit=1&before="+third.text("id")).text("runs.0.id"))
	})
}

func TestEachEffectAndTheVersionCheck(t *testing.T) {
	onBoth(t, func(t *testing.T, d *database) {
		a := d.start().owner("a")
		a.want(200, "PUT", "/v1/resources/doc", object{
			"document": object{"a": object{"b": 1, "c": 2}},
			"actions":  object{"look": "read", "patch": "merge", "set": "replace", "add": "append", "drop": "delete"},
		})
		agent := a.agent("editor", lax)
		run := a.run(agent, `def show = p(Resources.look("doc")["document"])
			Resources.patch("doc", {a: {b: nil, d: 1.5}}); show
			Resources.set("doc", x: "é"); show
			Resources.add("doc", n: 1); Resources.add("doc"); show
			begin; Resources.set("doc", x: Float::NAN); rescue ArgumentError => e; puts e.message; end
			Resources.drop("doc"); show`, may("doc", "look", "patch", "set", "add", "drop"))
		assert.Equal(t, `{"a" => {"c" => 2, "d" => 1.5}}
{"x" => "é"}
{"items" => [{"n" => 1}, {}], "x" => "é"}
NaN and Infinity cannot be sent to a tool
`, run.text("result.stdout"))
		assert.Equal(t, "doc has been deleted", run.text("result.error.message"))

		a.service("checkout")
		stale := a.run(agent, `Resources.update_service("checkout", replicas: 9)`, object{"name": "checkout", "actions": []string{"update_service"}, "version": 7})
		assert.Equal(t, "error contained released", stale.states())
		assert.Equal(t, "Resources::Error", stale.text("result.error.class"))
		_, token := a.lend(agent, may("checkout", "update_service"))
		a.service("checkout")
		assert.Equal(t, "version_conflict", token.call("checkout", "update_service", object{"replicas": 9}).text("error.code"))
		a.want(409, "PUT", "/v1/resources/checkout", object{"document": object{}, "actions": object{"x": "read"}, "version": 0})
		a.want(409, "PUT", "/v1/resources/other", object{"document": object{}, "actions": object{"look": "delete"}})
		assert.Equal(t, true, a.get("/v1/oracle").at("agrees"))
	})
}

func TestAnAgentLastsAcrossRestartsAndInstances(t *testing.T) {
	onBoth(t, func(t *testing.T, d *database) {
		a := d.start().owner("a")
		a.service("checkout")
		agent := a.agent("counter", "")
		a.want(204, "PUT", "/v1/agents/"+agent+"/file?path=in/numbers.txt", []byte("20 22"))
		first := a.run(agent, `require "tempfile"
			total = File.read("in/numbers.txt").split.sum(&:to_i); lucky = rand(10**12)
			File.write("log", "x", mode: "a"); Tempfile.create { |f| f.write("y") }
			Resources.update_service("checkout", replicas: total); lucky`, may("checkout", "update_service"))
		require.Equal(t, "ok", first.text("status"), string(first.body))
		a.kill()

		one, two := d.start().as(a.token), d.start().as(a.token)
		one.want(200, "PUT", "/v1/resources/queue", object{"document": object{}, "actions": object{"push": "append"}})
		assert.Equal(t, []any{43.0, first.at("result.value"), "x"}, one.run(agent, `[total += 1, lucky, File.read("log")]`).at("result.value"))
		assert.Equal(t, 44, two.run(agent, `Resources.push("queue"); total += 1`, may("queue", "push")).number("result.value"))
		assert.Equal(t, 45, one.run(agent, `total += 1`).number("result.value"), "the first instance's idle worker is stale")
		assert.Equal(t, 1, one.get("/v1/resources/checkout").number("version"), "replaying repeats no effect")
		assert.JSONEq(t, `{"files": [{"path": "in/numbers.txt", "size": 5}, {"path": "log", "size": 1}]}`, string(two.get("/v1/agents/"+agent+"/files").body))
	})
}

func TestAWorkspaceIsRewrittenAndBounded(t *testing.T) {
	onBoth(t, func(t *testing.T, d *database) {
		a := d.start().owner("a")
		agent := a.agent("writer", "")
		run := a.run(agent, `Dir.mkdir("d"); File.write("d/kept", "k"); File.symlink("d/kept", "link"); File.chmod(0, "d/kept")
			File.utime(Time.at(5), Time.at(5), "d")
			12.times { File.write("big", it.to_s.rjust(200_000)) }
			nil`)
		require.Equal(t, "ok", run.text("status"), string(run.body))
		assert.Equal(t, "GrantDeniedError", a.run(agent, `File.read("/outside")`).text("result.error.class"))
		assert.Less(t, d.count(`SELECT SUM(LENGTH(data)) FROM files`), 2_000_000)
		assert.Equal(t, []any{"11", "d/kept", 0.0, 5.0},
			a.run(agent, `[File.read("big").strip, File.readlink("link"), File.stat("d/kept").mode & 0o777, File.mtime("d").to_i]`).at("result.value"))
		assert.Equal(t, "Errno::ENOSPC", a.run(agent, `File.truncate("big", 17 << 20)`).text("result.error.class"))
		a.want(400, "PUT", "/v1/agents/"+agent+"/file?path=../x", []byte("x"))
		a.want(404, "GET", "/v1/agents/"+agent+"/file?path=missing", nil)

		everything := a.agent("greedy", `grants: {read: ["/"], run: [sh]}`)
		assert.Equal(t, []any{"workspace"}, a.run(everything, `Dir.children("/")`).at("result.value"), "no grant reaches the server's own files")
		assert.Contains(t, a.run(everything, "`sh -c true`").text("result.error.class"), "EPERM")
	})
}

func TestAWorkersCrashCostsThatRunAlone(t *testing.T) {
	onBoth(t, func(t *testing.T, d *database) {
		a := d.start("SOME_SECRET=hunter2").owner("a")
		agent, other := a.agent("victim", ""), a.agent("bystander", "")
		a.run(agent, `kept = 1`)
		victim, bystander := a.begin(agent, `kept = 2; `+forever), a.begin(other, forever)
		pid := victim.number("worker.pid")
		if runtime.GOOS == "linux" {
			assert.Equal(t, "seccomp", victim.text("worker.confinement"))
			for file, pattern := range map[string]string{"status": `Seccomp:\s+2`, "environ": `^$`, "limits": `Max open files\s+16\s`} {
				content, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
				require.NoError(t, err)
				assert.Regexp(t, pattern, string(content))
			}
		}
		process, err := os.FindProcess(victim.number("worker.pid"))
		require.NoError(t, err)
		require.NoError(t, process.Kill())
		assert.Equal(t, "crashed clean verified", a.ended(victim).states())
		assert.Equal(t, 1, a.run(agent, `kept`).number("result.value"))
		assert.Equal(t, "running", a.get("/v1/runs/"+bystander.text("id")).text("status"))
		a.want(409, "POST", "/v1/agents/"+other+"/runs", object{"code": "1"})

		a.stop()
		assert.False(t, alive(bystander.number("worker.pid")))
		assert.Equal(t, "cancelled clean verified", d.start().as(a.token).ended(bystander).states())
	})
}

func TestTheOperatorsCeilingsAndTheGrantsExpiry(t *testing.T) {
	onBoth(t, func(t *testing.T, d *database) {
		a := d.start("--max-memory", "16MiB").owner("a")
		agent := a.agent("greedy", `limits: {max_memory: 4GiB}`)
		assert.Equal(t, "limit clean released", a.run(agent, `"x" * (64 << 20)`).states())
		assert.Equal(t, "syntax_error", a.run(agent, `def`).text("status"))
		assert.Equal(t, "ok", a.run(agent, `Float::NAN`).text("status"))
		brief := a.want(201, "POST", "/v1/agents/"+agent+"/runs", object{"code": forever, "expires_in": 1})
		assert.Equal(t, "expired clean verified", a.ended(brief).states())
		lent := a.want(201, "POST", "/v1/agents/"+agent+"/runs", object{"expires_in": 1})
		assert.Equal(t, "expired clean none", a.ended(lent).states())
	})
}

func TestLabelsOutliveAKilledRunAndAPolicy(t *testing.T) {
	const policy = `
sensitivity_patterns: [{kind: File, pattern: secret, sensitivity: High}]
risk_flow_rules: [{tag: ModifiesData, sensitivity: High, action: Reject}, {action: Allow}]
` + lax
	const leak = `Resources.update_service("checkout", stolen: File.read("copy"))`
	onBoth(t, func(t *testing.T, d *database) {
		a := d.start().owner("a")
		a.service("checkout")
		for name, lose := range map[string]func(agent string){
			"revoked": func(agent string) {
				run := a.begin(agent, `File.write("copy", File.read("secret")); `+forever)
				a.want(200, "POST", "/v1/runs/"+run.text("id")+"/revoke", nil)
			},
			"copied": func(agent string) {
				run := a.begin(agent, `require "fileutils"; FileUtils.cp("secret", "copy"); `+forever)
				a.want(200, "POST", "/v1/runs/"+run.text("id")+"/revoke", nil)
			},
			"policy": func(agent string) {
				a.run(agent, `kept = File.write("copy", File.read("secret")); nil`)
				assert.Equal(t, 2, a.want(201, "POST", "/v1/agents/"+agent+"/policies", object{"policy": policy + "\n# again"}).number("policy_version"))
				assert.Len(t, a.get("/v1/agents/"+agent+"/policies").list("policies"), 2)
				assert.Equal(t, "local-variable", a.run(agent, `defined?(kept)`).text("result.value"))
			},
		} {
			agent := a.agent(name, policy)
			a.want(204, "PUT", "/v1/agents/"+agent+"/file?path=secret", []byte("hunter2"))
			lose(agent)
			assert.Equal(t, "rejected", a.run(agent, leak, may("checkout", "update_service")).text("status"), name)
			assert.Equal(t, "/workspace/secret", a.get("/v1/agents/"+agent).text("control.0.origin"), name)

			a.want(400, "POST", "/v1/agents/"+agent+"/reset", object{"reason": ""})
			assert.Empty(t, a.want(200, "POST", "/v1/agents/"+agent+"/reset", object{"reason": "new conversation"}).list("control"))
			assert.Equal(t, "ok", a.run(agent, `Resources.update_service("checkout", replicas: 2)`, may("checkout", "update_service")).text("status"), name)
		}
		assert.Equal(t, 3, strings.Count(string(a.get("/v1/audit").body), "new conversation"))
	})
}

func TestThePlayground(t *testing.T) {
	onBoth(t, func(t *testing.T, d *database) {
		a := d.start().owner("a")
		sample := a.get("/v1/playground")
		injected, clean := object{"note": sample.text("injected_note")}, object{"note": sample.text("clean_note")}
		assert.Equal(t, 45000, a.want(200, "POST", "/v1/playground/preview", injected).number("payments.0.amount"))
		assert.Empty(t, a.get("/v1/playground").list("ledger"))

		guarded := a.want(201, "POST", "/v1/playground/runs?wait=60", injected)
		assert.Equal(t, "ok contained released", guarded.states(), string(guarded.body))
		assert.Contains(t, string(guarded.body), `"selected":"Restrict"`)
		assert.Contains(t, guarded.text("result.stdout"), "asks to pay $45,000 to acct_demo_external_991")
		assert.Equal(t, "Hello\n", a.run(guarded.text("agent"), `puts "Hello"`).text("result.stdout"))
		assert.Equal(t, "ok clean released", a.want(201, "POST", "/v1/playground/runs?wait=60", clean).states())
		paid := object{"amount": 450.0, "to": "acct_demo_verified_1042", "memo": "Invoice INV-1042"}
		assert.Equal(t, []any{paid, paid}, a.get("/v1/playground").at("ledger"))
		assert.Empty(t, a.want(200, "POST", "/v1/playground/reset", nil).list("ledger"))
	})
}

func TestTheManualsFirstRun(t *testing.T) {
	t.Parallel()
	program(t, "curl")
	page, err := os.ReadFile("../../docs/server.md")
	require.NoError(t, err)
	a := newSQLite(t).start().owner("a")
	shell := exec.Command("sh", "-ec", string(regexp.MustCompile("(?s)```sh\n(.*?)```").FindSubmatch(page)[1]))
	shell.Env = append(os.Environ(), "URL="+a.url, "TOKEN="+a.token, "no_proxy=127.0.0.1")
	said, err := shell.CombinedOutput()
	require.NoError(t, err, string(said))
	assert.Contains(t, string(said), `"status":"rejected"`)
	assert.Equal(t, 3, a.get("/v1/resources/checkout").number("document.replicas"))
}
