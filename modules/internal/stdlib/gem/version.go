// Package gem is Gem::Version and Gem::Requirement, which scripts use to compare
// version numbers. As in CRuby they are there without require.
package gem

import (
	"cmp"
	"math/big"
	"runtime"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var (
	module       = rt.NewModule(rt.ObjectClass, "Gem")
	versionClass = rt.NewClass(module, "Version", rt.ObjectClass)
)

const (
	digits  = "0123456789"
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	blanks  = " \t\n\v\f\r"
	// maxVersionBytes is far beyond any real version, and keeps every method's work small.
	maxVersionBytes = 1024
)

// segments are the runs of digits, less leading zeros, and of letters in a version.
type segments []string

// version is the payload of a Gem::Version. It never changes.
type version struct {
	text      string
	canonical segments
}

// Define declares Gem.
func Define(b *rt.Builder) {
	static := b.Class(module).Static()
	static.Def("win_platform?() -> data", func(*rt.Call, rt.Value, rt.Args) rt.Value { return rt.Bool(runtime.GOOS == "windows") })
	static.Def("ruby_version() -> Gem::Version", func(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value {
		return newVersion(c, c.Str(c.Const(rt.ObjectClass, rt.Intern("RUBY_VERSION"))))
	})
	d := b.Class(versionClass).Include(rt.ComparableModule).Allocator(rt.NoAllocator)
	d.StringConst("VERSION_PATTERN", `[0-9]+(?>\.[0-9a-zA-Z]+)*(-[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*)?`)
	d.Static().Def("new(version) -> Gem::Version", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		return rt.NewData(c, c.Class(self), mustParse(c, c.ToS(args[0]).Text()))
	})
	d.Static().Def("create(version) -> Gem::Version", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		if c.IsA(args[0], versionClass) {
			return args[0]
		}
		return newVersion(c, c.ToS(args[0]).Text())
	})
	d.Static().Def("correct?(version) -> data", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		_, ok := parse(c.ToS(args[0]).Text())
		return rt.Bool(ok)
	})
	reader := func(declaration string, get func(c *rt.Call, v *version) rt.Value) {
		d.Def(declaration, func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value { return get(c, rt.Read[version](c, self)) })
	}
	reader("version, to_s() -> String", func(c *rt.Call, v *version) rt.Value { return c.NewString(v.text) })
	reader("inspect() -> String", func(c *rt.Call, v *version) rt.Value { return c.NewString(`#<Gem::Version "` + v.text + `">`) })
	reader("segments() -> data", func(c *rt.Call, v *version) rt.Value { return split(v.text).value(c) })
	reader("canonical_segments() -> data", func(c *rt.Call, v *version) rt.Value { return v.canonical.value(c) })
	reader("prerelease?() -> data", func(_ *rt.Call, v *version) rt.Value { return rt.Bool(v.isPrerelease()) })
	reader("hash() -> Integer", func(_ *rt.Call, v *version) rt.Value { return hashOf(v.canonical.String()) })
	reader("release() -> Gem::Version", func(c *rt.Call, v *version) rt.Value {
		if v.isPrerelease() {
			return newVersion(c, v.release().String())
		}
		return newVersion(c, v.text)
	})
	reader("bump() -> Gem::Version", func(c *rt.Call, v *version) rt.Value { return newVersion(c, v.bump().String()) })
	reader("approximate_recommendation() -> String", func(c *rt.Call, v *version) rt.Value {
		text := "~> " + append(v.release(), "0")[:2].String()
		if v.isPrerelease() {
			text += ".a"
		}
		return c.NewString(text)
	})
	d.Def("<=>(other) -> Integer", compareVersions)
	d.Def("eql?(other) -> data", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		other, ok := rt.As[version](c, args[0])
		return rt.Bool(ok && other.text == rt.Read[version](c, self).text)
	})
	defineRequirement(b)
	defineActivation(b)
}

func hashOf(text string) rt.Value { return rt.Int(int64(rt.StableHash(text) >> 2)) }

func compareVersions(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	other, ok := rt.As[version](c, args[0])
	if s, isString := c.AsString(args[0]); isString {
		other = new(version)
		*other, ok = parse(s.Text())
	}
	if !ok {
		return rt.Nil
	}
	return rt.Int(rt.Read[version](c, self).canonical.compare(other.canonical))
}

func newVersion(c *rt.Call, text string) rt.Value {
	return rt.NewData(c, versionClass, mustParse(c, text))
}

func mustParse(c *rt.Call, text string) version {
	v, ok := parse(text)
	if !ok {
		c.Raise(rt.ArgumentError, "Malformed version number string %s", text)
	}
	c.Charge(len(v.text) + 16*len(v.canonical))
	return v
}

// parse accepts dotted parts that start with a number. A hyphen stands for ".pre.".
func parse(text string) (version, bool) {
	if len(text) > maxVersionBytes {
		return version{}, false
	}
	text = cmp.Or(strings.Trim(text, blanks), "0")
	main, tag, tagged := strings.Cut(text, "-")
	first, rest, dotted := strings.Cut(main, ".")
	if !partsOf(first, digits) || dotted && !partsOf(rest, digits+letters) || tagged && !partsOf(tag, digits+letters+"-") {
		return version{}, false
	}
	text = strings.ReplaceAll(text, "-", ".pre.")
	all := split(text)
	numbers := all.numbers()
	canonical := slices.Concat(numbers.trimmed(), all[len(numbers):].trimmed())
	if len(canonical) == 0 {
		canonical = segments{"0"}
	}
	return version{text, canonical}, true
}

func partsOf(text, allowed string) bool {
	for part := range strings.SplitSeq(text, ".") {
		if part == "" || strings.Trim(part, allowed) != "" {
			return false
		}
	}
	return true
}

func isWord(segment string) bool { return segment[0] > '9' }

func split(text string) (s segments) {
	for text = strings.TrimLeft(text, "."); text != ""; text = strings.TrimLeft(text, ".") {
		kind := digits
		if isWord(text) {
			kind = letters
		}
		rest := strings.TrimLeft(text, kind)
		s, text = append(s, cmp.Or(strings.TrimLeft(text[:len(text)-len(rest)], "0"), "0")), rest
	}
	return s
}

func (v *version) isPrerelease() bool { return slices.ContainsFunc(v.canonical, isWord) }

func (v *version) release() segments { return split(v.text).numbers() }

// bump is the first version that "~>" does not admit.
func (v *version) bump() segments {
	s := v.release()
	s = s[:max(len(s)-1, 1)]
	last := number(s[len(s)-1])
	s[len(s)-1] = last.Add(last, big.NewInt(1)).String()
	return s
}

func number(segment string) *big.Int {
	n, _ := new(big.Int).SetString(segment, 10)
	return n
}

func (s segments) String() string { return strings.Join(s, ".") }

// numbers is what comes before the first word.
func (s segments) numbers() segments {
	if i := slices.IndexFunc(s, isWord); i >= 0 {
		return s[:i]
	}
	return s
}

func (s segments) trimmed() segments {
	for len(s) > 0 && s[len(s)-1] == "0" {
		s = s[:len(s)-1]
	}
	return s
}

func (s segments) at(i int) string {
	if i < len(s) {
		return s[i]
	}
	return "0"
}

// compare puts any word before any number.
func (s segments) compare(t segments) int {
	for i := range max(len(s), len(t)) {
		switch a, b := s.at(i), t.at(i); {
		case a == b:
		case isWord(a) && isWord(b):
			return strings.Compare(a, b)
		case isWord(a) || isWord(b):
			return strings.Compare(b, a)
		default:
			return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
		}
	}
	return 0
}

func (s segments) value(c *rt.Call) rt.Value {
	out := c.NewArray(len(s))
	for _, segment := range s {
		if isWord(segment) {
			out.Push(c, c.NewString(segment))
		} else {
			out.Push(c, c.NewInteger(number(segment)))
		}
	}
	return out.Value()
}
