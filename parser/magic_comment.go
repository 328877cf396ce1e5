package parser

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/adjutant/adjutant/ast"
)

// frozenStrings reads the frozen_string_literal comment, which counts only
// before the first token.
func frozenStrings(src string) bool {
	frozen, inDocument := false, false
	for line := range strings.Lines(strings.TrimPrefix(src, "\uFEFF")) {
		if inDocument || strings.HasPrefix(line, "=begin") {
			inDocument = !strings.HasPrefix(line, "=end")
			continue
		}
		comment, ok := strings.CutPrefix(strings.TrimSpace(line), "#")
		if !ok && comment != "" {
			break
		}
		if parts := strings.SplitN(comment, "-*-", 3); len(parts) == 3 {
			comment = parts[1]
		}
		for setting := range strings.SplitSeq(comment, ";") {
			key, value, _ := strings.Cut(setting, ":")
			if strings.EqualFold(strings.ReplaceAll(strings.TrimSpace(key), "-", "_"), "frozen_string_literal") {
				frozen = strings.EqualFold(strings.TrimSpace(value), "true")
			}
		}
	}
	return frozen
}

// sourceEncoding reads the coding comment, which counts only on the first line
// or after a #! line. Source in an encoding that strings lack is read as UTF-8.
func sourceEncoding(src string) ast.Encoding {
	if strings.HasPrefix(src, "#!") {
		_, src, _ = strings.Cut(src, "\n")
	}
	line, _, _ := strings.Cut(src, "\n")
	if !strings.HasPrefix(strings.TrimSpace(line), "#") {
		return ast.UTF8
	}
	_, rest, _ := strings.Cut(strings.ToLower(line), "coding")
	words := strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune(" \t\r:=;,", r) })
	if len(words) == 0 || strings.IndexAny(strings.TrimSpace(rest), ":=") != 0 {
		return ast.UTF8
	}
	switch words[0] {
	case "binary", "ascii-8bit":
		return ast.Binary
	case "us-ascii", "ascii":
		return ast.USASCII
	}
	return ast.UTF8
}

// literalEncodings gives each string literal of a file its encoding.
type literalEncodings struct {
	source ast.Encoding
	// unicode holds the offsets of the tokens that are written with \u.
	unicode map[int]bool
}

func newLiteralEncodings(src string, tokens []token) literalEncodings {
	e := literalEncodings{source: sourceEncoding(src)}
	if e.source == ast.UTF8 {
		return e
	}
	starts := []int{len(src)}
	for i := range tokens {
		starts = append(starts, min(tokens[i].Pos.Offset, len(src)))
	}
	slices.Sort(starts) // a heredoc's tokens come early
	e.unicode = map[int]bool{}
	for i, end := range starts[1:] {
		if written := src[starts[i]:end]; strings.Contains(strings.ReplaceAll(written, `\\`, ""), `\u`) {
			e.unicode[starts[i]] = true
		}
	}
	return e
}

// literal makes the string that the parts spell.
func (e literalEncodings) literal(at ast.Pos, value string, parts ...part) *ast.String {
	s := &ast.String{Pos: at, Value: value, Encoding: e.source}
	if e.source == ast.UTF8 || !strings.ContainsFunc(value, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return s
	}
	s.Encoding = ast.Binary
	if slices.ContainsFunc(parts, func(p part) bool { return e.unicode[p.Token.Pos.Offset] }) {
		s.Encoding = ast.UTF8
	}
	return s
}

// regexpFlags adds n for a regexp that spells bytes in source that is not UTF-8.
func (e literalEncodings) regexpFlags(flags string, parts []part) string {
	if e.source == ast.UTF8 || strings.ContainsAny(flags, "nues") {
		return flags
	}
	for i := range parts {
		for _, escape := range strings.Split(strings.ReplaceAll(parts[i].Token.Value, `\\`, ""), `\`)[1:] {
			isHex := len(escape) > 2 && escape[0] == 'x' && escape[1] > '7'
			if isHex || len(escape) > 2 && escape[:3] >= "200" && escape[:3] <= "377" {
				return flags + "n"
			}
		}
	}
	return flags
}

// constant is the name in Encoding of what __ENCODING__ gives.
func (e literalEncodings) constant() string {
	return [...]string{ast.UTF8: "UTF_8", ast.Binary: "BINARY", ast.USASCII: "US_ASCII"}[e.source]
}
