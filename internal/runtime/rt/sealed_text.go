package rt

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
)

// Text is the bytes of a string of which some are sealed. Only sealed forms and calls that
// the gate has allowed may look at the sealed ones.
type Text []Piece

// A Piece is one stretch of a Text.
type Piece struct {
	Bytes string
	// Label is that of the secrets in it, and 0 if it is in the clear.
	Label gate.Label
	// Size is the most bytes that it could have, whatever the secrets hold. Trimming and
	// escaping make the real length depend on them, so every cost goes by this instead.
	Size int
	// Earlier lists the forms that the secrets had before they were encoded, any of which
	// gives them away. A digest has none, and OneWay set.
	Earlier []string
	OneWay  bool
	// Derived says that it is more than a trimmed secret.
	Derived bool
}

// Clear returns a Text that holds no secret.
func Clear(text string) Text { return Text{{Bytes: text, Size: len(text)}} }

// Size is the sum of the pieces' sizes.
func (t Text) Size() (size int) {
	for i := range t {
		size = Sum(size, t[i].Size)
	}
	return size
}

// Label returns the label of the secrets in t.
func (t Text) Label(c *Call) (l gate.Label) {
	for i := range t {
		l = c.in.Labels.Join(l, t[i].Label)
	}
	return l
}

// Masked returns t with ifc.Withheld in place of each sealed piece.
func (t Text) Masked() string {
	var masked strings.Builder
	for _, p := range t {
		if p.Label != 0 {
			p.Bytes = ifc.Withheld
		}
		masked.WriteString(p.Bytes)
	}
	return masked.String()
}

// Bytes returns all of t in a buffer of its size. It copies as many bytes whatever the
// real lengths are.
func (t Text) Bytes() []byte {
	buffer, at := make([]byte, t.Size()), 0
	for _, p := range t {
		copy(buffer[at:], p.Bytes)
		copy(buffer[at+len(p.Bytes):at+p.Size], buffer[at:])
		at += len(p.Bytes)
	}
	clear(buffer[at:])
	return buffer[:at]
}

// Forms lists the texts that would give t's secrets away if a reply repeated one.
func (t Text) Forms() (forms []string) {
	for _, p := range t {
		if p.Label != 0 && !p.OneWay {
			forms = append(append(forms, p.Earlier...), p.Bytes)
		}
	}
	return forms
}

const (
	// maxPieces bounds what a string that is doubled again and again keeps track of.
	maxPieces = 64
	// pieceBytes is what the memory meter counts for a piece besides its text.
	pieceBytes = int(unsafe.Sizeof(Piece{}))
)

// Merged returns t as one sealed piece, unless it is all in the clear.
func (t Text) Merged(c *Call) Piece {
	if len(t) == 1 {
		return t[0]
	}
	c.Charge(t.Size())
	merged := Piece{Bytes: string(t.Bytes()), Label: t.Label(c), Size: t.Size(), OneWay: true, Derived: true}
	seen := map[*byte]bool{}
	for _, p := range t {
		merged.OneWay = merged.OneWay && (p.OneWay || p.Label == 0)
	}
	for _, form := range t.Forms() {
		if start := unsafe.StringData(form); !seen[start] {
			seen[start], merged.Earlier = true, append(merged.Earlier, form)
		}
	}
	return merged
}

// layout is the payload of the hidden variable in which a sealed string keeps its Text.
type layout struct{ Text Text }

// Trace implements [Traceable].
func (l *layout) Trace(t *Tracer) {
	for _, p := range l.Text {
		t.Bytes(pieceBytes + p.Size*(1+len(p.Earlier)))
	}
}

var fieldLayout = Intern("sealed")

// SealedText returns the text of v, and true if v is a String with a secret in it that has
// not been opened. The rest of its labels join the call's total.
func (c *Call) SealedText(v Value) (Text, bool) {
	if v.RawKind() != KindString || v.RawHeader().label == 0 {
		return nil, false
	}
	in, s := c.in, v.RawString()
	sealed := in.Gate.Sealed(s.label)
	if sealed == 0 {
		return nil, false
	}
	c.read(v.RawLabel())
	c.read(in.Labels.Without(s.label, sealed))
	if o := in.variables(v, false); o.find(fieldLayout) >= 0 {
		// The layout is stale if the string was changed while its secrets were open.
		text := o.slots[o.find(fieldLayout)].data().payload.(*layout).Text
		c.Step(1 + text.Size()>>10)
		if in.Labels.Covers(text.Label(c), sealed) && string(text.Bytes()) == s.view() {
			return text, true
		}
	}
	return Text{{Bytes: s.Text(), Label: sealed, Size: s.Len()}}, true
}

// TextOf is SealedText for a String that may hold no secret.
func (c *Call) TextOf(v Value) Text {
	if text, sealed := c.SealedText(v); sealed {
		return text
	}
	return Clear(c.Str(v))
}

// NewText makes a String of t, which is sealed if any of its pieces is.
func (c *Call) NewText(t Text, enc Encoding) Value {
	s := c.in.RawNewString("")
	s.aux = uint8(enc)
	c.setText(s, t)
	c.made(&s.Header, stringSize)
	return s.Value()
}

// SetText replaces the content of the String v with t.
func (c *Call) SetText(v Value, t Text) {
	if !v.RawHeader().RawWritable() {
		c.Raise(FrozenError, "can't modify frozen String")
	}
	c.Mutate(v)
	c.setText(v.RawString(), t)
}

func (c *Call) setText(s *String, t Text) {
	in := c.in
	t = slices.DeleteFunc(slices.Clone(t), func(p Piece) bool { return p.Size == 0 && p.Label == 0 })
	in.checkStringSize(t.Size())
	if len(t) > maxPieces {
		t = Text{t.Merged(c)}
	}
	c.Charge(Sum(t.Size(), len(t)*pieceBytes))
	c.Step(1 + t.Size()>>10)
	buffer := t.Bytes()
	s.ptr, s.size, s.room = unsafe.SliceData(buffer), uint32(len(buffer)), uint32(cap(buffer))
	s.flags &^= flagASCII | flagNonASCII | flagPrivate
	l := in.Labels.Join(c.total, t.Label(c))
	if t.Label(c) != 0 {
		c.Fresh(func(c *Call) Value {
			content := s.label
			s.label = 0 // so that giving it a variable does not read it
			in.RawSetIvar(s.Value(), &IvarCache{Name: fieldLayout}, NewData(c, ObjectClass, layout{t}))
			s.label = content
			return Value{}
		})
	}
	s.label = in.Labels.Join(s.label, l)
}

// FreezeSealed freezes a sealed String, which decides nothing about its secrets.
func (c *Call) FreezeSealed(v Value) Value {
	c.Mutate(v)
	v.RawHeader().flags |= flagFrozen
	return v
}

// IsFrozenSealed reports whether a sealed String is frozen.
func (c *Call) IsFrozenSealed(v Value) bool { return c.in.isFrozen(v) }

// EncodingOfSealed returns the encoding of a sealed String, which only the script and
// the reader of its origin have chosen.
func (c *Call) EncodingOfSealed(v Value) Encoding { return v.RawString().Encoding() }

// SetEncodingOfSealed changes that encoding, once [Call.SetText] has accepted the String.
func (c *Call) SetEncodingOfSealed(v Value, enc Encoding) { v.RawString().aux = uint8(enc) }
