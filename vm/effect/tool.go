package effect

// ToolError is the failure of a tool, with the class of the exception that a script
// sees. A handler that forwards or records tool calls must keep the class.
type ToolError struct {
	Class string
	Err   error
}

func (e *ToolError) Error() string { return e.Err.Error() }

// Unwrap returns Err.
func (e *ToolError) Unwrap() error { return e.Err }
