package machine

import (
	bc "github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// element is where an array or a hash keeps the value for key, whatever labels
// either has. It is nil if there is none, and ok is false if only the method can tell.
func (m *machine) element(x, key rt.Value) (slot *rt.Value, ok bool) {
	switch kind := x.RawKind(); {
	case !key.RawUnlabelled() && m.meetsSealed(bc.GetIndex, x, key):
	case kind == rt.KindHash && x.RawHeader().RawClassOf() == m.Fast.Hash && x.RawHash().RawIsSimpleKey(key):
		return x.RawHash().RawFind(&m.Interp, key), true
	case kind == rt.KindHash && x.RawHeader().RawClassOf() == m.Fast.Hash:
		return x.RawHash().RawFindObject(&m.Interp, key)
	case kind == rt.KindArray && x.RawHeader().RawClassOf() == m.Fast.Array && key.RawKind() == rt.KindInt:
		values, i := x.RawArray().Values(), key.RawInt()
		if i < 0 {
			i += int64(len(values))
		}
		if uint64(i) < uint64(len(values)) {
			return &values[i], true
		}
		return nil, true
	}
	return nil, false
}

// getIndex carries out a GetIndex that dispatch could not.
//
//go:noinline
func (m *machine) getIndex(f *rt.Frame, pc *instr) *instr {
	x, key := *f.At(pc.B), *f.At(pc.C)
	if x.RawIsPlain(rt.KindHash, m.Fast.Hash) && (key.RawIs(rt.KindSymbol) || pc.X == bc.LiteralKey && !x.RawHash().RawHasOpenKeys()) {
		if at := x.RawHash().RawFindField(&m.Interp, key, pc.Hint()); at >= 0 && !needsOwnKey(pc, x) {
			pc.SetHint(at)
			f.At(pc.A).RawSet(x.RawHash().RawValueAt(at))
			return rt.Step(pc, 1)
		}
	} else if key.RawIs(rt.KindSymbol) && x.RawKind() == rt.KindHash && x.RawHeader().RawClassOf() == m.Fast.Hash {
		if slot := x.RawHash().RawFindSymbol(key); slot != nil { // a field of a labelled record
			f.At(pc.A).RawSet(m.relabelled(*slot, x.RawLabel(), x.RawHeader().RawContent()))
			return rt.Step(pc, 1)
		}
	}
	if i, ok := key.PlainInt(); ok && x.RawIsPlain(rt.KindString, m.Fast.String) && x.RawString().HasLetterAt(i) {
		*f.At(pc.A) = m.RawLetter(x.RawString().Byte(int(i)), x.RawString().Encoding())
		return rt.Step(pc, 1)
	}
	var v rt.Value
	switch slot, ok := m.element(x, key); {
	case !ok || needsOwnKey(pc, x):
		return m.sendOperator(f, bc.GetIndex, x, key, 1)
	case slot != nil:
		v = *slot
	case x.RawKind() == rt.KindHash:
		var proc *rt.Proc
		if v, proc = x.RawHash().Default(); proc != nil {
			return m.sendOperator(f, bc.GetIndex, x, key, 1)
		}
	}
	if !x.RawUnlabelled() || !key.RawUnlabelled() {
		v = m.relabelled(v, m.ownLabel(x), m.ownLabel(key))
	}
	f.At(pc.A).RawSet(v)
	return rt.Step(pc, 1)
}

// setIndex carries out a SetIndex that dispatch could not.
//
//go:noinline
func (m *machine) setIndex(f *rt.Frame, pc *instr) *instr {
	x, key, v := *f.At(pc.B), *f.At(pc.C), *f.Stored(pc)
	switch {
	case !x.RawIsRef() || !x.RawHeader().RawWritable() || needsOwnKey(pc, x):
	case x.RawIsPlain(rt.KindHash, m.Fast.Hash) && key.RawUnlabelled() && x.RawHash().RawIsSimpleKey(key):
		x.RawHash().Set(m.RawPlain(), key, v)
		return rt.Step(pc, 1)
	case m.changesNoLabel(x, key):
		if slot, ok := m.element(x, key); ok && slot != nil {
			m.NoteRead(x.RawHeader().RawContent())
			*slot = v
			return rt.Step(pc, 1)
		}
	}
	return m.sendOperator(f, bc.SetIndex, x, key, 2)
}

// needsOwnKey reports whether x could tell that its index is a literal, shared by
// every run of the instruction.
func needsOwnKey(pc *instr, x rt.Value) bool {
	return pc.X == bc.LiteralKey && (x.RawKind() > rt.KindHash || x.RawKind() == rt.KindHash && x.RawHash().ByIdentity())
}

// changesNoLabel reports whether the container x, and the control label, already
// hold all that writing to x under key would give them.
func (m *machine) changesNoLabel(x, key rt.Value) bool {
	reference, content := x.RawOwnLabels()
	return (reference == 0 || reference == m.Covered) && m.Labels.Covers(content, m.Labels.Join(reference, m.ownLabel(key)))
}
