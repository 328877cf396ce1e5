package rt

import "math/big"

// Builtins is what the runtime needs from Ruby's libraries, which lie above it.
type Builtins interface {
	// Regexp makes a literal's regexp. Compiled is nil for an interpolated one.
	Regexp(c *Call, source, flags string, compiled any) Value
	Rational(c *Call, r *big.Rat) Value
	Imaginary(c *Call, part Value) Value
	// Enumerator makes the enumerator over self.method(*args). When keywords is
	// set, the last argument is a hash of them. Size may be nil.
	Enumerator(c *Call, self Value, method *Symbol, args Args, keywords bool, size Func) Value
	// Record returns how a call of method on class makes a Struct or a Data, or nil if
	// the method has to run.
	Record(c *Call, class *Class, method *Method, positional int, keywords []*Symbol) *Record
	// DecodeJSON makes values of JSON text. The json library must be loaded.
	DecodeJSON(c *Call, text []byte) Value
	// WorkingDir returns the folder that relative paths start from, and reads the
	// label of whatever has changed the meaning of paths.
	WorkingDir(c *Call) string
}

// Builtins returns the interpreter's.
func (c *Call) Builtins() Builtins { return c.in.Builtins }

// Exclusion is a part of Ruby that is left out on purpose.
type Exclusion struct {
	// Owner is the class or module. Its own methods are meant, unless Instance is
	// set; those of Kernel are the functions.
	Owner    *Class
	Instance bool
	// Methods lists the names, separated by commas.
	Methods string
	// Instead says what to write.
	Instead string
}

// Exclude declares methods that only raise an error which says what to write instead.
func (b *Builder) Exclude(x Exclusion) {
	b.library.exclusions = append(b.library.exclusions, x)
	definer, prefix := b.Class(x.Owner), ""
	if x.Owner == KernelModule {
		definer = definer.Functions()
	} else if !x.Instance {
		definer, prefix = definer.Static(), x.Owner.Name()+"."
	}
	definer.Def(x.Methods+"(*arguments)", func(c *Call, _ Value, _ Args) Value {
		return c.RaiseExcluded(prefix+c.Method().Original.String(), x.Instead)
	}).LeaveOut(x.Instead)
}

// Exclusions lists what a declared library leaves out.
func (l *Library) Exclusions() []Exclusion { return l.exclusions }
