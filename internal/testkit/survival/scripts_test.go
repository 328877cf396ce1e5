package survival

import (
	"flag"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
)

var patience = flag.Duration("patience", 250*time.Millisecond, "the time limit of the scripts that must be stopped")

func eachScript(t *testing.T, folder string, test func(t *testing.T, source string)) {
	names, err := filepath.Glob("../../../testdata/limits/" + folder + "/*.rb")
	require.NoError(t, err)
	require.NotEmpty(t, names)
	for i, name := range names {
		if testing.Short() && i%10 != 0 {
			continue
		}
		source, err := os.ReadFile(name)
		require.NoError(t, err)
		t.Run(strings.TrimSuffix(filepath.Base(name), ".rb"), func(t *testing.T) { test(t, string(source)) })
	}
}

func TestRunawayScriptsAreStopped(t *testing.T) {
	limits := ifc.Limits{Timeout: *patience, MaxMemory: 16 * mib, MaxOutput: mib}
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	eachScript(t, "stops", func(t *testing.T, source string) {
		in := open(t, adjutant.Config{Limits: limits})
		defer in.Close()
		var result *adjutant.Result
		before := liveHeap()
		spent := watch(source, func() { result, _ = in.Eval(t.Context(), "runaway.rb", source) })
		require.NotNil(t, result.Error)
		t.Logf("%s after %v, with %d MiB live", result.Error.Code, spent.cpu, (spent.peak-before)/mib)
		assert.True(t, result.Status == adjutant.StatusLimit || result.Error.Class == "SystemStackError", result.Error)
		assert.LessOrEqual(t, int64(len(result.Stdout)), limits.MaxOutput)
		// The collector works beside the script, on as much as one more processor.
		assert.Less(t, spent.cpu, 2*limits.Timeout+300*time.Millisecond*slowdown)
		assert.Less(t, liveHeap()-before, 2*limits.MaxMemory, "what the interpreter keeps")
	})
}

func TestThriftyScriptsAreNotStopped(t *testing.T) {
	eachScript(t, "fits", func(t *testing.T, source string) {
		in := open(t, adjutant.Config{Limits: ifc.Limits{Timeout: time.Hour, MaxMemory: 64 * mib}})
		defer in.Close()
		first, _, _ := strings.Cut(source, "\n")
		assert.Equal(t, strings.TrimSpace(first), "# prints: "+strings.TrimSpace(mustEval(t, in, source).Stdout))
	})
}
