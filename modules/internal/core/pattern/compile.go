package pattern

import (
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/regexp"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// The bits of Regexp#options.
const (
	ignoreCase    = int(regexp.IgnoreCase)
	extended      = int(regexp.Extended)
	multiline     = int(regexp.Multiline)
	fixedEncoding = 16
	noEncoding    = 32

	syntaxOptions = ignoreCase | extended | multiline
)

const (
	// Compilation cannot be metered from inside, so its worst case is paid first.
	compileBytesPerByte = 800
	compileStepsPerByte = 16
	// cacheSlots is enough for the patterns that one loop interpolates.
	cacheSlots = 64
	// maxCachedSize keeps the whole cache to a few megabytes.
	maxCachedSize = 64 << 10
)

// regexpObject is the payload of a Ruby Regexp.
type regexpObject struct {
	program  *regexp.Regexp // nil until initialized
	scratch  *scratch
	options  int
	encoding rt.Encoding
	timeout  value
	// hasBinary says that the program for binary subjects has been paid for.
	hasBinary bool
}

// Trace implements rt.Traceable.
func (re *regexpObject) Trace(t *rt.Tracer) {
	t.Value(re.timeout)
	if re.program != nil {
		t.Bytes(re.program.Size())
	}
	if re.hasBinary {
		t.Bytes(re.program.Size())
	}
}

// scratch is what one interpreter's searches share. Nothing in it can change a
// result, so it carries no labels.
type scratch struct {
	matcher regexp.Matcher
	cache   [cacheSlots]*regexp.Regexp
	// valid is the last subjects found to be UTF-8, latest first, so that walking
	// through one match by match does not check all of it each time, even if
	// others are searched in between.
	valid [4]string
}

// Trace implements rt.Traceable.
func (s *scratch) Trace(t *rt.Tracer) {
	clear(s.valid[:]) // or it would keep alive texts that the meter does not count
	t.Bytes(s.matcher.Size())
	for _, program := range s.cache {
		if program != nil {
			t.Bytes(program.Size())
		}
	}
}

func scratchOf(c *call) *scratch { return rt.Read[scratch](c, rt.State[scratch](c)) }

func payForCompiling(c *call, source string) {
	c.Step(compileStepsPerByte * len(source))
	c.Charge(rt.Product(compileBytesPerByte, len(source)))
}

func (s *scratch) compile(c *call, source string, flags regexp.Flags) (*regexp.Regexp, error) {
	slot := &s.cache[rt.Mix(rt.StableHash(source), uint64(flags))%cacheSlots]
	if hit := *slot; hit != nil && hit.Flags() == flags && hit.Source() == source {
		return hit, nil
	}
	payForCompiling(c, source)
	program, err := regexp.Compile(strings.Clone(source), flags)
	if err != nil {
		return nil, err
	}
	// A counted group makes a large program of a short source.
	c.Step(program.Size() / 64)
	c.Charge(program.Size())
	if program.Size() <= maxCachedSize {
		*slot = program
	}
	return program, nil
}

func raiseRefused(c *call, err error) {
	if refused, ok := errors.AsType[*regexp.Error](err); ok {
		shown := *refused
		shown.Source = describe(refused.Source, refused.Flags&regexp.Binary != 0)
		err = &shown
	}
	c.Raise(rt.RegexpError, "%s", err.Error())
}

// build makes a payload of source, which is text in the given encoding. A
// literal's program may be given, and is used if it has the flags needed.
func build(c *call, source string, encoding rt.Encoding, options int, program *regexp.Regexp) regexpObject {
	re := regexpObject{scratch: scratchOf(c), options: options & (syntaxOptions | fixedEncoding | noEncoding), encoding: rt.USASCII}
	c.Step(len(source) / 8)
	wide, unicode := needsEncoding(source)
	if options&noEncoding != 0 {
		encoding = rt.Binary
	}
	switch {
	case unicode && options&noEncoding != 0 && strings.Contains(source, `\u`) && (options&extended == 0 || !strings.Contains(source, "#")):
		c.Raise(rt.RegexpError, "incompatible character encoding: /%s/%s", source, letters(options))
	case unicode && !wide:
		re.encoding, re.options = rt.UTF8, re.options|fixedEncoding
	case wide && encoding == rt.USASCII:
		re.encoding, re.options = rt.Binary, re.options|fixedEncoding
	case wide || options&fixedEncoding != 0:
		re.encoding, re.options = encoding, re.options|fixedEncoding
	}
	flags := regexp.Flags(options & syntaxOptions)
	if re.encoding != rt.UTF8 && re.encoding != rt.USASCII || unicode && options&noEncoding != 0 && !strings.Contains(source, `\u`) {
		flags |= regexp.Binary
	}
	if program == nil || program.Flags() != flags {
		var err error
		if program, err = re.scratch.compile(c, source, flags); err != nil {
			raiseRefused(c, err)
		}
	}
	re.program = program
	return re
}

// needsEncoding reports whether source holds bytes beyond ASCII, raw or escaped,
// and whether it names Unicode characters or properties.
func needsEncoding(source string) (wide, unicode bool) {
	for i := 0; i < len(source); i++ {
		if source[i] >= utf8.RuneSelf {
			wide = true
		}
		if source[i] != '\\' || i+1 == len(source) || source[i+1] >= utf8.RuneSelf {
			continue
		}
		i++
		rest := source[i+1:]
		switch source[i] {
		case 'p', 'P':
			unicode = unicode || strings.HasPrefix(rest, "{")
		case 'x':
			wide = wide || len(rest) >= 2 && beyondASCII(rest[:2], 16)
		case '2', '3':
			wide = wide || len(rest) >= 2 && beyondASCII(source[i:i+3], 8)
		case 'u':
			digits := rest[:min(4, len(rest))]
			if list, ok := strings.CutPrefix(rest, "{"); ok {
				digits, _, _ = strings.Cut(list, "}")
				i += len(digits)
			}
			for point := range strings.FieldsSeq(digits) {
				unicode = unicode || beyondASCII(point, 16)
			}
		}
	}
	return wide, unicode
}

func beyondASCII(digits string, base int) bool {
	n, err := strconv.ParseUint(digits, base, 32)
	return err == nil && n >= utf8.RuneSelf
}

// optionOf is the bit for a letter after a literal.
func optionOf(letter rune) int {
	switch letter {
	case 'i':
		return ignoreCase
	case 'x':
		return extended
	case 'm':
		return multiline
	case 'n':
		return noEncoding
	case 'u', 'e', 's':
		return fixedEncoding
	}
	return 0
}

// Literal returns the Regexp that a literal with these flags stands for.
func Literal(c *call, source, flags string, compiled any) value {
	options := 0
	for _, letter := range flags {
		options |= optionOf(letter)
	}
	program, _ := compiled.(*regexp.Regexp)
	return c.Freeze(rt.NewData(c, RegexpClass, build(c, source, rt.UTF8, options, program)))
}

func newRegexp(c *call, source string, encoding rt.Encoding) value {
	return rt.NewData(c, RegexpClass, build(c, source, encoding, 0, nil))
}
