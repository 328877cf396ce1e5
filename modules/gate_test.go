package modules_test

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// A witness sees both the gate's decisions and the handler's work, and notes
// any work that no decision covers.
type witness struct {
	*effects.Memory
	profiles map[string][]risk.Tag
	allowed  []ifc.LoggedEffect
	decided  map[string]bool
	faults   []string
}

func (w *witness) Record(e ifc.Event) error {
	if e.Type != ifc.DecisionEvent {
		return nil
	}
	if e.Decision.Rule == "assessment" {
		w.faults = append(w.faults, e.Decision.Call+" was not in the assessment")
	}
	if e.Decision.Outcome != ifc.Allowed {
		return nil
	}
	w.decided[e.Decision.Call] = true
	for _, logged := range e.Effects {
		if logged.Tag != risk.WritesOutput && !slices.Contains(w.profiles[e.Decision.Call], logged.Tag) {
			w.faults = append(w.faults, fmt.Sprintf("%s lacks the tag %s", e.Decision.Call, logged.Tag))
		}
	}
	w.allowed = append(w.allowed, e.Effects...)
	return nil
}

func (w *witness) need(tag risk.Tag, subject string) {
	if !slices.ContainsFunc(w.allowed, func(e ifc.LoggedEffect) bool { return e.Tag == tag && e.Subject.Name == subject }) {
		w.faults = append(w.faults, fmt.Sprintf("%s on %q did not pass the gate", tag, subject))
	}
}

func (w *witness) File(ctx context.Context, op effect.FileOp) (effect.FileResult, error) {
	switch op.Op {
	case effect.Resolve, effect.Labels, effect.Unlock:
	case effect.Stat, effect.List, effect.ReadLink, effect.Links: // a call is planned before it is judged, but only inside the grants
		if !strings.HasPrefix(op.Path, "/workspace") && !strings.HasPrefix(op.Path, "/tmp/adjutant-") {
			w.need(risk.ReadsFiles, op.Path)
		}
	case effect.Read: // the start of a granted file is searched for a private key before it is judged
		if op.Offset > 0 || !strings.HasPrefix(op.Path, "/workspace") && !strings.HasPrefix(op.Path, "/tmp/adjutant-") {
			w.need(risk.ReadsFiles, op.Path)
		}
	case effect.Lock:
		w.need(risk.ReadsFiles, op.Path)
	case effect.Remove, effect.Rmdir:
		if !strings.HasPrefix(op.Path, "/tmp/adjutant-") { // clearing up the private folder
			w.need(risk.DeletesFiles, op.Path)
		}
	case effect.Rename:
		w.need(risk.DeletesFiles, op.Path)
		w.need(risk.WritesFiles, op.Target)
	default:
		w.need(risk.WritesFiles, op.Path)
	}
	return w.Memory.File(ctx, op)
}

func (w *witness) HTTP(_ context.Context, req effect.Request) (effect.Response, error) {
	u, err := url.Parse(req.URL)
	if err != nil {
		return effect.Response{}, err
	}
	w.need(risk.NetworkEgress, u.Host)
	return effect.Response{Status: 200}, nil
}

func (w *witness) Run(_ context.Context, cmd effect.Command) (effect.Exit, error) {
	w.need(risk.ExecutesCode, cmd.Program)
	return effect.Exit{}, nil
}

// receivers makes an instance of each class for which allocate will not do.
var receivers = map[string][]string{
	"IO":       {"$stdout", "$stdin"},
	"File":     {`File.open("file", "r+")`},
	"Tempfile": {`Tempfile.new("t", ".")`},
	"Dir":      {`Dir.new("folder")`},
	"Pathname": {`Pathname("file")`, `Pathname("folder")`, `Pathname("new")`, `Pathname("../outside")`},
	"ARGF":     {`(ARGV << "file"; ARGF)`},
	"main":     {"self"},
	"ENV":      {"ENV"},
	"String":   {`+"file"`},
	"Array":    {`["file"]`},
	"Hash":     {`{ "file" => "new" }`},
	"Integer":  {"1"},

	"Net::HTTP": {`Net::HTTP.new("site.test")`},
}

// argumentLists are chosen so that every risky native gets as far as the gate with one.
var argumentLists = [][]string{
	{},
	{`"file"`}, {`"folder"`}, {`"new"`}, {`"../outside"`}, {`"http://site.test/"`}, {"1"}, {`{ "A" => "b" }`},
	{`Net::HTTP::Get.new("/")`},
	{`"file"`, `"new"`}, {`"folder"`, `"new"`}, {`"new"`, `"w"`}, {`"file"`, "1"}, {"1", `"file"`}, {"1", "1"},
	{`"http://site.test/"`, `"x"`}, {`"http://site.test/"`, "{}"},
	{"1", "1", `"file"`}, {`"http://site.test/"`, `"r"`, "{}"},
}

// callsOf writes calls of n, each of which rescues whatever it raises.
func callsOf(n *rt.Native) (calls []string) {
	cut := strings.IndexAny(n.Name, ".#")
	owner, name := n.Name[:max(cut, 0)], n.Name[cut+1:]
	selves := receivers[owner]
	switch {
	case n.Owner == rt.KernelModule:
		selves = []string{"Object.new"}
	case cut < 0:
		selves = []string{"Kernel"}
	case n.Name[cut] == '.' && (selves == nil || n.Owner.Attached().RawKind() == rt.KindClass):
		selves = []string{owner}
	case selves != nil:
	case n.Owner.IsModule():
		selves = []string{"Object.new.extend(" + owner + ")"}
	default:
		selves = []string{owner + ".allocate"}
	}
	for _, self := range selves {
		for _, args := range argumentLists {
			if len(args) >= n.Min && len(args) <= n.Max {
				list := strings.Join(append([]string{fmt.Sprintf(":%q", name)}, args...), ", ")
				calls = append(calls, fmt.Sprintf("begin; (%s).__send__(%s) { $odd = !$odd }; rescue Exception; end", self, list))
			}
		}
	}
	return calls
}

// throughHandle reports whether a method uses a stream that was judged when it was opened.
func throughHandle(name string) bool {
	return strings.HasPrefix(name, "File#") || strings.HasPrefix(name, "IO#") ||
		slices.Contains([]string{"Tempfile#size", "ARGF.seek", "ARGF.sysseek", "ARGF.pread"}, name)
}

func TestNoNativeReachesTheHandlerAroundTheGate(t *testing.T) {
	libraries := append([]*rt.Library{modules.Core()}, new(modules.Registry).All()...)
	profiles, decided := map[string][]risk.Tag{}, map[string]bool{}
	for _, library := range libraries {
		library.Declare()
		for _, n := range library.Natives() {
			if n.Profile != nil {
				profiles[n.Name] = n.Profile.Tags
			}
		}
	}
	policy := parsePolicy(t, `{
		"risk_flow_rules": [{"action": "Allow"}],
		"grants": {"read": ["."], "write": ["."], "delete": ["."], "net": ["site.test"], "run": ["file"], "env": ["*"]}
	}`, "/workspace")

	run := func(library *rt.Library, source string) {
		w := &witness{Memory: &effects.Memory{Env: map[string]string{"HOME": "/workspace", "STAGE": "test"}}, profiles: profiles, decided: decided}
		for _, name := range []string{"file", "folder/file", "../outside"} {
			require.NoError(t, w.WriteFile(name, "1\n"))
		}
		in := interpreter(t, policy, w, adjutant.Config{Audit: w, Limits: ifc.Limits{MaxSteps: 20_000, Timeout: time.Minute}})
		if library != rt.Core() {
			source = fmt.Sprintf("require %q; %s", library.Names[0], source)
		}
		result, _ := in.Eval(t.Context(), "test.rb", source)
		if result.Error != nil && result.Status != adjutant.StatusLimit {
			assert.NotContains(t, []string{"internal-error", "unknown-library"}, result.Error.Code, source)
			assert.NotEqual(t, adjutant.StatusSyntaxError, result.Status, source)
		}
		assert.Empty(t, w.faults, source)
	}
	for _, library := range libraries {
		for _, n := range library.Natives() {
			calls := callsOf(n)
			if n.Profile == nil && n.Delegates == nil {
				calls = []string{strings.Join(calls, "\n")} // no decision of one could cover for another
			}
			for _, call := range calls {
				run(library, call)
			}
		}
	}
	for name := range profiles {
		assert.True(t, decided[name] || throughHandle(name), "%s never reached the gate: give it a receiver or arguments", name)
	}
}
