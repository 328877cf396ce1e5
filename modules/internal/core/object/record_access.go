package object

import "github.com/adjutant/adjutant/internal/runtime/rt"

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
