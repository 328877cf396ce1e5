package compiler_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/compiler"
	"github.com/adjutant/adjutant/parser"
)

// What compiled code does is tested by the scripts in testdata/language at the
// top of the repository.

var (
	update = flag.Bool("update", false, "rewrite testdata/listing.txt")
	corpus = flag.String("corpus", "../testdata", "a folder of Ruby files that must all compile")
)

func compile(t testing.TB, source string) (*compiler.Program, error) {
	t.Helper()
	tree, err := parser.Parse("a.rb", []byte(source))
	require.NoError(t, err)
	return compiler.Compile(tree)
}

func repeat(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

// The listing pins how tight the code is.
func TestListing(t *testing.T) {
	source, err := os.ReadFile("testdata/listing.rb")
	require.NoError(t, err)
	program, err := compile(t, string(source))
	require.NoError(t, err)
	listing := program.Disassemble()
	if *update {
		require.NoError(t, os.WriteFile("testdata/listing.txt", []byte(listing), 0o644))
	}
	want, err := os.ReadFile("testdata/listing.txt")
	require.NoError(t, err)
	assert.Equal(t, string(want), listing)
}

func TestCorpusCompiles(t *testing.T) {
	compiled := 0
	require.NoError(t, filepath.WalkDir(*corpus, func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(path) != ".rb" {
			return err
		}
		source, err := os.ReadFile(path)
		if tree, syntaxErr := parser.Parse(path, source); syntaxErr == nil {
			_, compileErr := compiler.Compile(tree)
			assert.NoError(t, compileErr)
			compiled++
		}
		return err
	}))
	require.NotZero(t, compiled)
	t.Log(compiled, "files")
}

func TestRefusedSource(t *testing.T) {
	for _, c := range []struct{ source, code, message string }{
		{"x = 1\nx =~ /(/", "invalid-regexp", "a.rb:2:6: end pattern with unmatched parenthesis"},
		{repeat("f%d\n", 65_537), "too-large", "a.rb:65537:1: too many method calls"},
		{repeat("a%d, ", 255) + "*rest = 1", "too-large", "too many targets before a splat"},
	} {
		_, err := compile(t, c.source)
		var refusal *ast.Error
		require.ErrorAs(t, err, &refusal)
		assert.Equal(t, c.code, refusal.Code)
		assert.ErrorContains(t, err, c.message)
		assert.NotEmpty(t, refusal.Hint)
	}
}

func TestRefusedTrees(t *testing.T) {
	nest := func(depth int, wrap func(ast.Node) ast.Node) (n ast.Node) {
		for range depth {
			n = wrap(n)
		}
		return n
	}
	for message, body := range map[string]ast.Node{
		"Invalid break":          &ast.Break{},
		"Invalid next":           &ast.Next{},
		"Invalid redo":           &ast.Redo{},
		"Invalid retry":          &ast.Retry{},
		"Invalid yield":          &ast.If{Cond: &ast.Bool{}, Then: &ast.Yield{}},
		"Invalid return":         &ast.Module{Path: &ast.Const{Name: "M"}, Body: &ast.Return{}},
		`"x" is not declared`:    &ast.Local{Name: "x"},
		"unknown node":           struct{ ast.Pos }{},
		"is not an expression":   &ast.BindPattern{Name: "x"},
		"cannot assign":          &ast.Assign{Target: &ast.Self{}},
		"expressions are nested": nest(10_001, func(n ast.Node) ast.Node { return &ast.And{Left: n} }),
		"definitions are nested": nest(256, func(n ast.Node) ast.Node { return &ast.Lambda{Block: &ast.Block{Body: n}} }),
	} {
		_, err := compiler.Compile(&ast.Program{Body: body})
		assert.ErrorContains(t, err, message)
	}
}

func TestHugeLiteralsKeepFramesSmall(t *testing.T) {
	for _, source := range []string{
		"[" + repeat("%d, ", 70_000) + "]",
		"{" + repeat("k%d: 1, ", 1000) + "}",
		"f(" + repeat("%d, ", 1000) + ")",
		"f(" + repeat("k%d: 1, ", 1000) + ")",
		`"` + repeat("#{%d}", 1000) + `"`,
	} {
		program, err := compile(t, source)
		require.NoError(t, err)
		assert.Regexp(t, `^== 0 top \(line \d, \d\d registers\)`, program.Disassemble()[:40])
	}
}

func BenchmarkCompile(b *testing.B) {
	source, err := os.ReadFile("../testdata/language/jumps.rb")
	require.NoError(b, err)
	tree, err := parser.Parse("jumps.rb", source)
	require.NoError(b, err)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := compiler.Compile(tree); err != nil {
			b.Fatal(err)
		}
	}
}
