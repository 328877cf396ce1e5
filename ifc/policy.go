package ifc

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/adjutant/adjutant/risk"
)

// Policy holds the rules, grants and limits that scripts run under. It is
// immutable and safe to share. Make one with LoadPolicy, ParsePolicy, Standard
// or RejectAll; the zero Policy is the reject-all policy.
type Policy struct {
	rules     func() *ruleSet // lazy, so that a script with no risky call never pays for it
	text      string
	dir       string
	tracking  Tracking
	limits    Limits
	grants    grantSet
	protected []protectedFile
	// What the host adds to the guards.
	facts      map[string]FactsFunc
	classifier Classifier
}

// Limits bound one evaluation. A zero field leaves the default in place.
type Limits struct {
	Timeout                                  time.Duration
	MaxMemory, MaxSteps, MaxOutput, MaxCalls int64
	MaxDepth, MaxHandles, MaxThreads         int
	// MaxConcurrent bounds the calls that threads have under way at once, and
	// MaxPerServer those to one server or host. Further calls wait their turn.
	MaxConcurrent, MaxPerServer int
}

type ruleSet struct {
	patterns []sensitivityPattern // highest priority first
	flows    []flowRule
	actions  []actionRule
	guards   []guard
	tools    map[string]toolEntry // by server/tool or server/*
	// hasActions tells an empty table, which rejects every call, from none at all.
	hasActions bool
}

// A place says where in its file an entry was written.
type place struct {
	name string // its id, or its table and index
	line int
}

type sensitivityPattern struct {
	pattern
	place
	priority    int
	sensitivity Sensitivity
}

// A rule holds what flow rules and action rules share.
type rule struct {
	tag     risk.Tag
	action  Action
	call    pattern
	subject pattern
	place
}

type flowRule struct {
	sensitivity optional[Sensitivity]
	via         optional[Via]
	foreign     optional[bool]
	release     bool
	argument    string
	origin      pattern
	rule
}

type actionRule struct {
	reversible optional[risk.Reversibility]
	severity   optional[risk.Severity]
	when       *condition
	rule
}

// An optional is a rule's key that matches anything when left out.
type optional[T comparable] struct {
	value T
	set   bool
}

func (o optional[T]) matches(v T) bool { return !o.set || o.value == v }

func (r *rule) selects(call string, tag risk.Tag, subject target) bool {
	return (r.tag == "" || r.tag == tag) && r.call.matches(target{kind: Tool, name: call}) && r.subject.matches(subject)
}

// RejectAll gives the policy that rejects every risky call, output aside, and never asks.
func RejectAll() *Policy { return &Policy{} }

func (p *Policy) rejectsAll() bool { return p.rules == nil }

func (p *Policy) ruleSet() *ruleSet {
	if p.rejectsAll() {
		return &ruleSet{}
	}
	return p.rules()
}

// Tracking gives the policy's tracking mode.
func (p *Policy) Tracking() Tracking { return p.tracking }

// Limits gives the limits that the policy sets.
func (p *Policy) Limits() Limits { return p.limits }

// Digest identifies the policy's text, its folder and all its grants, as "sha256:" and hex digits.
func (p *Policy) Digest() string {
	identity, _ := json.Marshal([]any{p.text, p.dir, p.grants.listed}) // strings always marshal
	return digest(identity)
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return "sha256:" + hex.EncodeToString(sum[:])
}

// Sensitivity gives the sensitivity of data that comes from s. It fails when
// the patterns of highest priority disagree; the error does not name s.
func (p *Policy) Sensitivity(s Subject) (Sensitivity, error) {
	sensitivity, _, err := p.classify(targetOf(s))
	return sensitivity, err
}

func (p *Policy) classify(t target) (Sensitivity, *sensitivityPattern, error) {
	if t.kind == 0 || t.kind == Output {
		return None, nil, nil
	}
	var best *sensitivityPattern
	patterns, name := p.ruleSet().patterns, sketchOf(t.name)
	for i := range patterns {
		next := &patterns[i]
		if best != nil && next.priority < best.priority {
			break
		}
		switch {
		case !next.mayMatch(name) || !next.matches(t):
		case best == nil:
			best = next
		case next.sensitivity != best.sensitivity:
			return High, nil, fmt.Errorf("policy: %s (line %d, %s) and %s (line %d, %s) match the same %s at priority %d: give one a higher priority",
				best.name, best.line, best.sensitivity, next.name, next.line, next.sensitivity, t.kind, best.priority)
		}
	}
	sensitivity := None
	if best != nil {
		sensitivity = best.sensitivity
	}
	return sensitivity, best, nil
}

// Protection says what no script may do to a file, whatever the grants.
type Protection uint8

// The protections.
const (
	// ReadOnly forbids writing or deleting the file, and deleting or moving a folder above it.
	ReadOnly Protection = iota
	// NoAccess forbids reading it as well.
	NoAccess
)

type protectedFile struct {
	key        string
	protection Protection
}

// WithProtected gives a copy of the policy that protects the named files,
// which need not exist yet. LoadPolicy protects the policy's own file.
func (p *Policy) WithProtected(protection Protection, paths ...string) (*Policy, error) {
	next := *p
	next.protected = slices.Clone(p.protected)
	for _, name := range paths {
		abs, err := absolute(name, "")
		if err != nil {
			return nil, err
		}
		for _, key := range append(spellings(abs), linkKey(abs)) {
			next.protected = append(next.protected, protectedFile{key, protection})
		}
	}
	return &next, nil
}

// Protects reports whether an effect with this tag on s is forbidden whatever the grants.
func (p *Policy) Protects(tag risk.Tag, s Subject) bool { return p.protects(tag, targetOf(s)) }

func (p *Policy) protects(tag risk.Tag, t target) bool {
	return t.kind == File && slices.ContainsFunc(p.protected, func(f protectedFile) bool {
		switch tag {
		case risk.DeletesFiles:
			return within(f.key, t.name)
		case risk.ReadsFiles, risk.Recursive:
			return f.key == t.name && f.protection == NoAccess
		default:
			return f.key == t.name
		}
	})
}
