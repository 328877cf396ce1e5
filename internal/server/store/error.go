package store

import (
	"errors"
	"fmt"
)

// Code says why a request was refused, as the API does.
type Code string

// The codes.
const (
	Invalid         Code = "invalid"
	Unauthenticated Code = "unauthenticated"
	Forbidden       Code = "forbidden"
	GrantDenied     Code = "grant_denied"
	GrantEnded      Code = "grant_ended"
	Rejected        Code = "rejected"
	NotFound        Code = "not_found"
	Conflict        Code = "conflict"
	VersionConflict Code = "version_conflict"
	TooLarge        Code = "too_large"
	Overloaded      Code = "overloaded"
	Unavailable     Code = "unavailable"
)

// Refusal is an error that the caller may be told of. Any other is the store's own failure.
type Refusal struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Final says that the run can do nothing more.
	Final bool `json:"-"`
}

func (r *Refusal) Error() string { return r.Message }

// Refuse makes a Refusal.
func Refuse(code Code, format string, a ...any) *Refusal {
	return &Refusal{Code: code, Message: fmt.Sprintf(format, a...)}
}

func final(code Code, format string, a ...any) *Refusal {
	return &Refusal{code, fmt.Sprintf(format, a...), true}
}

// CodeOf returns a Refusal's code, and none for any other error.
func CodeOf(err error) Code {
	if r, ok := errors.AsType[*Refusal](err); ok {
		return r.Code
	}
	return ""
}

// ErrNotFound is the one answer for what does not exist and for what is another owner's.
var ErrNotFound = Refuse(NotFound, "there is no such thing")
