package rules

import "context"

// A Guard holds a call to invariants over trusted facts.
type Guard struct {
	Rule
	// Facts is nil if the guard names none.
	Facts      FactsFunc
	Invariants []Invariant
	Rebuild    []Rebuilder
}

// An Invariant is what must hold of a guarded call.
type Invariant struct {
	Name      string
	Holds     *Condition
	Weight    int // 0 for the default
	Approval  bool
	Indicator string
}

// A Rebuilder makes one argument from the facts alone.
type Rebuilder struct {
	Argument string
	Value    *Condition
}

// FactsFunc fetches a guard's facts.
type FactsFunc = func(ctx context.Context) (map[string]any, error)

// Guard returns the first guard on a call, or nil.
func (s *Set) Guard(call string) *Guard {
	guards := s.own().Guards
	for i := range guards {
		if guards[i].Call.matches(callTarget(call)) {
			return &guards[i]
		}
	}
	return nil
}
