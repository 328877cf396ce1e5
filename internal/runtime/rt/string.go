package rt

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unicode/utf8"
	"unsafe"
)

// Encoding says how a string's bytes are read. A library may use further
// numbers for encodings that text is only converted from.
type Encoding uint8

// The encodings that strings work in.
const (
	UTF8 Encoding = iota
	Binary
	USASCII
)

// MaxStringBytes is the longest a string can be, whatever the memory limit.
const MaxStringBytes = math.MaxInt32

// String is a Ruby string.
//
// Bytes that have been handed out are never overwritten: appending writes past
// the end, and other changes copy first. So the Go string that Text returns
// stays valid for ever, and copies share their bytes.
type String struct {
	Header
	ptr *byte
	// room is how many bytes from ptr belong to this string alone; 0 when shared.
	size, room uint32
}

const (
	flagASCII    = flagKind1 // known to hold only ASCII
	flagNonASCII = flagKind2 // known not to
	flagPrivate  = flagKind3 // no view of the bytes exists, so they may be overwritten

	stringSize = int(unsafe.Sizeof(String{}))
)

type inlineString[B any] struct {
	String
	buf B
}

func newInline[B any](room uint32) *String {
	s := new(inlineString[B])
	s.ptr, s.room = (*byte)(unsafe.Pointer(&s.buf)), room
	return &s.String
}

// allocString makes an empty string with room for n bytes. A short one takes a
// single allocation.
func (in *Interp) allocString(n int) *String {
	in.checkStringSize(n)
	in.charge(stringSize + n + 8)
	var s *String
	switch {
	case n <= 16:
		s = newInline[[16]byte](16)
	case n <= 32:
		s = newInline[[32]byte](32)
	case n <= 64:
		s = newInline[[64]byte](64)
	case n <= 128:
		s = newInline[[128]byte](128)
	default:
		s = &String{ptr: unsafe.SliceData(allocate[byte](n, n)), room: uint32(n)}
	}
	s.class, s.kind = StringClass, KindString
	return s
}

func (in *Interp) checkStringSize(n int) {
	if uint(n) > MaxStringBytes {
		in.charge(n)
		in.Call.Raise(ArgumentError, "string size too big")
	}
}

// RawNewString makes a string that shares the bytes of text, which the caller
// has paid for.
func (in *Interp) RawNewString(text string) *String {
	in.charge(stringSize)
	return &String{Header: Header{class: StringClass, kind: KindString}, ptr: unsafe.StringData(text), size: uint32(len(text))}
}

// RawCopy makes a plain, unlabelled string that shares the bytes of s.
func (s *String) RawCopy(in *Interp) *String {
	t := in.RawNewString(s.Text())
	t.flags, t.aux = s.flags&(flagASCII|flagNonASCII), s.aux
	return t
}

// RawJoin makes a string of the bytes of s and then t, in the encoding of s.
func (in *Interp) RawJoin(s, t *String) *String {
	in.Scanning(s)
	joined := in.allocString(int(s.size) + int(t.size))
	room := joined.spare()
	copy(room[copy(room, s.view()):], t.view())
	joined.size, joined.flags, joined.aux = s.size+t.size, s.flags&t.flags&flagASCII, s.aux
	return joined
}

// keyCopy is RawCopy, but a short string keeps its bytes beside its header, where
// comparing it costs one trip to memory.
func (s *String) keyCopy(in *Interp) *String {
	if s.size > 32 {
		return s.RawCopy(in)
	}
	t := in.allocString(int(s.size))
	t.size, t.flags, t.aux = uint32(copy(t.spare(), s.view())), s.flags&(flagASCII|flagNonASCII), s.aux
	return t
}

// letters holds each ASCII character, for strings of one to share.
var letters = func() (all [utf8.RuneSelf]byte) {
	for i := range all {
		all[i] = byte(i)
	}
	return all
}()

// HasLetterAt reports whether character i is known to be byte i, and ASCII.
func (s *String) HasLetterAt(i int64) bool {
	return uint64(i) < uint64(s.size) && s.KnownASCII() && s.Encoding() <= USASCII
}

// RawLetter makes a string of one ASCII character.
func (in *Interp) RawLetter(b byte, enc Encoding) Value {
	in.charge(stringSize)
	s := &String{Header: Header{class: StringClass, kind: KindString, flags: flagASCII, aux: uint8(enc)}, ptr: &letters[b], size: 1}
	return s.Value()
}

// NewString makes a UTF-8 string from a copy of text.
func (c *Call) NewString(text string) Value { return c.NewStringAs(text, UTF8) }

// NewStringAs makes a string in the given encoding from a copy of text.
func (c *Call) NewStringAs(text string, enc Encoding) Value {
	if len(text) == 1 && text[0] < utf8.RuneSelf {
		v := c.in.RawLetter(text[0], enc)
		c.made(v.RawHeader(), stringSize)
		return v
	}
	s := c.in.allocString(len(text))
	if len(text) > shortText {
		copy(s.spare(), text)
	} else if copyShort(s.spare(), text) {
		s.flags = flagASCII
	}
	s.size, s.aux = uint32(len(text)), uint8(enc)
	c.made(&s.Header, stringSize+len(text))
	return s.Value()
}

// NewStringBytes makes a string in the given encoding from a copy of b.
func (c *Call) NewStringBytes(b []byte, enc Encoding) Value {
	return c.NewStringAs(unsafe.String(unsafe.SliceData(b), len(b)), enc)
}

// NewBuffer makes an empty UTF-8 string with room for n bytes, to build a
// result in.
func (c *Call) NewBuffer(n int) *String {
	s := c.in.allocString(n)
	s.flags = flagASCII
	c.pin(&s.Header, stringSize+n)
	return s
}

// Substring makes a string of the bytes from up to to of s, in its encoding.
func (c *Call) Substring(s *String, from, to int) Value {
	text := s.Text()[from:to]
	var v Value
	// Sharing stops at each power of two, so a piece pins at most twice its size.
	if len(text) > 128 && bits.Len(uint(len(text))) == bits.Len32(s.size) {
		t := c.in.RawNewString(text)
		t.aux = s.aux
		c.made(&t.Header, stringSize)
		v = t.Value()
	} else {
		v = c.NewStringAs(text, s.Encoding())
	}
	v.RawHeader().flags |= s.flags & flagASCII
	return v
}

func (s *String) view() string  { return unsafe.String(s.ptr, s.size) }
func (s *String) spare() []byte { return unsafe.Slice(s.ptr, s.room)[s.size:] }

// Text is the string's bytes as they are now.
func (s *String) Text() string {
	if s.flags&flagPrivate != 0 {
		s.flags &^= flagPrivate
	}
	return s.view()
}

// Peek is Text for a look that is over before the string next changes or script
// code runs. It leaves the string free to change in place.
func (s *String) Peek() string { return s.view() }

// Len counts bytes.
func (s *String) Len() int { return int(s.size) }

// Byte is the byte at offset i.
func (s *String) Byte(i int) byte { return s.view()[i] }

// Encoding is the string's encoding.
func (s *String) Encoding() Encoding { return Encoding(s.aux) }

// SetEncoding changes how the same bytes are read.
func (s *String) SetEncoding(enc Encoding) { s.aux = uint8(enc) }

// IsASCII reports whether every byte is ASCII. The answer is remembered.
func (s *String) IsASCII() bool {
	if s.flags&(flagASCII|flagNonASCII) == 0 {
		s.scan()
	}
	return s.flags&flagASCII != 0
}

// KnownASCII reports whether IsASCII has been found true already.
func (s *String) KnownASCII() bool { return s.flags&flagASCII != 0 }

func (s *String) scan() {
	if isASCII(s.view()) {
		s.flags |= flagASCII
	} else {
		s.flags |= flagNonASCII
	}
}

func isASCII(text string) bool {
	var seen byte
	for ; len(text) >= 8 && seen < utf8.RuneSelf; text = text[8:] {
		seen |= text[0] | text[1] | text[2] | text[3] | text[4] | text[5] | text[6] | text[7]
	}
	if seen >= utf8.RuneSelf {
		return false
	}
	for i := range len(text) {
		seen |= text[i]
	}
	return seen < utf8.RuneSelf
}

// Equal reports whether two strings hold the same text.
func (s *String) Equal(t *String) bool {
	return s.view() == t.view() && (s.aux == t.aux || s.IsASCII())
}

// StartsLike reports whether two strings have the same length and first byte,
// without which they are not equal.
func (s *String) StartsLike(t *String) bool {
	return s.size == t.size && (s.size == 0 || *s.ptr == *t.ptr)
}

// IsOneLetter reports whether s is known to be a single ASCII character.
func (s *String) IsOneLetter() bool { return s.size == 1 && s.flags&flagASCII != 0 }

// Grow makes room to append n more bytes.
func (s *String) Grow(c *Call, n int) {
	need := int(s.size) + n
	if n >= 0 && need >= n && need <= int(s.room) {
		return
	}
	c.in.checkStringSize(n)
	c.in.checkStringSize(need)
	room := min(max(need, grown(int(s.size), 1), 24), MaxStringBytes)
	c.Charge(room - int(s.room))
	buf := allocate[byte](room, room)
	copy(buf, s.view())
	s.ptr, s.room = unsafe.SliceData(buf), uint32(room)
	s.flags |= flagPrivate
}

// grown is the next capacity after n items: double while that is cheap, then a
// quarter more, so that spare room stays a small part of the memory limit.
func grown(n, itemSize int) int {
	if n*itemSize < 1<<20 {
		return 2 * n
	}
	return n + n/4
}

// Append adds bytes at the end.
func (s *String) Append(c *Call, text string) {
	if text == "" {
		return
	}
	if int(s.size)+len(text) > int(s.room) {
		s.Grow(c, len(text))
	}
	var ascii bool
	if len(text) <= shortText {
		ascii = copyShort(s.spare(), text)
	} else {
		copy(s.spare(), text)
		ascii = s.KnownASCII() && isASCII(text)
	}
	s.size += uint32(len(text))
	if !ascii && s.KnownASCII() {
		s.flags ^= flagASCII | flagNonASCII
	}
}

// shortText is the most bytes that two words hold.
const shortText = 16

// copyShort copies a short text and reports whether it is ASCII. It moves one piece
// from each end, which may overlap, and so needs neither a loop nor a call.
func copyShort(to []byte, text string) bool {
	from, n, order := unsafe.Slice(unsafe.StringData(text), len(text)), len(text), binary.LittleEndian
	switch {
	case n >= 8:
		head, tail := order.Uint64(from), order.Uint64(from[n-8:])
		order.PutUint64(to, head)
		order.PutUint64(to[n-8:], tail)
		return (head|tail)&0x8080808080808080 == 0
	case n >= 4:
		head, tail := order.Uint32(from), order.Uint32(from[n-4:])
		order.PutUint32(to, head)
		order.PutUint32(to[n-4:], tail)
		return (head|tail)&0x80808080 == 0
	case n > 0:
		to[0], to[n/2], to[n-1] = from[0], from[n/2], from[n-1]
		return from[0]|from[n/2]|from[n-1] < utf8.RuneSelf
	}
	return true
}

// AppendBytes adds bytes at the end.
func (s *String) AppendBytes(c *Call, b []byte) {
	s.Append(c, unsafe.String(unsafe.SliceData(b), len(b)))
}

// AppendByte adds one byte at the end.
func (s *String) AppendByte(c *Call, b byte) {
	if s.size >= s.room {
		s.Grow(c, 1)
	}
	s.spare()[0] = b
	s.size++
	if b >= utf8.RuneSelf {
		s.flags = s.flags&^flagASCII | flagNonASCII
	}
}

// AppendRepeat adds n copies of text, refusing a huge result before making it.
func (s *String) AppendRepeat(c *Call, text string, n int) {
	if n <= 0 || text == "" {
		return
	}
	if len(text) == 1 && text[0] < utf8.RuneSelf && n <= shortText && int(s.size)+n <= int(s.room) { // padding
		for i, out := 0, s.spare(); i < n; i++ {
			out[i] = text[0]
		}
		s.size += uint32(n)
		return
	}
	total := Product(n, len(text))
	s.Grow(c, total)
	out := s.spare()[:total]
	s.Append(c, text)
	for done := len(text); done < total; {
		done += copy(out[done:], out[:done])
	}
	s.size += uint32(total - len(text))
}

// Replace makes the string hold a copy of text.
func (s *String) Replace(c *Call, text string) {
	s.ptr, s.size, s.room = nil, 0, 0
	s.flags = s.flags&^(flagNonASCII|flagPrivate) | flagASCII
	s.Append(c, text)
}

// Share makes the string hold what t does, encoding included, without copying.
func (s *String) Share(t *String) {
	if s != t {
		s.ptr, s.size, s.room, s.aux = unsafe.StringData(t.Text()), t.size, 0, t.aux
		s.flags = s.flags&^(flagASCII|flagNonASCII|flagPrivate) | t.flags&(flagASCII|flagNonASCII)
	}
}

// Truncate keeps the first n bytes.
func (s *String) Truncate(n int) {
	kept, private := s.view()[:n], s.flags&flagPrivate != 0
	// The meter sees only what is left, so that must not pin much more.
	if private && s.room > longText && n < int(s.room/4) || !private && max(s.size, s.room) > 128 && bits.Len(uint(n)) < bits.Len32(max(s.size, s.room/2)) {
		s.ptr, s.room = unsafe.SliceData([]byte(kept)), uint32(n)
		s.flags |= flagPrivate
	} else if !private {
		s.room = 0
	}
	s.size = uint32(n)
	s.flags &^= flagNonASCII
}

// Overwrite replaces len(text) bytes at offset at. It copies the string only
// when a view of it has been taken since the last Overwrite.
func (s *String) Overwrite(c *Call, at int, text string) {
	if s.flags&flagPrivate == 0 {
		s.Replace(c, s.view())
		s.flags |= flagPrivate
	}
	copy(unsafe.Slice(s.ptr, s.size)[at:at+len(text)], text)
	s.flags &^= flagNonASCII
	if !isASCII(text) {
		s.flags = s.flags&^flagASCII | flagNonASCII
	}
}
