package fs

import (
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/core/object"
	"github.com/adjutant/adjutant/risk"
)

var (
	symWrite  = rt.Intern("write")
	symChr    = rt.Intern("chr")
	symFormat = rt.Intern("format")
)

// defineWriting declares the methods that write a stream, each with p if it is risky.
func defineWriting(d rt.Definer, p risk.Profile) {
	def := risky(d, p)
	def("write(*values) -> Integer", streamWrite)
	def("syswrite, write_nonblock(value, exception: true) -> Integer", streamWrite)
	def("pwrite(value, offset) -> Integer", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		text, offset := c.ToS(args[0]).Value(), c.Int(args[1])
		d := writer(c, self).seeker(c)
		defer d.seek(d.tell(c))
		seekTo(c, self, offset, 0)
		return streamWrite(c, self, rt.Args{text})
	})
	def("<<(value) -> self", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		put(c, self, c.ToS(args[0]))
		return self
	})
	def("print(*values) -> nil", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		if len(args) == 0 {
			args = rt.Args{c.Global(symLastLine)}
		}
		for _, v := range args {
			put(c, self, c.ToS(v))
		}
		return rt.Nil
	})
	def("printf(*values) -> nil", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		if len(args) > 0 {
			put(c, self, c.String(c.Send(rt.KernelModule.Value(), symFormat, args...)))
		}
		return rt.Nil
	})
	def("puts(*values) -> nil", streamPuts)
	def("putc(character) -> data", streamPutChar)
	sealWriting(d)
}

func (s *stream) write(c *rt.Call, self rt.Value, text *rt.String) int {
	data := s.encode(c, text)
	s.device.write(c, data)
	// Only now, so that a refused write leaves no label. The host's streams have
	// no position for one to go on.
	if _, positioned := s.device.(seeker); positioned {
		c.Mutate(rt.Write[end](c, self).stream)
	}
	if s.sync {
		s.flush(c)
	}
	return len(data)
}

func streamWrite(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	written := 0
	for _, v := range args {
		text := c.ToS(v)
		written += writer(c, self).write(c, self, text)
	}
	return rt.Int(written)
}

// put writes as the printing methods do: through write, if a script has its own.
func put(c *rt.Call, self rt.Value, text *rt.String) {
	if c.IsBuiltin(self, symWrite) {
		writer(c, self).write(c, self, text)
	} else {
		c.Send(self, symWrite, c.Labelled(text.Value()))
	}
}

func streamPuts(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	if !c.IsBuiltin(self, symWrite) {
		object.WriteLines(c, self, args)
		return rt.Nil
	}
	if len(args) == 1 && c.Kind(args[0]) == rt.KindString { // the usual case, in one copy
		text := c.String(args[0])
		line := c.NewBuffer(text.Len() + 1)
		line.SetEncoding(text.Encoding())
		line.Append(c, text.Text())
		if text.Len() == 0 || text.Byte(text.Len()-1) != '\n' {
			line.AppendByte(c, '\n')
		}
		writer(c, self).write(c, self, line)
		return rt.Nil
	}
	put(c, self, c.String(c.NewString(object.Lines(c, args))))
	return rt.Nil
}

func streamPutChar(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	if c.Kind(args[0]) != rt.KindString {
		put(c, self, c.String(c.NewStringBytes([]byte{byte(c.Int(args[0]))}, rt.Binary)))
	} else {
		put(c, self, c.String(c.Send(args[0], symChr)))
	}
	return args[0]
}
