package rules

import (
	"encoding/binary"
	"slices"

	"github.com/adjutant/adjutant/risk"
)

// A FlowRule judges one origin that reaches one effect.
type FlowRule struct {
	Sensitivity Optional[Sensitivity]
	Via         Optional[Via]
	Foreign     Optional[bool]
	Reader      Optional[bool]
	Release     bool
	Argument    string
	Origin      Pattern
	Rule
}

// A Flow is one origin on its way to an effect.
type Flow struct {
	// Origin has no kind if it stands for more origins than can be tracked.
	Origin      Target
	Sensitivity Sensitivity
	Readers     []string
	Via         Via
	Argument    string
}

// Flows is the flow rules that could apply to one tag of one effect, whatever reaches it.
type Flows struct {
	set           *Set
	effect        *Effect
	tag           risk.Tag
	own, standard []*FlowRule
	key           []byte
	conditional   bool
}

// Select makes f the rules for one tag of an effect, reusing its memory.
func (f *Flows) Select(s *Set, e *Effect, tag risk.Tag) {
	*f = Flows{set: s, effect: e, tag: tag, own: f.own[:0], standard: f.standard[:0], key: append(f.key[:0], tag...)}
	call, name := callTarget(e.Call), sketchOf(e.Target.Name)
	var foreign, reader bool
	pick := func(picked []*FlowRule, l *Layer) []*FlowRule {
		f.key = append(f.key, 0)
		for i := range l.Flows {
			r := &l.Flows[i]
			if r.Subject.mayMatch(name) && r.selects(call, tag, e.Target) && (!r.Reader.Given || e.Audience.Reach != Undeclared) {
				picked, f.key = append(picked, r), binary.AppendUvarint(f.key, uint64(i+1))
				foreign, reader, f.conditional = foreign || r.Foreign.Given, reader || r.Reader.Given, f.conditional || r.When != nil
			}
		}
		return picked
	}
	f.own = pick(f.own, s.own())
	f.standard = pick(f.standard, s.standard())
	f.key = append(f.key, 0)
	if OnlyReads(tag, e.Tags) {
		f.key = append(f.key, 'r')
	}
	if foreign || e.Secure {
		party := e.Target.Party()
		f.key = appendTexts(append(f.key, byte(party.Kind)), party.Name, party.Port)
	}
	if e.Secure {
		f.key = append(f.key, 's')
	}
	if reader {
		f.key = appendTexts(append(f.key, byte(e.Audience.Reach)), e.Audience.addresses()...)
	}
}

func appendTexts(key []byte, texts ...string) []byte {
	for _, text := range texts {
		key = append(binary.AppendUvarint(key, uint64(len(text))), text...)
	}
	return key
}

// Key returns bytes that are equal for two selections which judge every flow alike.
// It returns false if a condition makes the rulings depend on the arguments.
func (f *Flows) Key() ([]byte, bool) { return f.key, !f.conditional }

// OnlyReads reports whether tag, on an effect with these tags, stands for
// reading files: Recursive only says how the effect's other tags are done.
func OnlyReads(tag risk.Tag, tags []risk.Tag) bool {
	return tag == risk.ReadsFiles || tag == risk.Recursive && len(tags) == 2 && slices.Contains(tags, risk.ReadsFiles)
}

// Judge returns what the layers say of one flow.
//
// Data that the policy's own patterns mark goes only where its own rules say, unless
// its tables are open. Data that only the standard layer marks is judged by those of
// the policy's rules that were written with such data in mind, and then by the standard
// ones. Either way nothing is allowed that the policy by itself would refuse.
func (f *Flows) Judge(flow Flow) Ruling {
	switch {
	case flow.Origin.Kind == 0:
		return f.worst(flow)
	case f.isBound(flow):
		return Ruling{By: BySecrets, Release: true}
	case f.set.Standard == nil:
		return f.closed(flow)
	}
	own, raised := f.set.ownSensitivity(flow)
	if !raised {
		return f.closed(flow)
	}
	r, found := f.first(f.own, flow, true)
	if !found {
		r = f.beneath(flow)
	}
	if own == None {
		return r
	}
	flow.Sensitivity = own
	if alone := f.closed(flow); alone.Action > r.Action {
		return alone
	}
	return r
}

// isBound reports whether a secret is on its way to the host that it is bound to.
func (f *Flows) isBound(flow Flow) bool {
	return flow.Via == ViaData && flow.Origin.Kind == Env && f.effect.Secure && f.set.Grants.bound(flow.Origin, f.effect.Target)
}

// ownSensitivity returns what the policy's own patterns make of an origin, and
// whether it is the standard layer that makes it more sensitive than that.
func (s *Set) ownSensitivity(flow Flow) (own Sensitivity, raised bool) {
	m, err := s.own().mark(flow.Origin)
	if m != nil {
		own = m.Sensitivity
	}
	if err != nil || own >= flow.Sensitivity {
		return own, false
	}
	marking, _ := s.Classify(flow.Origin) // it fails only as mark does
	return own, marking.Sensitivity >= flow.Sensitivity
}

// closed judges a flow that the policy's own layer answers for.
func (f *Flows) closed(flow Flow) Ruling {
	if r, found := f.first(f.own, flow, false); found {
		return r
	}
	if f.set.Open || f.needsNoRule() {
		return f.beneath(flow)
	}
	return Ruling{Action: Reject, By: ByNoFlow}
}

func (f *Flows) needsNoRule() bool {
	return f.tag == risk.WritesOutput || f.tag == risk.OpensSecret || OnlyReads(f.tag, f.effect.Tags)
}

func (f *Flows) beneath(flow Flow) Ruling {
	if r, found := f.first(f.standard, flow, false); found {
		return r
	}
	return f.unmatched()
}

func (f *Flows) unmatched() Ruling {
	switch {
	case f.tag == risk.OpensSecret:
		return Ruling{Action: Ask, By: BySealing}
	case f.needsNoRule():
		return Ruling{}
	}
	return Ruling{Action: Reject, By: ByNoFlow}
}

// first applies the first rule that matches. With particular, it passes over
// rules that are too general to speak of data which their policy does not mark.
func (f *Flows) first(rules []*FlowRule, flow Flow, particular bool) (Ruling, bool) {
	name := sketchOf(flow.Origin.Name)
	for _, r := range rules {
		switch {
		case !r.takes(flow) || !r.Sensitivity.matches(flow.Sensitivity):
		case !r.Origin.mayMatch(name) || !r.Origin.matches(flow.Origin):
		case r.Foreign.Given && r.Foreign.Value != (flow.Origin.Party() != f.effect.Target.Party()):
		case r.Reader.Given && r.Reader.Value != f.effect.Audience.reads(flow):
		case particular && r.isTooGeneralFor(flow.Sensitivity):
		default:
			if ruling, holds := r.ruling(f.effect, func() []string { return flow.Readers }); holds {
				ruling.Release = r.Release && flow.Via == ViaData && ruling.Failed == nil
				return ruling, true
			}
		}
	}
	return Ruling{}, false
}

func (r *FlowRule) takes(flow Flow) bool {
	return r.Via.matches(flow.Via) && (r.Argument == "" || r.Argument == flow.Argument)
}

// isTooGeneralFor reports whether the rule would let a secret out, or refuse
// everything, without a word about the data.
func (r *FlowRule) isTooGeneralFor(s Sensitivity) bool {
	if r.Sensitivity.Given || r.Origin.kind != 0 || r.Subject.kind != 0 || r.Tag == risk.OpensSecret {
		return false
	}
	if r.Action == Allow {
		return s == High
	}
	catchAll := r.Tag == "" && r.Call.kind == 0 && r.Argument == "" && r.When == nil && !r.Via.Given && !r.Foreign.Given && !r.Reader.Given
	return catchAll && s != High
}

// worst judges a flow that may be of any origin, by the strictest rule that could match.
func (f *Flows) worst(flow Flow) Ruling {
	worst := Ruling{}
	for i, rules := range [][]*FlowRule{f.own, f.standard} {
		if i == 1 && f.set.Standard == nil {
			break
		}
		r, decided := worstOf(rules, flow)
		if fallback := f.unmatched(); !decided && fallback.Action > r.Action && (i == 1 || !f.set.Open) {
			r = fallback
		}
		if r.Action > worst.Action || worst.Name() == "" {
			worst = r
		}
	}
	return worst
}

// worstOf returns the strictest rule up to the first that matches all High data, and
// whether there is such a rule.
func worstOf(rules []*FlowRule, flow Flow) (worst Ruling, decided bool) {
	for _, r := range rules {
		if !r.takes(flow) {
			continue
		}
		general := r.Sensitivity.matches(High) && r.Origin.kind == 0 && !r.Foreign.Given && !r.Reader.Given && r.When == nil
		if (general || r.Action != Allow) && (worst.Rule == nil || r.Action > worst.Action) {
			worst = Ruling{Action: r.Action, Rule: &r.Rule}
		}
		if general || r.Action == Reject {
			return worst, true
		}
	}
	return worst, false
}
