package main

import (
	"embed"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/d5/tengo/v2"
	"github.com/d5/tengo/v2/stdlib"
	"github.com/dop251/goja"
	lua "github.com/yuin/gopher-lua"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// ports holds five of the workloads in each peer's language. Each prints with puts.
//
//go:embed ports
var ports embed.FS

var ported = []string{"calls", "int_loop", "float_math", "blocks", "word_count"}

// peerRounds is the most times that each side runs a workload, as a peer takes seconds.
const peerRounds = 2

// peer is another interpreter that a Go program can embed.
type peer struct {
	name, extension string
	run             func(source string, out io.Writer) error
}

var peers = []peer{
	{"starlark-go", "star", runStarlark},
	{"gopher-lua", "lua", runLua},
	{"goja", "js", runGoja},
	{"tengo", "tengo", runTengo},
}

func againstPeers(r *report) {
	columns := []string{"Workload", "Adjutant"}
	for _, p := range peers {
		columns = append(columns, p.name)
	}
	r.table("Beside other interpreters in Go", append(columns, "Times as fast as the best")...)
	var factors []float64
	for _, name := range ported {
		want, cells := read(workload(name, "out")), []string{code(name)}
		sides := []func() string{embedded(read(workload(name, "rb")))}
		for _, p := range peers {
			source := string(must(ports.ReadFile("ports/" + name + "." + p.extension)))
			sides = append(sides, func() string {
				var out strings.Builder
				return must(&out, p.run(source, &out)).String()
			})
		}
		t := race(min(*rounds, peerRounds), want, sides...)
		for _, best := range t {
			cells = append(cells, seconds(best))
		}
		factors = append(factors, slices.Min(t[1:])/t[0])
		r.row(append(cells, ratio(slices.Min(t[1:])/t[0]))...)
	}
	r.goal("Five workloads, against the best peer at each (geometric mean)", "2.5 times as fast", "%.1f times", geometricMean(factors))
}

func runStarlark(source string, out io.Writer) error {
	puts := starlark.NewBuiltin("puts", func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
		_, err := fmt.Fprintln(out, args[0])
		return starlark.None, err
	})
	options := &syntax.FileOptions{While: true, Recursion: true}
	_, err := starlark.ExecFileOptions(options, new(starlark.Thread), "port", source, starlark.StringDict{"puts": puts})
	return err
}

func runLua(source string, out io.Writer) error {
	state := lua.NewState()
	defer state.Close()
	state.SetGlobal("puts", state.NewFunction(func(state *lua.LState) int {
		fmt.Fprintln(out, state.CheckInt64(1))
		return 0
	}))
	return state.DoString(source)
}

func runGoja(source string, out io.Writer) error {
	runtime := goja.New()
	if err := runtime.Set("puts", func(n int64) { fmt.Fprintln(out, n) }); err != nil {
		return err
	}
	_, err := runtime.RunString(source)
	return err
}

func runTengo(source string, out io.Writer) error {
	script := tengo.NewScript([]byte(source))
	script.SetImports(stdlib.GetModuleMap("text"))
	err := script.Add("puts", &tengo.UserFunction{Value: func(args ...tengo.Object) (tengo.Object, error) {
		_, err := fmt.Fprintln(out, args[0])
		return tengo.UndefinedValue, err
	}})
	if err == nil {
		_, err = script.Run()
	}
	return err
}
