package lexer_test

import (
	"fmt"
	"strings"
	"testing"

	plex "github.com/alecthomas/participle/v2/lexer"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/lexer"
)

func tokens(src string) ([]plex.Token, error) {
	l, err := lexer.Definition{Locals: []string{"x"}}.Lex("a.rb", strings.NewReader(src))
	if err != nil {
		return nil, err
	}
	return plex.ConsumeAll(l)
}

// kinds maps source, in which x is a local and f is not, to its kinds of token.
var kinds = map[string]string{
	"f -1":               "Ident Command Number",
	"x -1":               "Ident Operator Number",
	"f - 1":              "Ident Operator Number",
	"-2 ** 2":            "Unary Number Operator Number",
	"f [1]":              "Ident Command LBracket Number RBracket",
	"x [1]":              "Ident Index Number RBracket",
	"f /a/":              "Ident Command Quote Text QuoteEnd",
	"x /a":               "Ident Operator Ident",
	"f *a, &b":           "Ident Command Splat Ident Comma BlockPass Ident",
	"f(a: 1,)":           "Ident CallParen Label Number TrailingComma RParen",
	"x ? a : :b":         "Ident Question Ident Colon Symbol",
	"f {}":               "Ident BlockOpen BlockClose",
	"x = {}":             "Ident Assign LBrace RBrace",
	"f g 1 do end":       "Ident Command Ident InnerCommand Number CommandBlock BlockClose",
	"while f do end":     "While Ident LoopDo End",
	"f if x":             "Ident Modifier Ident",
	"f { |y| y -1 }":     "Ident BlockOpen ParamsOpen Ident ParamsClose Ident Operator Number BlockClose",
	"def g a\nx -1 end":  "Def MethodName ParamsOpen Ident ParamsClose Term Ident Command Number End",
	"x in y | ^x":        "Ident Match Ident PatternOr Pin Ident",
	"f\n # c\n .g\n\nh":  "Ident Dot MethodName Term Ident",
	"<<A + 1\n#{x}\nA\n": "Quote InterpOpen Ident InterpClose Text QuoteEnd Operator Number",
	"%w[a b]":            "Quote Text WordBreak Text WordBreak QuoteEnd",
	"1\n__END__\n)":      "Number Data",
}

func TestKinds(t *testing.T) {
	names := plex.SymbolsByRune(lexer.Definition{})
	for src, want := range kinds {
		list, err := tokens(src)
		require.NoError(t, err, src)
		var got []string
		for _, token := range list {
			got = append(got, names[token.Type])
		}
		assert.Equal(t, want+" EOF", strings.Join(got, " "), src)
	}
}

func TestErrorsHaveAPlace(t *testing.T) {
	_, err := tokens("f\n 'é' + 'a")
	var e *ast.Error
	require.ErrorAs(t, err, &e)
	assert.EqualError(t, e, "a.rb:2:8: unterminated string meets the end of the file")
	assert.True(t, e.Incomplete)
}

func FuzzLex(f *testing.F) {
	for src := range kinds {
		f.Add(src)
	}
	f.Add("<<~A + \"\\u{41}\\M-\\C-a\"\n  #{<<B}\nB\nA\n?\\n; 0x1_f; :a=; ->(a) {}")
	f.Fuzz(func(t *testing.T, src string) {
		list, err := tokens(src)
		if err != nil {
			var e *ast.Error
			require.ErrorAs(t, err, &e)
		}
		for _, token := range list {
			require.True(t, token.Pos.Line > 0 && token.Pos.Offset <= len(src), "%#v", token)
		}
	})
}

func ExampleDefinition() {
	definition := lexer.Definition{}
	names := plex.SymbolsByRune(definition)
	l, _ := definition.LexString("a.rb", "puts -1")
	for token, err := l.Next(); err == nil && !token.EOF(); token, err = l.Next() {
		fmt.Printf("%s %q\n", names[token.Type], token.Value)
	}
	// Output:
	// Ident "puts"
	// Command ""
	// Number "-1"
}
