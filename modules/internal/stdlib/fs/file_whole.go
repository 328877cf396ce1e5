package fs

import (
	"io"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

var symRead = rt.Intern("read")

// onPath declares a method whose first argument is a path on each of owners.
// If it has a name there, Pathname gets it too, with itself for the path.
// Names is "for the owners | for Pathname", or one list for both.
func onPath(b *rt.Builder, names, parameters string, p risk.Profile, fn rt.Func, owners ...rt.Definer) []*rt.Native {
	ownerNames, pathnameNames, differ := strings.Cut(names, " | ")
	if !differ {
		pathnameNames = names
	}
	parameters, result, typed := strings.Cut(parameters, "-> ")
	parameters = strings.TrimSpace(parameters)
	if typed {
		result = " -> " + result
	}
	var natives []*rt.Native
	for _, owner := range owners {
		list := strings.TrimSuffix("path, "+parameters, ", ")
		natives = append(natives, owner.Def(ownerNames+"("+list+")"+result, fn).Risk(p).ActsOn(ifc.File, 0))
	}
	if pathnameNames != "" {
		natives = append(natives, b.Class(pathnameClass).Def(pathnameNames+"("+parameters+")"+result, onSelf(fn)).Risk(p))
	}
	return natives
}

// onSelf makes a function of a path into a method of Pathname.
func onSelf(fn rt.Func) rt.Func {
	return func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		return fn(c, rt.Nil, append(rt.Args{self}, args...))
	}
}

func defineWholeFile(b *rt.Builder) {
	both := []rt.Definer{b.Class(fileClass).Static(), b.Class(IOClass).Static()}
	onPath(b, "read", "length = nil, offset = nil, **options -> String", reads, readWhole("r"), both...)
	onPath(b, "binread", "length = nil, offset = nil -> String", reads, readWhole("rb"), both...)
	onPath(b, "readlines", lineParameters+" -> Array<String>", reads, fileReadLines, both...)
	for _, n := range onPath(b, "foreach | each_line", lineParameters+", &block -> nil", reads, fileForEach, both...) {
		n.Enumerates(nil).Yields("String")
	}
	onPath(b, "write", "data, offset = nil, **options -> Integer", writes, writeWhole(""), both...)
	onPath(b, "binwrite", "data, offset = nil, **options -> Integer", writes, writeWhole("b"), both...)
	both[1].Def("copy_stream(source, destination, length = nil, offset = nil) -> Integer", copyStream).
		Risk(copies).Calls("#read", "#write")
}

// withStream opens a file for the length of use, without making an object of it.
func withStream(c *rt.Call, given string, m mode, use func(s *stream) rt.Value) (result rt.Value) {
	s := &stream{device: openDevice(c, given, m), path: given, encoding: m.encoding}
	c.Ensure(func() {
		if m.read && s.encoding.pending {
			s.settleEncoding(c)
		}
		result = use(s)
	}, func() {
		if f, ok := s.device.(*file); ok {
			f.close(c)
		}
	})
	return result
}

// readingMode lets a mode choose the encoding, but never change the file.
func readingMode(c *rt.Call, fallback string) mode {
	m := parseMode(c, rt.Nil, fallback)
	if !m.read {
		c.Raise(rt.IOError, "not opened for reading")
	}
	m.write, m.flags = false, 0
	return m
}

func (s *stream) startAt(offset int) {
	if d, ok := s.device.(seeker); ok && offset > 0 {
		d.seek(min(offset, maxPosition))
	}
}

func offsetOf(c *rt.Call, v rt.Value) int {
	offset := intOr(c, v, 0)
	if offset < 0 {
		c.Raise(rt.ArgumentError, "negative offset %d given", offset)
	}
	return offset
}

func readWhole(fallback string) rt.Func {
	return func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		given, offset, n := disk.Text(c, args[0]), offsetOf(c, args.At(2)), -1
		if !c.IsNil(args.At(1)) {
			n = length(c, args[1])
		}
		return withStream(c, given, readingMode(c, fallback), func(s *stream) rt.Value {
			s.startAt(offset)
			if n >= 0 {
				return s.takeBytes(c, n, rt.Nil)
			}
			return s.takeRest(c)
		})
	}
}

func fileReadLines(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	given, rule := disk.Text(c, args[0]), parseLineRule(c, args[1:]).repeated(c, "readlines")
	return withStream(c, given, readingMode(c, "r"), func(s *stream) rt.Value { return s.lines(c, rule) })
}

func fileForEach(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	given, rule := disk.Text(c, args[0]), parseLineRule(c, args[1:]).repeated(c, "foreach")
	return withStream(c, given, readingMode(c, "r"), func(s *stream) rt.Value {
		for {
			// An enumerator may have been parked here since an earlier evaluation.
			if f, ok := s.device.(*file); ok && f.closed {
				c.Raise(rt.IOError, "closed stream")
			}
			line, ok := s.line(c, rule)
			if !ok {
				return rt.Nil
			}
			c.Yield(line)
		}
	})
}

// writeWhole is one decision and one operation, so a refusal leaves the file as
// it was.
func writeWhole(binary string) rt.Func {
	return func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		given := disk.Text(c, args[0])
		named := c.Total()
		m := parseMode(c, rt.Nil, "w"+binary)
		if _, explicit := option(c, "mode"); !explicit && !c.IsNil(args.At(2)) {
			m.flags &^= effect.Replace
		}
		if !m.write {
			c.Raise(rt.IOError, "not opened for writing")
		}
		offset := offsetOf(c, args.At(2))
		data, carried := (&stream{encoding: m.encoding}).textToWrite(c, args[1])
		size, shown := len(data), data
		if text, isSealed := c.SealedText(args[1]); isSealed {
			size = text.Size() // its real length may depend on a secret
			shown = text.Masked()
		}
		if given == nullPath {
			return rt.Int(size)
		}
		d := disk.Of(c)
		p := d.Resolve(given, !m.noFollow && m.flags&effect.Exclusive == 0)
		p.Label = c.Interp().Labels.Join(named, d.Label())
		sniff(c, p, m)
		writing := d.Writing(p, carried)
		writing.Payload = func() map[string]any { return map[string]any{"content": strings.Clone(shown)} }
		d.Perform([]gate.Effect{writing}, func() {
			c.Charge(size)
			op := effect.FileOp{Op: effect.Write, Flags: m.flags, Mode: m.permissions, Offset: int64(offset), Data: []byte(data)}
			c.Interp().Gate.NoteAuthored(p.Name, op.Data, d.Do("rb_sysopen", p, op).Info.Size)
			if m.flags&effect.Replace != 0 {
				d.Replaced(writing)
			}
		})
		return rt.Int(size)
	}
}

// copyStream takes paths, or anything with read and write.
func copyStream(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	left, offset := intOr(c, args.At(2), maxPosition), offsetOf(c, args.At(3))
	var opened []rt.Value
	open := func(v rt.Value, method *rt.Symbol, access string) rt.Value {
		if c.Kind(v) == rt.KindString || c.IsA(v, pathnameClass) || !c.RespondTo(v, method, false) {
			v = fileNew(c, rt.Nil, rt.Args{v, c.NewString(access)})
			opened = append(opened, v)
		}
		return v
	}
	copied := 0
	c.Ensure(func() {
		from := open(args[0], symRead, "rb")
		if offset > 0 {
			seekTo(c, from, offset, io.SeekStart)
		}
		to := open(args[1], symWrite, "wb")
		for copied < left {
			data := transfer(c, from, symRead, streamRead, rt.Int(min(left-copied, readChunk)))
			if c.IsNil(data) {
				break
			}
			copied += c.String(data).Len()
			transfer(c, to, symWrite, streamWrite, data)
		}
	}, func() {
		for _, v := range opened {
			streamClose(c, v, nil)
		}
	})
	return rt.Int(copied)
}

// transfer does a built-in stream's work within this call, so that the gate
// sees the call that the script made.
func transfer(c *rt.Call, io rt.Value, method *rt.Symbol, builtin rt.Func, argument rt.Value) rt.Value {
	if _, isStream := rt.As[end](c, io); !isStream || !c.IsBuiltin(io, method) {
		return c.Send(io, method, c.Labelled(argument))
	}
	return c.Fresh(func(inner *rt.Call) rt.Value {
		inner.AddLabel(c.Total())
		return builtin(inner, io, rt.Args{argument})
	})
}
