package survival

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/vm"
	"github.com/adjutant/adjutant/vm/effect"
)

// endless lists work that never ends by itself, after a first line that sets it up.
var endless = map[string]string{
	"threads":             "q = Queue.new; ts = Array.new(200) { Thread.new { Fiber.new { q.pop }.resume } }\nThread.new { loop {} }.join",
	"requests in threads": "require \"net/http\"\nArray.new(30) { Thread.new { Net::HTTP.get(URI($server)) } }.each(&:join)",
	"a native loop":       "\n[1, -1].cycle.sum",
	"a regexp":            "\n('a' * 64).match?(/\\A(a+)+\\1b/)",
	"long comparisons":    "a, b = 'x' * 20_000_000, 'x' * 20_000_000\nnil while a == b",
	"long searches":       "a, b = ['x' * 20_000_000] * 10_000, 'x' * 19_999_999 + 'y'\nloop { a.include?(b) }",
	"long keys":           "a = 'x' * 20_000_000; b = (1..20).to_h { [it, 1] }\nnil until b[a]",
	"big numbers":         "a = 3**2_000_000\nloop { (a * a).to_s }",
	"a sleep":             "\nsleep 1000",
	"a request":           "require 'net/http'\nNet::HTTP.get(URI($server))",
	"an ask":              "\nFile.write('asked', '')",
	"a deaf native":       "\nnever_return",
}

// cancelled runs script on the real clock, cancels it while it is under way, and
// gives the wall and processor time that it then took to return.
func cancelled(t testing.TB, script string) (wall, cpu time.Duration) {
	over := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-over }))
	defer server.Close()
	defer close(over)
	dir := t.TempDir()
	policy, err := ifc.ParsePolicy("policy.json", []byte(`{
		"risk_flow_rules": [{"action": "Allow"}], "action_rules": [{"tag": "WritesFiles", "action": "Ask"}, {"action": "Allow"}],
		"grants": {"write": ["."], "net": ["`+strings.TrimPrefix(server.URL, "http://")+`"]}
	}`), dir)
	require.NoError(t, err)
	handler := effects.OS(effects.Options{Dir: dir})
	defer handler.Close()
	in := open(t, adjutant.Config{Policy: policy, Effects: handler, Decide: func(context.Context, ifc.Request) ifc.Decision {
		<-over
		return ifc.Decision{}
	}})
	defer in.Close()

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var wallAt time.Time
	var cpuAt time.Duration
	require.NoError(t, in.Register(vm.Module{Name: "host", Functions: []vm.Function{
		{Signature: "never_return", Run: func(*vm.Call) (any, error) { <-over; return nil, nil }},
		{Signature: "cancel_soon", Run: func(*vm.Call) (any, error) {
			time.AfterFunc(30*time.Millisecond, func() { wallAt, cpuAt = time.Now(), cpuTime(); cancel() })
			return nil, nil
		}},
	}}))
	require.NoError(t, in.Set("$server", server.URL))
	result, err := in.Eval(ctx, "endless.rb", `require "host"; print "so far"; `+strings.Replace(script, "\n", "\ncancel_soon\n", 1))
	require.ErrorIs(t, err, context.Canceled)
	wall, cpu = time.Since(wallAt), cpuTime()-cpuAt
	assert.Equal(t, "so far", result.Stdout)
	assert.Equal(t, "2", mustEval(t, in, `print 1 + 1`).Stdout)
	return wall, cpu
}

// Work that waits would never return if it missed the cancellation, and work that
// computes is judged by processor time. BenchmarkCancellation gives the wall time.
func TestCancellationIsPrompt(t *testing.T) {
	for name, script := range endless {
		t.Run(name, func(t *testing.T) {
			const promised = 50 * time.Millisecond * slowdown
			_, cpu := cancelled(t, script)
			for try := 0; try < 3 && cpu >= promised; try++ { // the collector's time counts too
				_, cpu = cancelled(t, script)
			}
			assert.Less(t, cpu, promised)
		})
	}
}

func BenchmarkCancellation(b *testing.B) {
	for name, script := range endless {
		b.Run(name, func(b *testing.B) {
			var worst time.Duration
			for b.Loop() {
				wall, _ := cancelled(b, script)
				worst = max(worst, wall)
			}
			b.ReportMetric(worst.Seconds()*1000, "worst-ms")
		})
	}
}

// faulty panics at its nth operation on a file or stream, or its nth event.
type faulty struct {
	*effects.Memory
	left int
}

func (f *faulty) count() {
	if f.left--; f.left == 0 {
		panic("the host's own bug")
	}
}

func (f *faulty) File(ctx context.Context, op effect.FileOp) (effect.FileResult, error) {
	f.count()
	return f.Memory.File(ctx, op)
}

func (f *faulty) Write(effect.Stream, []byte) error { f.count(); return nil }
func (f *faulty) Record(ifc.Event) error            { f.count(); return nil }

func TestAPanicInTheHostIsContained(t *testing.T) {
	const script = `
		require "tempfile"
		begin; require_relative "gone"; rescue LoadError; end
		File.write("a", "one\ntwo\n"); puts File.foreach("a").next
		File.open("b", "w") << "left open"; Tempfile.new("c", ".")`
	failures := 0
	for n := 1; ; n++ {
		host := &faulty{world(), n}
		in := open(t, adjutant.Config{Effects: host, Audit: host})
		result, err := in.Eval(t.Context(), "turn.rb", script)
		if host.left > 0 {
			require.NoError(t, err)
			break
		}
		require.NotNil(t, result, err)
		if err != nil {
			failures++
			assert.Equal(t, "HostError", result.Error.Class, "operation %d: %v", n, err)
		}
		assert.Equal(t, "2", mustEval(t, in, `print 1 + 1`).Stdout)
		require.NoError(t, in.Close())
	}
	assert.Greater(t, failures, 10)
}

func TestAPanicInDecideDenies(t *testing.T) {
	policy, err := ifc.ParsePolicy("policy.json", []byte(`{
		"risk_flow_rules": [{"action": "Allow"}], "action_rules": [{"tag": "WritesFiles", "action": "Ask"}], "grants": {"write": ["."]}
	}`), "/workspace")
	require.NoError(t, err)
	in := open(t, adjutant.Config{Policy: policy, Decide: func(context.Context, ifc.Request) ifc.Decision { panic("the host's own bug") }})
	defer in.Close()
	result, _ := in.Eval(t.Context(), "turn.rb", `File.write("a", "b")`)
	require.Equal(t, adjutant.StatusRejected, result.Status)
	assert.Contains(t, result.Decisions[0].AnsweredBy, "panicked")
}
