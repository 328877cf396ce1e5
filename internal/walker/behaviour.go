package walker

import (
	"slices"
	"strings"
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
}

func behaviourOf(name string, n *Native, library *Library) *behaviour {
	b := &behaviour{
		name: name, core: library.Core, risky: n.Profile.Risky(), private: n.Private, once: n.Once, opaque: n.Opaque,
		typed: len(n.Returns) > 0, returns: n.Returns, yields: n.Yields,
		forwards: slices.ContainsFunc(n.Calls, func(call string) bool { return strings.HasSuffix(call, "(...)") }),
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
		b = &behaviour{name: name, once: true, typed: true}
	}
	b.core = b.core || library.Core
	b.once = b.once && n.Once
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

// mutates reports whether a core method may change its receiver's text, or put
// something into it.
func mutates(name string) bool {
	switch name {
	case "==", "!=", "<=", ">=", "===", "!":
		return false
	case "<<", "push", "append", "prepend", "unshift", "insert", "concat", "replace", "fill", "store", "update",
		"add", "add?", "merge", "clear", "setbyte", "bytesplice", "append_as_bytes", "feed", "initialize",
		"initialize_copy", "reopen", "set_backtrace", "enq", "thread_variable_set", wildcard:
		return true
	}
	return strings.HasSuffix(name, "!") || strings.HasSuffix(name, "=")
}

// scalarResult reports whether a core method gives only a number, a boolean or nil.
func scalarResult(name string) bool {
	switch name {
	case "add?", "delete?":
		return false
	case "==", "!=", "===", "<", ">", "<=", ">=", "<=>", "=~", "size", "length", "count", "hash", "to_i", "to_f",
		"index", "rindex", "find_index", "ord", "bytesize", "abs", "puts", "print", "printf", "warn", "sleep",
		"Integer", "Float", "exit", "abort", "arity":
		return true
	}
	return strings.HasSuffix(name, "?")
}

// textResult reports whether a core method gives only a new string or symbol.
func textResult(name string) bool {
	switch name {
	case "to_s", "to_sym", "inspect", "join", "format", "sprintf", "upcase", "downcase", "capitalize", "swapcase",
		"strip", "lstrip", "rstrip", "chomp", "chop", "ljust", "rjust", "center", "tr", "squeeze", "sub",
		"strftime", "message", "chr", "pack", "delete_prefix", "delete_suffix":
		return true
	}
	return false
}

// numericResult reports whether a method of a number, given numbers, gives a number.
func numericResult(name string) bool {
	switch name {
	case "+", "-", "*", "/", "%", "**", "-@", "+@", "&", "|", "^", "~", "<<", ">>", "[]", "round", "floor", "ceil",
		"truncate", "div", "fdiv", "pow", "succ", "pred", "clamp", "gcd", "lcm", "to_r":
		return true
	}
	return false
}

// onlyShows reports whether a core method does nothing with objects but convert
// them to text.
func onlyShows(name string) bool {
	switch name {
	case "puts", "print", "p", "pp", "warn", "join", "to_s", "inspect":
		return true
	}
	return false
}

// protocolsOf says which of a script's methods a core method may call.
func protocolsOf(name string) protocol {
	switch name {
	case "puts", "print", "p", "pp", "warn", "join", "to_s", "inspect", "format", "sprintf", "write", "message", "abort":
		return converting
	case "+", "-", "*", "/", "%", "**":
		// Array#- compares its elements.
		return converting | coercing | choose(name == "-", hashing|comparing, 0)
	case "respond_to?":
		return responding
	case "full_message", "detailed_message":
		return converting | raising
	case "display", "printf":
		return converting | streaming
	case "size", "length", "empty?":
		return 0
	case "each", "each_with_index", "each_with_object", "each_slice", "each_cons", "each_pair", "each_key", "each_value",
		"with_index", "with_object", "map", "collect", "select", "filter", "filter_map", "reject", "find", "detect",
		"partition", "first", "last", "take", "drop", "take_while", "drop_while", "chunk_while", "slice_when", "lazy",
		"next", "peek", "push", "pop", "shift", "unshift", "keys", "values", "reverse", "compact", "times", "call":
		return iterating
	case "to_a", "flat_map", "flatten", "zip", "concat", "ljust", "rjust", "center", "split", "strip", "match?":
		return iterating | converting
	case "[]", "[]=", "<<", "fetch", "key?", "group_by", "tally", "uniq", "to_h", "to_set", "merge":
		return iterating | converting | hashing
	case "==", "!=", "===", "<", ">", "<=", ">=", "<=>", "between?", "clamp", "include?", "sort", "sort_by", "min", "max",
		"min_by", "max_by", "minmax", "any?", "all?", "none?", "count", "index":
		return anyCoreProtocol &^ computing
	}
	return anyCoreProtocol
}

// consumes reports whether a method of an enumerator gives its items, rather
// than another enumerator.
func consumes(name string) bool {
	switch name {
	case "to_a", "force", "first", "next", "peek", "to_h", "to_set", "sum", "sort", "min", "max", "tally", "reduce",
		"inject", "each", "entries":
		return true
	}
	return scalarResult(name)
}

// mapsToArray reports whether a core method gives an array of its block's results,
// unless its receiver is a lazy enumerator.
func mapsToArray(name string) bool { return name == "map" || name == "collect" || name == "filter_map" }

// keepsBlock reports whether a core method's result may call the block later.
func keepsBlock(name string) bool {
	switch name {
	case "new", "produce", "chunk", "chunk_while", "slice_when", "slice_before", "slice_after", wildcard:
		return true
	}
	return false
}
