package journal

import (
	"errors"
	"strings"

	"github.com/adjutant/adjutant/vm/effect"
)

// Failure is an error as a journal keeps it.
type Failure struct {
	Code effect.Code // of an effect.Error
	// Class is that of an effect.ToolError.
	Class, Message string
}

func failureOf(err error) *Failure {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*effect.ToolError](err); ok {
		return &Failure{Class: e.Class, Message: err.Error()}
	}
	if e, ok := errors.AsType[*effect.Error](err); ok {
		return &Failure{Code: e.Code, Message: e.Detail}
	}
	return &Failure{Message: err.Error()}
}

func (f *Failure) err() error {
	switch {
	case f == nil:
		return nil
	case f.Code != "":
		return &effect.Error{Code: f.Code, Detail: f.Message}
	case f.Class != "":
		return &effect.ToolError{Class: f.Class, Err: errors.New(f.Message)}
	}
	return errors.New(f.Message)
}

// withVersion1Class restores the class of a recorded failure of an MCP server. Version 1
// of the format stored none, and marked those failures by how their text began.
func withVersion1Class(call effect.ToolCall, f *Failure, err error) error {
	if f != nil && f.Class == "" && strings.Contains(call.Name, "/") && strings.HasPrefix(f.Message, "the MCP server ") {
		return &effect.ToolError{Class: "MCP::ServerError", Err: err}
	}
	return err
}
