package rt

import "unsafe"

// SizeOf returns the number of bytes in a T, not counting what it points to.
// The pointer only names the type, and may be nil.
func SizeOf[T any](p *T) int { return int(unsafe.Sizeof(*p)) }

// SameStart reports whether two strings begin at the same address. Bytes that
// have been handed out are never overwritten, so the shorter is then a prefix
// of the longer, and that is known without reading either.
func SameStart(a, b string) bool { return unsafe.StringData(a) == unsafe.StringData(b) }
