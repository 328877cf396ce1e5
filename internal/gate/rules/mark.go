package rules

import "fmt"

// A Mark is a sensitivity pattern.
type Mark struct {
	Pattern
	Place
	Priority    int
	Sensitivity Sensitivity
}

// A Marking is how sensitive an origin is, and why.
type Marking struct {
	Sensitivity Sensitivity
	// By is the pattern that decided. It is nil if none did, or a binding to a host.
	By *Mark
	// Bound says that a binding to a host makes the variable a secret.
	Bound bool
}

// ContentOnly reports whether the marking guards a file's content, and leaves its
// size, mode and times in the clear. The built-in list of secrets does, so that
// listing a folder works.
func (m Marking) ContentOnly() bool { return m.By != nil && m.By.typ == Builtin }

// Classify returns the marking of data that comes from t. It fails when the
// patterns of highest priority disagree; the error does not name t.
//
// The policy's own pattern wins over the standard one, unless it is a blanket of
// lower priority that would make a secret less guarded.
func (s *Set) Classify(t Target) (Marking, error) {
	if t.Kind == 0 || t.Kind == Output {
		return Marking{}, nil
	}
	own, err := s.own().mark(t)
	if err != nil {
		return Marking{Sensitivity: High}, err
	}
	if t.Kind == Env && s.Grants.binds(t) && (own == nil || own.Sensitivity != High) {
		return Marking{Sensitivity: High, Bound: true}, nil
	}
	if own != nil && (own.Sensitivity == High || !own.isBlanket()) {
		return Marking{Sensitivity: own.Sensitivity, By: own}, nil
	}
	best, _ := s.standard().mark(t) // its patterns cannot tie
	if best == nil || own != nil && (own.Priority >= best.Priority || own.Sensitivity >= best.Sensitivity) {
		best = own
	}
	if best == nil {
		return Marking{}, nil
	}
	return Marking{Sensitivity: best.Sensitivity, By: best}, nil
}

func (l *Layer) mark(t Target) (best *Mark, err error) {
	name := sketchOf(t.Name)
	for i := range l.Marks {
		next := &l.Marks[i]
		if best != nil && next.Priority < best.Priority {
			break
		}
		switch {
		case !next.mayMatch(name) || !next.matches(t):
		case best == nil:
			best = next
		case next.Sensitivity != best.Sensitivity:
			return nil, fmt.Errorf("policy: %s (line %d, %s) and %s (line %d, %s) match the same %s at priority %d: give one a higher priority",
				best.Name, best.Line, best.Sensitivity, next.Name, next.Line, next.Sensitivity, t.Kind, best.Priority)
		}
	}
	return best, nil
}
