package natives

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/walker"
	"github.com/adjutant/adjutant/risk"
)

// describer turns one of the runtime's libraries into the walker's.
type describer struct {
	// pristine has no overlay, so it sees classes as they were declared.
	pristine rt.Interp
	opaque   bool
	natives  map[*rt.Native]*walker.Native
	// into picks the library that a class is described in.
	into func(*rt.Class) *walker.Library
}

func newLibrary() *walker.Library {
	return &walker.Library{Classes: map[string]*walker.Class{}, Globals: map[string]string{}}
}

// describeCore splits what every interpreter has in two: the language's own
// classes, and those that reach outside, whose methods the walker does not know.
func describeCore() []*walker.Library {
	core, outside := newLibrary(), newLibrary()
	core.Core, core.Name, outside.Name = true, "core", "core effects"
	risky := map[*rt.Class]bool{}
	for _, n := range rt.Core().Natives() {
		if n.Profile != nil {
			risky[holder(n.Owner)] = true
		}
	}
	d := describer{into: func(k *rt.Class) *walker.Library {
		for ; k != nil && k != rt.ObjectClass && k != rt.KernelModule && k != rt.ExceptionClass; k = k.Superclass() {
			if risky[k] {
				return outside
			}
		}
		return core
	}}
	d.describe(rt.Core(), core)
	return []*walker.Library{core, outside}
}

// describeLibrary describes what require loads. A host's natives are opaque.
func describeLibrary(l *rt.Library, opaque bool) *walker.Library {
	l.Declare()
	library := newLibrary()
	d := describer{opaque: opaque, into: func(*rt.Class) *walker.Library { return library }}
	d.describe(l, library)
	return library
}

func (d *describer) describe(l *rt.Library, library *walker.Library) {
	d.natives = make(map[*rt.Native]*walker.Native, len(l.Natives()))
	for _, k := range l.Classes() {
		class := d.class(k)
		class.Module = k.IsModule()
		if k.Superclass() != nil {
			class.Super = className(k.Superclass())
		}
		for _, side := range [...]*rt.Class{k, k.Meta()} {
			for _, m := range d.pristine.OwnMethods(side) {
				d.method(side, m)
			}
			for _, module := range side.Includes() {
				d.include(side, module)
			}
		}
		for _, constant := range d.pristine.OwnConstants(k) {
			d.constant(k, constant)
		}
	}
	for _, x := range l.Extensions() {
		switch {
		case x.Method != nil:
			d.method(x.Class, x.Method)
		case x.Constant != nil:
			d.constant(x.Class, x.Constant)
		default:
			d.include(x.Class, x.Include)
		}
	}
	for name, global := range l.Globals() {
		if global.Class != nil {
			library.Globals[name.String()] = className(global.Class)
		}
	}
}

// holder gives the class that a metaclass belongs to, and any other class itself.
func holder(k *rt.Class) *rt.Class {
	if k.IsSingleton() && k.Attached().RawKind() == rt.KindClass {
		return k.Attached().RawClass()
	}
	return k
}

// className gives the class of a lone object a name that no constant has.
func className(k *rt.Class) string {
	if k.IsSingleton() {
		return "#<" + k.DeclaredName() + ">"
	}
	return k.Name()
}

func (d *describer) class(k *rt.Class) *walker.Class {
	k = holder(k)
	library, name := d.into(k), className(k)
	class := library.Classes[name]
	if class == nil {
		class = new(walker.Class)
		library.Classes[name] = class
	}
	return class
}

func put[V any](table *map[string]V, key string, v V) {
	if *table == nil {
		*table = map[string]V{}
	}
	(*table)[key] = v
}

func (d *describer) include(k, module *rt.Class) {
	if class := d.class(k); holder(k) == k {
		class.Includes = append(class.Includes, className(module))
	} else {
		class.Extends = append(class.Extends, className(module))
	}
}

func (d *describer) constant(k *rt.Class, constant *rt.Constant) {
	class, name, v := d.class(k), constant.Name.String(), constant.RawValue()
	switch {
	case constant.Feature != "":
		put(&class.Autoloads, name, constant.Feature)
	case constant.Class != nil:
		put(&class.Constants, name, className(constant.Class))
	case v.RawKind() == rt.KindClass:
		put(&class.Aliases, name, className(v.RawClass()))
	default:
		put(&class.Constants, name, "")
	}
}

func (d *describer) method(k *rt.Class, m *rt.Method) {
	if m.Native == nil {
		return
	}
	n := d.natives[m.Native]
	if n == nil {
		n = describeNative(m.Native, d.opaque)
		d.natives[m.Native] = n
	}
	if m.Visibility == rt.Private {
		private := *n
		private.Private, n = true, &private
	}
	if class := d.class(k); holder(k) == k {
		put(&class.Methods, m.Name.String(), n)
	} else {
		put(&class.ClassMethods, m.Name.String(), n)
	}
}

func describeNative(from *rt.Native, opaque bool) *walker.Native {
	n := &walker.Native{
		Name: from.Name, MinArgs: from.Min, Once: from.BlockOnce, Enumerates: from.Enumerator, Opaque: opaque,
		Returns: classList(from.Returns), Yields: classList(from.BlockArguments), Calls: from.Delegates,
		Traits: from.Traits, Protocols: from.Protocols, Signature: &from.Signature, Check: from.Check, Instead: from.Instead, Fold: from.Fold,
	}
	if from.Profile == nil {
		if from.Traits&rt.Prints != 0 {
			n.Profile.Tags = []risk.Tag{risk.WritesOutput}
		}
		return n
	}
	n.Profile = *from.Profile
	for i, s := range from.Subjects {
		subject := walker.Subject{Kind: s.Kind.String(), Keyword: s.Keyword, Position: max(s.Position, 0), Rest: s.Position < 0}
		subject.Simulated = from.Simulated
		if !opaque && len(from.Subjects) > 1 && s.Kind == ifc.File {
			// The last is a destination, and those before it are sources.
			subject.Tags = slices.DeleteFunc(slices.Clone(n.Profile.Tags), func(tag risk.Tag) bool {
				return tag != risk.Recursive && (tag == risk.WritesFiles) != (i == len(from.Subjects)-1)
			})
		}
		n.Subjects = append(n.Subjects, subject)
	}
	if len(n.Subjects) == 0 && !opaque {
		n.Subjects = impliedSubject(from)
	}
	if narrow := from.Narrow; narrow != nil {
		n.Narrow = func(shown walker.Arguments) risk.Profile {
			args, keywords := make([]any, len(shown.Positional)), make(map[string]any, len(shown.Keywords))
			for i, literal := range shown.Positional {
				args[i] = argument(literal)
			}
			for name, literal := range shown.Keywords {
				keywords[name] = argument(literal)
			}
			return narrow(args, keywords)
		}
	}
	return n
}

// impliedSubject says which grant a standard native needs when it declares no
// subject. The methods of a file that is already open need none.
func impliedSubject(n *rt.Native) []walker.Subject {
	const unnamed = rt.Many
	function := holder(n.Owner) != n.Owner || n.Owner.IsModule()
	switch p := n.Profile; {
	case p.Has(risk.ExecutesCode):
		return []walker.Subject{{Kind: ifc.Program.String()}}
	case p.Has(risk.NetworkEgress) && function:
		return []walker.Subject{{Kind: ifc.Host.String()}}
	case p.Has(risk.NetworkEgress):
		return []walker.Subject{{Kind: ifc.Host.String(), Position: unnamed}}
	case !p.Has(risk.ReadsFiles) && !p.Has(risk.WritesFiles) && !p.Has(risk.DeletesFiles), len(n.Delegates) > 0, Temporary(n.Name):
	case function || n.Owner.Name() == "Pathname":
		return []walker.Subject{{Kind: ifc.File.String(), Position: unnamed}}
	}
	return nil
}

// Temporary reports whether a native works in the interpreter's private folder,
// which needs no grant.
func Temporary(native string) bool {
	return strings.HasPrefix(native, "Tempfile.") || strings.HasSuffix(native, "tmpdir")
}

func argument(literal walker.Literal) any {
	if literal.Known {
		return literal.Text
	}
	return rt.Unknown{}
}

func classList(declared string) []string {
	if declared == "" {
		return nil
	}
	return strings.Split(declared, " | ")
}
