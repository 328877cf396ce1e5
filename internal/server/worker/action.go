package worker

import (
	"context"
	"encoding/json"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/ahead"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/server/resource"
	"github.com/adjutant/adjutant/internal/toolcall"
	"github.com/adjutant/adjutant/vm/effect"
)

var (
	resourcesModule = rt.NewModule(rt.ObjectClass, resource.Module)
	resourceError   = rt.NewClass(resourcesModule, "Error", rt.StandardError)
)

// An action is one method of Resources.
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
	u := &use{action: a}
	tool := toolcall.Tool{
		Server: resource.Server, Bind: bindFields, Check: u.check, Subjects: u.subjects, Invoke: u.invoke, Changes: a.effect != resource.Read,
		Entry:      func(*toolcall.Call) (string, string) { return resource.Server, u.resource },
		ErrorClass: func(*toolcall.Call, string) *rt.Class { return resourceError },
	}
	return tool.Call(c, self, args)
}

// bindFields takes the resource's name, and then a hash, keywords, or both.
func bindFields(c *toolcall.Call, args rt.Args) []toolcall.Argument {
	var hash *rt.Hash
	if len(args) > 1 {
		hash = c.Hash(args[1])
	}
	return append([]toolcall.Argument{{Name: "resource", Value: args[0], Target: true}}, c.Keywords(hash)...)
}

// A use is one call of an action.
type use struct {
	action
	resource string
	grant    []resource.Granted
}

// check takes the resource's name, and fetches the run's grant. The grant comes through
// the effect handler, so that a replay is told the one that its turn had.
func (u *use) check(c *toolcall.Call) {
	target := c.Arguments[0]
	name, isText := target.Plain.(string)
	if !isText {
		c.AddLabel(target.Label)
		c.Raise(rt.TypeError, "the first argument is the resource's name, as in %s.%s(\"name\", field: 1)", resource.Module, u.name)
	}
	u.resource = name
	raw, err := c.Effects().Tool(c.Context(), request("grant", nil), func(context.Context) (json.RawMessage, error) {
		return data.JSON(u.world.session.job.Grant), nil
	})
	c.CheckLive()
	if err == nil {
		err = data.Decode(raw, &u.grant)
	}
	if err != nil {
		c.Fail(err)
	}
}

func (u *use) subjects(c *toolcall.Call) []toolcall.Subject {
	e := resource.Judged(u.grant, u.resource, u.name, nil)
	return []toolcall.Subject{{Subject: e.Subject, Label: c.Arguments[0].Label, Ungranted: e.Ungranted, IsSource: u.effect == resource.Read}}
}

func (u *use) invoke(c *toolcall.Call) toolcall.Result {
	call := resource.Call{Resource: u.resource, Action: u.name, Effect: u.effect, Arguments: c.Named}
	if u.effect != resource.Read {
		call.Origins = c.Reaching()
	}
	sent, fields := call, c.JSON
	raw, err := c.Exchange(request(u.name, call), func(ctx context.Context) (raw json.RawMessage, err error) {
		sent.Arguments = nil // decoding keeps each number as the script wrote it, so 10.0 stays a Float
		if err = data.Decode(fields, &sent.Arguments); err == nil {
			err = u.world.session.parent.ask(ctx, &Request{Resource: &sent, Ahead: ahead.LookOf(ctx) != nil}, &raw)
		}
		if look := ahead.LookOf(ctx); look != nil && err != nil { // the real run is refused, and that is recorded
			look.End()
		}
		return raw, err
	})
	var answer resource.Answer
	if err == nil {
		err = data.Decode(raw, &answer)
	}
	origins := answer.Origins
	answer.Origins = nil
	return toolcall.Result{JSON: data.JSON(answer), Origins: origins, Err: err}
}

func request(what string, arguments any) effect.ToolCall {
	return effect.ToolCall{Name: resource.Subject(what).Name, Arguments: data.JSON(arguments)}
}
