package vm

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/runtime/convert"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/risk"
)

// Module is a set of natives that a host registers, and that a script loads with
// require. One Module can serve any number of interpreters.
type Module struct {
	// Name is what require takes.
	Name string
	Doc  string
	// Functions can be called anywhere, without a receiver.
	Functions []Function
	Classes   []Class

	internals
}

// internals is reached by package hostmodule alone. Being embedded keeps it out of
// the documentation.
type internals struct{ Runtime declarer }

// A declarer makes a module's library. Library, if it is set, stands in for the rest
// of a module that is written against the runtime.
type declarer struct{ Library *rt.Library }

// Declare checks the module and declares it.
func (d declarer) Declare(m Module) (*rt.Library, error) {
	if d.Library != nil {
		return d.Library, nil
	}
	return m.library()
}

// Class is a class, or with Namespace a Ruby module.
type Class struct {
	// Name may be Outer::Name, if Outer comes earlier in the module.
	Name string
	Doc  string
	// Super names a built-in class or an earlier one of the module. Empty is Object.
	Super     string
	Namespace bool
	// Methods are called on instances, which [Call.NewObject] makes, and
	// ClassMethods on the class itself.
	Methods, ClassMethods []Function
}

// Function is one native: a function or a method.
type Function struct {
	// Signature is its name and parameters as Ruby writes them, such as
	// "send_mail(to, body, urgent: false, &block)". A default is documentation:
	// the native is not given an argument that was left out.
	Signature string
	Doc       string
	// Profile is the worst that it can do. With any tag, each call passes the gate
	// before Run starts, and Run sees a copy of the arguments that were judged.
	Profile risk.Profile
	// ActsOn lists the parameters that name what the call acts on.
	ActsOn []Subject
	// Parties says who hears of its calls, and who can read its results. A policy's entry
	// for host/NAME comes first. If neither says, a change that outside data steers asks.
	Parties ifc.Parties
	// Simulated says that it touches nothing real, so its subjects need no grant.
	Simulated bool
	// BlockOnce says that it calls its block at most once, so the assessment does
	// not count the block as iterated.
	BlockOnce bool
	// Concurrent says that the Go function of a [Tool] may run for several of a script's
	// threads at once. Without it, it runs for one at a time. Any other native returns a [Slow].
	Concurrent bool
	// Run does the work. Its result is Go data or a [Value]. An error is raised in
	// the script, as a RuntimeError unless it is an [*Error]. If it ends the script,
	// errors.Is and errors.As find it in the run's error.
	//
	// Run has a goroutine of its own. If it outlasts its context, the evaluation
	// ends without it and its Call stops working.
	Run func(c *Call) (any, error)
	// Simulate takes Run's place in a rehearsal. It must change nothing real, and
	// return the same each time. Without it, a rehearsal stops at a function that
	// could change something. Run serves for one that only reads, and the Run of a
	// second [Tool] for a plain Go function.
	Simulate func(c *Call) (any, error)

	isTool bool
	// check judges the literal arguments of a Tool before a script runs.
	check func(args []any, keywords map[string]any) error
	// types describes the arguments and the result of a Tool, for the guide.
	types string
	// malformed is what Tool found wrong, kept for registration to report.
	malformed error
}

// Subject says that a parameter names a subject: a path for ifc.File, a URL or
// host name for ifc.Host, and otherwise the name itself.
type Subject struct {
	Kind      ifc.Kind
	Parameter string
}

func (m Module) library() (*rt.Library, error) {
	if m.Name == "" {
		return nil, errors.New("a module needs a Name for require to take")
	}
	classes := map[string]*rt.Class{}
	var faults []error
	define := func(d rt.Definer, functions []Function) {
		for _, f := range functions {
			if err := f.declare(d, m.Name, classes); err != nil {
				faults = append(faults, fmt.Errorf("module %q, %s: %w", m.Name, f.Signature, err))
			}
		}
	}
	library := &rt.Library{Names: []string{m.Name}, Doc: m.Doc, Define: func(b *rt.Builder) {
		define(b.Kernel(), m.Functions)
		for _, c := range m.Classes {
			class, err := c.class(classes)
			if err != nil {
				faults = append(faults, fmt.Errorf("module %q, class %q: %w", m.Name, c.Name, err))
				continue
			}
			classes[c.Name] = class
			define(b.Class(class), c.Methods)
			define(b.Class(class).Static(), c.ClassMethods)
		}
	}}
	library.Declare()
	return library, errors.Join(faults...)
}

func (c Class) class(earlier map[string]*rt.Class) (*rt.Class, error) {
	outer, name := rt.ObjectClass, c.Name
	if i := strings.LastIndex(name, "::"); i >= 0 {
		outer, name = earlier[name[:i]], name[i+2:]
	}
	super := rt.ObjectClass
	if c.Super != "" {
		super = findClass(c.Super, earlier)
	}
	switch {
	case name == "" || !unicode.IsUpper([]rune(name)[0]):
		return nil, errors.New("the name must start with a capital letter")
	case findClass(c.Name, earlier) != nil:
		return nil, errors.New("there is a class of that name already")
	case outer == nil:
		return nil, errors.New("its namespace must come earlier in the module")
	case super == nil || super.IsModule():
		return nil, fmt.Errorf("the superclass %q is neither built in nor earlier in the module", c.Super)
	case c.Namespace:
		return rt.NewModule(outer, name), nil
	}
	return rt.NewClass(outer, name, super), nil
}

func findClass(name string, own map[string]*rt.Class) *rt.Class {
	if class := own[name]; class != nil {
		return class
	}
	core := rt.Core().Classes()
	if i := slices.IndexFunc(core, func(k *rt.Class) bool { return k.Name() == name }); i >= 0 {
		return core[i]
	}
	return nil
}

func (f Function) declare(d rt.Definer, module string, classes map[string]*rt.Class) error {
	_, signature, err := rt.ParseSignature(f.Signature)
	if err = errors.Join(f.malformed, err, f.Profile.Validate()); err != nil {
		return err
	}
	switch {
	case f.Run == nil:
		return errors.New("it has no Run")
	case f.Concurrent && !f.isTool:
		return errors.New("only a Tool can be Concurrent: have Run return a vm.Slow")
	case len(f.ActsOn) > 0 && !f.Profile.Risky():
		return errors.New("it acts on a subject but its profile has no tag: add one")
	}
	var subjects []rt.SubjectArgument
	for _, s := range f.ActsOn {
		subject := rt.SubjectArgument{Kind: s.Kind, Position: slices.Index(signature.Positional, s.Parameter)}
		if subject.Position < 0 {
			if !slices.ContainsFunc(signature.Keywords, func(k rt.KeywordParameter) bool { return k.Name == s.Parameter }) {
				return fmt.Errorf("it acts on %q, which is not one of its parameters", s.Parameter)
			}
			subject = rt.SubjectArgument{Kind: s.Kind, Keyword: s.Parameter}
		}
		subjects = append(subjects, subject)
	}
	native := d.Def(f.Signature, f.tool(module, classes).Call)
	native.Check, native.ByHost = f.check, true
	native.Doc, native.BlockOnce, native.Subjects, native.Simulated = strings.TrimSpace(f.Doc+" "+f.types), f.BlockOnce, subjects, f.Simulated
	if f.Profile.Risky() {
		native.Risk(f.Profile)
	}
	return nil
}

// NewObject makes an instance of one of the module's classes around a Go value,
// which [Call.Decode] returns.
func (c *Call) NewObject(class string, payload any) (Value, error) {
	return c.produce(stepNewObject, class, nil, func(rc *rt.Call) rt.Value {
		k := c.classes[class]
		if k == nil || k.IsModule() {
			rc.Raise(rt.TypeError, "the module has no class %s", class)
		}
		return rt.NewData(rc, k, convert.Object{Payload: payload})
	})
}
