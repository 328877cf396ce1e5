//go:build !linux && !darwin && !windows

package effects

import (
	"io/fs"

	"github.com/adjutant/adjutant/vm/effect"
)

func addTimes(*effect.Info, fs.FileInfo) {}

func addBirthTime(*effect.Info, string) {}
