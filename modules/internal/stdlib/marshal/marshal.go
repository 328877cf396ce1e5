// Package marshal is Marshal, which turns objects into bytes and back in CRuby's
// format, version 4.8.
package marshal

import (
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

type (
	value = rt.Value
	call  = rt.Call
)

const majorVersion, minorVersion = 4, 8

// The byte that starts each kind of item.
const (
	tagNil          = '0'
	tagTrue         = 'T'
	tagFalse        = 'F'
	tagFixnum       = 'i'
	tagBignum       = 'l'
	tagFloat        = 'f'
	tagSymbol       = ':'
	tagSymbolLink   = ';' // a symbol that came earlier, by its number
	tagLink         = '@' // an object that came earlier, by its number
	tagVariables    = 'I' // an item, and then its encoding and instance variables
	tagExtended     = 'e' // a module, and then the object that it extends
	tagSubclass     = 'C' // a class, and then the string, regexp, array or hash that is its instance
	tagString       = '"'
	tagRegexp       = '/'
	tagArray        = '['
	tagHash         = '{'
	tagHashDefault  = '}'
	tagStruct       = 'S'
	tagObject       = 'o'
	tagClass        = 'c'
	tagModule       = 'm'
	tagAnyModule    = 'M'
	tagUserBytes    = 'u' // what _dump returned
	tagUserObject   = 'U' // what marshal_dump returned
	smallestFixnum  = -1 << 30
	largestFixnum   = 1<<30 - 1
	bytesInEachStep = 64
)

var module = rt.NewModule(rt.ObjectClass, "Marshal")

// Define declares Marshal.
func Define(b *rt.Builder) {
	d := b.Class(module)
	d.Const("MAJOR_VERSION", rt.Int(majorVersion))
	d.Const("MINOR_VERSION", rt.Int(minorVersion))
	d.Functions().Def("dump(object, io = nil, limit = -1)", dump).Calls("#write")
	d.Static().Def("load, restore(source, visitor = nil, freeze: false)", load).Calls("#read")
}

func send(c *call, receiver value, name string, args ...value) value {
	return c.Send(receiver, rt.Intern(name), args...)
}

// A field is a named value that follows an item. An instance variable's name
// starts with @. The other names belong to the format, as E does for an encoding.
type field struct {
	name  string
	value value
}

type fields []field

func (f field) isVariable() bool { return strings.HasPrefix(f.name, "@") }

// get returns the value of a field, or nil if there is none.
func (fs fields) get(name string) value {
	for _, f := range fs {
		if f.name == name {
			return f.value
		}
	}
	return rt.Nil
}

// builtinAncestor returns the nearest class above k that no script made.
func builtinAncestor(k *rt.Class) *rt.Class {
	for !k.IsShared() {
		k = k.Superclass()
	}
	return k
}
