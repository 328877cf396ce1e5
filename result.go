package adjutant

import (
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/syntax/diag"
)

// Status says how an evaluation ended.
type Status string

// The statuses.
const (
	StatusOK          Status = "ok"
	StatusError       Status = "error" // an uncaught error, or exit with a failing status
	StatusSyntaxError Status = "syntax_error"
	StatusRejected    Status = "rejected"
	StatusLimit       Status = "limit"
	StatusCancelled   Status = "cancelled"
	StatusPaused      Status = "paused"     // an ask was answered with ifc.Later
	StatusIncomplete  Status = "incomplete" // a rehearsal met a call that it cannot make
)

// Result is what one evaluation did, however it ended. As JSON it is the report
// of adjutant run --json.
type Result struct {
	Status Status `json:"status"`
	// Value is the script's last value, as [Config.Value] says. As Go data it is
	// nil, bool, int64, *big.Int, float64, string, time.Time, []any or
	// map[string]any. It is nil if the value contains itself or is too large.
	Value  any    `json:"value"`
	Stdout string `json:"stdout"`
	Stderr string `json:"stderr"`
	// Error is nil exactly when Status is StatusOK.
	Error *Error `json:"error"`
	// Decisions lists the risky calls in order, so what was done before a failure is known.
	Decisions []ifc.Record `json:"decisions"`
	Usage     Usage        `json:"usage"`
	// Exited says that the script called exit, and ExitCode what it gave.
	Exited   bool `json:"exited,omitempty"`
	ExitCode int  `json:"exit_code,omitempty"`
	// KilledThreads counts the threads that had not finished when the script ended.
	KilledThreads int `json:"killed_threads,omitempty"`
	// Labels lists the origins of the value or the error's message, and Control
	// those that have decided what this interpreter's scripts did.
	Labels  []ifc.Provenance `json:"labels,omitempty"`
	Control []ifc.Provenance `json:"control,omitempty"`
	// Withheld says that the value, the error's details or the usage were left
	// out, because they depend on data that the policy keeps from the output.
	Withheld bool `json:"withheld,omitempty"`
}

// Usage is what an evaluation consumed. Steps and MemoryBytes are 0 once the
// interpreter has read data that is kept from the output, since they measure it.
type Usage struct {
	Steps int64 `json:"steps"`
	// MemoryBytes is the most that was measured live or, for a script too small
	// to be measured, what it allocated.
	MemoryBytes int64 `json:"memory_bytes"`
	// Seconds leaves out the time spent waiting for an answer to an ask.
	Seconds float64 `json:"seconds"`
}

// Error says why a script could not be compiled, or did not finish.
type Error struct {
	Status Status `json:"-"`
	// Code is stable, such as "missing-end", "time-limit" or "no-method".
	Code string `json:"code"`
	// Class is the Ruby exception's class.
	Class   string `json:"class"`
	Message string `json:"message"`
	File    string `json:"file"`
	// Line and Column start at 1, and are 0 when unknown or withheld.
	Line   int `json:"line"`
	Column int `json:"column"`
	// Hint says what to write instead, if that is known.
	Hint       string   `json:"hint,omitempty"`
	Backtrace  []string `json:"backtrace"`
	SourceLine string   `json:"source_line,omitempty"`
	// Incomplete says that the source ended inside an open construct, so more
	// lines could make it valid.
	Incomplete bool `json:"incomplete,omitempty"`
	// NotStarted says that nothing ran, because the script would have changed
	// something and then met this error. Others lists its further certain errors.
	NotStarted bool     `json:"not_started,omitempty"`
	Others     []*Error `json:"others,omitempty"`

	cause error
}

func (e *Error) Error() string {
	text := e.Message + " (" + e.Class + ")"
	if e.Line > 0 {
		return ifc.Site{File: e.File, Line: e.Line, Column: e.Column}.String() + ": " + text
	}
	return text
}

// Unwrap returns what stopped the run from outside, such as the context's error, or
// the Go error of the tool whose failure ended it.
func (e *Error) Unwrap() error { return e.cause }

// Text renders the error for a terminal or a log, with the source line and a caret.
func (e *Error) Text(color bool) string {
	return e.render(func(d diag.Diagnostic) string { return d.Text(color) }, "")
}

// Markdown renders the error for a model or a chat.
func (e *Error) Markdown() string { return e.render(diag.Diagnostic.Markdown, "\n") }

func (e *Error) render(one func(diag.Diagnostic) string, between string) string {
	parts := []string{one(e.diagnostic())}
	for _, other := range e.Others {
		parts = append(parts, one(other.diagnostic()))
	}
	if e.NotStarted {
		parts = append(parts, "Nothing ran: the script would have changed something and then failed.\n")
	}
	return strings.Join(parts, between)
}

func (e *Error) diagnostic() diag.Diagnostic {
	return diag.Diagnostic{
		Code: e.Code, Class: e.Class, Message: e.Message, File: e.File, Line: e.Line, Column: e.Column,
		Hint: e.Hint, Backtrace: e.Backtrace, SourceLine: e.SourceLine,
	}
}
