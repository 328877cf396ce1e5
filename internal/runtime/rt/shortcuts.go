package rt

import "github.com/adjutant/adjutant/internal/gate"

// Shortcuts are what the VM's fast paths compare against. Redefining a method
// that a fast path stands for swaps in something that matches no value.
type Shortcuts struct {
	Ints, Floats        Tags
	String, Array, Hash *Class
	// Basic is true while ==, !=, ===, !, nil? and to_s are built in for nil,
	// booleans, numbers, symbols and strings, and === for classes.
	Basic bool
}

// Tags are the two tags under which the VM computes with one kind of number:
// the plain one, and that of the label it last met.
type Tags struct{ Plain, Labelled Tag }

// Has reports whether v has the plain tag, or with mixed either one.
func (t *Tags) Has(v Value, mixed bool) bool { return v.p == t.Plain.p || mixed && v.p == t.Labelled.p }

// Both is Has for x and y.
func (t *Tags) Both(x, y *Value, mixed bool) bool {
	return (x.p == t.Plain.p || mixed && x.p == t.Labelled.p) && (y.p == t.Plain.p || mixed && y.p == t.Labelled.p)
}

// RawTagWith is the tag of a result computed from two values that have passed
// Both: the labelled one if either has it.
func (v *Value) RawTagWith(other *Value, mixed bool) Tag {
	p := v.p
	if mixed && uintptr(other.p) > uintptr(p) {
		p = other.p
	}
	return Tag{p}
}

// ExpectsLabels reports whether the fast paths may take labelled numbers.
func (s *Shortcuts) ExpectsLabels() bool { return s.Ints.Labelled != NoTag() }

func allShortcuts() Shortcuts {
	return Shortcuts{Tags{TagOf(KindInt), NoTag()}, Tags{TagOf(KindFloat), NoTag()}, StringClass, ArrayClass, HashClass, true}
}

// Numbers reports whether the operators of Integer and Float are all built in.
func (s *Shortcuts) Numbers() bool {
	return s.Ints.Plain == TagOf(KindInt) && s.Floats.Plain == TagOf(KindFloat)
}

// Expect lets the fast paths take numbers labelled l, once reading one has done
// all that the tracking mode asks. With 0 they take no labelled number.
func (s *Shortcuts) Expect(l gate.Label) {
	if l != 0 && s.Ints.Labelled.Label() == l {
		return
	}
	s.Ints.Labelled, s.Floats.Labelled = NoTag(), NoTag()
	if l != 0 && s.Numbers() {
		s.Ints.Labelled, s.Floats.Labelled = Int(0).RawRelabel(l).RawTag(), Float(0).RawRelabel(l).RawTag()
	}
}

func (in *Interp) noteRedefinition(k *Class, name *Symbol) {
	if k.flags&flagShared == 0 {
		if name.name == "!" || name.name == "nil?" {
			in.Fast.Basic = false
		}
		return
	}
	switch name.name {
	case "==", "!=", "===", "!", "nil?", "to_s":
		in.Fast.Basic = false
	case "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "-@", "<", "<=", ">", ">=", "<=>",
		"[]", "[]=", "size", "length", "each", "default", "max", "min":
	default:
		return
	}
	switch k {
	case IntegerClass:
		in.Fast.Ints = Tags{NoTag(), NoTag()}
	case FloatClass:
		in.Fast.Floats = Tags{NoTag(), NoTag()}
	case StringClass, ComparableModule:
		in.Fast.String = nil
	case ArrayClass:
		in.Fast.Array = nil
	case HashClass:
		in.Fast.Hash = nil
	}
}
