// Package journal records what one turn of an interpreter learns from outside, so
// that running it again gives the same state without doing anything twice.
//
// A [Turn] is a list of entries. A [Tape] stands between an interpreter and its
// effect handler, decision callback and audit log. It always records, and may also
// follow an earlier turn, in one of several modes.
package journal

import (
	"crypto/sha256"
	"encoding/json"
	"slices"
	"time"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/vm/effect"
)

// Action is what the host did in a turn. Files store these numbers.
type Action uint8

// The actions.
const (
	Eval Action = iota
	Load
	Set
	Get
	Lower
	Reset
	Told
)

// Input is what the host gave for a turn.
type Input struct {
	Action Action
	// Name is that of the script, library or variable, or the reason for lowering.
	Name, Source string
	Files        []File
	Args         []string
	ValueMode    uint8
	Limits       ifc.Limits
	Value        data.Datum
	// Origins label Value, or raise the control label before a script starts.
	Origins []ifc.Provenance
}

// File is what one require_relative found.
type File struct{ From, Path, Name, Source, Failure string }

// Turn is one thing that the host had the interpreter do.
type Turn struct {
	Input
	ID      string // random, for an evaluation
	Entries []*Entry
	// Identities are the numbers that objects were given, in order.
	Identities []uint64
	// Steps is how many an evaluation took before it was Interrupted from outside.
	Steps       int64
	Interrupted bool
	Paused      bool
	// Ended is when a turn paused, by its world's clock. The first release did not record it.
	Ended   time.Time
	Failed  bool // of a turn that is not an evaluation
	Outcome Digest
	// StoredPolicy is the policy under which a paused turn began.
	StoredPolicy []byte
	// Foreseen is what looking ahead had found when a turn paused.
	Foreseen []byte
	// FirstRelease says that the first release made the record. That one worded asks and
	// results otherwise, so only the turn's effects are compared with it.
	FirstRelease bool

	// policy, if it is not nil, is the one to begin the turn under in place of the tape's.
	policy  *ifc.Policy
	size    int
	dropped bool
}

// Size returns roughly how many bytes the record takes.
func (t *Turn) Size() int { return t.size }

// Dropped reports whether the record outgrew its bound, and so has no entries.
func (t *Turn) Dropped() bool { return t.dropped }

// CallsNativesAgain reports whether a replay would run some of the host's code.
func (t *Turn) CallsNativesAgain() bool {
	return slices.ContainsFunc(t.Entries, func(e *Entry) bool { return e.Kind == kindWitness })
}

// Kind says what an entry answers. Files store these numbers.
type Kind uint8

// The kinds.
const (
	kindNow Kind = iota
	kindRandom
	kindInput
	kindZone
	kindProcess
	kindLook
	kindFetch
	kindChange
	kindSleep
	kindRequest
	kindRun
	kindTool
	kindAsk
	kindNative
	kindStep
	kindWitness
	kindStop
	kindConsult
	kindWake
	kindBranch
)

func (k Kind) String() string {
	return [...]string{
		"the clock", "random bytes", "input", "the time zone", "the environment", "a look at a file", "a request",
		"a change to a file", "a sleep", "a request", "a program", "a tool", "an ask", "a call of a native",
		"a native's step", "a native's value", "its end", "a guard's facts", "the end of a thread's wait", "a thread's call",
	}[min(k, kindBranch)]
}

// Entry is one request and its answer. Of the request it keeps only a digest.
type Entry struct {
	Kind    Kind
	Request Digest
	// Output is a checksum of what the turn had printed by then.
	Output uint32

	Data     []byte
	Time     time.Time
	Process  *effect.Process
	File     *effect.FileResult
	Response *effect.Response
	Exit     *effect.Exit
	Decision *ifc.Decision
	Step     *rt.NativeStep
	Value    *data.Datum
	Failure  *Failure
	Wake     *Wake
	Branched *Branched
	// Policy is the stored policy that came into force once this ask was answered.
	Policy []byte
}

// entryBytes is roughly what an entry, or one name in it, takes besides its data.
const entryBytes = 192

func (e *Entry) size() int {
	size := entryBytes + len(e.Data)
	switch {
	case e.File != nil:
		size += len(e.File.Data) + len(e.File.Path) + entryBytes*(1+len(e.File.Entries))
	case e.Response != nil:
		size += len(e.Response.Body) + entryBytes*len(e.Response.Header)
	case e.Exit != nil:
		size += len(e.Exit.Stdout) + len(e.Exit.Stderr)
	case e.Branched != nil:
		for _, inner := range e.Branched.Entries {
			size += inner.size()
		}
	case e.Value != nil:
		size += e.Value.Size()
	case e.Step != nil:
		size += entryBytes + len(e.Step.Name)
		for i := range e.Step.Args {
			size += e.Step.Args[i].Size()
		}
	}
	return size
}

// Digest stands for some data.
type Digest [sha256.Size]byte

// Sum digests values that encoding/json can write.
func Sum(values ...any) (d Digest) {
	h := sha256.New()
	encoder := json.NewEncoder(h)
	for _, v := range values {
		if raw, ok := v.([]byte); ok {
			_ = encoder.Encode(len(raw))
			h.Write(raw)
		} else if err := encoder.Encode(v); err != nil {
			h.Write([]byte(err.Error()))
		}
	}
	h.Sum(d[:0])
	return d
}
