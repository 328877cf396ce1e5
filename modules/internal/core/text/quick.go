package text

import (
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// byteAt is the byte of a string at a small index that lies within it.
func byteAt(self, index value) (byte, bool) {
	if i, ok := index.PlainInt(); ok && self.RawIs(rt.KindString) && uint64(i) < uint64(self.RawString().Len()) {
		return self.RawString().Byte(int(i)), true
	}
	return 0, false
}

func quickGetByte(_ *rt.Interp, self value, args arguments) value {
	if b, ok := byteAt(self, args[0]); ok {
		return rt.Int(b)
	}
	return rt.Missing
}

func quickOrd(_ *rt.Interp, self value, _ arguments) value {
	if b, ok := byteAt(self, rt.Int(0)); ok && b < utf8.RuneSelf && self.RawString().Encoding() <= rt.USASCII {
		return rt.Int(b)
	}
	return rt.Missing
}

func quickIsEmpty(_ *rt.Interp, self value, _ arguments) value {
	if !self.RawIs(rt.KindString) {
		return rt.Missing
	}
	return rt.Bool(self.RawString().Len() == 0)
}
