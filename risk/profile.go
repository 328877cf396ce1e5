package risk

import (
	"errors"
	"fmt"
	"slices"
)

// Tag names one kind of effect. A host may use tags of its own.
type Tag string

// The built-in tags.
const (
	ReadsFiles          Tag = "ReadsFiles"
	WritesFiles         Tag = "WritesFiles"
	DeletesFiles        Tag = "DeletesFiles"
	Recursive           Tag = "Recursive"
	ExecutesCode        Tag = "ExecutesCode"
	NetworkEgress       Tag = "NetworkEgress"
	ElevatedPrivilege   Tag = "ElevatedPrivilege"
	ModifiesEnvironment Tag = "ModifiesEnvironment"
	ModifiesData        Tag = "ModifiesData"
	WritesOutput        Tag = "WritesOutput"
	// OpensSecret is looking inside a sealed value. The gate gives it to any operation
	// that would, so no profile needs it.
	OpensSecret Tag = "OpensSecret"
)

// Tags lists the built-in tags.
func Tags() []Tag {
	return []Tag{
		ReadsFiles, WritesFiles, DeletesFiles, Recursive, ExecutesCode, NetworkEgress,
		ElevatedPrivilege, ModifiesEnvironment, ModifiesData, WritesOutput, OpensSecret,
	}
}

// Reversibility says whether an effect can be undone. Greater is worse.
type Reversibility uint8

// The reversibilities. Depends needs a note that says on what.
const (
	Yes Reversibility = iota
	Depends
	No
)

var reversibilityNames = []string{"Yes", "Depends", "No"}

func (r Reversibility) String() string { return nameOf(reversibilityNames, r) }

// MarshalText returns the name that reports use.
func (r Reversibility) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads a name in any letter case.
func (r *Reversibility) UnmarshalText(text []byte) error {
	return parseName("reversibility", reversibilityNames, text, r)
}

// Severity says how much attention a call deserves. Greater is worse.
type Severity uint8

// The severities.
const (
	Info Severity = iota
	Warning
	Error
)

var severityNames = []string{"Info", "Warning", "Error"}

func (s Severity) String() string { return nameOf(severityNames, s) }

// MarshalText returns the name that reports use.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a name in any letter case.
func (s *Severity) UnmarshalText(text []byte) error {
	return parseName("severity", severityNames, text, s)
}

// Profile is the worst that a native can do. The zero Profile is pure.
type Profile struct {
	Tags       []Tag         `json:"tags"`
	Reversible Reversibility `json:"reversible"`
	Severity   Severity      `json:"severity"`
	Note       string        `json:"note,omitempty"`
}

// Risky reports whether a call with this profile must pass the gate.
func (p Profile) Risky() bool { return len(p.Tags) > 0 }

// Changes reports whether a call with this profile may do more than read and print.
func (p Profile) Changes() bool {
	return p.Reversible != Yes || slices.ContainsFunc(p.Tags, func(tag Tag) bool {
		return tag != ReadsFiles && tag != Recursive && tag != NetworkEgress && tag != WritesOutput
	})
}

// Has reports whether the profile carries tag.
func (p Profile) Has(tag Tag) bool { return slices.Contains(p.Tags, tag) }

// Validate reports a profile that contradicts itself.
func (p Profile) Validate() error {
	switch {
	case p.Reversible > No:
		return fmt.Errorf("unknown reversibility %d", p.Reversible)
	case p.Severity > Error:
		return fmt.Errorf("unknown severity %d", p.Severity)
	case p.Has(""):
		return errors.New("a tag is empty")
	case !p.Risky() && p.Reversible != Yes:
		return fmt.Errorf("reversibility is %s, but no tag says what there is to undo: add a tag", p.Reversible)
	case !p.Risky() && p.Severity != Info:
		return fmt.Errorf("severity is %s, but no tag says what the risk is: add a tag", p.Severity)
	case p.Reversible == Depends && p.Note == "":
		return errors.New("reversibility is Depends, but no note says on what: add a note")
	case len(p.Tags) == 1 && p.Has(Recursive):
		return errors.New("the only tag is Recursive: add the tag of what is done recursively")
	}
	return nil
}
