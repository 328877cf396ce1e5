//go:build !linux

package worker

import "runtime"

func confine(int64) string {
	return "none: workers can be confined on Linux, and this is " + runtime.GOOS
}
