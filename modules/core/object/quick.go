package object

import "github.com/adjutant/adjutant/internal/rt"

func quickIdentical(_ *rt.Interp, self Value, args Args) Value { return rt.Bool(self == args[0]) }

func quickUnequal(in *rt.Interp, self Value, args Args) Value {
	// Only plain identity, since the script may have made == an alias of this.
	if m := in.FindMethod(self.RawClassOf(), symEqual); m == nil || m.Native == nil || m.Native.Intrinsic != rt.IntrinsicIdentical {
		return rt.Missing
	}
	return rt.Bool(self != args[0])
}

func quickClass(_ *rt.Interp, self Value, _ Args) Value { return self.RawClassOf().Real().Value() }

func quickIsA(in *rt.Interp, self Value, args Args) Value {
	if !args[0].RawIs(rt.KindClass) {
		return rt.Missing
	}
	return rt.Bool(in.Inherits(self.RawClassOf(), args[0].RawClass()))
}

func quickHash(in *rt.Interp, self Value, _ Args) Value {
	return rt.Int(int64(in.RawPlain().IdentityHash(self)))
}
