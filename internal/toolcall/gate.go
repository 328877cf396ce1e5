package toolcall

import (
	"path/filepath"
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// Subject is one thing that a call acts on.
type Subject struct {
	ifc.Subject
	// Label is that of the values which its name was made from.
	Label gate.Label
	// Tags say what the call does to it. With none, they are the profile's.
	Tags []risk.Tag
	// Simulated and Ungranted are as in [gate.Effect].
	Simulated bool
	Ungranted string
	// Receives is the label of what may flow into it besides the arguments.
	Receives gate.Label
	// IsSource says that the result comes from it, and Holds is the label of what
	// else the result may take from it, such as the files beneath a folder.
	IsSource bool
	Holds    gate.Label
}

// authorize takes the call through the gate, which raises if it is refused.
func (c *Call) authorize() {
	restrict := func(rebuilt map[string]any) []gate.Effect {
		c.rebuild(rebuilt)
		return c.plan()
	}
	effects := c.plan()
	c.judged = c.Total()
	for _, a := range c.Arguments {
		c.judged = c.Interp().Labels.Join(c.judged, a.Label)
	}
	c.Verdict = c.AuthorizeRestrictable(c.named, restrict, effects...)
}

func (c *Call) named() map[string]any { return c.Named }

// plan is the one place where the gate's effects are built: one for each subject.
func (c *Call) plan() []gate.Effect {
	var sent []gate.Argument
	var opened gate.Label
	if c.hearers, opened = c.findHearers(); opened != 0 {
		sent = append(sent, gate.Argument{Name: "record", Label: opened})
	}
	for _, a := range c.Arguments {
		if !a.Target {
			sent = append(sent, gate.Argument{Name: a.Name, Label: c.Interp().Labels.Join(a.Label, c.retyped(a))})
		}
	}
	c.Subjects, c.effects = c.tool.Subjects(c), nil
	for _, s := range c.Subjects {
		if s.Kind == ifc.File {
			c.lookInside(s.Name)
		}
		e := gate.Effect{Tags: s.Tags, Subject: s.Subject, SubjectLabel: s.Label, Data: sent, Simulated: s.Simulated, Ungranted: s.Ungranted, Hearers: c.hearers}
		if s.Receives != 0 {
			e.Data = append(slices.Clip(sent), gate.Argument{Name: "data", Label: s.Receives})
		}
		c.effects = append(c.effects, e)
	}
	return c.effects
}

// lookChunk is how much of a file is read at a time, and searched for a key.
const lookChunk = 256 << 10

// lookInside lets the gate judge a file by its content. The tool may return a part of it, or an
// encoding, in which no key could be recognised.
func (c *Call) lookInside(file string) {
	g := c.Interp().Gate
	if !g.SeesContent() {
		return
	}
	read := func(offset int) []byte {
		c.Step(1)
		result, _ := c.Effects().File(c.Context(), effect.FileOp{Op: effect.Read, Path: file, Offset: int64(offset), Size: lookChunk})
		return result.Data
	}
	if head := read(0); len(head) > 0 && !g.Authored(file, head) {
		g.NoteContent(file, head, len(head) < lookChunk)
		g.NoteArchive(c.Context(), file, head, read)
	}
	c.CheckLive()
}

// Recheck goes through the gate again if a running tool has just read something
// more guarded than its arguments, such as its block's result.
func (c *Call) Recheck() {
	labels := &c.Interp().Labels
	if !c.IsRisky() || labels.Covers(c.judged, c.Total()) {
		return
	}
	judged := labels.Join(c.judged, c.Total())
	verdict := c.Authorize(c.named, c.effects...)
	c.Done(c.Verdict, nil)
	c.Verdict, c.judged = verdict, judged
}

// SubjectNamed returns the subject that an argument names, spelled as the policy
// spells it. A relative path starts from the script's working directory.
func (c *Call) SubjectNamed(kind ifc.Kind, a Argument) Subject {
	fail := func(class *rt.Class, complaint string) {
		c.AddLabel(a.Label)
		c.Raise(class, "%s %s", a.Name, complaint)
	}
	if a.sealed != 0 { // it chooses what the call acts on, so it must be opened
		c.AddLabel(a.Label)
		c.read(&a)
	}
	name, ok := a.Plain.(string)
	if !ok {
		fail(rt.TypeError, "must be a String")
	}
	label := a.Label
	switch kind {
	case ifc.File:
		dir := ""
		name = filepath.ToSlash(name)
		if !subject.IsAbsolute(name) {
			moved := c.Measure(func(inner *rt.Call) { dir = c.Builtins().WorkingDir(inner) })
			c.AddLabel(moved)
			label = c.Interp().Labels.Join(label, moved)
		}
		c.Settle(rt.RunsProgram) // a program could swap a link between the gate and the tool
		var err error
		name, err = subject.Resolve(c.Context(), c.Effects(), dir, name, true)
		c.CheckLive()
		if err != nil {
			fail(rt.ArgumentError, "is not a path that can be resolved")
		}
	case ifc.Host:
		if name, ok = subject.ParseHost(name); !ok {
			fail(rt.ArgumentError, "is not a URL or a host name")
		}
	}
	return Subject{Subject: ifc.Subject{Kind: kind, Name: name}, Label: label}
}
