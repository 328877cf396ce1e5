package json

import (
	"bytes"
	"math"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/numfmt"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// chunkBytes is how much text gathers before it moves to the metered result.
const chunkBytes = 4096

type generator struct {
	format
	c     *call
	chunk []byte
	out   *rt.String
	// asJSON is a coder's block, or nil.
	asJSON value
}

func newGenerator(c *call, f format) generator {
	return generator{format: f, c: c, chunk: make([]byte, 0, 256), out: c.NewBuffer(0)}
}

func generate(c *call, v value, f format) value {
	g := newGenerator(c, f)
	g.value(v)
	return g.flush()
}

// generateOwn is the built-in to_json, which an override may reach by super.
func generateOwn(c *call, v value, f format) value {
	g := newGenerator(c, f)
	g.builtIn(v, c.Kind(v))
	return g.flush()
}

func (g *generator) flush() value {
	g.out.AppendBytes(g.c, g.chunk)
	g.chunk = g.chunk[:0]
	return g.out.Value()
}

func (g *generator) write(text string) {
	if len(g.chunk)+len(text) > chunkBytes {
		g.writeLong(text)
	} else if len(text) == 1 {
		g.chunk = append(g.chunk, text[0])
	} else {
		g.chunk = append(g.chunk, text...)
	}
}

func (g *generator) writeLong(text string) {
	g.c.Step((len(g.chunk) + len(text)) / bytesPerStep)
	g.flush()
	g.out.Append(g.c, text)
}

func (g *generator) value(v value) {
	c := g.c
	c.Step(1)
	if len(g.chunk) > chunkBytes {
		g.flush()
	}
	kind, plain := c.Kind(v), false
	switch kind {
	case rt.KindNil, rt.KindTrue, rt.KindFalse, rt.KindInt, rt.KindFloat, rt.KindBig:
		plain = true
	case rt.KindString:
		plain = g.strict || c.DispatchClass(v) == rt.StringClass
	case rt.KindArray:
		plain = g.strict || c.DispatchClass(v) == rt.ArrayClass
	case rt.KindHash:
		plain = g.strict || c.DispatchClass(v) == rt.HashClass
	case rt.KindSymbol:
		plain = g.strict || c.IsBuiltin(v, symToJSON)
	}
	if plain {
		g.builtIn(v, kind)
	} else {
		g.custom(v)
	}
}

func (g *generator) builtIn(v value, kind rt.Kind) {
	switch c := g.c; kind {
	case rt.KindNil:
		g.chunk = append(g.chunk, "null"...)
	case rt.KindTrue:
		g.chunk = append(g.chunk, "true"...)
	case rt.KindFalse:
		g.chunk = append(g.chunk, "false"...)
	case rt.KindInt:
		g.chunk = strconv.AppendInt(g.chunk, int64(c.Int(v)), 10)
	case rt.KindFloat:
		g.float(v)
	case rt.KindBig:
		g.write(c.ToS(v).Text())
	case rt.KindSymbol:
		if name := c.Symbol(v).String(); g.quotePlain(name) {
			return
		} else if utf8.ValidString(name) {
			g.quote(name)
		} else {
			g.refuse(c.ToS(v))
		}
	case rt.KindString:
		g.string(c.String(v))
	case rt.KindArray:
		g.array(c.Array(v))
	case rt.KindHash:
		g.hash(c.Hash(v))
	}
}

func (g *generator) custom(v value) {
	c := g.c
	switch {
	case c.IsA(v, fragmentClass):
		g.write(c.Str(c.Send(v, symJSON)))
	case c.Truthy(g.asJSON):
		g.replace(v, false)
	case g.strict:
		g.fail(v, "%s not allowed in JSON", c.ClassOf(v))
	case !c.RespondTo(v, symToJSON, false):
		g.string(c.ToS(v))
	default:
		text := c.Send(v, symToJSON, c.Labelled(rt.NewData(c, stateClass, g.format)))
		if c.Kind(text) != rt.KindString {
			c.Raise(rt.TypeError, "wrong argument type %s (expected String)", c.TypeName(text))
		}
		g.write(c.Str(text))
	}
}

func (g *generator) fail(v value, format string, args ...any) {
	exception := g.c.NewError(generatorError, format, args...)
	g.c.SetIvar(exception, symInvalid, v)
	g.c.RaiseValue(exception)
}

func (g *generator) float(v value) {
	f := g.c.Float(v)
	if !math.IsNaN(f) && !math.IsInf(f, 0) {
		g.chunk = appendFloat(g.chunk, f)
	} else if g.allowNaN {
		g.chunk = numfmt.AppendFloat(g.chunk, f)
	} else {
		g.fail(v, "%s not allowed in JSON", numfmt.AppendFloat(nil, f))
	}
}

// appendFloat writes f as the json gem does, which differs from Float#to_s in
// when it uses an exponent.
func appendFloat(dst []byte, f float64) []byte {
	size, start := math.Abs(f), len(dst)
	// Prices and the like: so few digits that give f back are its shortest spelling.
	if n := int64(size*1000 + 0.5); size >= 1 && size < 1e11 && float64(n)/1000 == size {
		if f < 0 {
			dst = append(dst, '-')
		}
		dst = append(strconv.AppendInt(dst, n/1000, 10), '.', byte('0'+n/100%10), byte('0'+n/10%10), byte('0'+n%10))
		if n%100 == 0 {
			return dst[:len(dst)-2]
		} else if n%10 == 0 {
			return dst[:len(dst)-1]
		}
		return dst
	}
	if size != 0 && (size < 1e-9 || size >= 1e15 && f == math.Trunc(f)) {
		return strconv.AppendFloat(dst, f, 'e', -1, 64)
	}
	if dst = strconv.AppendFloat(dst, f, 'f', -1, 64); bytes.IndexByte(dst[start:], '.') < 0 {
		dst = append(dst, ".0"...)
	}
	return dst
}

func (g *generator) string(s *rt.String) {
	if s.Encoding() <= rt.USASCII && g.quotePlain(s.Peek()) {
		return
	}
	if !s.IsASCII() {
		if s.Encoding() > rt.USASCII {
			s = g.c.String(g.c.Send(s.Value(), rt.Intern("encode"), g.c.NewString("UTF-8")))
		}
		if !utf8.ValidString(s.Text()) {
			g.refuse(s)
		}
	}
	g.quote(s.Text())
}

func (g *generator) refuse(s *rt.String) {
	for i := 0; s.Encoding() == rt.Binary; i++ {
		if s.Byte(i) >= utf8.RuneSelf {
			g.fail(s.Value(), `"\x%02X" from ASCII-8BIT to UTF-8`, s.Byte(i))
		}
	}
	g.fail(s.Value(), "source sequence is illegal/malformed utf-8")
}

// endsRun marks the bytes that cannot stand for themselves in a string.
var endsRun = func() (table [256]bool) {
	for b := range ' ' {
		table[b] = true
	}
	table['"'], table['\\'] = true, true
	return table
}()

// plainRun is where the bytes that stand for themselves, from i on, end.
func plainRun(text string, i int) int {
	for i < len(text) && !endsRun[text[i]] {
		i++
	}
	return i
}

// needsCare marks the bytes that some format escapes, or that may be invalid.
var needsCare = func() [256]bool {
	table := endsRun
	for b := utf8.RuneSelf; b < len(table); b++ {
		table[b] = true
	}
	table['/'] = true
	return table
}()

// quotePlain writes a text that fits the chunk and has no such byte, in one pass.
func (g *generator) quotePlain(text string) bool {
	start := len(g.chunk)
	if len(text)+2 > cap(g.chunk)-start {
		return false
	}
	quoted := g.chunk[:start+len(text)+2]
	inside := quoted[start+1:][:len(text)]
	for i := range inside {
		if inside[i] = text[i]; needsCare[text[i]] {
			return false
		}
	}
	quoted[start], quoted[len(quoted)-1] = '"', '"'
	g.chunk = quoted
	return true
}

func (g *generator) quote(text string) {
	g.chunk = append(g.chunk, '"')
	done, wary := 0, g.asciiOnly || g.scriptSafe
	for i := 0; i < len(text); i++ {
		b := text[i]
		if b >= ' ' && b != '"' && b != '\\' && (!wary || b < utf8.RuneSelf && b != '/') {
			continue
		}
		r, width := utf8.DecodeRuneInString(text[i:])
		if b == '/' && !g.scriptSafe || b >= utf8.RuneSelf && !g.asciiOnly && r != '\u2028' && r != '\u2029' {
			continue
		}
		g.write(text[done:i])
		g.escape(r)
		done = i + width
		i = done - 1
	}
	g.write(text[done:])
	g.chunk = append(g.chunk, '"')
}

func (g *generator) escape(r rune) {
	const hex = "0123456789abcdef"
	if i := bytes.IndexRune([]byte("\"\\/\b\f\n\r\t"), r); i >= 0 {
		g.chunk = append(g.chunk, '\\', `"\/bfnrt`[i])
	} else if r > 0xFFFF {
		high, low := utf16.EncodeRune(r)
		g.escape(high)
		g.escape(low)
	} else {
		g.chunk = append(g.chunk, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
	}
}

func (g *generator) open(opener byte) {
	if g.depth++; g.maxNesting != 0 && g.depth > g.maxNesting {
		g.c.Raise(nestingError, "nesting of %d is too deep. Did you try to serialize objects with circular references?", g.depth-1)
	}
	g.c.Enter()
	g.chunk = append(g.chunk, opener)
}

func (g *generator) close(closer byte, lineBreak string, empty bool) {
	g.c.Leave()
	g.depth--
	if !empty && lineBreak != "" {
		g.newLine(lineBreak)
	}
	g.chunk = append(g.chunk, closer)
}

func (g *generator) newLine(lineBreak string) {
	g.write(lineBreak)
	for i := 0; i < g.depth && g.indent != ""; i++ {
		g.write(g.indent)
	}
}

func (g *generator) array(a *rt.Array) {
	g.open('[')
	for i := 0; i < a.Len(); i++ {
		if i > 0 {
			g.chunk = append(g.chunk, ',')
		}
		if g.arrayBreak != "" || g.indent != "" {
			g.newLine(g.arrayBreak)
		}
		g.value(a.At(i))
	}
	g.close(']', g.arrayBreak, a.Len() == 0)
}

func (g *generator) hash(h *rt.Hash) {
	if g.noDuplicates {
		g.checkKeys(h)
	}
	g.open('{')
	first := true
	for e, at, ok := h.Next(0); ok; e, at, ok = h.Next(at) {
		if !first {
			g.chunk = append(g.chunk, ',')
		}
		first = false
		if g.objectBreak != "" || g.indent != "" {
			g.newLine(g.objectBreak)
		}
		switch kind := g.c.Kind(e.Key); {
		case kind == rt.KindSymbol || kind == rt.KindString:
			g.builtIn(e.Key, kind)
		case g.c.Truthy(g.asJSON):
			g.replace(e.Key, true)
		case g.strict:
			g.fail(e.Key, "%s not allowed as object key in JSON", g.c.ClassOf(e.Key))
		default:
			g.string(g.c.ToS(e.Key))
		}
		if g.spaceBefore != "" {
			g.write(g.spaceBefore)
		}
		g.chunk = append(g.chunk, ':')
		if g.space != "" {
			g.write(g.space)
		}
		g.value(e.Value)
	}
	g.close('}', g.objectBreak, first)
}

func (g *generator) checkKeys(h *rt.Hash) {
	c := g.c
	seen := c.NewHash(h.Len())
	for key := range h.All {
		name, before := c.ToS(key).Value(), seen.Len()
		seen.Set(c, name, rt.True)
		if seen.Len() == before {
			g.fail(h.Value(), "detected duplicate key %s in %s", c.Inspect(name), c.Inspect(h.Value()))
		}
	}
}
