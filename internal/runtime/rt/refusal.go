package rt

// Refusing reports whether the exception that is on its way out, or is being
// handled, is a refusal by the gate.
func (in *Interp) Refusing() bool {
	return in.LastError.RawKind() != KindNil && in.Inherits(in.LastError.RawClassOf(), RiskFlowPolicyError)
}
