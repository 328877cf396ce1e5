package adjutant

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/state/journal"
	"github.com/adjutant/adjutant/internal/state/rehearsal"
	"github.com/adjutant/adjutant/internal/syntax/diag"
)

// The versions of a plan as JSON, and of a sealed one. A sealed plan of version 1 has
// the same fields, and was rehearsed under the first release's reading of its policy.
const planVersion, sealedPlanVersion = 1, 2

// Plan is what a script would do. Its fields, its JSON and its text are output:
// they hold nothing that the policy keeps from the script's author. What
// [Plan.Seal] writes holds all that the script read.
type Plan struct {
	Version int    `json:"version"`
	Script  string `json:"script"`
	// Complete says that the script came to its end, or to an error of its own.
	// Otherwise the result's error says where and why not, and it cannot be applied.
	// Nor can a plan whose result is an error.
	Complete bool          `json:"complete"`
	Files    []PlannedFile `json:"files"`
	// Calls lists the risky calls in order, refused ones included.
	Calls []PlannedCall `json:"calls"`
	// Withheld says that something was left out of the plan.
	Withheld bool `json:"withheld,omitempty"`
	// Result is how the rehearsal ended, with its output.
	Result *Result `json:"result"`

	record planRecord
	shown  journal.Digest // of the fields above, as they were made
	// firstRelease says that it was sealed as version 1.
	firstRelease bool
}

// PlannedFile is a path that a plan would change.
type PlannedFile struct {
	Path string `json:"path"`
	// Change is "created", "changed" or "deleted", and Type "file", "folder" or "link".
	Change string `json:"change"`
	Type   string `json:"type"`
	// Diff is a unified diff, and Note says what one cannot.
	Diff string `json:"diff,omitempty"`
	Note string `json:"note,omitempty"`
	// Action and Rule are the strictest verdict of the calls that changed it.
	Action ifc.Action `json:"action"`
	Rule   string     `json:"rule"`
	// Withheld says that the path or the content may not be shown.
	Withheld bool `json:"withheld,omitempty"`
}

// PlannedCall is a risky call with the policy's verdict.
type PlannedCall struct {
	ifc.Record
	// Arguments are those of a request, a program or a tool, as a rule's condition
	// sees them. They are left out if any may not be shown.
	Arguments map[string]any `json:"arguments,omitempty"`
	// Irreversible says that neither a failure nor [Interpreter.Undo] takes the call back.
	Irreversible bool `json:"irreversible,omitempty"`
	// Repeated says that the rehearsal sent this request, and that applying the plan
	// sends it once more, to check the answer.
	Repeated bool `json:"repeated,omitempty"`
}

// planRecord is what applying a plan needs.
type planRecord struct {
	Policy string
	Head   journal.Digest
	Time   time.Time
	Turn   *journal.Turn
	Files  []rehearsal.Fingerprint
	Shown  []byte // the plan as JSON, in a sealed one
}

func newPlan(name string, result *Result, view rehearsal.View, record planRecord) *Plan {
	result.Value = data.Plain(result.Value)
	p := &Plan{
		Version: planVersion, Script: name, Files: []PlannedFile{}, Calls: []PlannedCall{}, Result: result, record: record,
		Complete: slices.Contains([]Status{StatusOK, StatusError, StatusRejected}, result.Status),
		Withheld: view.Withheld || result.Withheld,
	}
	for _, file := range view.Files {
		p.Files = append(p.Files, PlannedFile(file))
	}
	for _, call := range view.Calls {
		p.Calls = append(p.Calls, PlannedCall(call))
	}
	p.shown = journal.Sum(p)
	return p
}

func (p *Plan) edited() bool { return p.shown != journal.Sum(p) }

// nameOf is a path, if the plan shows it.
func (p *Plan) nameOf(path string) string {
	if slices.ContainsFunc(p.Files, func(f PlannedFile) bool { return f.Path == path }) ||
		slices.ContainsFunc(p.Calls, func(c PlannedCall) bool { return c.Subject == path }) {
		return path
	}
	return "a file or folder that it looked at"
}

// Seal gives the plan as bytes, as [Journal.Seal] does a journal.
func (p *Plan) Seal(key []byte) (sealed []byte, err error) {
	if p.edited() {
		return nil, fmt.Errorf("adjutant: the plan is not as it was rehearsed: %w", ErrTampered)
	}
	record := p.record
	if record.Shown, err = json.Marshal(p); err != nil {
		return nil, err
	}
	if p.firstRelease {
		return journal.Seal("plan", 1, record, key)
	}
	return journal.Seal("plan", sealedPlanVersion, record, key)
}

// OpenPlan reads what [Plan.Seal] wrote with the same key.
func OpenPlan(sealed, key []byte) (*Plan, error) {
	p := new(Plan)
	err := journal.Open("plan", sealedPlanVersion, sealed, key, func(version int) any {
		p.firstRelease = version == 1
		return &p.record
	})
	if err == nil && (json.Unmarshal(p.record.Shown, p) != nil || p.Result == nil || p.Complete && p.record.Turn == nil) {
		err = ErrTampered
	}
	if err != nil {
		return nil, fmt.Errorf("adjutant: cannot read the plan: %w", err)
	}
	p.shown = journal.Sum(p)
	return p, nil
}

// Text renders the plan for a person or a model. All that came from the script
// is escaped and indented, so it cannot pass for the plan's own lines.
func (p *Plan) Text() string {
	var b strings.Builder
	line := func(format string, args ...any) { b.WriteString(diag.Escape(fmt.Sprintf(format, args...)) + "\n") }
	block := func(text string) {
		for one := range strings.Lines(text) {
			line("    | %s", strings.TrimSuffix(one, "\n"))
		}
	}
	line("Plan for %s", p.Script)
	b.WriteString("\nFiles:" + none(len(p.Files)))
	for _, f := range p.Files {
		line("  %s %s %s  [%s]", f.Change, f.Type, f.Path, verdict(f.Action, f.Rule))
		block(f.Diff)
		if f.Note != "" {
			line("    (%s)", f.Note)
		}
	}
	b.WriteString("\nCalls:" + none(len(p.Calls)))
	for _, c := range p.Calls {
		line("  %s  %s %s  [%s: %s]", place(c.File, c.Line), c.Call, c.Subject, verdict(c.Action, c.Rule), c.Outcome)
		if fork := c.Fork; fork != nil && fork.Selected == ifc.FutureRestrict {
			line("    (restricted by the guard %s, which rebuilt %s)", fork.Guard, strings.Join(fork.Rebuilt, ", "))
		}
		if c.Irreversible {
			line("    (cannot be undone)")
		}
		if c.Repeated {
			line("    (sent by the rehearsal; apply sends it once more, to check the answer)")
		}
		if c.Arguments != nil {
			arguments, _ := json.Marshal(c.Arguments) // they are plain data
			block(string(arguments))
		}
	}
	if output := p.Result.Stdout + p.Result.Stderr; output != "" {
		b.WriteString("\nOutput:\n")
		block(output)
	}
	b.WriteString("\n")
	if p.Withheld {
		line("Some of the plan is withheld, because it depends on data that may not be shown.")
	}
	switch e := p.Result.Error; {
	case e == nil:
		line("The plan is complete.")
	case p.Complete:
		line("The plan cannot be applied. It ends in an error at %s: %s (%s)", place(e.File, e.Line), e.Message, e.Class)
	default:
		line("The plan is incomplete. It stops at %s: %s", place(e.File, e.Line), e.Message)
	}
	return b.String()
}

func none(count int) string {
	if count == 0 {
		return " none\n"
	}
	return "\n"
}

func place(file string, line int) string {
	if line == 0 {
		return ifc.Withheld
	}
	return ifc.Site{File: file, Line: line}.String()
}

func verdict(action ifc.Action, rule string) string {
	if rule == "" {
		return action.String()
	}
	return action.String() + " by " + rule
}
