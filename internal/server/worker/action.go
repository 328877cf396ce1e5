package worker

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/convert"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/server/resource"
	libraries "github.com/adjutant/adjutant/modules"
	"github.com/adjutant/adjutant/vm/effect"
)

var (
	resourcesModule = rt.NewModule(rt.ObjectClass, resource.Module)
	resourceError   = rt.NewClass(resourcesModule, "Error", rt.StandardError)
)

// An action is one method of Resources. It is written against the runtime, and not
// as a host's native, so that a run can pause at it and its labels can travel.
type action struct {
	world  *world
	name   string
	effect resource.Effect
}

func (a action) define(methods rt.Definer) {
	native := methods.Def(a.name+"(resource, fields = nil, **keywords) -> data", a.call).Risk(a.effect.Profile())
	native.Subjects = []rt.SubjectArgument{{Kind: ifc.Tool}}
}

func (a action) call(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	c.Touch(self)
	labels := &c.Interp().Labels
	var name string
	named := c.Measure(func(c *rt.Call) {
		plain, isText := convert.ToGo(c, args[0]).(string)
		if name = plain; !isText {
			c.Raise(rt.TypeError, "the first argument is the resource's name, as in %s.%s(\"name\", field: 1)", resource.Module, a.name)
		}
	})
	fields, data := readFields(c, args)
	// A replay is told the grant that the turn had, through the journal.
	var grant []resource.Granted
	a.exchange(c, "grant", nil, &grant, func(context.Context) (any, error) { return a.world.session.job.Grant, nil })

	plan := func() []gate.Effect {
		e := resource.Judged(grant, name, a.name, data)
		e.SubjectLabel = named
		return []gate.Effect{e}
	}
	restrict := func(rebuilt map[string]any) []gate.Effect {
		maps.Copy(fields, rebuilt)
		data = slices.DeleteFunc(slices.Clone(data), func(d gate.Argument) bool {
			_, replaced := rebuilt[d.Name]
			return replaced
		})
		return plan()
	}
	verdict := c.AuthorizeRestrictable(func() map[string]any { return fields }, restrict, plan()...)

	call := resource.Call{Resource: name, Action: a.name, Effect: a.effect, Arguments: fields}
	if a.effect == resource.Read {
		c.Source(resource.Subject(name))
	} else {
		call.Origins = labels.Provenances(labels.Join(verdict.Result, c.Interp().Gate.Control()))
	}
	var answer resource.Answer
	failure := c.Protect(func() {
		a.exchange(c, a.name, call, &answer, func(ctx context.Context) (any, error) {
			var raw json.RawMessage
			err := a.world.session.parent.ask(ctx, &Request{Resource: &call}, &raw)
			return raw, err
		})
	})
	if failure != nil {
		c.Done(verdict, &Failure{})
		panic(failure)
	}
	c.Done(verdict, nil)
	for _, origin := range answer.Origins {
		l := labels.Of(origin, c.Interp().Site())
		if c.AddLabel(l); c.Interp().Gate.Policy().Tracking() == ifc.TrackStrict {
			c.Interp().Gate.Raise(l, c.Interp().Site())
		}
	}
	answer.Origins = nil
	return libraries.DecodeJSON(c, plainJSON(answer))
}

// readFields takes a hash, keywords, or both. The call's total gains only the labels of the names.
func readFields(c *rt.Call, args rt.Args) (fields map[string]any, data []gate.Argument) {
	var keys, values []rt.Value
	take := func(given *rt.Hash) {
		for key, value := range given.All {
			keys, values = append(keys, key), append(values, value)
		}
	}
	if len(args) > 1 {
		take(c.Hash(args[1]))
	}
	if keywords := c.Keywords(); keywords != nil {
		take(keywords)
	}
	fields = map[string]any{}
	for i, key := range keys {
		name := c.ToS(key).Text()
		label := c.Measure(func(c *rt.Call) {
			// The gate and the store see the same data: what JSON makes of the value.
			var plain any
			text, err := json.Marshal(convert.ToGo(c, values[i]))
			if err != nil || resource.Decode(text, &plain) != nil {
				c.Raise(rt.ArgumentError, "%s cannot be stored as JSON", name)
			}
			fields[name] = resource.Plain(map[string]any{"": plain})[""]
		})
		data = append(data, gate.Argument{Name: name, Label: label})
	}
	return fields, data
}

// exchange passes a request through the effect handler, and raises its failure.
func (action) exchange(c *rt.Call, what string, request, result any, perform func(context.Context) (any, error)) {
	call := effect.ToolCall{Name: resource.Subject(what).Name, Arguments: plainJSON(request)}
	raw, err := c.Effects().Tool(c.Context(), call, func(ctx context.Context) (json.RawMessage, error) {
		answer, err := perform(ctx)
		return plainJSON(answer), err
	})
	if c.CheckLive(); err == nil {
		err = resource.Decode(raw, result)
	}
	if err != nil {
		c.Raise(resourceError, "%s", err)
	}
}
