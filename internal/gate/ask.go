package gate

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate/rules"
)

// ask settles a judgement whose action is Ask. Its error is fatal to the run.
func (g *Gate) ask(ctx context.Context, j *judgement) error {
	open := slices.DeleteFunc(g.needs(j), func(n need) bool {
		by, ok := g.recall(n)
		if ok {
			j.answeredBy = by
		}
		return ok
	})
	if len(open) == 0 {
		j.allowed, j.remembered = true, true
		return nil
	}
	d := g.await(ctx, g.request(j, open))
	j.answeredBy = d.By
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	// The run may have been revoked while the person was thinking.
	if err := g.live(); err != nil {
		return err
	}
	switch d.Answer {
	case ifc.ForEvaluation, ifc.ForInterpreter:
		g.remember(open, d)
		j.allowed = true
	case ifc.Later:
		j.pending = true
		return ifc.ErrPaused
	case ifc.Once:
		j.allowed = true
	}
	return nil
}

func (g *Gate) request(j *judgement, open []need) ifc.Request {
	c := j.call
	r := ifc.Request{
		Call: c.Name, Profile: c.Profile, Site: c.Site, Subject: c.Effects[j.effect].Subject, Result: c.held,
		Rule: j.Name(), Args: shownArgs(c), Fork: g.forkFor(hostViewer, j), Confidential: g.ControlBarred(),
	}
	r.Matches, _ = g.matchesFor(hostViewer, j)
	g.describeAudience(&r, j)
	for _, m := range r.Matches {
		r.Confidential = r.Confidential || g.hides(callerViewer, g.mem.NamedBy[m.Subject()])
	}
	if c.held != nil {
		c.held.NeedsReading = slices.ContainsFunc(j.pairs, func(p pair) bool {
			return p.via == ifc.ViaData && p.Action == rules.Ask && p.Rule.Call.Selective()
		})
	}
	listed := map[ifc.Subject]bool{{}: true}
	for _, n := range open {
		e := &c.Effects[n.effect]
		r.Confidential = r.Confidential || g.Barred(e.SubjectLabel)
		if !listed[e.Subject] {
			listed[e.Subject] = true
			r.Subjects = append(r.Subjects, e.Subject)
		}
		if e.Doubt != "" && !strings.Contains(r.Profile.Note, e.Doubt) {
			r.Profile.Note = strings.TrimSuffix(e.Doubt+"; "+r.Profile.Note, "; ")
		}
	}
	return r
}

// shownArgs returns the function that gives a person a call's arguments, with its payloads.
func shownArgs(c *Call) func() map[string]any {
	var parts []func() map[string]any
	for _, e := range c.Effects {
		if e.Payload != nil {
			parts = append(parts, e.Payload)
		}
	}
	if parts == nil {
		return c.Args
	}
	if c.Args != nil {
		parts = append(parts, c.Args)
	}
	return func() map[string]any {
		all := map[string]any{}
		for _, part := range parts {
			maps.Copy(all, part())
		}
		return all
	}
}

// await calls the host on a goroutine of its own, so that neither a callback
// that ignores its context nor one that panics can take the run with it.
func (g *Gate) await(ctx context.Context, r ifc.Request) ifc.Decision {
	if g.config.Decide == nil {
		return ifc.Decision{}
	}
	if waiting := g.run.Waiting; waiting != nil {
		waiting(true)
		defer waiting(false)
	}
	answered := make(chan ifc.Decision, 1)
	go func() {
		d := ifc.Decision{By: "(the decision callback panicked)"}
		defer func() {
			_ = recover() // its value may hold labelled data
			answered <- d
		}()
		d = g.config.Decide(ctx, r)
	}()
	select {
	case d := <-answered:
		return d
	case <-ctx.Done():
		return ifc.Decision{}
	}
}
