package adjutant

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/script/hint"
	"github.com/adjutant/adjutant/internal/syntax/diag"
)

const (
	// maxReportedFrames keeps a runaway recursion's backtrace readable.
	maxReportedFrames = 40
	// maxMessage bounds an error's message, which is output that no meter has counted.
	maxMessage = 16 << 10

	withheldMessage = "the details are withheld, because they depend on data that the policy keeps from the output"
)

var symMessage = rt.Intern("message")

func (r *Result) fail(e *Error) { r.Status, r.Error = e.Status, e }

// describe puts what ended the script in the result. An error's message, class
// and place are output, so each is there only if the policy lets it out.
func (in *Interpreter) describe(result *Result, u *rt.Unwind) {
	if u.Kind == rt.UnwindRaise {
		exception := u.Value
		if u = in.rt.Enter(func(c *rt.Call) { in.describeException(c, result, exception) }); u == nil {
			return
		}
	}
	e := stopError(u.Stop)
	if u.Stop != nil && !in.hidesPlaces() {
		e.locate(u.Stop.Trace)
	}
	result.fail(e)
}

// hidesPlaces reports whether where the script got to must be left out of its result. A
// result that is held is whole, since it is shown whole or not at all.
func (in *Interpreter) hidesPlaces() bool { return in.rt.Gate.ControlBarred() && !in.rt.Gate.Holding() }

// stopError describes a stop, or with nil an error whose own description failed.
func stopError(stop *rt.Stop) *Error {
	if stop == nil {
		stop = &rt.Stop{Reason: rt.StopFault, Code: "uncaught-error", Message: "the script raised an error that could not be described"}
	}
	e := &Error{Code: stop.Code, Message: stop.Message, Backtrace: []string{}, cause: stop.Cause}
	switch stop.Reason {
	case rt.StopLimit:
		e.Status, e.Class = StatusLimit, "LimitError"
	case rt.StopCancelled:
		e.Status, e.Class = StatusCancelled, "Interrupt"
	case rt.StopPaused:
		e.Status, e.Class = StatusPaused, "Paused"
	case rt.StopRefused:
		e.Status, e.Class = StatusRejected, "RiskFlowPolicyError"
	default:
		e.Status, e.Class = StatusError, "HostError"
	}
	return e
}

// exceptionError reads an exception's class, message and hint.
func (in *Interpreter) exceptionError(c *rt.Call, exception rt.Value) *Error {
	details, class := rt.Read[rt.Exception](c, exception), c.ClassOf(exception)
	e := &Error{Status: StatusError, Code: errorCode(class, details), Class: class.String(), Message: class.String(), Backtrace: []string{}}
	c.Rescue(func() { e.Message = c.ToS(c.Send(exception, symMessage)).Text() }, rt.ExceptionClass)
	if len(e.Message) > maxMessage {
		e.Message = strings.ToValidUTF8(e.Message[:maxMessage], "") + "…"
	}
	c.Rescue(func() { e.Hint = hint.Exception(c, in.registry.All(), exception, details) }, rt.ExceptionClass)
	return e
}

func (in *Interpreter) describeException(c *rt.Call, result *Result, exception rt.Value) {
	var e *Error
	details := rt.Read[rt.Exception](c, exception)
	result.Withheld = c.KeepingSealed(func() { e = in.exceptionError(c, exception) })
	if c.IsA(exception, rt.RiskFlowPolicyError) && in.rt.LastRefusal() != "" {
		e.Status = StatusRejected
	}
	exitCode := 0
	if c.IsA(exception, rt.SystemExit) {
		if status, ok := c.Ivar(exception, rt.FieldStatus); ok {
			result.Withheld = c.KeepingSealed(func() { exitCode = c.Int(status) }) || result.Withheld
		}
		e.Code, e.Message = "exit", fmt.Sprintf("the script exited with status %d", exitCode)
	}

	switch barred := in.hidesPlaces(); {
	case in.releases(c, result, "error"):
		result.Exited, result.ExitCode = e.Code == "exit", exitCode
		if result.Exited && exitCode == 0 {
			return
		}
		e.locate(details.Locations())
		e.cause = details.ToolErr()
	case barred && e.Status == StatusRejected:
		e.Code, e.Class, e.Message, e.Hint = "rejected", rt.RiskFlowRejectedError.String(), in.rt.LastRefusal(), ""
	case barred:
		e.Code, e.Class, e.Message, e.Hint = "withheld", rt.ExceptionClass.String(), withheldMessage, ""
	default:
		e.Code, e.Message, e.Hint = "withheld", withheldMessage, ""
		e.locate(details.Locations())
	}
	result.fail(e)
}

func (e *Error) locate(trace []rt.Location) {
	if len(trace) == 0 {
		return
	}
	at := trace[0]
	e.File, e.Line, e.Column, e.SourceLine = at.File, at.Line, at.Column, diag.Line(at.Source, at.Line)
	for _, location := range trace[:min(len(trace), maxReportedFrames)] {
		e.Backtrace = append(e.Backtrace, location.String())
	}
}

// errorCode spells the nearest built-in class as a code: NoMethodError is "no-method".
func errorCode(class *rt.Class, details *rt.Exception) string {
	for !class.IsShared() {
		class = class.Superclass()
	}
	switch {
	case details.Code != "":
		return details.Code
	case class == rt.RiskFlowRejectedError:
		return "rejected"
	}
	name := strings.TrimSuffix(strings.TrimSuffix(class.Name(), "Error"), "::")
	var code strings.Builder
	previous := 'A'
	for _, r := range strings.ReplaceAll(name, "::", "-") {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			code.WriteByte('-')
		}
		code.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return code.String()
}
