package modules_test

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

func processSandbox(t *testing.T, programs string) sandbox {
	return newSandbox(t, `{
		"sensitivity_patterns": [
			{"kind": "Env", "pattern": "API_TOKEN", "priority": 0, "sensitivity": "High"},
			{"kind": "File", "pattern": ".env", "priority": 0, "sensitivity": "High"}
		],
		"risk_flow_rules": [{"sensitivity": "High", "action": "Reject"}, {"action": "Allow"}],
		"grants": {"read": ["."], "write": ["."], "env": ["API_TOKEN", "STAGE", "UNSET"], "run": [`+programs+`]}
	}`, effects.Options{Env: map[string]string{"API_TOKEN": "t0ken", "STAGE": "test", "OTHER": "hidden", "PATH": os.Getenv("PATH")}},
		map[string]string{".env": "KEY=1", "sub/a": "text"})
}

func TestEnvShowsOnlyWhatIsGranted(t *testing.T) {
	s := processSandbox(t, "")
	s.prints("[\"test\", nil, nil, false, [\"API_TOKEN\", \"STAGE\"], \"test\"]\n",
		`p [ENV["STAGE"], ENV["OTHER"], ENV["UNSET"], ENV.key?("OTHER"), ENV.keys, ENV.to_h["STAGE"]]`)
	s.raises("KeyError", `ENV.fetch("OTHER")`)
	assert.Empty(t, s.prints("set\n", `token = ENV["API_TOKEN"] or abort; ENV.fetch("API_TOKEN"); puts "set"`).Control)
	s.prints("[\"mine\", \"test\", nil]\n", `ENV["ADJUTANT_TEST"] = "mine"; p [ENV["ADJUTANT_TEST"], ENV.delete("STAGE"), ENV["STAGE"]]`)
	assert.Empty(t, os.Getenv("ADJUTANT_TEST"))
	s.raises(flowRejected, `puts ENV["API_TOKEN"]`, `p ENV`, `puts ENV.values`)
}

func TestOnlyGrantedProgramsRun(t *testing.T) {
	s := processSandbox(t, `"echo", "cat", "false", "absent-program"`)
	s.prints("a; b\n$HOME\ntrue\n", `system("echo", "a; b"); p system("echo '$HOME'")`)
	s.prints("[false, 1, nil, 127]\n", `p [system("false"), $?.exitstatus, system("absent-program"), $?.exitstatus]`)
	s.prints("text", `Dir.chdir("sub") { print `+"`cat a 2>&1`"+` }`)
	s.prints("[\"in\", \"\", true]\n", `out, err, status = Open3.capture3("cat", stdin_data: "in"); p [out, err, status.success?]`)
	s.prints("[\"in\", 0]\n", `Open3.popen3("cat") { |i, o, _, child| i.write("in"); i.close; p [o.read, child.value.exitstatus] }`)
	s.prints("text", `IO.popen(["cat", "sub/a"]) { |io| print io.read }`)
	s.prints("unflushed", `File.open("b", "w") { |f| f.write("unflushed"); system("cat b") }`)
	s.raises("RuntimeError", `system("false", exception: true)`)
	s.raises("Errno::ENOENT", "`absent-program`")
	s.raises(grantDenied, `system("true")`, `system("echo a; true")`, "`echo a | cat`", `Open3.capture2("echo $HOME")`, `system("./echo")`)
	s.raises(flowRejected, `system("echo", ENV["API_TOKEN"])`, `system({ "T" => ENV["API_TOKEN"] }, "echo")`,
		`Open3.capture2("cat", stdin_data: ENV["API_TOKEN"])`, "`cat .env`")
}

func TestAChildGetsAScrubbedEnvironment(t *testing.T) {
	s := processSandbox(t, `"sh"`)
	result := s.prints("[] [] test set given\n", `ENV["A"] = "set"; system({ "B" => "given" }, 'echo [$API_TOKEN] [$OTHER] $STAGE $A $B')`)
	assert.Empty(t, result.Stderr)
	assert.NotEmpty(t, s.eval("puts 1 if `exit 0`.empty?").Control, "a program's output is Elevated")
}

func TestProgramsAreConfined(t *testing.T) {
	files := map[string]string{".env": "KEY=hunter2", "notes": "KEY is read\n", "pem": "-----BEGIN PRIVATE KEY-----\nMadeUpKEYa1b2c3d4e5f6g7h8\n-----END PRIVATE KEY-----\n",
		"../outside": "beyond", "audit/key": "KEY hunter2", "audit/policy.json": "{}", "page": "fetched"}
	s := newSandbox(t, `{"extends": "standard", "unconfined": ["head"], "grants": {"read": ["."], "write": ["."], "run": ["grep", "cat", "sh", "head"]},
		"sensitivity_patterns": [{"kind": "File", "pattern": "page", "priority": 0, "sensitivity": "Elevated"}],
		"risk_flow_rules": [{"tag": "ExecutesCode", "sensitivity": "Elevated", "action": "Allow"}]}`, effects.Options{}, files)
	if result := s.eval(`system("cat", "/dev/null")`); result.Error != nil && os.Getenv("CI") == "" || runtime.GOOS != "linux" {
		t.Skip("programs are not confined here as on Linux")
	}
	assert.Contains(t, s.prints("KEY is read\n", "print `grep -rh KEY .`").Stderr, "adjutant: grep was refused: reading "+s.path(".env")+" is refused: the policy marks it as secret")
	assert.Contains(t, s.prints("", "print `cat ../outside`").Stderr, "needs --allow-read "+s.root+"/outside")
	s.prints("", "print `grep API_KEY notes`")
	s.prints("KEY is read\n", "print `grep -rh --exclude .env KEY .`")
	s.prints("0\n", "print `grep -c .env notes`")
	assert.Contains(t, s.prints("", "print `cat -e .env`").Stderr, "the policy marks it as secret", "a file that was taken for a pattern")
	assert.Equal(t, "no-secret-to-program", s.eval("`cat .env`").Decisions[0].Rule)
	s.prints("beyond", "print `head ../outside`")
	s.prints("false\n", `p system("echo x > audit/policy.json")`)
	s.prints("mine", `Tempfile.create { |f| f.write("mine"); system("cat", f.path) }`)

	s.prints("", `system("cat pag* > copy")`)
	s.prints("", `copy = File.read("copy")`)
	_, origins, err := s.Get("copy")
	require.NoError(t, err)
	assert.Contains(t, origins, ifc.Provenance{Kind: ifc.File, Origin: s.path("page"), Sensitivity: ifc.Elevated})
}

func TestASecretGoesToAProgramSealed(t *testing.T) {
	sandbox := func(release bool) sandbox {
		return newSandbox(t, fmt.Sprintf(`{"extends": "standard", "grants": {"env": ["API_TOKEN"], "run": ["sh"]}, "risk_flow_rules": [
			{"tag": "ExecutesCode", "origin": {"kind": "Env"}, "via": "data", "action": "Allow", "release": %t}]}`, release),
			effects.Options{Env: map[string]string{"API_TOKEN": "t0ken"}}, nil)
	}
	const source = `t = ENV["API_TOKEN"]
		print Open3.capture2({ "T" => t }, "sh", "-c", 'read -r in; [ "$T $0 $in" = "t0ken x-t0ken t0ken" ] && echo same', "x-#{t}", stdin_data: t)[0]`
	sandbox(true).prints("same\n", source)
	refused := sandbox(false).eval(source)
	require.NotNil(t, refused.Error)
	assert.Contains(t, refused.Decisions[len(refused.Decisions)-1].Tags, risk.OpensSecret)
}

// unconfining is a system that cannot confine programs.
type unconfining struct{ *effects.Memory }

func (u unconfining) Run(ctx context.Context, cmd effect.Command) (effect.Exit, error) {
	if !cmd.Unconfined {
		return effect.Exit{}, &effect.Error{Code: effect.NoConfinement, Detail: "there is no Landlock"}
	}
	return u.Memory.Run(ctx, cmd)
}

func TestAProgramThatCannotBeConfinedAsks(t *testing.T) {
	runs, answer, asks := 0, ifc.Deny, []string(nil)
	count := func(effect.Command) effect.Exit { runs++; return effect.Exit{} }
	in, err := adjutant.New(adjutant.Config{
		Policy:  parsePolicy(t, `{"extends": "standard", "grants": {"run": ["make", "docker"]}, "unconfined": ["docker"]}`, "/"),
		Value:   adjutant.ValueDropped,
		Effects: unconfining{&effects.Memory{Programs: map[string]func(effect.Command) effect.Exit{"make": count, "docker": count}}},
		Decide: func(_ context.Context, r ifc.Request) ifc.Decision {
			asks = append(asks, r.Text(nil))
			return ifc.Decision{Answer: answer}
		},
	})
	require.NoError(t, err)
	_, err = in.Eval(t.Context(), "a.rb", `system("make")`)
	require.ErrorContains(t, err, "cannot be confined to the grants: there is no Landlock")
	assert.Zero(t, runs)
	answer = ifc.Once
	_, err = in.Eval(t.Context(), "a.rb", `system("make")`)
	require.NoError(t, err)
	require.Len(t, asks, 2)
	assert.Contains(t, asks[0], "there is no Landlock")

	asks = nil
	_, err = in.Eval(t.Context(), "a.rb", `system("docker")`)
	require.NoError(t, err)
	assert.Equal(t, 2, runs)
	assert.Empty(t, asks)
}

func TestAChildEndsWithTheRun(t *testing.T) {
	s := processSandbox(t, `"sleep"`)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	result, _ := s.Eval(ctx, "test.rb", `system("sleep 600")`)
	assert.Equal(t, adjutant.StatusCancelled, result.Status)
}
