package parser

import (
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/syntax/sexp"
)

type example struct{ source, want string }

// examples reads a file of paragraphs, each a script and what it should give.
func examples(tb testing.TB, name string) []example {
	data, err := os.ReadFile("testdata/" + name)
	require.NoError(tb, err)
	var list []example
	for _, paragraph := range strings.Split(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n\n")[1:] {
		source, want, ok := strings.Cut(strings.TrimSuffix(paragraph, "\n"), "\n")
		require.True(tb, ok, paragraph)
		list = append(list, example{strings.ReplaceAll(source, "⏎", "\n") + "\n", want})
	}
	require.NotEmpty(tb, list)
	return list
}

func mustParse(t *testing.T, src string, locals ...string) *ast.Program {
	t.Helper()
	program, err := Parse("a.rb", []byte(src), locals...)
	require.NoError(t, err, src)
	return program
}

func TestTrees(t *testing.T) {
	for _, e := range examples(t, "trees.txt") {
		program, err := Parse("a.rb", []byte(e.source))
		if assert.NoError(t, err, e.source) {
			assert.Equal(t, e.want, sexp.Program(program), e.source)
		}
	}
}

func TestBOMAndCRLFChangeNothing(t *testing.T) {
	for _, src := range scripts(t) {
		clean := strings.ReplaceAll(string(src), "\r\n", "\n")
		saved := "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n")
		assert.Empty(t, cmp.Diff(mustParse(t, clean), mustParse(t, saved)))
	}
}

func TestEarlierLocals(t *testing.T) {
	program := mustParse(t, "c = z -1; a = 2", "z", "a")
	assert.Equal(t, []string{"z", "a", "c"}, program.Locals)
	assert.Equal(t, "(Seq [(Assign c (- z 1)) (Assign a 2)])", sexp.Format(program.Body))
}

func TestParametersComeFirstAmongLocals(t *testing.T) {
	block := mustParse(t, "f { x = 1; _2 }").Body.(*ast.Call).Block
	assert.Equal(t, []string{"_1", "_2", "x"}, block.Locals)
}

func TestData(t *testing.T) {
	assert.Nil(t, mustParse(t, "x = '\n__END__\n'").Data)
	for src, want := range map[string]string{
		"__END__": "", "1\r\n__END__\r\na\r\n": "a\r\n", "<<A\n__END__\nA\n__END__\n\xff(": "\xff(",
	} {
		assert.Equal(t, &want, mustParse(t, src).Data, src)
	}
}

func TestFrozenStringsComment(t *testing.T) {
	for src, want := range map[string]bool{
		"#!/bin/ruby\n\n# frozen_string_literal: true\n1":        true,
		"\uFEFF# Frozen-String-Literal: TRUE\r\n1":               true,
		"# -*- coding: utf-8; frozen_string_literal: true -*-\n": true,
		"=begin\nx\n=end\n# frozen_string_literal: true":         true,
		"# frozen_string_literal: false":                         false,
		"1\n# frozen_string_literal: true":                       false,
	} {
		assert.Equal(t, want, mustParse(t, src).FrozenStrings, src)
	}
}

func TestPositions(t *testing.T) {
	got := map[string]ast.Pos{}
	err := ast.Walk(mustParse(t, "'é'.a(<<A, b)\n #{c}\nA\n  .d + e\n"), func(n ast.Node) bool {
		if call, ok := n.(*ast.Call); ok {
			got[call.Name] = call.Pos
		}
		return true
	})
	require.NoError(t, err)
	at := func(line, column int32) ast.Pos { return ast.Pos{Line: line, Column: column} }
	assert.Equal(t, map[string]ast.Pos{"a": at(1, 1), "b": at(1, 12), "c": at(2, 4), "d": at(4, 4), "e": at(4, 8), "+": at(1, 1)}, got)
}

func TestConcurrentParses(t *testing.T) {
	src := scripts(t)[0]
	want := sexp.Program(mustParse(t, string(src)))
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if program, err := Parse("a.rb", src); assert.NoError(t, err) {
				assert.Equal(t, want, sexp.Program(program))
			}
		})
	}
	group.Wait()
}
