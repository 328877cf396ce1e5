package rt

// Record says how a call of new makes a Struct or a Data without running a method:
// each argument goes in the variable at its position.
type Record struct {
	Fields []*Symbol
	Frozen bool
	shape  *Shape
}

// RawNewRecord makes an instance of class that holds values, one for each field.
func (in *Interp) RawNewRecord(class *Class, r *Record, values []Value) Value {
	if r.shape == nil {
		var shape *Shape
		for _, name := range r.Fields {
			shape = in.shapeAfter(shape, name)
		}
		r.shape = shape
	}
	o := in.newObject(class, max(len(values), int(class.slotHint)))
	o.shape, o.slots = r.shape, o.slots[:len(values)]
	copy(o.slots, values)
	if r.Frozen {
		o.flags |= flagFrozen
	}
	return o.Value()
}
