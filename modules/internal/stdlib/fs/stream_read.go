package fs

import (
	"strings"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/risk"
)

const lineParameters = "separator = $/, limit = nil, chomp: false, **options"

var symOrd = rt.Intern("ord")

// defineReading declares the methods that read a stream, each with p if it is risky,
// and with the natives that it calls.
func defineReading(d rt.Definer, p risk.Profile, calls ...string) {
	def := risky(d, p, calls...)
	def("read(length = nil, buffer = nil) -> String", streamRead).Does(rt.FillsBuffer)
	def("read_nonblock(length = nil, buffer = nil, exception: true) -> data", streamReadNow).Does(rt.FillsBuffer)
	def("readpartial, sysread(length = nil, buffer = nil, exception: true) -> String", streamReadPartial).Does(rt.FillsBuffer)
	def("pread(length, offset, buffer = nil) -> String", streamReadAt).Does(rt.FillsBuffer)
	def("gets("+lineParameters+") -> String", streamGets)
	def("readline("+lineParameters+") -> String", orEOF(streamGets))
	def("readlines, to_a("+lineParameters+") -> Array<String>", streamReadLines)
	def("each_line, each("+lineParameters+", &block) -> self", streamEachLine).Enumerates(nil).Yields("String")
	def("getc -> String", streamGetChar)
	def("readchar -> String", orEOF(streamGetChar))
	def("each_char(&block) -> self", eachOf(streamGetChar)).Enumerates(nil).Yields("String")
	def("each_codepoint(&block) -> self", eachOf(streamGetCodepoint)).Enumerates(nil).Yields("Integer")
	def("getbyte -> Integer", streamGetByte)
	def("readbyte -> Integer", orEOF(streamGetByte))
	def("each_byte(&block) -> self", eachOf(streamGetByte)).Enumerates(nil).Yields("Integer")
	def("ungetc(character) -> nil", streamUnget(func(n int) string { return string(rune(n)) }))
	def("ungetbyte(byte) -> nil", streamUnget(func(n int) string { return string([]byte{byte(n)}) }))
	def("eof?, eof", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		return rt.Bool(reader(c, self).device.peek(c, 1) == "")
	})
	def("sysseek(offset, whence = IO::SEEK_SET) -> Integer", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		streamSeek(c, self, args)
		return rt.Int(streamOf(c, self).seeker(c).tell(c))
	})
	def("seek(offset, whence = IO::SEEK_SET) -> Integer", streamSeek)
	def("set_encoding_by_bom -> data", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		if s := reader(c, self); s.skipBOM(c) {
			return findEncoding(c, s.encoding.external)
		}
		return rt.Nil
	})
}

func risky(d rt.Definer, p risk.Profile, calls ...string) func(string, rt.Func) *rt.Native {
	return func(declaration string, fn rt.Func) *rt.Native {
		n := d.Def(declaration, fn)
		if p.Risky() {
			n.Risk(p)
		}
		if len(calls) > 0 {
			n.Calls(calls...)
		}
		return n
	}
}

func raiseEOF(c *rt.Call) rt.Value { return c.Raise(rt.EOFError, "end of file reached") }

func orEOF(get rt.Func) rt.Func {
	return func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		v := get(c, self, args)
		if c.IsNil(v) {
			raiseEOF(c)
		}
		return v
	}
}

func eachOf(get rt.Func) rt.Func {
	return func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		for v := get(c, self, nil); !c.IsNil(v); v = get(c, self, nil) {
			if result := c.Iterate(v); result.IsUnwinding() {
				return result
			}
		}
		return self
	}
}

// atLeast gives n unread bytes or more, or all that are left.
func (s *stream) atLeast(c *rt.Call, n int) string {
	window := s.device.peek(c, 1)
	for window != "" && len(window) < n {
		more := s.device.peek(c, len(window)+1)
		if len(more) == len(window) {
			break
		}
		window = more
	}
	return window
}

// take reads up to limit bytes.
func (s *stream) take(c *rt.Call, limit int) *rt.String {
	out := c.NewBuffer(0)
	for out.Len() < limit {
		window := s.device.peek(c, 1)
		if window == "" {
			break
		}
		if f, ok := s.device.(*file); ok && out.Len() == 0 {
			out.Grow(c, min(limit, max(f.knownSize-f.position, 0)))
		}
		window = window[:min(len(window), limit-out.Len())]
		out.Append(c, window)
		s.device.skip(len(window))
	}
	return out
}

func length(c *rt.Call, v rt.Value) int {
	n := c.Int(v)
	if n < 0 {
		c.Raise(rt.ArgumentError, "negative length %d given", n)
	}
	return n
}

// into gives data in the caller's buffer, if there is one.
func into(c *rt.Call, buffer, data rt.Value) rt.Value {
	if c.IsNil(buffer) {
		return data
	}
	c.MutString(buffer).Replace(c, c.Str(data))
	return buffer
}

func (s *stream) takeBytes(c *rt.Call, n int, buffer rt.Value) rt.Value {
	data := s.take(c, n)
	data.SetEncoding(rt.Binary)
	result := into(c, buffer, data.Value())
	if n > 0 && data.Len() == 0 {
		return rt.Nil
	}
	return result
}

func (s *stream) takeRest(c *rt.Call) rt.Value {
	if text, isSealed := s.takeSealed(c); isSealed {
		return text
	}
	return s.decode(c, s.take(c, maxPosition).Value())
}

func streamRead(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	if c.IsNil(args.At(0)) {
		return into(c, args.At(1), reader(c, self).takeRest(c))
	}
	n := length(c, args[0])
	return reader(c, self).takeBytes(c, n, args.At(1))
}

func streamReadPartial(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	n := maxPosition
	if !c.IsNil(args.At(0)) {
		n = length(c, args[0])
	}
	s := reader(c, self)
	data := s.takeBytes(c, min(n, max(len(s.device.peek(c, 1)), 1)), args.At(1))
	if c.IsNil(data) && c.Flag("exception", true) {
		raiseEOF(c)
	}
	return data
}

func streamReadAt(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	n, offset := length(c, args[0]), c.Int(args[1])
	s := reader(c, self)
	d := s.seeker(c)
	defer d.seek(d.tell(c))
	data := seekTo(c, self, offset, 0).takeBytes(c, n, args.At(2))
	if c.IsNil(data) {
		raiseEOF(c)
	}
	return data
}

// lineRule says where a line ends.
type lineRule struct {
	separator string // empty reads to the end
	paragraph bool
	limit     int // negative for none
	chomp     bool
}

func parseLineRule(c *rt.Call, args rt.Args) lineRule {
	rule := lineRule{separator: "\n", limit: -1, chomp: c.Flag("chomp", false)}
	if len(args) == 0 {
		return rule
	}
	if c.IsNil(args[0]) {
		rule.separator = ""
	} else if _, isText := c.AsString(args[0]); !isText && len(args) == 1 {
		rule.limit = c.Int(args[0])
	} else if rule.separator = c.Str(args[0]); rule.separator == "" {
		rule.separator, rule.paragraph = "\n\n", true
	}
	rule.limit = intOr(c, args.At(1), rule.limit)
	return rule
}

// repeated refuses a rule under which reading every line would never end.
func (r lineRule) repeated(c *rt.Call, method string) lineRule {
	if r.limit == 0 {
		c.Raise(rt.ArgumentError, "invalid limit: 0 for %s", method)
	}
	return r
}

func (s *stream) skipNewlines(c *rt.Call) {
	for window := s.device.peek(c, 1); strings.HasPrefix(window, "\n"); window = s.device.peek(c, 1) {
		s.device.skip(len(window) - len(strings.TrimLeft(window, "\n")))
	}
}

// findLine gives the next line without reading it, and whether it is whole.
func (s *stream) findLine(c *rt.Call, rule lineRule) (line string, whole bool) {
	window := s.device.peek(c, 1)
	for from := 0; window != ""; {
		part := window
		if rule.limit >= 0 && len(part) > rule.limit {
			part = part[:rule.limit]
		}
		if i := strings.Index(part[from:], rule.separator); i >= 0 && rule.separator != "" {
			return part[:from+i+len(rule.separator)], true
		}
		if len(part) == rule.limit {
			return s.wholeCharacters(c, rule.limit), false
		}
		from = max(len(window)-len(rule.separator), 0)
		more := s.device.peek(c, len(window)+1)
		if len(more) == len(window) {
			break
		}
		window = more
	}
	return window, rule.separator == ""
}

// wholeCharacters gives n unread bytes, and the rest of a character they cut.
func (s *stream) wholeCharacters(c *rt.Call, n int) string {
	window := s.atLeast(c, n)
	if !s.isUTF8(c) {
		return window[:n]
	}
	start := n - 1
	for start > 0 && n-start < utf8.UTFMax && !utf8.RuneStart(window[start]) {
		start--
	}
	if !utf8.FullRuneInString(window[start:]) {
		window = s.atLeast(c, start+utf8.UTFMax)
	}
	_, size := utf8.DecodeRuneInString(window[start:])
	return window[:max(n, start+size)]
}

// line reads a line, and counts it in $. unless it comes from a string.
func (s *stream) line(c *rt.Call, rule lineRule) (rt.Value, bool) {
	before := s.lineno
	line, ok := s.takeLine(c, rule)
	if _, inString := s.device.(*stringDevice); inString {
		return line, ok
	}
	if s.lineno != before {
		c.SetLineNumber(rt.Int(s.lineno))
	} else {
		c.SetLineNumber(c.LineNumber()) // that nothing was read is news too
	}
	return line, ok
}

func (s *stream) takeLine(c *rt.Call, rule lineRule) (rt.Value, bool) {
	if rule.limit == 0 {
		return s.decode(c, c.NewString("")), true
	}
	if rule.paragraph {
		s.skipNewlines(c)
	}
	line, whole := s.findLine(c, rule)
	if line == "" {
		return rt.Nil, false
	}
	if _, inString := s.device.(*stringDevice); inString && whole && rule.paragraph && !rule.chomp && rule.limit < 0 {
		all := s.device.peek(c, 1) // unlike IO, StringIO keeps every blank line
		line = all[:len(all)-len(strings.TrimLeft(all[len(line):], "\n"))]
	}
	s.device.skip(len(line))
	if _, inString := s.device.(*stringDevice); inString || whole || len(line) < rule.limit || rule.limit < 0 {
		s.lineno++
		if files, ok := s.device.(*argumentFiles); ok {
			moving(c, files.input).lineno++
		}
	}
	if rule.chomp && whole {
		line = strings.TrimSuffix(line, rule.separator)
		if rule.separator == "\n" {
			line = strings.TrimSuffix(line, "\r")
		}
	}
	if rule.paragraph {
		s.skipNewlines(c)
	}
	return s.decode(c, c.NewString(line)), true
}

func streamGets(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	rule := parseLineRule(c, args)
	line, _ := reader(c, self).line(c, rule)
	c.SetGlobal(symLastLine, c.Labelled(line))
	return line
}

func (s *stream) lines(c *rt.Call, rule lineRule) rt.Value {
	out := c.NewArray(0)
	for line, ok := s.line(c, rule); ok; line, ok = s.line(c, rule) {
		c.Step(1)
		out.Push(c, line)
	}
	return out.Value()
}

func streamReadLines(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	rule := parseLineRule(c, args).repeated(c, "readlines")
	return reader(c, self).lines(c, rule)
}

func streamEachLine(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	rule := parseLineRule(c, args).repeated(c, "each_line")
	for {
		line, ok := reader(c, self).line(c, rule) // the block may have closed it
		if !ok {
			return self
		}
		if result := c.Iterate(line); result.IsUnwinding() {
			return result
		}
	}
}

func streamGetChar(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
	s := reader(c, self)
	if s.device.peek(c, 1) == "" {
		return rt.Nil
	}
	char := s.wholeCharacters(c, 1)
	s.device.skip(len(char))
	return s.decode(c, c.NewString(char))
}

func streamGetCodepoint(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
	char := streamGetChar(c, self, nil)
	if c.IsNil(char) {
		return char
	}
	return c.Send(char, symOrd)
}

func streamGetByte(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
	s := reader(c, self)
	window := s.device.peek(c, 1)
	if window == "" {
		return rt.Nil
	}
	s.device.skip(1)
	return rt.Int(window[0])
}

func streamUnget(spell func(int) string) rt.Func {
	return func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		var text string
		if c.IsInteger(args[0]) {
			text = spell(c.Int(args[0]))
		} else if !c.IsNil(args[0]) {
			text = c.Str(args[0])
		}
		reader(c, self).device.unread(c, text)
		return rt.Nil
	}
}
