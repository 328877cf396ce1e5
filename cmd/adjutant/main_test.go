package main

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// testCommands are put on the PATH, as copies of the test binary.
var testCommands = map[string]func(){"adjutant": main, "mirror-server": mirrorServer}

func TestMain(m *testing.M) {
	testscript.Main(m, testCommands)
}

// TestCommands runs the scripts in testdata. Each has a copy of the samples, and
// the command `status N ARGS…`, which runs adjutant and checks its exit status.
func TestCommands(t *testing.T) {
	samples, err := filepath.Abs("../../samples")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("FORMATS", filepath.Join(samples, "..", "testdata", "formats"))
			return os.CopyFS(filepath.Join(env.WorkDir, "samples"), os.DirFS(samples))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				got := "0"
				if err := ts.Exec("adjutant", args[1:]...); err != nil {
					exit, ok := err.(interface{ ExitCode() int })
					if !ok {
						ts.Fatalf("%v", err)
					}
					got = strconv.Itoa(exit.ExitCode())
				}
				if got != args[0] {
					ts.Fatalf("exit status %s, want %s", got, args[0])
				}
			},
		},
	})
}

// needs skips a test for want of a program, except in CI, where it fails.
func needs(t testing.TB, what string, absent error) {
	if absent == nil {
		return
	}
	stop := t.Skipf
	if os.Getenv("CI") != "" {
		stop = t.Fatalf
	}
	stop("this needs %s: %v", what, absent)
}
