package survival

import (
	"context"
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/vm/effect"
)

const mib = 1 << 20

var openPolicy = sync.OnceValues(func() (*ifc.Policy, error) {
	return ifc.ParsePolicy("policy.json", []byte(`{
		"risk_flow_rules": [{"action": "Allow"}],
		"grants": {"read": ["."], "write": ["."], "delete": ["."], "net": ["example.com"], "run": ["cat"], "env": ["HOME"]}
	}`), "/workspace")
})

// world is a handler in memory with one host and one program.
func world() *effects.Memory {
	return &effects.Memory{
		Input: "one\ntwo\n", Env: map[string]string{"HOME": "/workspace"}, MaxDisk: 4 * mib,
		Serve:    func(effect.Request) (effect.Response, error) { return effect.Response{Status: 200}, nil },
		Programs: map[string]func(effect.Command) effect.Exit{"cat": func(effect.Command) effect.Exit { return effect.Exit{} }},
	}
}

// open makes an interpreter that may do anything to a world in memory, unless
// config says otherwise. The caller closes it.
func open(t testing.TB, config adjutant.Config) *adjutant.Interpreter {
	t.Helper()
	var err error
	if config.Policy == nil {
		config.Policy, err = openPolicy()
		require.NoError(t, err)
	}
	if config.Decide == nil {
		config.Decide = func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} }
	}
	if config.Effects == nil {
		config.Effects = world()
	}
	config.Value = adjutant.ValueDropped
	in, err := adjutant.New(config)
	require.NoError(t, err)
	return in
}

func mustEval(t testing.TB, in *adjutant.Interpreter, source string) *adjutant.Result {
	t.Helper()
	result, err := in.Eval(t.Context(), "turn.rb", source)
	require.NoError(t, err, source)
	return result
}

func metric(name string) int64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

const live = "/gc/heap/live:bytes"

func allocated() int64 { return metric("/gc/heap/allocs:bytes") }

func liveHeap() int64 {
	// An unused symbol leaves its table in a cleanup, and is freed in a later cycle.
	for range 3 {
		runtime.GC()
		for metric("/gc/cleanups/executed:cleanups") < metric("/gc/cleanups/queued:cleanups") {
			time.Sleep(time.Millisecond)
		}
	}
	return metric(live)
}

// cost is what a piece of work took of the process.
type cost struct {
	cpu              time.Duration
	allocated, stack int64
	// peak is the most that a collection found live meanwhile, in all the process.
	peak int64
}

// hung is the processor time after which work is taken never to end.
const hung = 10 * time.Second

// watch runs work on a fresh goroutine, whose stack shows how deep it went. Work
// that hangs cannot be stopped, so that ends the process, naming what it was.
func watch(what string, work func()) cost {
	const stacks = "/memory/classes/heap/stacks:bytes"
	done, start := make(chan cost), cost{cpuTime(), allocated(), metric(stacks), 0}
	go func() {
		defer func() {
			done <- cost{cpuTime() - start.cpu, allocated() - start.allocated, metric(stacks) - start.stack, 0}
		}()
		work()
	}()
	var peak int64
	for tick := time.Tick(20 * time.Millisecond); ; peak = max(peak, metric(live)) {
		select {
		case c := <-done:
			c.peak = max(peak, metric(live))
			return c
		case <-tick:
			if cpuTime()-start.cpu > hung*slowdown {
				panic(fmt.Sprintf("this never ends: %s", what))
			}
		}
	}
}
