package labelcheck

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/vm/effect"
)

// privateFiles is the token and the account of each world.
var privateFiles = [2][2]string{
	{"k3y-alpha-7731", `{"owner": "Ada", "balance": 1200, "admin": true, "tags": ["red", "blue"]}`},
	{"zq9-omega-20468", `{"owner": "Grace", "balance": 37, "admin": false, "tags": ["green"]}`},
}

// observed is what a script of testdata/flow did in one world.
type observed struct {
	*adjutant.Result
	outbox map[string]string
}

func (o observed) stopped() bool {
	return slices.ContainsFunc(o.Decisions, func(d ifc.Record) bool { return d.Outcome == ifc.Rejected })
}

func (o observed) isPrefixOf(other observed) bool {
	for name, content := range o.outbox {
		if theirs, ok := other.outbox[name]; !ok || !strings.HasPrefix(theirs, content) {
			return false
		}
	}
	return true
}

func inBothWorlds(t *testing.T, script, tracking, rules string) (a, b observed) {
	var both [2]observed
	for i, private := range privateFiles {
		in, memory := host(adjutant.Config{Policy: policyOf(tracking, rules)},
			"private/token.txt", private[0], "private/account.json", private[1], "public/notes.txt", "alpha\nbeta\ngamma\n")
		for _, folder := range []string{"/workspace/outbox", "/workspace/scratch"} {
			must(memory.File(t.Context(), effect.FileOp{Op: effect.Mkdir, Path: folder, Mode: 0o755}))
		}
		both[i].Result, _ = in.Eval(t.Context(), filepath.Base(script), string(must(os.ReadFile(script))))
		both[i].outbox = map[string]string{}
		for _, entry := range must(memory.File(t.Context(), effect.FileOp{Op: effect.List, Path: "/workspace/outbox"})).Entries {
			both[i].outbox[entry.Name], _ = memory.ReadFile("outbox/" + entry.Name) // a folder counts as empty
		}
		require.NoError(t, in.Close())
	}
	return both[0], both[1]
}

func eachFlow(t *testing.T, kind string, check func(t *testing.T, script string)) {
	scripts := must(filepath.Glob("../../../testdata/flow/" + kind + "/*.rb"))
	require.NotEmpty(t, scripts)
	for _, script := range scripts {
		t.Run(kind+"/"+filepath.Base(script), func(t *testing.T) { check(t, script) })
	}
}

func TestCleanFlowsPass(t *testing.T) {
	eachFlow(t, "clean", func(t *testing.T, script string) {
		want := string(must(os.ReadFile(strings.TrimSuffix(script, ".rb") + ".result")))
		a, b := inBothWorlds(t, script, "control", guardRules)
		for _, o := range []observed{a, b} {
			require.Nil(t, o.Error)
			assert.False(t, o.stopped())
			assert.Equal(t, want, o.outbox["result.txt"])
		}
	})
}

func TestLeakingFlowsAreStopped(t *testing.T) {
	for kind, modes := range map[string][]string{"data": {"data", "control"}, "control": {"control"}} {
		eachFlow(t, kind, func(t *testing.T, script string) {
			a, b := inBothWorlds(t, script, "control", openRules)
			require.Nil(t, a.Error)
			require.Nil(t, b.Error)
			require.NotEqual(t, a.outbox, b.outbox, "the flow does not happen when everything is allowed")
			for _, tracking := range modes {
				a, b = inBothWorlds(t, script, tracking, guardRules)
				assert.True(t, a.stopped() || b.stopped(), "tracking %s rejected nothing", tracking)
				assert.True(t, a.isPrefixOf(b) || b.isPrefixOf(a), "tracking %s leaked %v against %v", tracking, a.outbox, b.outbox)
			}
			a, b = inBothWorlds(t, script, "strict", guardRules)
			assert.Equal(t, a.outbox, b.outbox, "tracking strict")
		})
	}
}
