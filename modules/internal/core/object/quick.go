package object

import "github.com/adjutant/adjutant/internal/runtime/rt"

func quickIdentical(_ *rt.Interp, self value, args arguments) value { return rt.Bool(self == args[0]) }

func quickUnequal(in *rt.Interp, self value, args arguments) value {
	// Only plain identity, since the script may have made == an alias of this.
	if m := in.FindMethod(self.RawClassOf(), symEqual); m == nil || m.Native == nil || m.Native.Intrinsic != rt.IntrinsicIdentical {
		return rt.Missing
	}
	return rt.Bool(self != args[0])
}

func quickClass(_ *rt.Interp, self value, _ arguments) value { return self.RawClassOf().Real().Value() }

func quickIsA(in *rt.Interp, self value, args arguments) value {
	if !args[0].RawIs(rt.KindClass) {
		return rt.Missing
	}
	return rt.Bool(in.Inherits(self.RawClassOf(), args[0].RawClass()))
}

// shortArray is the most elements that a quick form will fill.
const shortArray = 64

// quickNewArray is Array.new(size) and Array.new(size, value).
func quickNewArray(in *rt.Interp, self value, args arguments) value {
	n, ok := args.At(0).PlainInt()
	if self != rt.ArrayClass.Value() || !ok || len(args) > 2 || uint64(n) > shortArray {
		return rt.Missing
	}
	if m := in.FindMethod(rt.ArrayClass, symInitialize); m == nil || m.Native == nil || m.Owner != rt.ArrayClass || m.Original != symInitialize {
		return rt.Missing
	}
	a := in.RawNewArray(int(n))
	for range n {
		a.RawTryPush(args.At(1))
	}
	return a.Value()
}
