package ifc

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/gob"
	"errors"
	"fmt"

	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/risk"
)

// firstStandardText is the standard policy of the first release. Never change it: what
// that release stored is replayed under it, and names it by its digest.
//
//go:embed standard-1.json
var firstStandardText string

// FirstRelease returns the policy as the first release read it: on no other policy, and
// with no value sealed. It is for replaying a journal that that release wrote, and
// scripts should not be run under it.
func (p *Policy) FirstRelease() *Policy {
	next := *p
	next.set().Standard, next.set().Open, next.set().FirstRelease = nil, false, true
	if p.isStandard() {
		next.text = firstStandardText
		next.set().Own, _ = layerOf(firstStandardText) // a test reads it
	}
	return &next
}

func (p *Policy) isStandard() bool { return p.document == nil && !p.set().RejectsAll() }

// storedPolicy is all that decides a policy's verdicts, but for the host's functions.
type storedPolicy struct {
	Name, Text, Dir string
	HostTags        []risk.Tag
	// Standard is the text of the layer beneath, which a later release may change.
	Standard     string
	IsStandard   bool
	FirstRelease bool
	Grants       Grants
	Protected    []rules.ProtectedFile
	// Classifies says that it had a classifier, whose answers a journal supplies.
	Classifies bool
}

// MarshalBinary returns the policy as bytes, with its grants and protected files, so
// that a run which paused under it can be replayed after the policy has changed.
func (p *Policy) MarshalBinary() ([]byte, error) {
	stored := storedPolicy{p.name, p.text, p.dir, p.hostTags, p.beneath(), p.isStandard(), p.set().FirstRelease, p.Grants(), p.set().Protected, p.set().Classifier != nil}
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(stored)
	return data.Bytes(), err
}

// beneath returns the text of the standard layer, or "" if there is none.
func (p *Policy) beneath() string {
	switch {
	case p.set().Standard == nil:
		return ""
	case p.storedStandard != "":
		return p.storedStandard
	}
	return standardText
}

var errNoFacts = errors.New("a stored policy has no facts")

// UnmarshalBinary reads what MarshalBinary wrote. The policy opens no file, so its
// guards block every call whose facts a journal does not supply.
func (p *Policy) UnmarshalBinary(data []byte) error {
	var stored storedPolicy
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&stored); err != nil {
		return fmt.Errorf("cannot read the stored policy: %w", err)
	}
	restored, err := stored.own()
	if err != nil {
		return err
	}
	set := restored.set()
	set.Standard, set.FirstRelease, set.Protected, set.Grants = nil, stored.FirstRelease, stored.Protected, rules.Grants{}
	if stored.Standard != "" {
		layer, err := layerOf(stored.Standard)
		if err != nil {
			return err
		}
		set.Standard, restored.storedStandard = func() *rules.Layer { return layer }, stored.Standard
	}
	for kind := range rules.GrantKinds {
		for _, name := range *stored.Grants.list(kind) {
			if err := set.Grants.Restore(kind, name); err != nil {
				return err
			}
		}
	}
	if stored.Classifies {
		set.Classifier = func(context.Context, string, map[string]any) (int, string, error) { return 0, "", errNoFacts }
	}
	*p = *restored
	return nil
}

// own returns the stored policy's own layer.
func (s *storedPolicy) own() (*Policy, error) {
	switch {
	case s.IsStandard && s.FirstRelease:
		return Standard().FirstRelease(), nil
	case s.IsStandard:
		p := Standard()
		p.text = s.Text
		return p, nil
	case s.Text == "":
		return RejectAll(), nil
	}
	return parsePolicy(s.Name, []byte(s.Text), s.Dir, func(string) FactsFunc {
		return func(context.Context) (map[string]any, error) { return nil, errNoFacts }
	}, s.HostTags)
}
