package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/adjutant/adjutant/ifc"
)

// Mirror is a [Binding] to servers that another process is connected to. It never
// sees their credentials. The same descriptions, given in the same order, define the
// same modules, which is what restoring a journal needs.
type Mirror struct{ binding *Binding }

// NewMirror gives an interpreter tools whose calls go to forward, which takes
// them to [Servers.Serve].
func NewMirror(in Interpreter, policy *ifc.Policy, forward func(ctx context.Context, request []byte) (json.RawMessage, error)) *Mirror {
	return &Mirror{(&Servers{forward: forward}).Bind(in, policy)}
}

// described is a server in a description, which hosts may store.
type described struct {
	Name    string        `json:"name"`
	Module  string        `json:"module"`
	Folders []string      `json:"folders"`
	Down    bool          `json:"down,omitempty"`
	Tools   []carriedTool `json:"tools"`
}

// A carriedTool keeps its schemas as bytes, since they are compared as such.
type carriedTool struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Input       []byte `json:"input"`
	Output      []byte `json:"output,omitempty"`
	ReadOnly    *bool  `json:"read_only,omitempty"`
	Destructive *bool  `json:"destructive,omitempty"`
	OpenWorld   *bool  `json:"open_world,omitempty"`
}

func carry(d *definition) carriedTool {
	a := d.Annotations
	return carriedTool{d.Name, d.Description, d.InputSchema, d.OutputSchema, a.ReadOnlyHint, a.DestructiveHint, a.OpenWorldHint}
}

func (c *carriedTool) definition() *definition {
	d := &definition{Name: c.Name, Description: c.Description, InputSchema: c.Input, OutputSchema: c.Output}
	d.Annotations.ReadOnlyHint, d.Annotations.DestructiveHint, d.Annotations.OpenWorldHint = c.ReadOnly, c.Destructive, c.OpenWorld
	return d
}

// Describe gives the tools as they are now, for [Mirror.Update]. It waits as
// [Binding.Prepare] does.
func (s *Servers) Describe(ctx context.Context, source string) ([]byte, error) {
	if err := s.settle(ctx, namedIn(source)); err != nil {
		return nil, err
	}
	all := make([]described, len(s.list))
	for i, one := range s.list {
		tools, failure := one.state()
		all[i] = described{Name: one.Name, Module: one.module, Folders: one.folders, Down: failure != nil}
		for _, d := range tools {
			all[i].Tools = append(all[i].Tools, carry(d))
		}
	}
	return json.Marshal(all)
}

// Update defines the tools of a description, while the interpreter is idle.
func (m *Mirror) Update(description []byte) error {
	var all []described
	if err := json.Unmarshal(description, &all); err != nil {
		return fmt.Errorf("reading the servers' description: %w", err)
	}
	set := m.binding.servers
	for _, d := range all {
		i := slices.IndexFunc(set.list, func(s *server) bool { return s.Name == d.Name })
		if i < 0 {
			i, set.list = len(set.list), append(set.list, &server{Config: Config{Name: d.Name}, set: set, module: d.Module, folders: d.Folders})
		}
		var tools []*definition
		for _, carried := range d.Tools {
			tools = append(tools, carried.definition())
		}
		one := set.list[i]
		if one.tools, one.failure = catalogue(tools), nil; d.Down {
			one.failure = errors.New("it is not running")
		}
	}
	return m.binding.reviseAll()
}

// A forwarded call carries the tool as the gate judged it. Without one, it asks why
// the server is not running.
type forwarded struct {
	Server    string       `json:"server"`
	Tool      *carriedTool `json:"tool"`
	Arguments []byte       `json:"arguments"`
}

// perform makes a call here or, in a mirror, where the session is.
func (s *server) perform(ctx context.Context, d *definition, arguments json.RawMessage) (json.RawMessage, error) {
	switch {
	case s.set.forward != nil:
		f := forwarded{Server: s.Name, Arguments: arguments}
		if d != nil {
			f.Tool = new(carry(d))
			f.Tool.Description, f.Tool.Output = "", nil
		}
		request, err := json.Marshal(f)
		if err != nil {
			return nil, err
		}
		return s.set.forward(ctx, request)
	case d == nil:
		return json.RawMessage("null"), s.tell()
	}
	return s.call(ctx, d, arguments)
}

// Serve makes a call that a [Mirror] has forwarded. The text of its error must go
// back, with the class if it is an effect.ToolError.
func (s *Servers) Serve(ctx context.Context, request []byte) (json.RawMessage, error) {
	var f forwarded
	if err := json.Unmarshal(request, &f); err != nil {
		return nil, fmt.Errorf("reading a forwarded call: %w", err)
	}
	i := slices.IndexFunc(s.list, func(one *server) bool { return one.Name == f.Server })
	if i < 0 {
		return nil, serverErrorf(f.Server, "is no longer configured")
	}
	var d *definition
	if f.Tool != nil {
		d = f.Tool.definition()
		tools, _ := s.list[i].state()
		if known := findTool(tools, d.Name); known != nil {
			d.method = known.method
		}
	}
	return s.list[i].perform(ctx, d, f.Arguments)
}
