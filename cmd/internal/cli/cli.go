// Package cli holds what the commands' flags share.
package cli

import (
	"runtime/debug"

	"github.com/adjutant/adjutant/ifc"
)

// Version is the release that this program was built from.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(unknown version)"
}

// Size is a number of bytes, with or without a unit.
type Size int64

// UnmarshalText reads a size such as 64MiB.
func (s *Size) UnmarshalText(text []byte) error {
	n, err := ifc.ParseSize(string(text))
	*s = Size(n)
	return err
}
