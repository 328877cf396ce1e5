package walker

import "slices"

// field reads an instance variable of whatever v may be. Plain data, which
// seldom has any, shares one set.
func (a *analysis) field(v value, name string) value {
	result := nilValue
	for _, o := range a.fieldOwners(v) {
		if isPattern(name) {
			result = a.join(result, a.allFields(o))
		} else {
			result = a.join(result, a.join(a.read(a.fieldCell(o, name)), a.read(&o.keys)))
		}
	}
	return result
}

func (a *analysis) setField(v value, name string, to value) {
	for _, o := range a.fieldOwners(v) {
		if isPattern(name) {
			a.store(&o.keys, to)
		} else {
			a.store(a.fieldCell(o, name), to)
		}
	}
}

func (a *analysis) fieldCell(o *object, name string) *cell {
	c := o.fields.get(name)
	if c == nil {
		c = a.entry(&o.fields, name)
		a.defined(anyField)
	}
	return c
}

func (a *analysis) allFields(o *object) value {
	a.watch(anyField)
	v := a.read(&o.keys)
	for _, c := range o.fields.cells {
		v = a.join(v, a.read(c))
	}
	return v
}

func (a *analysis) fieldOwners(v value) []*object {
	if v.bits == 0 && len(v.objs) == 1 && (v.objs[0].kind == kindInstance || v.objs[0].kind == kindClass) {
		return v.objs
	}
	owners := slices.Concat(v.only(kindInstance), v.only(kindClass))
	if v.bits&isData != 0 || len(owners) < len(v.objs) {
		owners = append(owners, a.dataClass())
	}
	return owners
}
