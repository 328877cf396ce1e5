package adjutant

import (
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
)

// Shown returns the origins of all that the scripts' author may know by now: the
// control label, and whatever was printed or returned. What a script did after it opened
// a secret counts only once its result is released.
//
// Call it between evaluations, or from the effect handler's Write or File or from the
// audit recorder, to store labels ahead of an effect. Do not change the slice.
func (in *Interpreter) Shown() []ifc.Provenance {
	if in.rt == nil {
		return nil
	}
	return in.shown.of(&in.rt.Labels, in.rt.Gate.Told())
}

// Read returns the origins of all that scripts have computed with or put in files,
// which is the most that a change of theirs can carry. Call it as you would [Interpreter.Shown].
func (in *Interpreter) Read() []ifc.Provenance {
	if in.rt == nil {
		return nil
	}
	return in.read.of(&in.rt.Labels, in.rt.Labels.Join(in.rt.EverRead(), in.rt.Gate.InFiles()))
}

// originList remembers the origins of the last label that it was asked about.
type originList struct {
	labels  *gate.Labels
	label   gate.Label
	origins []ifc.Provenance
}

func (o *originList) of(labels *gate.Labels, l gate.Label) []ifc.Provenance {
	if o.labels != labels || o.label != l {
		*o = originList{labels, l, labels.Provenances(l)}
	}
	return o.origins
}
