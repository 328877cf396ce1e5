package effects

import (
	"errors"
	"io/fs"
	"os/exec"
	"syscall"

	"github.com/adjutant/adjutant/vm/effect"
)

// portable turns an error of this system into an [effect.Error]. It drops the
// paths that Go's errors carry, since the script names its own.
func portable(err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*effect.Error](err); ok {
		return e
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		code := errnoCode(errno)
		if number, _ := code.Errno(); number != 0 {
			return failure(code)
		}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, exec.ErrNotFound), errors.Is(err, exec.ErrDot):
		return failure(effect.ENOENT)
	case errors.Is(err, fs.ErrExist):
		return failure(effect.EEXIST)
	case errors.Is(err, fs.ErrPermission):
		return failure(effect.EACCES)
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return &effect.Error{Code: effect.EIO, Detail: err.Error()}
}
