package rules

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/adjutant/adjutant/internal/subject"
)

// PatternType says how a pattern is read.
type PatternType uint8

// The pattern types.
const (
	Exact PatternType = iota
	Glob
	Regex
	Builtin // a list that this package keeps, named by the pattern
)

const (
	globMeta = `*?[]{}\`

	// maxGlobChoices bounds the product of a glob's {a,b} groups, each of which the matcher tries.
	maxGlobChoices = 1024
)

// A Pattern selects subjects or origins of one kind. The zero pattern selects anything.
type Pattern struct {
	needs sketch // what the sketch of every matching name holds
	kind  Kind
	typ   PatternType
	text  string // as written; empty selects the whole kind
	forms []form // a name matches if it fits any
	port  string // of an exact or glob Host pattern; empty is any port
	re    *regexp.Regexp
}

// A form is one spelling of a pattern. Its literal parts turn most names away
// before the matcher runs, which is what keeps a policy of 1,000 rules fast.
type form struct {
	text                   string
	prefix, middle, suffix string
}

func (f *form) admits(name string) bool {
	return strings.HasPrefix(name, f.prefix) && strings.HasSuffix(name, f.suffix) && strings.Contains(name, f.middle)
}

// A sketch has a bit set for each pair of adjacent bytes in a text. A loop over
// many patterns tests it first, and so skips most without touching their text.
type sketch uint64

func sketchOf(text string) (s sketch) {
	for i := 1; i < len(text); i++ {
		s |= 1 << ((text[i-1]*11 + text[i]) % 64)
	}
	return s
}

func (p *Pattern) mayMatch(name sketch) bool { return p.needs&^name == 0 }

// NewPattern compiles a pattern whose relative paths start from dir. An empty text
// selects the whole kind.
func NewPattern(kind Kind, typ PatternType, text, dir string) (Pattern, error) {
	p := Pattern{kind: kind, typ: typ, text: text}
	return p, p.compile(dir)
}

// compile prepares the pattern, taking relative paths from dir.
func (p *Pattern) compile(dir string) error {
	if err := p.compileForms(dir); err != nil || len(p.forms) == 0 {
		return err
	}
	p.needs = ^sketch(0)
	for _, f := range p.forms {
		if p.typ == Exact {
			p.needs &= sketchOf(f.text)
		} else {
			p.needs &= sketchOf(f.prefix) | sketchOf(f.middle) | sketchOf(f.suffix)
		}
	}
	return nil
}

func (p *Pattern) compileForms(dir string) error {
	switch {
	case p.text == "":
		return nil
	case p.typ == Builtin:
		if p.text != builtinSecrets || p.kind != File && p.kind != Env {
			return fmt.Errorf("the only builtin pattern is %q, for the kinds File and Env", builtinSecrets)
		}
		return nil
	case p.typ == Regex:
		return p.compileRegex()
	case p.kind == File:
		return p.compilePath(dir)
	}
	t := TargetOf(p.kind, p.text)
	if p.kind == Host {
		if err := checkHost(p.text, t); err != nil {
			return err
		}
		if p.port = t.Port; p.port == "*" {
			p.port = ""
		}
	}
	if p.typ == Exact {
		p.forms = []form{{text: t.Name}}
		return nil
	}
	return p.addGlob(t.Name)
}

func checkHost(text string, t Target) error {
	if strings.ContainsAny(text, "/@ ") || t.Name == "" {
		return fmt.Errorf("%q is not a host: write HOST or HOST:PORT, with no scheme or path", text)
	}
	if t.Port != "" && t.Port != "*" {
		if n, err := strconv.ParseUint(t.Port, 10, 16); err != nil || n == 0 || t.Port[0] == '0' {
			return fmt.Errorf("%q has no valid port: use a number from 1 to 65535", text)
		}
	}
	return nil
}

func (p *Pattern) compilePath(dir string) error {
	base, rest := p.text, ""
	if p.typ == Glob {
		text := filepath.ToSlash(p.text)
		if text == "**" || strings.HasPrefix(text, "**/") {
			return p.addGlob(subject.Fold(text))
		}
		if i := strings.IndexAny(text, globMeta); i >= 0 {
			cut := strings.LastIndexByte(text[:i], '/') + 1
			base, rest = text[:cut], strings.TrimSuffix(text[cut:], "/")
		}
	}
	abs, err := subject.Absolute(base, dir)
	if err != nil {
		return err
	}
	for _, key := range subject.Spellings(abs) {
		if p.typ == Exact {
			p.forms = append(p.forms, form{text: key})
			continue
		}
		glob := escapeGlob(key)
		if rest != "" {
			glob = strings.TrimSuffix(glob, "/") + "/" + subject.Fold(rest)
		}
		if err := p.addGlob(glob); err != nil {
			return err
		}
	}
	return nil
}

func escapeGlob(literal string) string {
	var b strings.Builder
	for i := range len(literal) {
		if strings.IndexByte(globMeta, literal[i]) >= 0 {
			b.WriteByte('\\')
		}
		b.WriteByte(literal[i])
	}
	return b.String()
}

func (p *Pattern) addGlob(glob string) error {
	if !doublestar.ValidatePattern(glob) {
		return fmt.Errorf("%q is not a valid glob: close each [ and {, or escape it with a backslash", p.text)
	}
	choices := 1
	for _, group := range strings.Split(glob, "{")[1:] {
		if choices *= strings.Count(group, ",") + 1; choices > maxGlobChoices {
			return fmt.Errorf("the glob has more than %d combinations of {…}: split it into several", maxGlobChoices)
		}
	}
	f := form{text: p.flatten(glob), prefix: glob}
	// Slashes are trimmed because "a/**" matches "a" and "**/b" matches "b".
	if first := strings.IndexAny(glob, globMeta); first >= 0 {
		last := strings.LastIndexAny(glob, globMeta)
		f.prefix, f.suffix = strings.TrimRight(glob[:first], "/"), strings.Trim(glob[last+1:], "/")
		if !strings.ContainsAny(glob, `[{\`) {
			for run := range strings.FieldsFuncSeq(glob[first:last], func(r rune) bool { return r == '*' || r == '?' }) {
				if run = strings.Trim(run, "/"); len(run) > len(f.middle) {
					f.middle = run
				}
			}
		}
		if strings.HasSuffix(glob, "/") {
			f.suffix = ""
		}
	}
	p.forms = append(p.forms, f)
	return nil
}

// flatten hides slashes from the glob matcher in all but paths, so that "*" matches "server/tool".
func (p *Pattern) flatten(s string) string {
	if p.kind == File {
		return s
	}
	return strings.ReplaceAll(s, "/", "\x00")
}

func (p *Pattern) compileRegex() error {
	text := norm.NFC.String(p.text)
	if p.kind == Host || p.kind == File && subject.FoldsCase {
		text = "(?i)" + text
	}
	// A name may hold a line break, which must not stop "." short.
	text = "(?s)" + text
	tree, err := syntax.Parse(text, syntax.Perl)
	if err == nil {
		p.re, err = regexp.Compile(text)
	}
	if err != nil {
		if bad, ok := errors.AsType[*syntax.Error](err); ok {
			err = errors.New(string(bad.Code))
		}
		return fmt.Errorf("%q is not a valid regex (RE2 syntax, without lookaround or backreferences): %w", p.text, err)
	}
	parts := []*syntax.Regexp{tree}
	if tree.Op == syntax.OpConcat {
		parts = tree.Sub
	}
	var f form
	if last := len(parts) - 1; last > 0 {
		if parts[0].Op == syntax.OpBeginText {
			f.prefix = p.requiredText(parts[1])
		}
		if parts[last].Op == syntax.OpEndText {
			f.suffix = p.requiredText(parts[last-1])
		}
	}
	for _, part := range parts {
		if literal := p.requiredText(part); len(literal) > len(f.middle) {
			f.middle = literal
		}
	}
	p.forms = []form{f}
	return nil
}

// requiredText gives text that every name matching part must hold.
func (p *Pattern) requiredText(part *syntax.Regexp) string {
	literal := string(part.Rune)
	if part.Op != syntax.OpLiteral || part.Flags&syntax.FoldCase != 0 || p.kind == Host || strings.ContainsRune(literal, '\uFFFD') {
		return ""
	}
	return literal
}

func (p *Pattern) matches(t Target) bool {
	return p.kind == 0 || p.kind == t.Kind && (p.text == "" || p.matchesName(t))
}

// Selective reports whether the pattern turns anything away.
func (p *Pattern) Selective() bool { return p.kind != 0 }

// IsParticular reports whether the pattern says something about the names that it matches.
func (p *Pattern) IsParticular() bool { return !p.isBlanket() }

// isBlanket reports whether the pattern takes in everything of a kind or in a
// folder, and so says nothing about any one name.
func (p *Pattern) isBlanket() bool {
	switch p.typ {
	case Glob:
		return strings.Trim(path.Base(filepath.ToSlash(p.text)), "*") == ""
	case Regex:
		text := strings.TrimRight(strings.TrimSuffix(p.text, "$"), ".*+")
		return text == "" || text == "^" || strings.HasSuffix(text, "/")
	}
	return false
}

func (p *Pattern) matchesName(t Target) bool {
	if p.typ == Builtin {
		return holdsSecret(t)
	}
	if p.port != "" && p.port != t.Port {
		return false
	}
	for i := range p.forms {
		switch f := &p.forms[i]; {
		case p.typ == Exact:
			if f.text == t.Name {
				return true
			}
		case !f.admits(t.Name):
		case p.typ == Regex:
			return p.re.MatchString(t.Name) || t.Port != "" && p.re.MatchString(t.Name+":"+t.Port)
		case doublestar.MatchUnvalidated(f.text, p.flatten(t.Name)):
			return true
		}
	}
	return false
}

// NamePattern compiles a glob if text holds a wildcard, and otherwise an exact pattern.
func NamePattern(kind Kind, text string) (Pattern, error) {
	if strings.Contains(text, "*") {
		return NewPattern(kind, Glob, text, "")
	}
	return NewPattern(kind, Exact, text, "")
}
