package adjutant_test

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/internal/testkit/footprint"
)

// BenchmarkConversation rehearses, runs and saves one turn of a conversation whose heap is steady,
// after so many earlier ones. Give -benchtime=20x, so that the count stays near that.
func BenchmarkConversation(b *testing.B) {
	for _, earlier := range []int{10, 1000} {
		b.Run(fmt.Sprint("after ", earlier), func(b *testing.B) {
			in := standard(b, adjutant.Config{Journal: true})
			turn := func(i int) int {
				_, err := in.Rehearse(b.Context(), "turn.rb", steadyTurn(i))
				require.NoError(b, err)
				_, err = in.Eval(b.Context(), "turn.rb", steadyTurn(i))
				require.NoError(b, err)
				return len(sealJournal(b, in))
			}
			written := 0
			for i := range earlier {
				turn(i)
			}
			b.ReportAllocs()
			report := footprint.Watch(b, os.Getpid())
			for i := earlier; b.Loop(); i++ {
				written = turn(i)
			}
			report()
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(written), "B-written/op")
			b.ReportMetric(float64(memory.HeapAlloc), "B-live")
		})
	}
}

func sealJournal(b *testing.B, in *adjutant.Interpreter) []byte {
	j, err := in.Journal()
	require.NoError(b, err)
	sealed, err := j.Seal(sealKey)
	require.NoError(b, err)
	return sealed
}

// BenchmarkRows saves and restores rows, sealing included. If CRuby is installed, it also
// reports the mean processor time that Marshal takes for the same rows.
func BenchmarkRows(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		rows := fmt.Sprintf(`rows = Array.new(%d) { {"id" => _1, "name" => "user #{_1}", "score" => _1 * 0.5, "tags" => [:a, "b"]} }; nil`, count)
		in := standard(b, adjutant.Config{Journal: true})
		_, err := in.Eval(b.Context(), "rows.rb", rows)
		require.NoError(b, err)
		b.Run(fmt.Sprint("save ", count), func(b *testing.B) {
			defer footprint.Watch(b, os.Getpid())()
			for b.Loop() {
				require.NoError(b, in.Set("changed", 1))
				sealJournal(b, in)
			}
			reportMarshal(b, rows, "Marshal.dump(rows)")
		})
		b.Run(fmt.Sprint("restore ", count), func(b *testing.B) {
			sealed := sealJournal(b, in)
			defer footprint.Watch(b, os.Getpid())()
			for b.Loop() {
				j, err := adjutant.OpenJournal(sealed, sealKey)
				require.NoError(b, err)
				require.NoError(b, in.Restore(b.Context(), j))
			}
			reportMarshal(b, rows, "Marshal.load(bytes)")
		})
	}
}

func reportMarshal(b *testing.B, rows, work string) {
	said, err := exec.Command("ruby", "-e", fmt.Sprintf(`%s; bytes = Marshal.dump(rows); now = -> { Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID, :nanosecond) }
		start = now.(); %d.times { %s }; p (now.() - start) / %[2]d`, rows, b.N, work)).Output()
	if nanoseconds, bad := strconv.ParseFloat(strings.TrimSpace(string(said)), 64); err == nil && bad == nil {
		b.ReportMetric(nanoseconds, "Marshal-cpu-ns/op")
	}
}
