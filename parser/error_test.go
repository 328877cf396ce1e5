package parser

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ast"
)

func refusal(t *testing.T, src string) *ast.Error {
	t.Helper()
	program, err := Parse("a.rb", []byte(src))
	var e *ast.Error
	require.ErrorAs(t, err, &e, "%.200s", src)
	require.Nil(t, program)
	return e
}

func summary(e *ast.Error) string {
	return fmt.Sprintf("%d:%d %s: %s", e.Line, e.Column, e.Code, e.Message)
}

func TestRefusals(t *testing.T) {
	for _, e := range examples(t, "refusals.txt") {
		assert.Equal(t, e.want, summary(refusal(t, e.source)), e.source)
	}
}

func TestIncomplete(t *testing.T) {
	for _, src := range []string{
		"def f\n", "if a\n b\n", "f(1,\n", "f(1\n", "[", "{a:", "a do |b|", "a { |b", "'a", "\"#{a", "<<A\nb\n", "<<A",
		"1 +\n", "a.", "a =", "a ? b", "a, b = 1,", "f 1,\n", "=begin\n", "%w[a", "/a", "def f =", "a &&\n", "->", "a in", "1 + \\",
	} {
		assert.True(t, refusal(t, src).Incomplete, src)
	}
	for _, src := range []string{"end", "f(1]", "def f\n 1 2\n", "break", "1 +* 2", "08", "a do\n }"} {
		assert.False(t, refusal(t, src).Incomplete, src)
	}
}

func TestMissingEndBlamesItsOpener(t *testing.T) {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
	tried := 0
	for _, src := range scripts(t) {
		lines := strings.Split(string(src), "\n")
		for i, line := range lines {
			if strings.TrimSpace(line) != "end" {
				continue
			}
			e := refusal(t, strings.Join(slices.Delete(slices.Clone(lines), i, i+1), "\n"))
			assert.Equal(t, "missing-end", e.Code, e.Message)
			assert.Equal(t, indent(line), indent(lines[e.Line-1]), e.Message)
			for _, inner := range lines[e.Line:i] {
				assert.NotEqual(t, line, inner, "line %d has its own end", e.Line)
			}
			tried++
		}
	}
	assert.Greater(t, tried, 10)
}

func TestHints(t *testing.T) {
	for src, want := range map[string]string{
		"def f\n  a.each\n    b\n  end\nend\n": "line 4",
		"def f\n  i++\nend":                    "+= 1",
		"i = 0\ni++\n":                         "+= 1",
		"if a > 1:\n  b\nend":                  "colon",
		"if a\n  b\nelse if c\n  d\nend":       "elsif",
		"a\n\n  .b":                            "empty line",
		"\xFF\xFEa\x00":                        "UTF-8",
		"'caf\xE9'":                            "UTF-8",
	} {
		assert.Contains(t, refusal(t, src).Hint, want, src)
	}
}

func TestErrorNamesItsPlace(t *testing.T) {
	assert.EqualError(t, refusal(t, "a\n1 2"), "a.rb:2:3: unexpected '2'")
}
