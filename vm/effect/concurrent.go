package effect

import "reflect"

// Concurrent is a handler whose HTTP, Run and Tool may be called from several goroutines
// at once, and during its other methods. Only then do the calls of a script's threads overlap.
type Concurrent interface {
	// Concurrent returns the handler itself, or nil to decline.
	// A handler that only embeds a concurrent one thus does not count.
	Concurrent() Handler
}

// IsConcurrent reports whether h says that it is [Concurrent].
func IsConcurrent(h Handler) bool {
	c, ok := h.(Concurrent)
	return ok && reflect.ValueOf(h).Comparable() && c.Concurrent() == h
}
