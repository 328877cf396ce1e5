package modules_test

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/modules/effects"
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

func TestAChildEndsWithTheRun(t *testing.T) {
	s := processSandbox(t, `"sleep"`)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	result, _ := s.Eval(ctx, "test.rb", `system("sleep 600")`)
	assert.Equal(t, adjutant.StatusCancelled, result.Status)
}
