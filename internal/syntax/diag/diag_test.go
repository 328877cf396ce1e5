package diag_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/adjutant/adjutant/internal/syntax/diag"
)

func TestText(t *testing.T) {
	d := diag.Diagnostic{
		Code: "no-name", Class: "NameError", Message: "undefined 'x'", File: "a.rb", Line: 3, Column: 7,
		Hint: "Did you mean y?", Backtrace: []string{"a.rb:3"}, SourceLine: "\t'日' +x\r\n",
	}
	assert.Equal(t, "a.rb:3:7: NameError: undefined 'x' [no-name]\n  3 | \t'日' +x\n    | \t      ^\n"+
		"  hint: Did you mean y?\n  from a.rb:3\n", d.Text(false))
	assert.Contains(t, d.Text(true), "\x1b[1;31mNameError\x1b[0m")
	assert.Equal(t, "error: m\n", diag.Diagnostic{Message: "m"}.Text(false))
}

func TestScriptTextStaysText(t *testing.T) {
	d := diag.Diagnostic{Message: "\x1b[2J\u202e<b>[a](http://x)\n# h\xff", Line: 1, SourceLine: "````\a"}
	assert.Equal(t, "line 1: error: \\x1B[2J\\u202E<b>[a](http://x)\n  # h\\xFF\n  1 | ````\\x07\n", d.Text(false))
	assert.Equal(t, `**error** at line 1: \\x1B\[2J\\u202E\<b\>\[a\](http\://x) \# h\\xFF`+
		"\n\n`````text\n  1 | ````\\x07\n`````\n", d.Markdown())
}

func TestLongOutputIsCut(t *testing.T) {
	d := diag.Diagnostic{
		Line: 1, Column: 501, SourceLine: strings.Repeat("a", 500) + "X" + strings.Repeat("a", 500),
		Backtrace: slices.Repeat([]string{"f"}, 1000),
	}
	lines := strings.Split(d.Text(false), "\n")
	assert.Less(t, len(lines[1]), 140)
	assert.Equal(t, strings.Index(lines[1], "X"), strings.Index(lines[2], "^"))
	assert.Contains(t, lines, "  ... 980 more frames")
	assert.Len(t, lines, 25)
}

func TestNearest(t *testing.T) {
	names := []string{"length", "map", "max", "include?", "String", "y"}
	for name, want := range map[string]string{
		"lnegth": "length", "includes?": "include?", "string": "String", "mpa": "map",
		"map": "max", "x": "", "frobnicate": "", "": "", strings.Repeat("a", 500): "",
	} {
		assert.Equal(t, want, diag.Nearest(name, names), name)
	}
}
