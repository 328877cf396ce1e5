//go:build !linux

package effects

import "github.com/adjutant/adjutant/vm/effect"

func resolveDirectly(string, bool) (string, bool) { return "", false }

func fileDirectly(*effect.FileOp) (result effect.FileResult, done bool, err error) { return }
