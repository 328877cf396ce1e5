package mcp

import (
	"context"
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/party"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/toolcall"
	"github.com/adjutant/adjutant/internal/upstream"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// A tool is a server's tool as one policy sees it.
type tool struct {
	*upstream.Tool
	settings ifc.ToolSettings
	profile  risk.Profile
	about    party.Tool
	isLocal  func(key string) bool
}

func newTool(d *upstream.Tool, policy *ifc.Policy) *tool {
	return toolWith(d, policy.Tool(d.Server.Name, d.Name))
}

func toolWith(d *upstream.Tool, settings ifc.ToolSettings) *tool {
	t := &tool{Tool: d, settings: settings, about: described(d)}
	if settings.Trusted {
		t.settings.Parties = settings.Over(t.about.Guess())
	}
	t.isLocal = localKeys(d.Server, t.about)
	t.profile = t.findProfile()
	return t
}

// origin is the tool as labels and policies name it.
func (t *tool) origin() ifc.Subject {
	return ifc.Subject{Kind: ifc.Tool, Name: t.Server.Name + "/" + t.Name}
}

// store stands for whatever the server keeps. Having no kind, it has no
// sensitivity of its own, only that of what scripts have put in.
func (t *tool) store() ifc.Subject { return ifc.Subject{Name: t.Server.Name} }

// declared returns the tool as package toolcall calls it.
func (t *tool) declared() *toolcall.Tool {
	return &toolcall.Tool{
		Name: t.Name, Parties: t.settings.Parties, Lists: func(name string) bool { return t.Input.Field(name) != nil },
		Server: t.store().Name, Bind: t.bind, Check: t.check, Subjects: t.subjects, Allowed: t.allowed,
		Invoke: t.invoke, Changes: !onlyReads(t.profile), ErrorClass: errorClass,
	}
}

func (t *tool) invoke(c *toolcall.Call) toolcall.Result {
	request := effect.ToolCall{Name: t.origin().Name, Arguments: c.JSON}
	result, err := c.Exchange(request, func(ctx context.Context) (json.RawMessage, error) {
		return t.Server.Call(ctx, t.Tool, request.Arguments)
	})
	if err != nil {
		return toolcall.Result{Err: err, Origins: t.secretsIn(c, []byte(err.Error()))}
	}
	return t.receive(c, upstream.ReadReply(result))
}

// errorClass tells a server's own failures from those of its tools.
func errorClass(_ *toolcall.Call, name string) *rt.Class {
	if name == upstream.ServerError {
		return serverError
	}
	return toolError
}

// subjects are the tool itself, and each file or host that the arguments name.
func (t *tool) subjects(c *toolcall.Call) []toolcall.Subject {
	in, found := c.Interp(), t.mentions(c)
	carried := t.carried(c.Call, found)
	subjects := []toolcall.Subject{{Subject: t.origin(), IsSource: true}}
	for _, m := range found {
		s := toolcall.Subject{Subject: m.Subject, Label: in.Labels.Join(m.argument.Label, c.Total()), Tags: t.tagsOn(m.Kind), IsSource: true, Holds: carried[m.key]}
		// What a server may reach is up to its configuration, but protected files stay protected.
		s.Simulated = !t.settings.NeedsGrants && !t.isProtected(in.Gate.Policy(), m.Subject)
		if !onlyReads(t.profile) {
			s.Receives = fromOthers(c.Call, carried, m)
		}
		subjects = append(subjects, s)
	}
	return subjects
}

// tagsOn returns the profile's tags that concern this kind of subject, or all if none does.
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

// carried returns, by key, the label of all that is in and beneath the files which a
// recursive tool may read, or which a tool that is given two may copy or move.
func (t *tool) carried(c *rt.Call, subjects []mention) map[string]gate.Label {
	files := slices.DeleteFunc(slices.Clone(subjects), func(s mention) bool { return s.Kind != ifc.File })
	moves := !onlyReads(t.profile) && slices.ContainsFunc(files, func(s mention) bool { return s.key != files[0].key })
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
			carried[s.key] = in.Labels.Join(carried[s.key], label)
			if !next.Type.IsDir() {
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
func fromOthers(c *rt.Call, carried map[string]gate.Label, s mention) (l gate.Label) {
	if s.Kind == ifc.File && hasWord(s.key, "source", "src") {
		return 0
	}
	for _, key := range slices.Sorted(maps.Keys(carried)) {
		c.Step(1)
		if key != s.key {
			l = c.Interp().Labels.Join(l, carried[key])
		}
	}
	return l
}

// allowed reads the label of what the server keeps. It then lets labels follow the
// arguments into the files that the call names or, failing any, into the server.
func (t *tool) allowed(c *toolcall.Call) {
	c.Source(t.store())
	if onlyReads(t.profile) {
		return
	}
	in, wrote := c.Interp(), false
	for _, s := range c.Subjects {
		if s.Kind == ifc.File {
			in.Gate.NoteName(s.Subject, s.Label, in.Site())
			in.Gate.NoteShuffle("")
			c.CheckGate(in.Gate.NoteWrite(s.Subject, in.Labels.Join(c.Verdict.Result, s.Receives)))
			wrote = t.profile.Has(risk.WritesFiles)
		}
	}
	if !wrote {
		kept := in.Labels.Join(c.Verdict.Result, in.Gate.Control())
		if !party.IsDraft(t.Name) { // a draft comes back with its recipients as readers
			kept = in.Gate.Lasting(c.Verdict.Result, t.origin())
		}
		c.CheckGate(in.Gate.NoteWrite(t.store(), kept))
	}
}
