package rt

import "strings"

// Trait is a set of things that a native does, which its signature does not show
// and the walker must know.
type Trait uint16

// The traits.
const (
	// Mutates says that it may change its receiver's text, or put something into
	// its receiver. A name that ends in ! or = implies it.
	Mutates Trait = 1 << iota
	// Tests says that it returns only true, false, nil or a number. A name that
	// ends in ?, or a comparison operator, implies it.
	Tests
	// ReturnsSelf says that the result may be the receiver.
	ReturnsSelf
	// Arithmetic says that on a number, given numbers, it returns a number.
	Arithmetic
	// Shows says that it does nothing with objects but convert them to text.
	Shows
	// Prints says that it writes to $stdout or $stderr. Such a native has no
	// profile, since output passes the gate by a way of its own.
	Prints
	// Consumes says that on an enumerator it returns items, not another enumerator.
	Consumes
	// Maps says that it returns an array of its block's results.
	Maps
	// Folds says that the block's result is given back to the block.
	Folds
	// KeepsBlock says that its result may call the block later. The name new
	// implies it.
	KeepsBlock
	// Lazy says that its result keeps the blocks of later calls too.
	Lazy
	// FillsBuffer says that it writes into a string given after the first argument.
	FillsBuffer
	// KeepsText says that it keeps a string that it is given, and may change it
	// later. The name new implies it.
	KeepsText
	// Exits says that it may end the script with a status that the script chooses.
	Exits
	// ChangesDir says that it changes what a relative path means.
	ChangesDir
)

// Protocol is a set of reasons for a native to call a script's methods.
type Protocol uint16

// The protocols.
const (
	Conversion Protocol = 1 << iota // to_s, to_a, to_int and their kin
	Hashing                         // hash and eql?
	Comparison                      // ==, <=> and the like
	Coercion                        // coerce
	Computing                       // operators, succ, dig and others
	Iteration                       // each
	Responding                      // respond_to?
	Raising                         // exception, backtrace and full_message
	Streaming                       // read, write and the like
	// NoProtocol says that the native calls no method of any object.
	NoProtocol

	// Ordering is what sorting and searching use. A comparison operator implies it.
	Ordering = Conversion | Hashing | Comparison | Coercion | Iteration | Responding
	// UsualProtocols is assumed of a core method that declares none.
	UsualProtocols = Ordering | Computing
)

// Does declares traits of the native.
func (n *Native) Does(traits Trait) *Native {
	n.Traits |= traits
	return n
}

// Uses declares the only reasons for which a core method calls a script's methods.
func (n *Native) Uses(protocols Protocol) *Native {
	n.Protocols = protocols
	return n
}

// Convention returns what a method's name says of it, by the conventions of Ruby.
// The protocols are zero if it says nothing of them.
func Convention(name string) (Trait, Protocol) {
	switch name {
	case "==", "!=", "===", "<", ">", "<=", ">=", "<=>", "=~", "!":
		return Tests, Ordering
	case "to_s", "inspect":
		return Shows, Conversion
	case "new":
		return KeepsText | KeepsBlock, 0
	case "initialize", "initialize_copy":
		return Mutates, 0
	}
	switch {
	case strings.HasSuffix(name, "?"):
		return Tests, 0
	case strings.HasSuffix(name, "!"), strings.HasSuffix(name, "="):
		return Mutates, 0
	}
	return 0, 0
}
