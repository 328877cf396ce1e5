package adjutant_test

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
)

func deny(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} }

// openInterpreter may do anything inside dir.
func openInterpreter(t testing.TB, dir string) *adjutant.Interpreter {
	t.Helper()
	policy, err := ifc.ParsePolicy("policy.json", []byte(`{
		"risk_flow_rules": [{"action": "Allow"}],
		"grants": {"read": ["."], "write": ["."], "delete": ["."]}
	}`), dir)
	require.NoError(t, err)
	handler := effects.OS(effects.Options{Dir: dir, Location: time.UTC})
	in, err := adjutant.New(adjutant.Config{
		Policy: policy, Decide: deny, Effects: handler, Value: adjutant.ValueDropped,
		Limits: ifc.Limits{Timeout: 5 * time.Minute},
	})
	require.NoError(t, err)
	t.Cleanup(func() {
		require.NoError(t, in.Close())
		require.NoError(t, handler.Close())
	})
	return in
}

func readFile(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(text)
}

// runScript runs a script in a copy of the workspace folder beside it, if there
// is one, and compares its output with what CRuby printed.
func runScript(t testing.TB, script string) {
	t.Helper()
	dir := t.TempDir()
	if workspace := filepath.Join(filepath.Dir(script), "workspace"); exists(workspace) {
		require.NoError(t, os.CopyFS(dir, os.DirFS(workspace)))
	}
	result, _ := openInterpreter(t, dir).Eval(t.Context(), filepath.Base(script), readFile(t, script))
	if diff := cmp.Diff(readFile(t, strings.TrimSuffix(script, ".rb")+".out"), result.Stdout); diff != "" {
		t.Errorf("output (-CRuby +ours):\n%s", diff)
	}
	if result.Error != nil {
		t.Error(result.Error.Text(false))
	}
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

func TestScripts(t *testing.T) {
	require.NoError(t, filepath.WalkDir("testdata", func(script string, _ fs.DirEntry, err error) error {
		base, isScript := strings.CutSuffix(script, ".rb")
		if isScript && exists(base+".out") {
			t.Run(filepath.ToSlash(strings.TrimPrefix(base, "testdata"))[1:], func(t *testing.T) {
				if testing.Short() && filepath.Base(filepath.Dir(script)) == "bench" {
					t.Skip("a workload takes long under the race detector")
				}
				t.Parallel()
				runScript(t, script)
			})
		}
		return err
	}))
}

func BenchmarkWorkload(b *testing.B) {
	scripts, err := filepath.Glob("testdata/bench/*.rb")
	require.NoError(b, err)
	for _, script := range scripts {
		b.Run(strings.TrimSuffix(filepath.Base(script), ".rb"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				runScript(b, script)
			}
		})
	}
}
