package object

import (
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// Record lets a library that stores objects reach the members of a Struct or a
// Data, whatever methods its class has redefined.
type Record struct{ layout *layout }

// RecordOf returns the Record of a class, if Struct.new or Data.define made it
// or one of its ancestors.
func RecordOf(c *call, class *rt.Class) (Record, bool) {
	l := findLayout(c, class)
	return Record{l}, l != nil
}

// Members returns the names of the members, in order.
func (r Record) Members() []*rt.Symbol { return r.layout.members }

// IsData reports whether the instances are frozen once they are made.
func (r Record) IsData() bool { return r.layout.kind == "data" }

// Get returns member i of an instance.
func (r Record) Get(c *call, instance value, i int) value { return r.layout.get(c, instance, i) }

// Set changes member i of an instance.
func (r Record) Set(c *call, instance value, i int, v value) {
	c.SetFields(instance, r.layout.fields[i:i+1], arguments{v})
}

// PlainRecord returns how a call of method on class makes an instance, if that is
// the built-in new of a Struct or a Data and is given each member in order. Otherwise
// it returns nil.
func PlainRecord(c *call, class *rt.Class, method *rt.Method, positional int, keywords []*rt.Symbol) *rt.Record {
	l := findLayout(c, class)
	if l == nil || len(l.members) == 0 || method.Kind != rt.MethodNative {
		return nil
	}
	byPosition := positional == len(l.members) && len(keywords) == 0
	byKeyword := positional == 0 && slices.Equal(keywords, l.members)
	r := &rt.Record{Frozen: l.kind == "data"}
	if r.Frozen {
		isNew := method.Owner.IsSingleton() && !method.Owner.IsShared() && (method.Original == symNew || method.Original == symIndex)
		if !isNew || !hasPlainInitialize(c, class, dataClass) || !byPosition && !byKeyword {
			return nil
		}
	} else if method.Native.Intrinsic != rt.IntrinsicNew || !hasPlainInitialize(c, class, structClass) ||
		(!byPosition || l.keywordInit == rt.True) && (!byKeyword || l.keywordInit == rt.False) {
		return nil
	}
	for _, field := range l.fields {
		r.Fields = append(r.Fields, field.Name)
	}
	return r
}
