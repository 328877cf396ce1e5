package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/hostmodule"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/upstream"
	"github.com/adjutant/adjutant/internal/upstream/schema"
	rubyjson "github.com/adjutant/adjutant/modules/internal/stdlib/json"
	"github.com/adjutant/adjutant/vm"
	"github.com/adjutant/adjutant/vm/effect"
)

var (
	mcpModule   = rt.NewModule(rt.ObjectClass, "MCP")
	baseError   = rt.NewClass(mcpModule, "Error", rt.StandardError)
	toolError   = rt.NewClass(mcpModule, "ToolError", baseError)
	serverError = rt.NewClass(mcpModule, "ServerError", baseError)
)

// mcpLibrary brings JSON too, which is what most tools' text is.
var mcpLibrary = &rt.Library{Names: []string{"mcp"}, Needs: []*rt.Library{rubyjson.Library}, Define: func(b *rt.Builder) {
	for _, class := range []*rt.Class{mcpModule, baseError, toolError, serverError} {
		b.Class(class)
	}
	b.Class(mcpModule).Static().Def("content(result) -> data", content).Doc = "Every block of a tool's result: a String for text, and a Hash for any other."
}}

// Interpreter is what a [Binding] needs of an *adjutant.Interpreter.
type Interpreter interface {
	Register(vm.Module) error
	Load(name string) error
}

// Binding keeps one interpreter's modules in step with the servers.
type Binding struct {
	servers *Servers
	in      Interpreter
	policy  *ifc.Policy
	modules map[*upstream.Server]*module
	// registered says that the interpreter can load mcpLibrary by name.
	registered bool
}

// A module is what an interpreter has been told of one server. Libraries are
// immutable, so each change is a further one that overrides the last.
type module struct {
	class     *rt.Class
	revisions int
	methods   map[string]*upstream.Tool
}

// Bind gives an interpreter the servers' tools, with the profiles that its policy
// sets. They appear at [Binding.Prepare].
func (s *Servers) Bind(in Interpreter, policy *ifc.Policy) *Binding {
	return &Binding{servers: s, in: in, policy: policy, modules: map[*upstream.Server]*module{}}
}

// Prepare defines the tools as they are now. Call it before a script is assessed
// or run, while the interpreter is idle. It waits for the servers whose modules
// source names, so one that hangs holds up no other script; an empty source names all.
func (b *Binding) Prepare(ctx context.Context, source string) error {
	if err := b.servers.set().Settle(ctx, source); err != nil {
		return err
	}
	for _, s := range b.servers.set().Servers() {
		if !b.registered { // even if it is not needed now, since a journal that is restored may load it
			_ = b.in.Register(hostmodule.Of(mcpLibrary)) // another binding may have done so
			b.registered = true
		}
		var err error
		switch {
		case !s.IsStarting():
			err = b.revise(s)
		case len(b.modules) == 0: // the script does not name this server, but may use MCP or JSON
			err = b.in.Load(mcpLibrary.Names[0])
		}
		if err != nil {
			return fmt.Errorf("defining %s: %w", s.Module, err)
		}
	}
	return nil
}

func (b *Binding) revise(s *upstream.Server) error {
	tools, failure := s.State()
	next := module{class: rt.NewModule(rt.ObjectClass, s.Module), methods: map[string]*upstream.Tool{}}
	var earlier map[string]*upstream.Tool
	if m := b.modules[s]; m != nil {
		next.class, next.revisions, earlier = m.class, m.revisions, m.methods
	}
	for _, d := range tools {
		next.methods[d.Method] = d
	}
	if next.revisions > 0 && maps.EqualFunc(next.methods, earlier, (*upstream.Tool).ActsLike) {
		return nil
	}
	library := &rt.Library{Names: []string{"mcp/" + s.Module}, Needs: []*rt.Library{mcpLibrary}}
	library.Doc = "The tools of an MCP server. A ? marks a keyword that may be left out."
	if next.revisions > 0 {
		library.Names[0] += fmt.Sprintf("/%d", next.revisions)
		library.Doc = "Changes to the server's tools."
	}
	library.Define = func(builder *rt.Builder) {
		methods := builder.Class(next.class).Static()
		for _, name := range slices.Sorted(maps.Keys(earlier)) {
			if now := next.methods[name]; now == nil || now.Name != earlier[name].Name {
				methods.Def(aliases(earlier[name])+"(*)", withdrawn(s, name)).Doc = "Withdrawn."
			}
		}
		for _, d := range tools {
			if was := earlier[d.Method]; was == nil || !was.ActsLike(d) {
				newTool(d, b.policy).define(methods)
			}
		}
		if next.revisions == 0 && failure != nil {
			methods.Private().Def("method_missing(name, *)", missing(s)).Doc = "The server has not started."
		}
	}
	library.Declare()
	if err := b.in.Register(hostmodule.Of(library)); err != nil {
		return err
	}
	next.revisions++
	b.modules[s] = &next
	return b.in.Load(library.Names[0])
}

// aliases is the method's name and, for send, the tool's own spelling of it.
func aliases(d *upstream.Tool) string {
	if d.Name == d.Method || upstream.IsReserved(d.Name) || !schema.IsIdentifier(strings.NewReplacer("-", "", ".", "", "/", "").Replace(d.Name)) {
		return d.Method
	}
	return d.Method + ", " + d.Name
}

func (t *tool) define(methods rt.Definer) {
	native := methods.Def(aliases(t.Tool)+"(*arguments, **keywords) -> data", t.declared().Call).Risk(t.profile)
	native.Check = t.checkLiterals
	native.Parameters, native.Doc, native.Simulated = t.Input.Parameters(), t.Brief(), !t.settings.NeedsGrants
	for _, f := range t.Input.Fields {
		kind := kindOfKey(f.Name)
		if t.settings.Subjects != nil {
			kind = 0
		}
		for _, declared := range t.settings.Subjects {
			if declared.Argument == f.Name {
				kind = declared.Kind
			}
		}
		if kind != 0 && slices.Equal(f.Types, []string{"string"}) {
			native.Subjects = append(native.Subjects, rt.SubjectArgument{Kind: kind, Keyword: f.Name})
		}
	}
}

func withdrawn(s *upstream.Server, method string) rt.Func {
	return func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		return c.RaiseName(rt.NoMethodError, self, rt.Intern(method), "%s.%s is no longer one of the server's tools", s.Module, method)
	}
}

// missing says why a server that has never listed its tools has no such method. It
// asks through the effect handler, so that a replay is told the same.
func missing(s *upstream.Server) rt.Func {
	return func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		if name := c.Symbol(args[0]); !upstream.IsReserved(name.String()) {
			c.Source(ifc.Subject{Kind: ifc.Tool, Name: s.Name + "/"})
			_, err := c.Effects().Tool(c.Context(), effect.ToolCall{Name: s.Name + "/"}, func(ctx context.Context) (json.RawMessage, error) {
				return s.Call(ctx, nil, nil)
			})
			c.CheckLive()
			if err != nil {
				c.Raise(serverError, "%s", err)
			}
		}
		return c.RaiseNoMethod(self, c.Symbol(args[0]), args[1:], c.Interp().LastMissing)
	}
}
