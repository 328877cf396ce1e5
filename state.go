package adjutant

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/hostmodule"
	"github.com/adjutant/adjutant/internal/runtime/convert"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/state/journal"
	"github.com/adjutant/adjutant/vm"
)

// Register makes a module available to require. It refuses one whose name is
// taken, or that has a malformed function or a contradictory profile.
func (in *Interpreter) Register(module vm.Module) error {
	if err := in.acquire(); err != nil {
		return err
	}
	defer in.release()
	library, err := hostmodule.Library(module)
	if err == nil {
		err = in.registry.Add(library)
	}
	if err != nil {
		return fmt.Errorf("adjutant: %w", err)
	}
	return nil
}

// Load requires a registered module or a standard library on the scripts' behalf.
func (in *Interpreter) Load(name string) error {
	return in.forHost(journal.Input{Action: journal.Load, Name: name}, in.loading(name))
}

func (in *Interpreter) loading(name string) func(*rt.Call) {
	return func(c *rt.Call) { in.rt.Loader.Require(c, name) }
}

// Set gives scripts a top-level local, or a global if the name starts with $.
// The value is Go data, as a native may return it, and is labelled with origins.
func (in *Interpreter) Set(name string, value any, origins ...ifc.Provenance) error {
	if !isVariable(name) {
		return fmt.Errorf("adjutant: %q is not the name of a local or global variable", name)
	}
	input := journal.Input{Action: journal.Set, Name: name, Origins: slices.Clone(origins)}
	if in.journals {
		input.Value = data.Store(value, nil)
	}
	return in.forHost(input, in.setting(name, value, origins))
}

func (in *Interpreter) setting(name string, value any, origins []ifc.Provenance) func(*rt.Call) {
	return func(c *rt.Call) {
		v := c.Fresh(func(c *rt.Call) rt.Value {
			made := convert.FromGo(c, value, nil)
			for _, origin := range origins {
				c.AddLabel(in.rt.Labels.Of(origin, ifc.Site{}))
			}
			return made
		})
		in.assessor.HostSet(name)
		if name[0] == '$' {
			c.SetGlobal(c.NewSymbol(name), v)
			return
		}
		if !slices.Contains(in.locals, name) {
			in.locals = append(slices.Clip(in.locals), name)
		}
		in.rt.Top.SetLocal(slices.Index(in.locals, name), v)
	}
}

// Get reads a top-level local or a global as Go data, with the origins of all
// that is in it. The host is trusted, so this does not pass the gate.
func (in *Interpreter) Get(name string) (value any, origins []ifc.Provenance, err error) {
	err = in.forHost(journal.Input{Action: journal.Get, Name: name}, in.getting(name, &value, &origins))
	return value, origins, err
}

func (in *Interpreter) getting(name string, value *any, origins *[]ifc.Provenance) func(*rt.Call) {
	return func(c *rt.Call) {
		var v rt.Value
		if i := slices.Index(in.locals, name); i >= 0 {
			v = rt.Args(in.rt.Top.Locals()).At(i)
		} else if strings.HasPrefix(name, "$") {
			v = c.Global(c.NewSymbol(name))
		} else {
			c.Raise(rt.NameError, "undefined local variable '%s'", name)
		}
		*value, *origins = convert.ToGo(c, v), in.rt.Labels.Provenances(c.Total())
	}
}

func isVariable(name string) bool {
	bare := strings.TrimPrefix(name, "$")
	for i, r := range bare {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) || i == 0 && bare == name && unicode.IsUpper(r) {
			return false
		}
	}
	return bare != ""
}

// forHost runs work under the usual limits, outside any evaluation, where the
// gate allows no risky call.
func (in *Interpreter) forHost(input journal.Input, work func(c *rt.Call)) error {
	if err := in.acquire(); err != nil {
		return err
	}
	defer in.release()
	return in.hostTurn(input, func() error { return in.enter(work) })
}

func (in *Interpreter) enter(work func(c *rt.Call)) error {
	in.rt.Begin(context.Background(), in.limits)
	defer in.rt.End()
	u := in.rt.Enter(work)
	if u == nil {
		return nil
	}
	if u.Kind == rt.UnwindRaise {
		var e *Error
		exception := u.Value
		if u = in.rt.Enter(func(c *rt.Call) { e = in.exceptionError(c, exception) }); u == nil {
			return e
		}
	}
	return stopError(u.Stop)
}
