package rt

import (
	"fmt"
	"unsafe"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
)

// Location is one line of a backtrace.
type Location struct {
	ifc.Site
	// Label names what was running, such as "block in Invoice#total".
	Label string
	// Source is the text of the file.
	Source string
}

func (l Location) String() string { return fmt.Sprintf("%s:%d:in '%s'", l.File, l.Line, l.Label) }

// traceEntry is a Location before anyone has asked for its text.
type traceEntry struct {
	code   *Code
	pc     *Instr
	native *Method // running at that place, if not nil
}

const (
	traceEntrySize = int(unsafe.Sizeof(traceEntry{}))
	// maxBacktrace keeps raising cheap at the bottom of a deep recursion.
	maxBacktrace = 1000
)

// capture lists up to limit of the places being run, innermost first.
func (in *Interp) capture(limit int) []traceEntry {
	entries := make([]traceEntry, 0, min(limit, int(in.Frame.Depth)+in.Call.depth))
	c := in.Call
	for f := in.Frame; f.Code != nil && len(entries) < limit; f = f.Caller {
		for ; c != nil && c.frame == f; c = c.parent {
			if m := c.method; m != nil && !c.inner && !f.Code.Library && !hidden(m) && len(entries) < limit {
				entries = append(entries, traceEntry{f.Code, f.PC, m})
			}
		}
		if !f.Code.Library && len(entries) < limit {
			entries = append(entries, traceEntry{code: f.Code, pc: f.PC})
		}
	}
	return entries
}

// hidden reports whether CRuby leaves a native out of backtraces.
func hidden(m *Method) bool {
	return m.Native == nil || m.Native.Intrinsic != IntrinsicNone || m.Native.Name == "raise"
}

func locate(entries []traceEntry) []Location {
	if entries == nil {
		return nil
	}
	locations := make([]Location, len(entries))
	for i, e := range entries {
		locations[i].Site, locations[i].Source = e.code.site(e.pc), e.code.Func.Source
		if e.native != nil {
			locations[i].Label = methodLabel(e.native)
		} else {
			locations[i].Label = e.code.label()
		}
	}
	return locations
}

// Backtrace is where the call was made from, innermost first.
func (c *Call) Backtrace() []Location { return locate(c.in.capture(maxBacktrace)) }

// Site is the place in the script that is being run. Code made at run time chooses
// its own file and line, so like a library's it counts as part of its caller.
func (in *Interp) Site() ifc.Site {
	for s, f := in.stack, in.Frame; f != nil; s, f = s.resumer, s.resumerFrame {
		for ; f.Code != nil; f = f.Caller {
			if !f.Code.Library && f.Code.Func.Made() == nil {
				return f.Code.site(f.PC)
			}
		}
		if s.resumer == nil {
			return s.origin
		}
	}
	return ifc.Site{}
}

func (code *Code) site(pc *Instr) ifc.Site {
	pos := code.Func.Pos
	if pc != nil {
		pos = code.Func.Positions[code.Index(pc)]
	}
	return ifc.Site{File: code.Func.File, Line: int(pos.Line), Column: int(pos.Column)}
}

func (code *Code) label() string {
	levels := 0
	for ; code.Func.Kind == bytecode.Block && code.outer != nil; code = code.outer {
		if !code.isEval() && !code.outer.isEval() {
			levels++
		}
	}
	label := "<main>"
	switch fn, k := code.Func, code.Scoping.Class; {
	case fn.Kind == bytecode.Method:
		label = methodLabel(code.Method)
	case fn.Kind != bytecode.ClassBody:
	case k.singleton:
		label = "singleton class"
	case k.module:
		label = "<module:" + fn.Name + ">"
	default:
		label = "<class:" + fn.Name + ">"
	}
	switch levels {
	case 0:
		return label
	case 1:
		return "block in " + label
	}
	return fmt.Sprintf("block (%d levels) in %s", levels, label)
}

func methodLabel(m *Method) string {
	owner, separator := m.Owner, "#"
	if owner.singleton && owner.attached.RawKind() == KindClass {
		owner, separator = owner.attached.RawClass(), "."
	}
	if owner.Name() == "" {
		return m.Original.name
	}
	return owner.name + separator + m.Original.name
}
