package mcp

import (
	"context"
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/state/journal"
	rubyjson "github.com/adjutant/adjutant/modules/internal/stdlib/json"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// A tool is a definition as one policy sees it.
type tool struct {
	*definition
	server   *server
	settings ifc.ToolSettings
	profile  risk.Profile
}

func newTool(s *server, d *definition, policy *ifc.Policy) *tool {
	settings := policy.Tool(s.Name, d.Name)
	return &tool{d, s, settings, d.profile(settings)}
}

// origin is the tool as labels and policies name it.
func (t *tool) origin() ifc.Subject {
	return ifc.Subject{Kind: ifc.Tool, Name: t.server.Name + "/" + t.Name}
}

// store stands for whatever the server keeps. Having no kind, it has no
// sensitivity of its own, only that of what scripts have put in.
func (t *tool) store() ifc.Subject { return ifc.Subject{Name: t.server.Name} }

// call is the tool's native.
func (t *tool) call(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	c.Touch(self)
	a := t.readArguments(c, args)
	t.check(c, a)
	var subjects []subject
	var carried map[string]gate.Label
	plan := func() []gate.Effect {
		subjects = t.subjects(c, a)
		carried = t.carried(c, subjects)
		return t.effects(c, a, subjects, carried)
	}
	restrict := func(rebuilt map[string]any) []gate.Effect {
		a.replace(c, rebuilt)
		return plan()
	}
	verdict := c.AuthorizeRestrictable(func() map[string]any { return a.named }, restrict, plan()...)

	c.Source(t.origin())
	c.Source(t.store())
	for _, s := range subjects {
		c.Source(s.Subject)
		c.AddLabel(carried[s.key])
	}
	if !onlyReads(t.profile) {
		t.noteChanges(c, subjects, carried, verdict.Result)
	}
	result, err := t.perform(c, effect.ToolCall{Name: t.origin().Name, Arguments: a.text})
	c.Done(verdict, err)
	if c.CheckLive(); err != nil {
		raise(c, err)
	}
	return rubyjson.Decode(c, result)
}

func (t *tool) perform(c *rt.Call, call effect.ToolCall) (json.RawMessage, error) {
	if tape, ok := c.Effects().(*journal.Tape); ok && tape.Rehearsing && !tape.Replaying() && !onlyReads(t.profile) {
		return nil, tape.Halt(&journal.Incomplete{What: c.Method().Native.Name})
	}
	return c.Effects().Tool(c.Context(), call, func(ctx context.Context) (json.RawMessage, error) {
		return t.server.perform(ctx, t.definition, call.Arguments)
	})
}

func raise(c *rt.Call, err error) {
	class := toolError
	if strings.HasPrefix(err.Error(), serverFault) {
		class = serverError
	}
	c.Raise(class, "%s", err)
}

// effects are the call on the tool itself, and one on each subject.
func (t *tool) effects(c *rt.Call, a *arguments, subjects []subject, carried map[string]gate.Label) []gate.Effect {
	in := c.Interp()
	effects := []gate.Effect{{Subject: t.origin(), Data: a.labels}}
	for _, s := range subjects {
		e := gate.Effect{Tags: t.tagsOn(s.Kind), Subject: s.Subject, SubjectLabel: in.Labels.Join(s.argument.Label, c.Total()), Data: a.labels}
		// A server's reach is its configuration's affair, but protected files stay so.
		e.Simulated = !t.settings.NeedsGrants && !t.isProtected(in.Gate.Policy(), s.Subject)
		if others := fromOthers(c, carried, s); others != 0 && !onlyReads(t.profile) {
			e.Data = append(slices.Clip(e.Data), gate.Argument{Name: "data", Label: others})
		}
		effects = append(effects, e)
	}
	return effects
}

// tagsOn gives the profile's tags that concern this kind of subject, or all if none does.
func (t *tool) tagsOn(kind ifc.Kind) []risk.Tag {
	concern := []risk.Tag{risk.NetworkEgress}
	if kind == ifc.File {
		concern = []risk.Tag{risk.ReadsFiles, risk.WritesFiles, risk.DeletesFiles}
	}
	tags := slices.DeleteFunc(slices.Clone(t.profile.Tags), func(tag risk.Tag) bool { return !slices.Contains(concern, tag) })
	if len(tags) == 0 || kind == ifc.File && !onlyReads(t.profile) && slices.Equal(tags, concern[:1]) {
		return t.profile.Tags
	}
	return tags
}

func (t *tool) isProtected(policy *ifc.Policy, s ifc.Subject) bool {
	return slices.ContainsFunc(t.tagsOn(s.Kind), func(tag risk.Tag) bool { return policy.Protects(tag, s) })
}

// carried gives, by key, the label of all that is in and beneath the files which a
// recursive tool may read, or which a tool that is given two may copy or move.
func (t *tool) carried(c *rt.Call, subjects []subject) map[string]gate.Label {
	files := slices.DeleteFunc(slices.Clone(subjects), func(s subject) bool { return s.Kind != ifc.File })
	moves := !onlyReads(t.profile) && slices.ContainsFunc(files, func(s subject) bool { return s.key != files[0].key })
	if !moves && !t.profile.Has(risk.Recursive) {
		return nil
	}
	in, carried := c.Interp(), map[string]gate.Label{}
	for _, s := range files {
		for pending := []effect.Entry{{Name: s.Name, Type: fs.ModeDir}}; len(pending) > 0; {
			next := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			c.Step(1)
			label, err := in.Gate.Carried(next.Name, in.Site())
			c.CheckGate(err)
			if carried[s.key] = in.Labels.Join(carried[s.key], label); !next.Type.IsDir() {
				continue
			}
			listing, _ := c.Effects().File(c.Context(), effect.FileOp{Op: effect.List, Path: next.Name}) // a file has none
			for _, entry := range listing.Entries {
				entry.Name = path.Join(next.Name, entry.Name)
				pending = append(pending, entry)
			}
		}
	}
	return carried
}

// fromOthers is what could be copied into s from the call's other files.
func fromOthers(c *rt.Call, carried map[string]gate.Label, s subject) (l gate.Label) {
	if s.Kind == ifc.File && hasWord(s.key, "source", "src") {
		return 0
	}
	for _, key := range slices.Sorted(maps.Keys(carried)) {
		if c.Step(1); key != s.key {
			l = c.Interp().Labels.Join(l, carried[key])
		}
	}
	return l
}

// noteChanges lets labels follow the arguments into the files that the call names
// or, failing any, into the server. It comes first, since a call may fail half-way.
func (t *tool) noteChanges(c *rt.Call, subjects []subject, carried map[string]gate.Label, data gate.Label) {
	in, wrote := c.Interp(), false
	for _, s := range subjects {
		if s.Kind == ifc.File {
			in.Gate.NoteName(s.Subject, s.argument.Label, in.Site())
			in.Gate.NoteWrite(s.Subject, in.Labels.Join(data, fromOthers(c, carried, s)))
			wrote = t.profile.Has(risk.WritesFiles)
		}
	}
	if !wrote {
		in.Gate.NoteWrite(t.store(), data)
	}
}
