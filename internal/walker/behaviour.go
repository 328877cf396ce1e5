package walker

import (
	"cmp"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// behaviour is what the walker assumes of a native, or of all those that plain
// data has under one name.
type behaviour struct {
	name string
	// core says that the name has the meaning that Ruby's own classes give it.
	core    bool
	risky   bool
	private bool
	once    bool
	opaque  bool
	// forwards says that its arguments go to another native, as a path does.
	forwards bool
	// typed says that returns is all that it returns.
	typed           bool
	returns, yields []string
	// guesses are the classes that its library's silence allows.
	guesses []string
	// streams is as the native says, and summarized as its library does.
	streams    []string
	summarized bool
	// summaries lists the summarized libraries that have such a native.
	summaries []*Library
	traits    rt.Trait
	// uses says which of a script's methods a core method may call.
	uses protocol
}

// promises are the traits that hold of a name only if all its natives have them.
const promises = rt.Tests | rt.Shows

// declared returns the traits and protocols of a native that is called as name.
func declared(name string, n *Native) (rt.Trait, protocol) {
	traits, protocols := rt.Convention(name)
	if n.Traits&(rt.Mutates|rt.ReturnsSelf) != 0 {
		traits &^= rt.Tests
	}
	if len(n.Returns) > 0 && !slices.ContainsFunc(n.Returns, func(class string) bool { return !isScalarClass(class) }) {
		traits |= rt.Tests
	}
	return traits | n.Traits, protocol(cmp.Or(n.Protocols, protocols, rt.UsualProtocols) &^ rt.NoProtocol)
}

func isScalarClass(name string) bool {
	switch name {
	case "Integer", "Float", "Numeric", "Rational", "Complex", "Boolean", "nil", "NilClass":
		return true
	}
	return false
}

// anyCoreMethod is the behaviour of a core method whose declaration is not at hand.
func anyCoreMethod(name string, traits rt.Trait) *behaviour {
	b := &behaviour{name: name, core: true}
	b.traits, b.uses = declared(name, &Native{Traits: traits})
	return b
}

func (b *behaviour) does(traits rt.Trait) bool { return b.traits&traits != 0 }

// mayMutateData reports whether a method of plain data may change its receiver.
func (a *analysis) mayMutateData(name string) bool {
	return slices.ContainsFunc(a.lookup(nil, name).defs, func(def *object) bool {
		return !isScripted(def) && def.code.behaviour.does(rt.Mutates)
	})
}

func behaviourOf(name string, n *Native, library *Library) *behaviour {
	b := &behaviour{
		name: name, core: library.Core, risky: n.Profile.Risky(), private: n.Private, once: n.Once, opaque: n.Opaque,
		typed: len(n.Returns) > 0, returns: n.Returns, yields: n.Yields,
		forwards: slices.ContainsFunc(n.Calls, func(call string) bool { return strings.HasSuffix(call, "(...)") }),
	}
	b.traits, b.uses = declared(name, n)
	b.streams, b.summarized = n.Streams, library.Summarized
	if library.Summarized {
		b.summaries = []*Library{library}
	}
	if !library.Core {
		b.guesses = library.indexed().handles
	}
	return b
}

// merge adds one more native that plain data has under a name. Such a native is
// taken to return a handle only if it says so, or is opaque.
func (b *behaviour) merge(name string, n *Native, library *Library) *behaviour {
	if b == nil {
		b = &behaviour{name: name, once: true, typed: true, traits: promises}
	}
	traits, uses := declared(name, n)
	b.traits |= traits &^ promises
	switch {
	case library.Core:
		b.traits, b.uses = b.traits&^(promises&^traits), b.uses|uses
	case !b.core: // the core, which comes first, says what a name means
		b.traits &^= promises &^ traits
	}
	b.core = b.core || library.Core
	b.once = b.once && n.Once
	if library.Summarized && !slices.Contains(b.summaries, library) {
		b.summaries = append(b.summaries, library)
	}
	for _, method := range n.Streams {
		if !slices.Contains(b.streams, method) {
			b.streams = append(b.streams, method)
		}
	}
	b.typed = b.typed && len(n.Returns) > 0
	for _, class := range n.Returns {
		if i, found := slices.BinarySearch(b.returns, class); !found {
			b.returns = slices.Insert(b.returns, i, class)
		}
	}
	if n.Opaque {
		b.opaque, b.guesses = true, append(b.guesses, library.indexed().handles...)
	}
	return b
}
