package disk

import (
	"errors"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/core/object"
	"github.com/adjutant/adjutant/vm/effect"
)

// Raise raises an effect's error as CRuby words it: "text @ where - what".
// Either part may be empty.
func Raise(c *rt.Call, err error, where, what string) rt.Value {
	c.CheckLive()
	code := effect.CodeOf(err)
	if object.ErrnoClass(code) == nil {
		return c.Raise(rt.IOError, "%s", err)
	}
	suffix := ""
	if where != "" {
		suffix += " @ " + where
	}
	if what != "" || where != "" {
		suffix += " - " + what
	}
	if e, ok := errors.AsType[*effect.Error](err); !ok {
		suffix += " (" + err.Error() + ")"
	} else if e.Detail != "" {
		suffix += " (" + e.Detail + ")"
	}
	return c.RaiseValue(object.NewErrno(c, code, suffix))
}

// RaiseCode is Raise for an error that a library finds by itself.
func RaiseCode(c *rt.Call, code effect.Code, where, what string) rt.Value {
	return Raise(c, &effect.Error{Code: code}, where, what)
}
