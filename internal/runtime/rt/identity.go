package rt

import (
	"fmt"
	"maps"
	"weak"
)

// identities makes what a script can see of addresses and hashes the same when
// a journal is replayed. Only an interpreter that keeps a journal has one.
type identities struct {
	// choose is given a new object's number, and answers with the one to use.
	// Numbering objects in order instead would let one's number tell whether a
	// labelled choice had fallen on it before.
	choose  func(fresh uint64) uint64
	known   map[weak.Pointer[Header]]uint64
	pruneAt int
	// classes keeps Class#subclasses from depending on Go's collector.
	classes []*Class
}

// keptClassBytes is what a class that is never collected is charged.
const keptClassBytes = 512

// MakeRepeatable has every number that stands for an object pass through choose,
// once, and makes the hashes of plain values the same in every process.
func (in *Interp) MakeRepeatable(choose func(fresh uint64) uint64) {
	in.identities = &identities{choose: choose, known: map[weak.Pointer[Header]]uint64{}}
}

// StableHash hashes bytes the same way in every process, with FNV-1a.
func StableHash(text string) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(text) {
		h = (h ^ uint64(text[i])) * 1099511628211
	}
	return Mix(h, uint64(len(text)))
}

func (in *Interp) textHash(text string) uint64 {
	if in.identities != nil {
		return StableHash(text)
	}
	return HashText(text)
}

var scrambler = HashText("")

// scrambled tells a script nothing of the host's memory.
func scrambled(v Value) uint64 { return Mix(identityHash(v.RawRelabel(0)), scrambler) }

// identity is the number that stands for v itself.
func (in *Interp) identity(v Value) uint64 {
	ids := in.identities
	switch v = v.RawRelabel(0); {
	case ids == nil:
		return scrambled(v)
	case v.RawKind() == KindSymbol:
		return ^StableHash(v.RawSymbol().name)
	case !v.RawIsRef():
		return Mix(uint64(v.RawKind()), v.n)
	}
	key := weak.Make(v.RawHeader())
	id, ok := ids.known[key]
	if !ok {
		if len(ids.known) > ids.pruneAt {
			maps.DeleteFunc(ids.known, func(p weak.Pointer[Header], _ uint64) bool { return p.Value() == nil })
			ids.pruneAt = 2*len(ids.known) + 64
		}
		// An address that is used again must not give an earlier object's number to a replay.
		id = ids.choose(Mix(scrambled(v), uint64(len(ids.known))))
		ids.known[key] = id
	}
	return id
}

func (in *Interp) keepClass(class *Class) {
	if ids := in.identities; ids != nil {
		class.identity, ids.classes = in.identity(class.Value()), append(ids.classes, class)
		in.permanentBytes += keptClassBytes
	}
}

// address is the number that default inspections show.
func address(identity uint64) string { return fmt.Sprintf("0x%016x", identity>>17&^7) }

func (k *Class) address() string {
	if k.identity != 0 {
		return address(k.identity)
	}
	return address(scrambled(k.Value()))
}
