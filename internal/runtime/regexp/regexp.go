// Package regexp matches Ruby's regular expressions.
//
// A pattern is parsed to a tree, analysed, and compiled to a program for a
// backtracking machine that works on bytes and keeps its own stack. The first
// program is built for speed. When a search has done far more work than its
// subject's size explains, it starts over with a second program that remembers
// where it has been, so the search takes linear time. Backreferences,
// conditionals, subexpression calls and the absent operator rule that out; the
// Meter is then the only bound. A lookaround or atomic group that captures must
// run again wherever it is reached, which can take quadratic time.
//
// A Regexp is immutable and may be shared. A Matcher holds the scratch space of
// one goroutine.
package regexp

import (
	"sync"
	"unicode/utf8"
)

// Limits on a pattern. Each keeps compilation quick and its result small.
const (
	maxSource       = 1 << 18 // bytes; room for a union of tens of thousands of words
	maxDepth        = 1000    // nested groups, classes and quantifiers; bounds Go recursion
	maxRepeat       = 100_000 // the largest count in {n,m}, as in CRuby
	maxGroups       = 32_767  // as in CRuby
	maxInstructions = 1 << 18 // a counted group is compiled once per repetition
	maxSpans        = 1 << 20 // code point ranges handled over all classes
)

// Flags are a pattern's options. The first three have Ruby's values.
type Flags uint8

const (
	// IgnoreCase is /i.
	IgnoreCase Flags = 1
	// Extended is /x.
	Extended Flags = 2
	// Multiline is /m: a dot matches a newline.
	Multiline Flags = 4
	// Binary makes each byte of pattern and subject one character.
	Binary Flags = 32

	asciiClasses   Flags = 64  // (?a)
	unicodeClasses Flags = 128 // (?u)
)

// Error is a refused pattern.
type Error struct {
	Reason string // in CRuby's words, where it has them
	Source string
	Flags  Flags
}

// Error returns the message of Ruby's RegexpError.
func (e *Error) Error() string {
	text := e.Reason + ": /" + e.Source + "/"
	for i, flag := range [...]Flags{Multiline, IgnoreCase, Extended} {
		if e.Flags&flag != 0 {
			text += "mix"[i : i+1]
		}
	}
	return text
}

// refusal unwinds the parser and compiler to Compile.
type refusal string

func refuse(reason string) { panic(refusal(reason)) }

// Regexp is a compiled pattern.
type Regexp struct {
	source string
	flags  Flags
	groups int
	names  []string
	named  map[string][]int
	linear bool
	size   int

	plan     plan
	fast     *program
	memoised func() *program
	binary   func() (*Regexp, error)
}

// Compile parses source. A failure is an *Error.
func Compile(source string, flags Flags) (re *Regexp, err error) {
	flags &= IgnoreCase | Extended | Multiline | Binary
	defer func() {
		switch r := recover().(type) {
		case nil:
		case refusal:
			re, err = nil, &Error{Reason: string(r), Source: source, Flags: flags}
		default:
			panic(r)
		}
	}()
	if len(source) > maxSource {
		source = source[:40] + "..."
		refuse("pattern is too long (split it into smaller ones)")
	}
	if flags&Binary == 0 && !utf8.ValidString(source) {
		refuse("invalid multibyte character")
	}
	t := parse(source, flags)
	re = &Regexp{
		source: source, flags: flags,
		groups: len(t.groups) - 1, names: t.names, named: t.named,
		linear: !t.readsGroups && !t.hasCalls && !t.hasAbsent,
		plan:   planSearch(t),
		fast:   compile(t, false),
	}
	re.size = 1024 + 32*len(source) + 128*len(re.fast.code) + 8*t.spanCount + 352*t.setCount
	re.memoised = sync.OnceValue(func() *program { return compile(parse(source, flags), true) })
	re.binary = sync.OnceValues(func() (*Regexp, error) { return Compile(source, flags|Binary) })
	return re, nil
}

// Source returns the pattern's text.
func (re *Regexp) Source() string { return re.source }

// Flags returns the options the pattern was compiled with.
func (re *Regexp) Flags() Flags { return re.flags }

// NumGroups returns the number of capturing groups, the whole match excluded.
func (re *Regexp) NumGroups() int { return re.groups }

// Names returns the distinct group names in order of first appearance. The
// caller must not change the slice.
func (re *Regexp) Names() []string { return re.names }

// GroupsNamed returns the numbers of the groups called name, in rising order,
// or nil. The caller must not change the slice.
func (re *Regexp) GroupsNamed(name string) []int { return re.named[name] }

// GroupIndex returns the group that name stands for in a match: the last of
// that name to have matched, else the last. It returns -1 for an unknown name.
func (re *Regexp) GroupIndex(name string, offsets []int) int {
	groups := re.named[name]
	if len(groups) == 0 {
		return -1
	}
	for i := len(groups) - 1; i >= 0; i-- {
		if offsets[2*groups[i]] >= 0 {
			return groups[i]
		}
	}
	return groups[len(groups)-1]
}

// Linear reports whether searches are memoised, as Regexp.linear_time? does.
func (re *Regexp) Linear() bool { return re.linear }

// Size estimates the bytes that re holds.
func (re *Regexp) Size() int { return re.size }

// ForBinary returns the same pattern compiled for binary subjects.
func (re *Regexp) ForBinary() (*Regexp, error) {
	if re.flags&Binary != 0 {
		return re, nil
	}
	return re.binary()
}
