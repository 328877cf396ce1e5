//go:build !linux && !darwin

package approval

import (
	"errors"
	"net"
)

var errUnsupported = errors.New("adjutant approvals needs Linux or macOS")

// Mark does nothing where there is no [Desk].
func Mark() error { return nil }

func vet(*net.UnixConn) error { return errUnsupported }

func makeFolder() error { return errUnsupported }
