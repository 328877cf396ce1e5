// Package mutant lets a test switch off one rule of label propagation, to show
// that the tests would notice its absence. That takes the build tag "mutants".
// Without it [Off] is a constant, and the compiler drops every test of it.
package mutant

// Rule is one way in which a label spreads.
type Rule uint8

// The rules.
const (
	None        Rule = iota
	Result           // what a native read labels its result
	Mutation         // and what it changed
	Watch            // a container that gains a label while a native reads it
	Operator         // the operands of the machine's own operators label the result
	Parameter        // the shape of the arguments labels the parameters
	Destructure      // an array's length labels what it is taken apart into
	Branch           // a value that decides a jump raises control
	Block            // so does what a native read before it runs script code
	BlockPass        // the choice of a block to pass
	Dispatch         // of the receiver of a script's method
	Target           // of the object to change
	Definition       // of a method's name
	Error            // what a native read before an error or a throw
	Break            // or before it cuts short an each that it called
	Suspend          // or before an external enumerator pauses
	PatternKey       // a hash whose keys decide a pattern
	Strict           // every read, when tracking is strict
	Class            // a fresh string's class is news, unless it is String
	FileContent      // what was written to a file labels what is read from it
	FileName         // a name chosen by a secret raises control and labels the folder
	Schedule         // what decides which thread runs next raises control
	Sealing          // a secret is sealed
	FastPath         // and an operator does not look at it before it is opened
	Holding          // the result is held once one is opened
	Spill            // a call that fails while it carries one opens it
	Link             // a file goes by the names of the links that lead to it
	Content          // and by a private key in it
	KeptLabel        // and by the secrets that earlier interpreters wrote to it
	Echo             // a reply that repeats a secret is sealed
	Rules            // counts the rules
)
