package rt

// QuickFunc is the usual case of a tiny native, for which making a [Call] would
// cost more than the work. It is tried when there is no block or keyword, and
// neither the receiver nor any argument has a label of its own.
//
// It must answer as the native would, or else with [Missing] and having changed
// nothing. It is worth one step, runs no script code, raises nothing, and reads
// nothing that could have a label: it may move an element, but not look at one
// that it has not seen to be unlabelled.
type QuickFunc func(in *Interp, self Value, args Args) Value

// Quickly gives the native a quick form.
func (n *Native) Quickly(quick QuickFunc) *Native {
	n.Quick = quick
	return n
}

// RawUnlabelled reports whether no argument has a label of its own.
func (a Args) RawUnlabelled() bool {
	for _, v := range a {
		if !v.RawUnlabelled() {
			return false
		}
	}
	return true
}

func (m *Method) takesQuickly(argc int) bool {
	n := m.Native
	return m.Kind == MethodNative && n.Quick != nil && argc >= n.Min && argc <= n.Max
}
