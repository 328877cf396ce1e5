package upstream

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
)

// NewMirror returns a set that stands for one in another process, and has no connections
// or credentials of its own. Its calls go to forward, which takes them to [Set.Serve].
// The same descriptions, given in the same order, make the same tools, which is what
// restoring a journal needs.
func NewMirror(forward func(ctx context.Context, request []byte) (json.RawMessage, error)) *Set {
	return &Set{forward: forward}
}

// described is a server in a description, which hosts may store.
type described struct {
	Name     string        `json:"name"`
	Module   string        `json:"module"`
	Loopback bool          `json:"loopback,omitempty"`
	Remote   bool          `json:"remote,omitempty"`
	Folders  []string      `json:"folders"`
	Down     bool          `json:"down,omitempty"`
	Tools    []carriedTool `json:"tools"`
}

// A carriedTool keeps its schemas as bytes, since they are compared as such.
type carriedTool struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Input       []byte `json:"input"`
	Output      []byte `json:"output,omitempty"`
	ReadOnly    any    `json:"read_only,omitempty"`
	Destructive any    `json:"destructive,omitempty"`
	OpenWorld   any    `json:"open_world,omitempty"`
}

func carry(t *Tool) carriedTool {
	return carriedTool{t.Name, t.Description, t.InputSchema, t.OutputSchema, t.Hints.ReadOnly, t.Hints.Destructive, t.Hints.OpenWorld}
}

func (c *carriedTool) tool() *Tool {
	return &Tool{Name: c.Name, Description: c.Description, InputSchema: c.Input, OutputSchema: c.Output, Hints: hintsOf(c.ReadOnly, c.Destructive, c.OpenWorld)}
}

// Describe returns the tools as they are now, for [Set.Update]. It waits as [Set.Settle] does.
func (s *Set) Describe(ctx context.Context, source string) ([]byte, error) {
	if err := s.Settle(ctx, source); err != nil {
		return nil, err
	}
	all := []described{}
	for _, one := range s.servers {
		if one.IsStarting() {
			continue
		}
		tools, failure := one.State()
		d := described{Name: one.Name, Module: one.Module, Remote: one.Remote, Loopback: one.Loopback, Folders: one.Folders, Down: failure != nil}
		for _, t := range tools {
			d.Tools = append(d.Tools, carry(t))
		}
		all = append(all, d)
	}
	return json.Marshal(all)
}

// Update gives a mirror the tools of a description, while nothing else is using it.
func (s *Set) Update(description []byte) error {
	var all []described
	if err := json.Unmarshal(description, &all); err != nil {
		return fmt.Errorf("reading the servers' description: %w", err)
	}
	for _, d := range all {
		one := s.Server(d.Name)
		if one == nil {
			one = &Server{Name: d.Name, Module: d.Module, Remote: d.Remote, Loopback: d.Loopback, Folders: d.Folders, set: s}
			s.servers = append(s.servers, one)
		}
		var tools []*Tool
		for _, carried := range d.Tools {
			tools = append(tools, carried.tool())
		}
		one.tools, one.failure = one.catalogue(tools), nil
		if d.Down {
			one.failure = errors.New("it is not running")
		}
	}
	return nil
}

// A forwarded call carries the tool as the gate judged it. Without one, it asks why
// the server is not running.
type forwarded struct {
	Server    string       `json:"server"`
	Tool      *carriedTool `json:"tool"`
	Arguments []byte       `json:"arguments"`
}

func (s *Server) forward(ctx context.Context, t *Tool, arguments json.RawMessage) (json.RawMessage, error) {
	f := forwarded{Server: s.Name, Arguments: arguments}
	if t != nil {
		f.Tool = new(carry(t))
		f.Tool.Description, f.Tool.Output = "", nil
	}
	request, err := json.Marshal(f)
	if err != nil {
		return nil, err
	}
	return s.set.forward(ctx, request)
}

// AddresseeOf returns the names in a call that a mirror has forwarded. The tool is nil if it names none.
func AddresseeOf(request []byte) (server string, tool *string, err error) {
	var f forwarded
	if err := json.Unmarshal(request, &f); err != nil || f.Server == "" {
		return "", nil, errors.New("the worker forwarded a call that has no meaning")
	}
	if f.Tool != nil {
		tool = &f.Tool.Name
	}
	return f.Server, tool, nil
}

// Serve makes a call that a mirror has forwarded. The text of its error must go back,
// with the class if it is an effect.ToolError.
func (s *Set) Serve(ctx context.Context, request []byte) (json.RawMessage, error) {
	var f forwarded
	if err := json.Unmarshal(request, &f); err != nil {
		return nil, fmt.Errorf("reading a forwarded call: %w", err)
	}
	one := s.Server(f.Server)
	if one == nil {
		return nil, (&Server{Name: f.Server}).errorf("is no longer configured")
	}
	var t *Tool
	if f.Tool != nil {
		t = f.Tool.tool()
	}
	return one.Call(ctx, t, f.Arguments)
}
