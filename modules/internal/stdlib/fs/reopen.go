package fs

import (
	_ "embed" // for reopen.rb

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/vm/effect"
)

//go:embed reopen.rb
var reopenSource string

// Reopening loads when a script first reopens a standard stream. It is Ruby, so that what is printed
// afterwards is written by File's own methods, which the assessment lists and the gate judges.
var Reopening = &rt.Library{Names: []string{"io/reopen"}, Source: reopenSource}

// Diverts is what a native that uses [EmitForProgram] declares that it calls.
const Diverts = "IO.__divert__"

func defineReopen(b *rt.Builder) {
	b.Class(IOClass).Def("reopen(other, mode = nil, **options) -> self", reopenStandard).Calls("require "+Reopening.Names[0], "IO.__reopen__(...)")
	b.Class(fileClass).Def("reopen(other, mode = nil, **options) -> self", reopenFile).Risk(copies).ActsOn(ifc.File, 0)
}

func reopenStandard(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	if c.Identical(self, args[0]) {
		return self
	}
	for descriptor, host := range streamsOf(c).host {
		if c.Identical(self, host) {
			c.Load(Reopening)
			options := c.NewHash(1)
			if given := c.Keywords(); given != nil {
				options.CopyFrom(c, given)
			}
			options.Set(c, rt.Intern("descriptor").Value(), rt.Int(descriptor))
			c.SendWith(IOClass.Value(), rt.Intern("__reopen__"), rt.Invocation{Args: rt.Args{args[0], args.At(1), options.Value()}, Keywords: true})
			return self
		}
	}
	return c.RaiseExcluded("reopening a pipe or a copy of a standard stream", "reopen $stdout, $stderr, $stdin or a File")
}

func reopenFile(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	e, s := endOf(c, self)
	old, isFile := s.device.(*file)
	if c.IsA(args[0], fileClass) {
		other, _ := endOf(c, args[0])
		*rt.Write[end](c, self) = *other
		return self
	}
	usual := "r"
	if isFile && old.appends {
		usual = "a"
	} else if e.writable && !e.readable {
		usual = "w"
	}
	if e.writable && e.readable {
		usual += "+"
	}
	given, m := disk.Text(c, args[0]), parseMode(c, args.At(1), usual)
	replacement := newEnd(c, stream{device: openDevice(c, given, m), path: given}, m)
	streamClose(c, self, nil)
	*rt.Write[end](c, self) = replacement
	return self
}

// EmitForProgram sends a program's output to the host's stream, or to where the script has reopened it.
func EmitForProgram(c *rt.Call, descriptor effect.Stream, text string) {
	if host := streamsOf(c).host[descriptor]; !c.IsNil(host) && c.RespondTo(host, rt.Intern("__target__"), false) {
		c.Send(IOClass.Value(), rt.Intern("__divert__"), rt.Int(descriptor), c.NewString(text))
		return
	}
	c.Emit(descriptor, text)
}
