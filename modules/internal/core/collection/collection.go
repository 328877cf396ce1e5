// Package collection is Array, Hash and Set. It defines on each class what CRuby
// defines there; the rest of their methods come from Enumerable.
package collection

import "github.com/adjutant/adjutant/internal/runtime/rt"

// Short names for what every method mentions.
type (
	value     = rt.Value
	call      = rt.Call
	arguments = rt.Args
)

var (
	symAdd        = rt.Intern("add")
	symBegin      = rt.Intern("begin")
	symCall       = rt.Intern("call")
	symCompare    = rt.Intern("<=>")
	symDefault    = rt.Intern("default")
	symDig        = rt.Intern("dig")
	symEach       = rt.Intern("each")
	symEachEntry  = rt.Intern("each_entry")
	symEnd        = rt.Intern("end")
	symEql        = rt.Intern("eql?")
	symEqual      = rt.Intern("==")
	symExcludeEnd = rt.Intern("exclude_end?")

	symInspect = rt.Intern("inspect")
	symNew     = rt.Intern("new")
	symPower   = rt.Intern("**")
	symStep    = rt.Intern("step")
	symTimes   = rt.Intern("*")
	symToAry   = rt.Intern("to_ary")
	symToHash  = rt.Intern("to_hash")
	symToProc  = rt.Intern("to_proc")
)

// Define declares Array, Hash and Set.
func Define(b *rt.Builder) {
	array := b.Class(rt.ArrayClass)
	defineArray(array)
	defineArrayAccess(array)
	defineArrayChange(array)
	defineArrayIterate(array)
	defineArraySearch(array)
	defineArrayOrder(array)
	defineArraySets(array)
	defineArrayNested(array)
	defineArrayCombine(array)
	defineArrayRandom(array)

	hash := b.Class(rt.HashClass)
	defineHash(hash)
	defineHashAccess(hash)
	defineHashIterate(hash)
	defineHashDerive(hash)
	defineHashCompare(hash)

	defineSet(b)
	defineSetAlgebra(b.Class(setClass))
	defineSetIterate(b.Class(setClass))
}

func itself(_ *call, self value, _ arguments) value { return self }

func freeze(c *call, self value, _ arguments) value { return c.Freeze(self) }

// ifChanged is the result of a method such as uniq!, which is nil when it had
// nothing to do.
func ifChanged(self value, changed bool) value {
	if changed {
		return self
	}
	return rt.Nil
}

// always makes keep_if of select!: the same work, answering the receiver.
func always(change rt.Func) rt.Func {
	return func(c *call, self value, args arguments) value {
		change(c, self, args)
		return self
	}
}

// dig follows keys from v, for the dig of any class.
func dig(c *call, v value, keys arguments) value {
	for i, key := range keys {
		switch kind := c.Kind(v); {
		case kind == rt.KindNil:
			return v
		case kind == rt.KindArray && c.IsBuiltin(v, symDig):
			v = elementAt(c, c.Array(v), key)
		case kind == rt.KindHash && c.IsBuiltin(v, symDig):
			v = lookUp(c, v, key)
		default:
			found, ok := c.TrySend(v, symDig, keys[i:]...)
			if !ok {
				c.Raise(rt.TypeError, "%s does not have #dig method", c.ClassOf(v))
			}
			return found
		}
	}
	return v
}
