package parser

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ast"
)

// checkAnyInput asserts what holds for all input: no panic, and either an error
// with a place or a tree in which each local is declared.
func checkAnyInput(t *testing.T, src string) {
	defer func() { require.Nil(t, recover(), "%q", src) }()
	program, err := Parse("a.rb", []byte(src))
	if err == nil {
		checkLocals(t, src, program, nil)
		return
	}
	var e *ast.Error
	require.ErrorAs(t, err, &e)
	require.True(t, e.Code != "" && e.Line > 0 && e.Column > 0, "%q: %#v", src, e)
}

// checkLocals is lenient where a header, such as a superclass, belongs to the
// scope outside: it lets every scope see those around it.
func checkLocals(t *testing.T, src string, root ast.Node, outer []string) {
	visible := append(outer[:len(outer):len(outer)], localsOf(root)...)
	require.NoError(t, ast.Walk(root, func(n ast.Node) bool {
		if local, ok := n.(*ast.Local); ok {
			require.Contains(t, visible, local.Name, "%q", src)
		}
		if n != root && localsOf(n) != nil {
			checkLocals(t, src, n, visible)
			return false
		}
		return true
	}))
}

func localsOf(n ast.Node) []string {
	switch n := n.(type) {
	case *ast.Program:
		return n.Locals
	case *ast.Block:
		return n.Locals
	case *ast.Def:
		return n.Locals
	case *ast.Class:
		return n.Locals
	case *ast.Module:
		return n.Locals
	case *ast.SingletonClass:
		return n.Locals
	}
	return nil
}

func seeds(tb testing.TB) []example {
	return append(examples(tb, "trees.txt"), examples(tb, "refusals.txt")...)
}

func FuzzParse(f *testing.F) {
	for _, e := range seeds(f) {
		f.Add(e.source)
	}
	f.Fuzz(checkAnyInput)
}

func TestSplicedScripts(t *testing.T) {
	all, random := seeds(t), rand.New(rand.NewPCG(1, 2))
	pick := func() string { return strings.TrimSuffix(all[random.IntN(len(all))].source, "\n") }
	for range 10_000 {
		host, donor := pick(), pick()
		at, from := random.IntN(len(host)+1), random.IntN(len(donor))
		piece := donor[from:min(from+random.IntN(8), len(donor))]
		checkAnyInput(t, host[:at]+piece+host[min(at+random.IntN(6), len(host)):])
	}
}
