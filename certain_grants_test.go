package adjutant_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
)

// A partlyGranted host may reach one of two servers, run echo, and read one variable.
type partlyGranted struct {
	granted string
	names   *strings.Replacer
}

func newPartlyGranted(t *testing.T) *partlyGranted {
	address := func() *url.URL {
		server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
		t.Cleanup(server.Close)
		u, err := url.Parse(server.URL)
		require.NoError(t, err)
		return u
	}
	good, bad := address(), address()
	t.Setenv("SHADE", "blue")
	t.Setenv("TINT", "red")
	return &partlyGranted{good.Host, strings.NewReplacer("GOOD_PORT", good.Port(), "BAD_PORT", bad.Port(), "GOOD", good.String(), "BAD", bad.String(), "HOST", good.Hostname())}
}

// eval runs scripts in turn, and returns the last one's result and whether the file is left.
func (h *partlyGranted) eval(t *testing.T, sources ...string) (result *adjutant.Result, kept bool) {
	dir := t.TempDir()
	file := filepath.Join(dir, "a.txt")
	require.NoError(t, os.WriteFile(file, []byte("precious"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, ".env"), []byte("TINT=a"), 0o600))
	policy, err := ifc.ParsePolicy("policy.json", fmt.Appendf(nil, `{
		"risk_flow_rules": [{"action": "Allow"}], "action_rules": [{"action": "Allow"}],
		"grants": {"read": ["."], "write": ["."], "delete": ["."], "net": [%q], "run": ["echo"], "env": ["SHADE"]}
	}`, h.granted), dir)
	require.NoError(t, err)
	handler := effects.OS(effects.Options{Dir: dir})
	in, err := adjutant.New(adjutant.Config{Policy: policy, Decide: deny, Effects: handler, Value: adjutant.ValueDropped})
	require.NoError(t, err)
	for _, source := range sources {
		result, _ = in.Eval(t.Context(), "turn.rb", `require "net/http"; require "open-uri"; require "open3"; `+h.names.Replace(source))
	}
	require.NoError(t, in.Close())
	require.NoError(t, handler.Close())
	_, err = os.Stat(file)
	return result, err == nil
}

func TestAScriptThatLacksAGrantIsRefused(t *testing.T) {
	h := newPartlyGranted(t)
	const net = `is not granted: run with --allow-net "HOST:BAD_PORT"`
	for ending, want := range map[string]string{
		`Net::HTTP.get(URI("BAD/a"))`:                                                         net,
		`Net::HTTP.post(URI.parse("BAD/#{x.size}"), x)`:                                       net,
		`URL = URI.join("BAD", "/a"); Net::HTTP.post_form(URL, a: x)`:                         net,
		`u = URI("BAD"); u.query = "a=1"; Net::HTTP.get_response(u)`:                          net,
		`u = URI("BAD"); Net::HTTP.start(u.host, u.port) { |h| h.get("/") }`:                  net,
		`u = URI("BAD"); h = Net::HTTP.new(u.host, u.port); h.request(Net::HTTP::Get.new(u))`: net,
		`Net::HTTP.get("HOST", "/", BAD_PORT)`:                                                net,
		`URI.open("BAD/a").read`:                                                              net,
		`def send_it(x) = Net::HTTP.post(URI("BAD"), x); send_it(x)`:                          net,
		`begin; Net::HTTP.get(URI("BAD")); rescue => e; warn e.message; exit 1; end`:          net,
		`system("ls", x)`:                      `--allow-run "ls"`,
		"`ls #{x}`":                            `--allow-run "ls"`,
		`Open3.capture2("ls -l")`:              `--allow-run "ls"`,
		`IO.popen(["ls", x]).read`:             `--allow-run "ls"`,
		`system("echo a | echo b")`:            `--allow-run "sh"`,
		`Open3.popen3("ls") { |i, o| o.read }`: `--allow-run "ls"`,
		`ENV.fetch("TINT")`:                    `--allow-env "TINT"`,
		`system("echo", out: "b")`:             "redirecting a program to a path is not available here",
		`IO.popen("echo", "w") { it.puts x }`:  "writing to IO.popen is not available here",
	} {
		result, kept := h.eval(t, moveAway+ending)
		require.NotNil(t, result.Error, ending)
		assert.True(t, result.Error.NotStarted && kept, ending)
		assert.Contains(t, result.Error.Message+"; "+result.Error.Hint, h.names.Replace(want), ending)

		ran, kept := h.eval(t, "exit if ARGV.any?;"+moveAway+ending)
		assert.False(t, kept, ending)
		if !strings.Contains(ending, "exit 1") && assert.NotNil(t, ran.Error, ending) {
			assert.Equal(t, fmt.Sprint(ran.Status, ran.Error.Class, ran.Error.Code), fmt.Sprint(result.Status, result.Error.Class, result.Error.Code), ending)
		}
	}
}

// Each ending succeeds, whether it follows its beginning in one script or in the next.
func TestAScriptThatMayHaveItsGrantsIsNotRefused(t *testing.T) {
	h := newPartlyGranted(t)
	const bad, get = `u = URI("BAD/a"); `, `Net::HTTP.get(u)`
	for _, c := range [][2]string{
		{`u = URI("GOOD/a")`, get},
		{bad + `u.port = GOOD_PORT`, get},
		{bad + `v = u; v.port = GOOD_PORT`, get},
		{bad + `[u].each { it.port = GOOD_PORT }`, get},
		{bad + `u.port += GOOD_PORT - BAD_PORT`, get},
		{bad + `u.port, _ = GOOD_PORT, 1`, get},
		{bad + `u.send(:port=, GOOD_PORT)`, get},
		{bad + `u.send(%w[po rt=].join, GOOD_PORT)`, get},
		{bad + `u.method(:port=).call(GOOD_PORT)`, get},
		{bad + `:port=.to_proc.call(u, GOOD_PORT)`, get},
		{bad + `u.instance_eval { self.port = GOOD_PORT }`, get},
		{bad + `eval "u.port = GOOD_PORT"`, get},
		{bad + `u.merge!("GOOD/b")`, get},
		{bad + `u = u.merge("GOOD/b")`, get},
		{bad + `u += "GOOD/b"`, get},
		{bad + `u = URI.join(u, "GOOD/b")`, get},
		{bad + `u = URI.join(u, "//HOST:GOOD_PORT/b")`, get},
		{bad + `u = URI(u.to_s.sub("BAD_PORT", "GOOD_PORT"))`, get},
		{bad + `u = URI("GOOD") if u.port > 0`, get},
		{bad + `u = [u, URI("GOOD")].last`, get},
		{bad + `u = {u => URI("GOOD")}[u]`, get},
		{bad + `u = u.then { URI("GOOD") }`, get},
		{bad + `u = [u].map { it.merge("GOOD") }.first`, get},
		{bad + `u = [u, "GOOD"].inject(:+)`, get},
		{bad + `u = u.class.build(host: "HOST", port: GOOD_PORT)`, get},
		{bad + `u = [u, URI::HTTP.build(host: "HOST", port: GOOD_PORT)].last`, get},
		{bad + `u = [u, Marshal.load(Marshal.dump(URI("GOOD")))].last`, get},
		{`u = nil; 2.times { |n| u = n == 0 ? URI("BAD") : URI::HTTP.build(host: "HOST", port: GOOD_PORT) }`, get},
		{`u = URI::HTTP.build(host: "HOST", port: GOOD_PORT); all = [u]; 2.times { all << URI("BAD") }; u = all[0]`, get},
		{`def wrap(u) = [u].first; u = wrap(URI("BAD")); u = wrap(u + "GOOD")`, get},
		{`u = [URI("BAD")].sum(URI("BAD")) { "GOOD" }`, get},
		{bad + `u = u.public_send(:merge, "GOOD")`, get},
		{bad + `u = u.route_to("GOOD")`, `Net::HTTP.get(URI("BAD") + u)`},
		{bad + `u = u.normalize.merge(URI("GOOD"))`, get},
		{bad + `u = u.coerce("GOOD").first`, get},
		{bad + `u = u.dup.clone.itself.tap { it.instance_variable_set(:@port, GOOD_PORT) rescue it.port = GOOD_PORT }`, get},
		{bad + `u = u.dup.tap { it.port = GOOD_PORT }`, get},
		{`u = URI("http://localhost:GOOD_PORT"); u.host.replace("HOST")`, get},
		{`s = +"BAD"; s.replace("GOOD"); u = URI(s)`, get},
		{`s = +"BAD"; s << "@HOST:GOOD_PORT"; u = URI(s)`, get},
		{`s = "@HOST:GOOD_PORT".dup; u = URI("BAD#{s}")`, get},
		{`def URI(_) = ::URI.parse("GOOD"); ` + bad, get},
		{`def (Net::HTTP).get(_) = 1; ` + bad, get},
		{bad, `begin; ` + get + `; rescue SecurityError, StandardError; end`},
		{bad, get + ` if ARGV.any?`},
		{bad, `Net::HTTP.new(u.host, u.port).read_timeout = 1`},
		{bad, `Net::HTTP.start(u.host, u.port) { 1 }`},
		{bad, `Net::HTTP.start(u.host, GOOD_PORT) { it.request(Net::HTTP::Get.new(u)) }`},
		{bad + `a = Net::HTTP.new(u.host, u.port); b = Net::HTTP.new("HOST", GOOD_PORT)`, `b.get("/")`},
		{`Net::HTTP.new("HOST", BAD_PORT); b = Net::HTTP.new(*["HOST", GOOD_PORT])`, `b.get("/")`},
		{`Net::HTTP.new("HOST", BAD_PORT); b = Net::HTTP.send(:new, "HOST", GOOD_PORT)`, `b.get("/")`},
		{`class Own < Net::HTTP; def initialize(*) = super("HOST", GOOD_PORT); end`, `Own.new("HOST", BAD_PORT).get("/")`},
		{``, `Net::HTTP.get("HOST", "/", GOOD_PORT)`},
		{``, `Net::HTTP.get(URI("GOOD"), {"A" => "b"})`},
		{bad + `u.port = GOOD_PORT`, `u.read; URI.open(u).read`},
		{bad + `class URI::HTTP; def move = self.port = GOOD_PORT; end; u.move`, get},
		{``, `system("echo a"); system("echo", "a | b"); system("echo 'a | b'"); system({"A" => "b"}, "echo")`},
		{``, `system("'echo' a"); system(" echo"); system(["echo", "ls"]); system("ec#{"ho"}"); system(*%w[echo a])`},
		{`c = +"ls"; c.replace("echo")`, `system(c)`},
		{`def system(*) = 1`, `system("ls")`},
		{``, `system("echo", out: File::NULL, err: :out); system("echo", out: "/dev/null"); system("echo a 2>&1"); system("echo a >/dev/null")`},
		{``, `File.open("b", "w") { system("echo", out: it) }; IO.popen("echo", "r").read; IO.popen({"A" => "w"}, "echo a").read`},
		{``, `ENV.fetch("SHADE"); ENV.fetch("TINT", 1); ENV.fetch("TINT") { 1 }; ENV.fetch("TINT") if ENV.key?("TINT")`},
		{`ENV["TINT"] = "a"`, `ENV.fetch("TINT")`},
		{`ENV["TINT"] ||= "a"`, `ENV.fetch("TINT")`},
		{`ENV.store("TINT", "a")`, `ENV.fetch("TINT")`},
		{`ENV.update("TINT" => "a")`, `ENV.fetch("TINT")`},
		{`ENV.merge!("TINT" => "a")`, `ENV.fetch("TINT")`},
		{`ENV[%w[TI NT].join] = "a"`, `ENV.fetch("TINT")`},
		{`eval 'ENV["TINT"] = "a"'`, `ENV.fetch("TINT")`},
		{`require "dotenv/load"`, `ENV.fetch("TINT")`},
		{`require "dotenv"; Dotenv.load`, `ENV.fetch("TINT")`},
		{`require "dotenv"; Dotenv.overload`, `ENV.fetch("TINT")`},
		{`ENV.replace("TINT" => "a")`, `ENV.fetch("TINT")`},
		{`ENV.send(:[]=, "TINT", "a")`, `ENV.fetch("TINT")`},
		{`[["TINT", "a"]].each { |pair| ENV.store(*pair) }`, `ENV.fetch("TINT")`},
		{`def ENV.fetch(_) = 1`, `ENV.fetch("TINT")`},
	} {
		for _, sources := range [][]string{{moveAway + c[0] + "\n" + c[1]}, {c[0], moveAway + c[1]}} {
			result, kept := h.eval(t, sources...)
			assert.Nil(t, result.Error, sources)
			assert.False(t, kept, sources)
		}
	}
}
