package ifc

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"

	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/risk"
)

// Policy holds the rules, grants and limits that scripts run under. It is
// immutable and safe to share. Make one with LoadPolicy, ParsePolicy, Standard,
// RejectAll or a [Document]; the zero Policy is the reject-all policy.
type Policy struct {
	holder //nolint:unused // rules.Of reaches it
	// document is nil in the built-in policies, which set no key but their rules.
	document        *Document
	tools           map[string]ToolEntry // by server/tool or server/*
	name, text, dir string
	hostTags        []risk.Tag
	// storedStandard is the text of the standard layer, if it is not this release's.
	storedStandard string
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

// RejectAll returns the policy that rejects every risky call, output aside, and never asks.
func RejectAll() *Policy { return &Policy{} }

type holder = rules.Holder //nolint:unused // it is embedded

func (p *Policy) set() *rules.Set { return rules.Of(p) }

var noKeys Document

// keys returns the policy's document, which must not be changed.
func (p *Policy) keys() *Document {
	if p.document == nil {
		return &noKeys
	}
	return p.document
}

// AllowsEval reports whether scripts may make code at run time.
func (p *Policy) AllowsEval() bool { return p.keys().Eval != EvalForbid }

// Tracking returns the policy's tracking mode.
func (p *Policy) Tracking() Tracking { return p.keys().Tracking }

// Limits returns the limits that the policy sets.
func (p *Policy) Limits() Limits { return p.keys().Limits }

// Digest identifies the policy's text, its folder and all its grants, as "sha256:" and hex digits.
func (p *Policy) Digest() string {
	identity, _ := json.Marshal([]any{p.text, p.dir, p.Grants()}) // strings always marshal
	return fmt.Sprintf("sha256:%x", sha256.Sum256(identity))
}

// Sensitivity returns the sensitivity that the name of s gives its data. It fails when
// the patterns of highest priority disagree; the error does not name s.
func (p *Policy) Sensitivity(s Subject) (Sensitivity, error) {
	marking, err := p.set().Classify(s.target())
	return Sensitivity(marking.Sensitivity), err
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

// WithProtected returns a copy of the policy that protects the named files, or folders
// with all beneath them. They need not exist yet. LoadPolicy protects the policy's own file.
func (p *Policy) WithProtected(protection Protection, paths ...string) (*Policy, error) {
	next := *p
	for _, name := range paths {
		if err := next.set().Protect(name, protection == NoAccess); err != nil {
			return nil, err
		}
	}
	return &next, nil
}

// Protects reports whether an effect with this tag on s is forbidden whatever the grants.
func (p *Policy) Protects(tag risk.Tag, s Subject) bool { return p.set().Protects(tag, s.target()) }
