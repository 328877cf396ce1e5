package labelcheck

import (
	"context"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/adjutant/adjutant/compiler"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/runtime/machine"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/script"
	"github.com/adjutant/adjutant/modules"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/parser"
	"github.com/adjutant/adjutant/vm/effect"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var secretOrigin = ifc.Provenance{Kind: ifc.UserInput, Origin: "secret", Sensitivity: ifc.High}

// methodPolicy lets a secret into files and variables, from which its label must
// come back, and keeps it from everything else. Its rule for output names calls, so that
// the secret is not sealed and every method computes on it.
var methodPolicy = sync.OnceValue(func() *ifc.Policy {
	return must(ifc.ParsePolicy("policy.json", []byte(`{
		"extends": "none",
		"risk_flow_rules": [
			{"tag": "WritesOutput", "when": "call != ''", "action": "Reject"},
			{"tag": "NetworkEgress", "action": "Reject"},
			{"tag": "ExecutesCode", "action": "Reject"},
			{"action": "Allow"}
		],
		"grants": {"read": ["/workspace", "/tmp"], "write": ["/workspace", "/tmp"], "delete": ["/workspace", "/tmp"],
			"env": ["a", "abc"], "net": ["shop.test"], "run": ["tool"]}
	}`), "/workspace"))
})

var compiled sync.Map

// compile gives a snippet's bytecode, or nil if it is not Ruby.
func compile(name, source string) *bytecode.Func {
	if fn, ok := compiled.Load(source); ok {
		return fn.(*bytecode.Func)
	}
	var fn *bytecode.Func
	if tree, err := parser.Parse(name, []byte(source)); err == nil {
		if program, err := compiler.Compile(tree); err == nil {
			fn = (*bytecode.File)(program).Top()
		}
	}
	compiled.Store(source, fn)
	return fn
}

// world is a bare interpreter, whose values and labels a test can look at.
type world struct {
	*rt.Interp
	modules.Registry
	memory *effects.Memory
	secret gate.Label
	// sent is all that has left: output, then requests.
	sent string
}

func newWorld() *world {
	modules.Core()
	w := &world{Interp: machine.New(modules.Builtins()), memory: &effects.Memory{Input: "one\ntwo\n", Env: map[string]string{"a": "1"}}}
	w.memory.Serve = func(r effect.Request) (effect.Response, error) {
		w.sent += fmt.Sprintln(r)
		return effect.Response{Status: 200, Body: []byte("fine")}, nil
	}
	w.memory.Programs = map[string]func(effect.Command) effect.Exit{"tool": func(command effect.Command) effect.Exit {
		w.sent += fmt.Sprintln(command)
		return effect.Exit{Status: len(command.Args) % 2}
	}}
	w.Init(w, w.memory, gate.Config{Policy: methodPolicy()})
	w.Begin(context.Background(), ifc.Limits{
		Timeout: time.Minute, MaxMemory: 1 << 20, MaxSteps: 20_000, MaxOutput: 1 << 20,
		MaxCalls: math.MaxInt32, MaxDepth: 100, MaxHandles: 64, MaxThreads: 64,
	})
	must(0, w.Gate.Begin(gate.Run{Live: w.Live}))
	w.secret = w.Labels.Of(secretOrigin, ifc.Site{})
	return w
}

func (w *world) close() {
	w.End()
	w.Close()
}

func (w *world) Require(c *rt.Call, name string) bool {
	library := w.Find(name)
	if library == nil {
		c.Raise(rt.LoadError, "cannot load such file -- %s", name)
	}
	return c.Load(library)
}

func (w *world) Load(c *rt.Call, name string) { w.RequireRelative(c, name) }

func (w *world) LoadPath() []string { return nil }

func (w *world) CompileText(c *rt.Call, text rt.EvalText) *bytecode.Func {
	return new(script.Loader).CompileText(c, text)
}

func (w *world) RequireRelative(c *rt.Call, _ string) bool {
	return c.Truthy(c.Raise(rt.LoadError, "no files"))
}

func (w *world) Compile(_ *rt.Call, l *rt.Library) *bytecode.Func {
	return compile(rt.LibraryFilePrefix+l.Names[0], l.Source)
}

// eval runs a snippet, and panics with whatever ends it early.
func (w *world) eval(source string) rt.Value {
	fn := compile("case.rb", source)
	if fn == nil {
		panic("not Ruby: " + source)
	}
	return w.Call.Must(w.Engine.RunFile(rt.NewCode(fn, rt.TopScoping(), nil)))
}

func (w *world) set(global string, v rt.Value) { w.Call.SetGlobal(rt.Intern(global), v) }
func (w *world) get(global string) rt.Value    { return w.Call.Global(rt.Intern(global)) }

// decided reports whether the control label has risen, and empties it.
func (w *world) decided() bool {
	if w.Gate.Control() == 0 {
		return false
	}
	must(0, w.Gate.Lower("the next look starts afresh"))
	w.Covered = 0
	return true
}
