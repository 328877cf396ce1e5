package rules

import "github.com/adjutant/adjutant/risk"

// An ActionRule judges a call whatever its labels.
type ActionRule struct {
	Reversible Optional[risk.Reversibility]
	Severity   Optional[risk.Severity]
	Audience   Optional[Reach]
	Rule
}

// Action returns what the action rules say of one of an effect's tags. Readers
// returns those who can already see everything that reaches the effect.
func (s *Set) Action(e *Effect, tag risk.Tag, readers func() []string) Ruling {
	if tag == risk.WritesOutput || tag == risk.OpensSecret {
		return Ruling{}
	}
	own := s.own()
	if r, found := own.action(e, tag, readers); found {
		return r
	}
	if own.HasActions && !s.Open {
		return Ruling{Action: Reject, By: ByNoAction}
	}
	if !s.Open && s.Guard(e.Call) != nil {
		return Ruling{} // the guard is the policy's own word on the call, and says when to ask
	}
	r, _ := s.standard().action(e, tag, readers)
	return r
}

func (l *Layer) action(e *Effect, tag risk.Tag, readers func() []string) (Ruling, bool) {
	call := callTarget(e.Call)
	for i := range l.Actions {
		r := &l.Actions[i]
		if !r.Reversible.matches(e.Profile.Reversible) || !r.Severity.matches(e.Profile.Severity) ||
			!r.Audience.matches(e.Audience.Reach) || !r.selects(call, tag, e.Target) {
			continue
		}
		if ruling, holds := r.ruling(e, readers); holds {
			return ruling, true
		}
	}
	return Ruling{}, false
}
