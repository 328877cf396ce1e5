package worker

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/hostmodule"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/server/resource"
	"github.com/adjutant/adjutant/internal/upstream"
	libraries "github.com/adjutant/adjutant/modules"
	"github.com/adjutant/adjutant/modules/mcp"
)

// resourcesLibrary declares the classes to which each revision adds actions.
var resourcesLibrary = &rt.Library{Names: []string{"resources"}, Needs: []*rt.Library{new(libraries.Registry).Find("json")}, Define: func(b *rt.Builder) {
	b.Class(resourcesModule)
	b.Class(resourceError)
}}

// A revision is what one run added to the actions and tools that scripts can call.
type revision struct {
	Actions map[string]resource.Effect `json:"actions,omitempty"`
	Tools   []byte                     `json:"tools,omitempty"`
}

// modules keeps an interpreter's actions and tools up to date, and their history,
// since a journal names the libraries that brought them.
type modules struct {
	*adjutant.Interpreter
	world     *world
	mirror    *upstream.Set
	binding   *mcp.Binding
	revisions []revision
	actions   map[string]resource.Effect
	tools     []byte
	restoring bool
}

func newModules(in *adjutant.Interpreter, policy *ifc.Policy, w *world) *modules {
	m := &modules{Interpreter: in, world: w, actions: map[string]resource.Effect{}}
	m.mirror = upstream.NewMirror(w.forward)
	m.binding = (*mcp.Servers)(m.mirror).Bind(m, policy)
	return m
}

// Load leaves it to the journal while that is being restored.
func (m *modules) Load(name string) error {
	if m.restoring {
		return nil
	}
	return m.Interpreter.Load(name)
}

func (m *modules) restore(revisions []revision) error {
	m.restoring = true
	defer func() { m.restoring = false }()
	for _, r := range revisions {
		if err := m.update(r); err != nil {
			return err
		}
	}
	return nil
}

// update defines whatever in r is new.
func (m *modules) update(r revision) error {
	maps.DeleteFunc(r.Actions, func(name string, e resource.Effect) bool { return m.actions[name] == e })
	if bytes.Equal(r.Tools, m.tools) {
		r.Tools = nil
	}
	if len(r.Actions) == 0 && r.Tools == nil {
		return nil
	}
	m.revisions = append(m.revisions, r)
	if r.Tools != nil {
		m.tools = r.Tools
		if err := m.mirror.Update(r.Tools); err != nil {
			return err
		}
		if err := m.binding.Prepare(context.Background(), ""); err != nil { // a mirror waits for nothing
			return err
		}
	}
	if len(r.Actions) == 0 {
		return nil
	}
	maps.Copy(m.actions, r.Actions)
	name := fmt.Sprintf("resources/%d", len(m.revisions))
	library := &rt.Library{Names: []string{name}, Needs: []*rt.Library{resourcesLibrary}, Define: func(b *rt.Builder) {
		methods := b.Class(resourcesModule).Static()
		for _, name := range slices.Sorted(maps.Keys(r.Actions)) {
			action{m.world, name, r.Actions[name]}.define(methods)
		}
	}}
	library.Declare()
	if err := m.Register(hostmodule.Of(library)); err != nil {
		return err
	}
	return m.Load(name)
}
