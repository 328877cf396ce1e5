package confine

import "golang.org/x/sys/unix"

const machine = unix.AUDIT_ARCH_AARCH64

// This machine has only the calls that take a folder's descriptor.
var (
	olderRefused    []uint32
	olderExceptions []exception
)

func olderHandlers() map[uint32]handler { return nil }
