package effects

import "github.com/adjutant/adjutant/vm/effect"

// Concurrent implements [effect.Concurrent].
func (h *Real) Concurrent() effect.Handler { return h }

// Concurrent implements [effect.Concurrent]. Serve and Programs are called one at a
// time, so a world that has either declines.
func (m *Memory) Concurrent() effect.Handler {
	if m.Serve != nil || m.Programs != nil {
		return nil
	}
	return m
}

// Concurrent implements [effect.Concurrent], as its base does.
func (o *Overlay) Concurrent() effect.Handler {
	if !effect.IsConcurrent(o.Handler) {
		return nil
	}
	return o
}
