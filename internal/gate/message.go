package gate

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate/rules"
)

func (g *Gate) refusal(j *judgement) *Refusal {
	r := &Refusal{Grant: j.By == rules.ByGrants || j.By == rules.ByProtection, Label: g.control, Message: g.message(j)}
	for i := range j.call.Effects {
		r.Label = g.labels.Join(r.Label, j.call.Effects[i].SubjectLabel)
	}
	switch {
	case j.sawArgs:
		r.Label = g.labels.Join(r.Label, j.data())
	case j.byFlow():
		// That an origin is present says nothing of its value, but the other
		// origins may have chosen whether it is.
		r.Label = g.labels.Join(r.Label, g.labels.Without(j.data(), j.pairs[0].Label))
	}
	// Nothing has depended on the bytes of what is sealed.
	r.Label = g.labels.Without(r.Label, g.Sealed(r.Label))
	return r
}

// message words a refusal for the script's author.
func (g *Gate) message(j *judgement) string {
	subject := g.subjectFor(callerViewer, &j.call.Effects[j.effect])
	call := j.call.Name
	if subject.Kind != 0 && subject.Kind != ifc.Output && subject.Name != call {
		call += " on " + quote(subject.Name)
	}
	rule := j.Name()
	if j.Rule != nil {
		rule = "the rule " + rule
	}
	switch {
	case isOpening(&j.call.Effects[0]) && j.Failed == nil:
		return g.openingMessage(j)
	case j.fork != nil && j.fork.message(call) != "":
		return j.fork.message(call)
	case j.By == rules.ByAssessment:
		return call + " was refused because the script's assessment did not list it: call it by its name, with a plainer subject"
	case j.By == rules.ByLongName:
		return fmt.Sprintf("%s was refused: the name of its subject is longer than %d bytes", j.call.Name, maxSubjectBytes)
	case j.By == rules.ByRejectAll:
		return call + " was rejected: the reject-all policy permits no risky call"
	case j.By == rules.ByProtection:
		return call + " was denied: it would touch the policy, the audit log or its key, which no grant permits"
	case j.By == rules.ByGrants && j.call.Effects[j.effect].Ungranted != "":
		return call + " is not granted: " + j.call.Effects[j.effect].Ungranted
	case j.By == rules.ByGrants && subject.Name == ifc.Withheld:
		return fmt.Sprintf("%s is not granted: it needs %s for that subject", call, ifc.GrantFlag(j.tag, subject.Kind))
	case j.By == rules.ByGrants:
		return fmt.Sprintf("%s is not granted: run with %s %s", call, ifc.GrantFlag(j.tag, subject.Kind), quote(subject.Name))
	case j.By == rules.ByNoAction:
		return fmt.Sprintf("%s was rejected: no entry of action_rules matches it under %s, and one must allow it", call, j.tag)
	case j.Failed != nil:
		return fmt.Sprintf("%s was rejected: the condition of %s could not be evaluated for these arguments", call, rule)
	case j.By == rules.ByNoFlow:
		return fmt.Sprintf("%s was rejected: %s, and no entry of risk_flow_rules allows that under %s%s", call, g.reach(j), j.tag, g.remedy(j))
	}
	text := fmt.Sprintf("%s was rejected by %s", call, rule)
	if j.Action == rules.Ask {
		text = fmt.Sprintf("%s needs approval under %s, and did not get it", call, rule)
	}
	if j.byFlow() {
		text += ": " + g.reach(j) + g.remedy(j)
	} else if doubt := j.call.Effects[j.effect].Doubt; j.By == byDoubt {
		text = fmt.Sprintf("%s needs approval, and did not get it: %s", call, doubt)
	}
	return text
}

// openingMessage says which secret a script tried to look inside, and what to write instead.
func (g *Gate) openingMessage(j *judgement) string {
	m := g.matchFor(callerViewer, j, &j.pairs[0])
	why := "that needs approval, and did not get it"
	if j.Action == rules.Reject {
		why = "the rule " + j.Name() + " rejects that"
	}
	what := "is a secret"
	if m.ByContent && m.Kind == ifc.File {
		what = "holds a secret, or is an archive that cannot be searched for one"
	}
	instead := "Pass it on without looking: interpolation, strip, Base64, URL and JSON encoding, digests and HMAC keep it sealed"
	switch {
	case m.Kind == ifc.File && rules.IsDotenv(m.Origin):
		instead = `Skip the file, or use require "dotenv/load" and pass ENV["NAME"] on without looking`
	case m.Kind == ifc.File:
		instead = "Skip the file, as with rescue RiskFlowRejectedError, or pass its content on without looking"
	case m.Kind == ifc.Env && m.ByContent:
		instead += ". " + markAsPlain
	}
	return fmt.Sprintf("%s %s %s, and this would look inside it: %s. %s", m.Kind, quote(m.Origin), what, why, instead)
}

// markAsPlain is for what is a secret only as a precaution, such as PORT in a .env file.
const markAsPlain = "If it is no secret, the policy can give it the sensitivity None under sensitivity_patterns"

// remedy says what to do about a secret that a call was refused.
func (g *Gate) remedy(j *judgement) string {
	p, host := &j.pairs[0], g.subjectFor(callerViewer, &j.call.Effects[j.pairs[0].effect])
	origin := g.provenanceFor(callerViewer, p.Provenance)
	if p.via != ifc.ViaData || origin.Sensitivity != ifc.High || host.Name == ifc.Withheld || origin.Origin == ifc.Withheld {
		return ""
	}
	switch hosts := g.rules.Grants.HostsOf(targetOf(origin.Subject())); {
	case host.Kind == ifc.Program && len(hosts) > 0:
		return ". A program is not given a bound secret: send it with Net::HTTP"
	case host.Kind == ifc.Output && origin.Kind == ifc.Env && origin.ByContent:
		return ". " + markAsPlain
	case host.Kind != ifc.Host:
		return ""
	case origin.Kind == ifc.File && rules.IsDotenv(origin.Origin):
		return fmt.Sprintf(`. To send one of its values, use require "dotenv/load" and run with --allow-secret NAME=%s`, quote(host.Name))
	case origin.Kind != ifc.Env:
		return ""
	case len(hosts) > 0:
		return fmt.Sprintf(". It is bound to %s, and goes there only over HTTPS or loopback", strings.Join(hosts, " and "))
	}
	return ". If this is its own host, run with --allow-secret " + quote(origin.Origin+"="+host.Name)
}

// reach says how the worst origin reaches the call.
func (g *Gate) reach(j *judgement) string {
	m := g.matchFor(callerViewer, j, &j.pairs[0])
	if m.Via == ifc.ViaSubject {
		return fmt.Sprintf("it acts on a %s whose sensitivity is %s", m.Kind, m.Sensitivity)
	}
	text := fmt.Sprintf("%s data from %s %s", m.Sensitivity, m.Kind, quote(m.Origin))
	if m.Entered.Line > 0 {
		text += fmt.Sprintf(" (read at %s)", m.Entered)
	}
	switch {
	case m.Via == ifc.ViaData:
		return "it would be given " + text
	case m.Raised.Line > 0:
		return fmt.Sprintf("%s decided at %s whether it is reached", text, m.Raised)
	}
	return text + " decided whether it is reached"
}

// quote makes a name safe to print, and to paste into a shell as one word.
func quote(name string) string {
	plain := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("/._-:@+,=", r)
	}
	switch {
	case name == ifc.Withheld || name == topProvenance.Origin || name != "" && strings.TrimFunc(name, plain) == "":
		return name
	case strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }):
		name = strconv.Quote(name)
		name = name[1 : len(name)-1]
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
}
