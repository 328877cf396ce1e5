package fs

import (
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// converts reports whether the stream changes text on its way, which depends on the text.
func (e *encoding) converts() bool {
	return e.internal != "" || e.universalNewline || e.crlf || e.bom ||
		e.external != "" && e.external != "UTF-8" && e.external != binaryName
}

// takeSealed returns the whole of a secret file as a sealed string. It reports false for any
// other file, and for a part of one, which a script could narrow down to one byte.
func (s *stream) takeSealed(c *rt.Call) (rt.Value, bool) {
	f, isFile := s.device.(*file)
	if !isFile || f.position != 0 || f.lost || s.encoding.converts() {
		return rt.Nil, false
	}
	l := f.label(c)
	if c.Interp().Gate.Sealed(l) == 0 {
		f.sourceAs(c, l)
		f.sourced = true
		return rt.Nil, false
	}
	total := c.Total()
	return c.Fresh(func(c *rt.Call) rt.Value {
		c.AddLabel(total)
		c.Carry(l)
		text := s.take(c, maxPosition)
		if s.encoding.external == binaryName {
			text.SetEncoding(rt.Binary)
		}
		return text.Value()
	}), true
}

// textToWrite returns the bytes of v, and the label of any secret in them, which stays sealed.
func (s *stream) textToWrite(c *rt.Call, v rt.Value) (string, gate.Label) {
	if text, isSealed := c.SealedText(v); isSealed && !s.encoding.converts() {
		c.Charge(text.Size())
		return string(text.Bytes()), text.Label(c)
	}
	return s.encode(c, c.ToS(v)), 0
}

// writingSealed makes the sealed form of a stream's method that writes its one argument.
// Finish returns its result, and ending is what it adds unless the text ends so already.
func writingSealed(ending string, finish func(self rt.Value, size int) rt.Value) rt.SealedFunc {
	return func(c *rt.Call, self rt.Value, args rt.Args, _ rt.Func) (rt.Value, bool) {
		text, isSealed := c.SealedText(args.At(0))
		if !isSealed || len(args) != 1 || !c.IsBuiltin(self, symWrite) {
			return rt.Nil, false
		}
		s := writer(c, self)
		f, isFile := s.device.(*file)
		if _, isString := s.device.(*stringDevice); !isFile && !isString {
			c.RefuseToPrint(c.Method().Native.Name, text.Label(c))
		}
		if !isFile || f.lost || s.encoding.converts() {
			return rt.Nil, false
		}
		c.Charge(text.Size())
		data := text.Bytes()
		if ending != "" && (len(data) == 0 || data[len(data)-1] != ending[0]) {
			data = append(data, ending...)
		}
		f.writeCarrying(c, string(data), text.Masked(), text.Label(c))
		c.Mutate(rt.Write[end](c, self).stream)
		if s.sync {
			s.flush(c)
		}
		return finish(self, text.Size()), true
	}
}

func sealWriting(d rt.Definer) {
	nothing := func(rt.Value, int) rt.Value { return rt.Nil }
	d.Sealed(writingSealed("", func(_ rt.Value, size int) rt.Value { return rt.Int(size) }), "write")
	d.Sealed(writingSealed("", func(self rt.Value, _ int) rt.Value { return self }), "<<")
	d.Sealed(writingSealed("", nothing), "print")
	d.Sealed(writingSealed("\n", nothing), "puts")
}
