package adjutant

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/compiler"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/modules/effects"
)

// probeLines is where the lines of probes start. Each has one of its own.
const probeLines = 1_000_000

// addProbes starts the script and every method and block with a risky call that is made once,
// and returns the line of the body that each is in.
func addProbes(t *testing.T, tree *ast.Program) []int32 {
	bodies, lines := []*ast.Node{&tree.Body}, []int32{1}
	require.NoError(t, ast.Walk(tree, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Def:
			bodies, lines = append(bodies, &n.Body), append(lines, n.Line)
		case *ast.Block:
			bodies, lines = append(bodies, &n.Body), append(lines, n.Line)
		}
		return true
	}))
	for i, body := range bodies {
		pos := ast.Pos{Line: int32(probeLines + i), Column: 1}
		call := &ast.Call{Pos: pos, Receiver: &ast.Const{Pos: pos, Name: "File", Top: true}, Name: "exist?"}
		call.Args = []ast.Node{&ast.String{Pos: pos, Value: "probe"}}
		done := &ast.Global{Pos: pos, Name: "$probe" + strings.Repeat("x", i%100) + strings.Repeat("y", i/100)}
		*body = &ast.Seq{Pos: pos, Stmts: []ast.Node{
			&ast.If{Pos: pos, Cond: done, Else: &ast.Seq{Pos: pos, Stmts: []ast.Node{
				&ast.Assign{Pos: pos, Target: done, Value: &ast.Bool{Pos: pos, Value: true}}, call,
			}}},
			cmp.Or[ast.Node](*body, &ast.Nil{Pos: pos}),
		}}
	}
	return lines
}

// TestAssessmentReachesEveryBodyThatRuns holds the walker against the VM on
// every test script, or on those under $ADJUTANT_SCRIPTS.
func TestAssessmentReachesEveryBodyThatRuns(t *testing.T) {
	require.NoError(t, filepath.WalkDir(cmp.Or(os.Getenv("ADJUTANT_SCRIPTS"), "testdata"), func(script string, _ fs.DirEntry, err error) error {
		base, isScript := strings.CutSuffix(script, ".rb")
		if _, missing := os.Stat(base + ".out"); isScript && missing == nil && filepath.Base(filepath.Dir(script)) != "bench" {
			t.Run(filepath.Base(base), func(t *testing.T) {
				t.Parallel()
				probeScript(t, script)
			})
		}
		return err
	}))
}

func probeScript(t *testing.T, script string) {
	dir := t.TempDir()
	if workspace := os.DirFS(filepath.Join(filepath.Dir(script), "workspace")); os.CopyFS(dir, workspace) != nil {
		dir = t.TempDir()
	}
	policy, err := ifc.ParsePolicy("policy.json", []byte(`{
		"risk_flow_rules": [{"action": "Allow"}],
		"grants": {"read": ["."], "write": ["."], "delete": ["."]}
	}`), dir)
	require.NoError(t, err)
	handler := effects.OS(effects.Options{Dir: dir, Location: time.UTC})
	defer handler.Close()
	in, err := New(Config{
		Policy: policy, Effects: handler, Value: ValueDropped,
		Decide: func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} },
	})
	require.NoError(t, err)
	defer in.Close()

	source, err := os.ReadFile(script)
	require.NoError(t, err)
	p, err := in.Compile(filepath.Base(script), string(source))
	require.NoError(t, err)
	lines := addProbes(t, p.script.Tree)
	code, err := compiler.Compile(p.script.Tree)
	require.NoError(t, err)
	p.script.Top = (*bytecode.File)(code).Top()

	assessment := in.Assess(p)
	for _, e := range assessment.Errors {
		assert.False(t, e.Fatal, "%s:%d: the script succeeds, but is said to fail: %s", script, e.Line, e.Message)
	}
	if name := filepath.Base(script); (name == "marshal.rb" || name == "yaml_objects.rb") && assessment.GaveUp != "" {
		t.Skip("it loads objects of every class, and passes them all to everything, which is too much work")
	}
	require.Empty(t, assessment.GaveUp)
	result, err := in.Run(t.Context(), p)
	require.NotNil(t, result, err)
	probed := 0
	for _, d := range result.Decisions {
		if d.Line >= probeLines {
			probed++
		}
		if d.Rule == "assessment" {
			if d.Line >= probeLines {
				t.Errorf("%s:%d: this body ran, but was not assessed", script, lines[d.Line-probeLines])
			} else {
				t.Errorf("%s:%d: %s was not assessed", script, d.Line, d.Call)
			}
		}
	}
	// A script that stops early has not put the walker to the test.
	require.NoError(t, err)
	require.Positive(t, probed, "no probe ran")
}
