package risk

import (
	"cmp"
	"strconv"
	"strings"
)

// Assessment lists every risky call that a run of one program could make.
// Nothing changes it once it is made.
type Assessment struct {
	File     string    `json:"file"`
	Summary  Summary   `json:"summary"`
	Findings []Finding `json:"findings"`
	// GaveUp says why the program could not be followed, if so. The findings are
	// then every risky native there is, and stand for any line.
	GaveUp string `json:"gave_up,omitempty"`
	// Errors lists the places where the script is sure to fail if it gets there,
	// and is not ready to rescue the error.
	Errors []Mistake `json:"errors,omitempty"`
	// Refused says that the script would change something and then fail, and so
	// will not be started.
	Refused bool `json:"refused,omitempty"`
}

// Mistake is an error that shows without running the script.
type Mistake struct {
	// Code and Class are those of the error that a run would raise.
	Code    string `json:"code"`
	Class   string `json:"class"`
	Message string `json:"message"`
	// Hint says what to write instead, if that is known.
	Hint   string `json:"hint,omitempty"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	// Fatal says that no run of the script can get past it, or end well before it.
	Fatal bool `json:"fatal"`
}

// Summary covers all the findings. Iterated and Path are those of the worst.
type Summary struct {
	Tags       []Tag         `json:"tags"`
	Reversible Reversibility `json:"reversible"`
	Severity   Severity      `json:"severity"`
	Iterated   bool          `json:"iterated"`
	Path       []Step        `json:"path"`
}

// Finding is one risky native at one place in a script.
type Finding struct {
	Call   string `json:"call"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Profile
	// Iterated says that a loop, an iterator or recursion may repeat the call.
	Iterated bool `json:"iterated"`
	// Path is a shortest way from the top level to the call.
	Path []Step `json:"branch_path"`
	// Subject is what the call acts on, where the source shows one thing, with *
	// for a computed part. Of a source and a destination, it is the destination.
	Subject string   `json:"subject,omitempty"`
	Targets []Target `json:"targets,omitempty"`
	// Resolved is false for one of several natives that a computed name or an
	// unknown receiver could reach.
	Resolved bool `json:"resolved"`
}

// ComputedCode is the Call of a finding that stands for code whose text the source
// does not show. Such code may print, and may call any method that the script
// defines. The gate refuses every other risky call that it makes.
const ComputedCode = "computed code"

// Target is one argument that a call acts on.
type Target struct {
	Kind string `json:"kind"`
	Tags []Tag  `json:"tags"`
	// Names lists all that it may be, with * for a computed part. It is empty
	// where the source does not show that.
	Names []string `json:"names,omitempty"`
	// Simulated says that it needs no grant.
	Simulated bool `json:"simulated,omitempty"`
}

// Step is a branch, loop, call or block on the way to a finding.
type Step struct {
	Kind string // such as "if", "while", "call of" and "block of"
	Name string // of the method, where the kind takes one
	File string
	Line int
	// Repeats marks the step that makes what follows iterated.
	Repeats bool
}

// String returns the step as reports show it: "block of each at line 4".
func (s Step) String() string {
	return strings.TrimSpace(s.Kind+" "+s.Name) + " at line " + strconv.Itoa(s.Line)
}

// MarshalText returns the same as String.
func (s Step) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// Worst returns the finding that deserves most attention, or nil if there is none.
func (as *Assessment) Worst() *Finding {
	rank := func(b bool) int { return choose(b, 1, 0) }
	effect := func(f *Finding) bool { return len(f.Tags) > 1 || !f.Has(WritesOutput) }
	var worst *Finding
	for i := range as.Findings {
		f := &as.Findings[i]
		if worst == nil || cmp.Or(
			cmp.Compare(f.Severity, worst.Severity),
			cmp.Compare(rank(effect(f)), rank(effect(worst))),
			cmp.Compare(f.Reversible, worst.Reversible),
			cmp.Compare(rank(f.Resolved), rank(worst.Resolved)),
			cmp.Compare(rank(f.Iterated), rank(worst.Iterated)),
		) > 0 {
			worst = f
		}
	}
	return worst
}

func choose[T any](cond bool, yes, no T) T {
	if cond {
		return yes
	}
	return no
}
