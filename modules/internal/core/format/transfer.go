package format

import (
	"encoding/base64"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// This file is the transfer encodings: base64 (m), uuencode (u) and quoted-printable (M).

const (
	base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	// lineBytes is how many bytes go on a line by default.
	lineBytes = 45
	// chunkBytes is how many are encoded at a time: a multiple of 3.
	chunkBytes = 192
)

func encodeLines(c *call, out *rt.String, it item, text string) {
	width, oneLine := it.count/3*3, it.count == 0 && it.code == 'm'
	switch {
	case oneLine:
		width = len(text)
	case width == 0:
		width = lineBytes
	case it.code == 'u':
		width = min(width, 63)
	}
	var raw [chunkBytes]byte
	var encoded [chunkBytes / 3 * 4]byte
	for text != "" {
		line := text[:min(width, len(text))]
		text = text[len(line):]
		if it.code == 'u' {
			out.AppendByte(c, ' '+byte(len(line)))
		}
		for ; line != ""; c.Step(1) {
			n := copy(raw[:], line)
			digits := base64.StdEncoding.AppendEncode(encoded[:0], raw[:n])
			for i := 0; it.code == 'u' && i < len(digits); i++ {
				if digits[i] = ' ' + byte(max(strings.IndexByte(base64Digits, digits[i]), 0)); digits[i] == ' ' {
					digits[i] = '`'
				}
			}
			out.AppendBytes(c, digits)
			line = line[n:]
		}
		if !oneLine {
			out.AppendByte(c, '\n')
		}
	}
}

func encodeQuoted(c *call, out *rt.String, it item, text string) {
	const hex, softBreak = "0123456789ABCDEF", "=\n"
	width, column, afterBlank := it.count, 0, false
	if width <= 1 {
		width = 72
	}
	for _, b := range []byte(text) {
		c.Step(1)
		switch {
		case b == '\n':
			if afterBlank {
				out.Append(c, softBreak)
			}
			out.AppendByte(c, b)
			column = 0
		case b > '~' || b < ' ' && b != '\t' || b == '=':
			out.AppendBytes(c, []byte{'=', hex[b>>4], hex[b&15]})
			column += 3
		default:
			out.AppendByte(c, b)
			column++
		}
		afterBlank = b == ' ' || b == '\t'
		if column > width {
			out.Append(c, softBreak)
			column, afterBlank = 0, false
		}
	}
	if column > 0 {
		out.Append(c, softBreak)
	}
}

// decodeText undoes one of the three, and says how much of text it used.
func decodeText(c *call, it item, text string) (v value, used int) {
	out, used := c.NewBuffer(0), len(text)
	out.SetEncoding(rt.Binary)
	switch {
	case it.code == 'u':
		used -= len(decodeUU(c, out, text))
	case it.code == 'M':
		used -= len(decodeQuoted(c, out, text))
	case it.count == 0:
		c.Charge(2 * len(text))
		raw, err := base64.StdEncoding.Strict().DecodeString(text)
		if err != nil || strings.ContainsAny(text, "\r\n") {
			c.Raise(rt.ArgumentError, "invalid base64")
		}
		out.AppendBytes(c, raw)
	default:
		used = decodeLenient(c, out, text)
	}
	return out.Value(), used
}

// decodeLenient skips what is not base64, and stops at padding that ends a group.
func decodeLenient(c *call, out *rt.String, text string) (used int) {
	var pending, count uint
	for i, b := range []byte(text) {
		c.Step(1)
		if b == '=' && count%4 >= 2 {
			return i
		}
		if digit := strings.IndexByte(base64Digits, b); digit >= 0 {
			pending = pending<<6 | uint(digit)
			if count++; count%4 != 1 {
				out.AppendByte(c, byte(pending>>(count*6%8)))
			}
		}
	}
	return len(text)
}

func decodeUU(c *call, out *rt.String, text string) (rest string) {
	digit := func() uint {
		if text == "" || text[0] < ' ' || text[0] > '`' {
			return 0
		}
		b := text[0]
		text = text[1:]
		return uint(b-' ') & 63
	}
	room := len(text) * 3 / 4 // a line cannot claim more than the text could hold
	for text != "" && text[0] > ' ' && text[0] <= '`' {
		for missing := min(int(digit()), room-out.Len()); missing > 0; missing -= 3 {
			c.Step(1)
			group := digit()<<18 | digit()<<12 | digit()<<6 | digit()
			out.AppendBytes(c, []byte{byte(group >> 16), byte(group >> 8), byte(group)}[:min(missing, 3)])
		}
		if text != "" && text[0] != '\r' && text[0] != '\n' {
			text = text[1:] // a checksum
		}
		text = strings.TrimPrefix(strings.TrimPrefix(text, "\r"), "\n")
	}
	return text
}

// decodeQuoted keeps everything from a malformed escape on as it is.
func decodeQuoted(c *call, out *rt.String, text string) (rest string) {
	for ; ; c.Step(1) {
		before, after, found := strings.Cut(text, "=")
		out.Append(c, before)
		if !found {
			return ""
		}
		if rest, ok := strings.CutPrefix(strings.TrimPrefix(after, "\r"), "\n"); ok {
			text = rest
			continue
		}
		b, err := strconv.ParseUint(after[:min(2, len(after))], 16, 8)
		if err != nil || len(after) < 2 {
			out.Append(c, text[len(before):])
			return after
		}
		out.AppendByte(c, byte(b))
		text = after[2:]
	}
}
