// Package shellwords is Ruby's shellwords library, which splits and quotes
// words by the rules of the POSIX shell.
package shellwords

import (
	"strings"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var (
	// Library is shellwords.
	Library = &rt.Library{Names: []string{"shellwords"}, Define: define}

	module = rt.NewModule(rt.ObjectClass, "Shellwords")
)

const (
	blanks = " \t\n\v\f\r"
	// safe is what no shell gives a meaning to.
	safe = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-.,:+/@"
)

func define(b *rt.Builder) {
	for _, f := range []struct {
		name, aliases, result string
		owner                 *rt.Class
		run                   func(*rt.Call, rt.Value) rt.Value
	}{
		{"split", ", shellwords", "Array<String>", rt.StringClass, split},
		{"escape", "", "String", rt.StringClass, escape},
		{"join", "", "String", rt.ArrayClass, join},
	} {
		function := func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value { return f.run(c, args[0]) }
		b.Class(module).Functions().Def("shell"+f.name+f.aliases+"(value) -> "+f.result, function)
		b.Class(module).Static().Def(f.name+"(value) -> "+f.result, function)
		b.Class(f.owner).Def("shell"+f.name+"() -> "+f.result, func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value { return f.run(c, self) })
	}
}

func split(c *rt.Call, v rt.Value) rt.Value {
	source, words := c.String(v), c.NewArray(0)
	line := source.Text()
	if at := strings.IndexByte(line, 0); at >= 0 {
		refuse(c, line, "Nul character", at)
	}
	c.Charge(len(line))
	var word []byte
	var quote byte
	opened, inWord := 0, false
	finish := func() {
		if inWord {
			words.Push(c, c.NewStringAs(string(word), source.Encoding()))
		}
		word, inWord = word[:0], false
	}
	for i := 0; i < len(line); i++ {
		c.Step(1)
		switch b := line[i]; {
		case quote != 0 && b == quote:
			quote = 0
		case b == '\\' && quote != '\'' && i+1 < len(line):
			i++
			if quote == 0 && line[i] == '\n' || quote != 0 && strings.IndexByte("$`\"\\\n", line[i]) < 0 {
				word = append(word, b)
			}
			word = append(word, line[i])
		case quote == 0 && (b == '\'' || b == '"'):
			quote, opened = b, i
		case quote == 0 && strings.IndexByte(blanks, b) >= 0:
			finish()
			continue
		default:
			word = append(word, b)
		}
		inWord = true
	}
	if quote != 0 {
		refuse(c, line, "Unmatched quote", opened)
	}
	finish()
	return words.Value()
}

// refuse shows the faulty character as CRuby does: with all but the first of
// the blanks that part it from the word before.
func refuse(c *rt.Call, line, fault string, at int) {
	from, lead := len(strings.TrimRight(line[:at], blanks)), ""
	if from > 0 {
		from, lead = min(from+1, at), "..."
	}
	c.Raise(rt.ArgumentError, "%s at %d: %s%s", fault, utf8.RuneCountInString(line[:from]), lead, line[from:at+1])
}

func escape(c *rt.Call, v rt.Value) rt.Value {
	out := c.NewBuffer(0)
	appendEscaped(c, out, v)
	return out.Value()
}

func appendEscaped(c *rt.Call, out *rt.String, v rt.Value) {
	word := c.ToS(v).Text()
	if word == "" {
		out.Append(c, "''")
	}
	for word != "" {
		c.Step(1)
		_, width := utf8.DecodeRuneInString(word)
		switch b := word[0]; {
		case b == 0:
			c.Raise(rt.ArgumentError, "NUL character")
		case b == '\n': // after a backslash it would vanish
			out.Append(c, "'\n'")
		case strings.IndexByte(safe, b) < 0:
			out.AppendByte(c, '\\')
			fallthrough
		default:
			out.Append(c, word[:width])
		}
		word = word[width:]
	}
}

func join(c *rt.Call, v rt.Value) rt.Value {
	words, out := c.Array(v), c.NewBuffer(0)
	for i := 0; i < words.Len(); i++ {
		if i > 0 {
			out.AppendByte(c, ' ')
		}
		appendEscaped(c, out, words.At(i))
	}
	return out.Value()
}
