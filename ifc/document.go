package ifc

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/adjutant/adjutant/risk"
)

// Document is a policy as its file spells it: a value that can be built, changed and
// written. docs/policy.md describes each key. [Document.Policy] checks it and makes it usable.
type Document struct {
	// Extends is ExtendsStandard, ExtendsNone, or empty for the standard policy with closed tables.
	Extends  string   `json:"extends,omitempty"`
	Tracking Tracking `json:"tracking,omitzero"`
	// Eval is [EvalAllow] or [EvalForbid]. Empty means the former.
	Eval   string `json:"eval,omitempty"`
	Grants Grants `json:"grants,omitzero"`
	// Trusted lists the destinations that may be given Elevated data unasked.
	Trusted []string `json:"trusted,omitempty"`
	// Unconfined lists the programs that run with all the user's rights, named as in a run grant.
	Unconfined []string             `json:"unconfined,omitempty"`
	Patterns   []SensitivityPattern `json:"sensitivity_patterns,omitempty"`
	FlowRules  []FlowRule           `json:"risk_flow_rules,omitempty"`
	// ActionRules is nil for no table. An empty, closed table rejects every call.
	ActionRules []ActionRule `json:"action_rules,omitzero"`
	Tools       []ToolEntry  `json:"tools,omitempty"`
	Guards      []Guard      `json:"guards,omitempty"`
	Limits      Limits       `json:"-"`

	// lines says where the lists of plain names were written.
	lines map[string]int
}

// What a policy can extend.
const (
	ExtendsStandard = "standard" // and leave to it whatever the policy's own rules do not match
	ExtendsNone     = "none"
)

// Pattern selects subjects or origins. With a Kind alone, it selects all of that kind.
type Pattern struct {
	Kind    Kind   `json:"kind"`
	Pattern string `json:"pattern,omitempty"`
	// Type is "exact", which is the default, "glob", "regex" or "builtin".
	Type string `json:"pattern_type,omitempty"`

	line int
}

// SensitivityPattern says how sensitive the origins that match it are.
type SensitivityPattern struct {
	ID string `json:"id,omitempty"`
	Pattern
	Priority    int         `json:"priority,omitempty"`
	Sensitivity Sensitivity `json:"sensitivity"`
}

// Rule holds the keys that flow rules and action rules share. A key that is left
// zero matches anything.
type Rule struct {
	ID      string   `json:"id,omitempty"`
	Tag     risk.Tag `json:"tag,omitempty"`
	Call    string   `json:"call,omitempty"`
	Subject Pattern  `json:"subject,omitzero"`
	// When is a condition in CEL.
	When   string `json:"when,omitempty"`
	Action Action `json:"action"`

	line, whenLine int
}

// FlowRule says where the data of an origin may go.
type FlowRule struct {
	Rule
	Origin      Pattern      `json:"origin,omitzero"`
	Sensitivity *Sensitivity `json:"sensitivity,omitempty"`
	Via         *Via         `json:"via,omitempty"`
	Argument    string       `json:"argument,omitempty"`
	Foreign     *bool        `json:"foreign,omitempty"`
	Reader      *bool        `json:"reader,omitempty"`
	Release     bool         `json:"release,omitempty"`
}

// ActionRule says whether a call may be made, whatever its labels.
type ActionRule struct {
	Rule
	Reversible *risk.Reversibility `json:"reversible,omitempty"`
	Severity   *risk.Severity      `json:"severity,omitempty"`
	Audience   *Audience           `json:"audience,omitempty"`
}

// Guard holds a call to invariants over trusted facts. docs/guards.md describes it.
type Guard struct {
	ID         string      `json:"id"`
	Call       string      `json:"call"`
	Facts      string      `json:"facts,omitempty"`
	Invariants []Invariant `json:"invariants"`
	Rebuild    []Rebuild   `json:"rebuild,omitempty"`

	line, factsLine int
}

// Invariant is what must hold of a guarded call.
type Invariant struct {
	ID        string `json:"id"`
	Holds     string `json:"holds"`
	Weight    int    `json:"weight,omitempty"`
	Approval  bool   `json:"approval,omitempty"`
	Indicator string `json:"indicator,omitempty"`

	line int
}

// Rebuild says how a guard makes one argument from the facts alone.
type Rebuild struct {
	Argument string `json:"argument"`
	Value    string `json:"value"`

	line int
}

// ParseDocument reads a policy's text, as [ParsePolicy] does, without compiling it.
func ParseDocument(name string, data []byte, hostTags ...risk.Tag) (*Document, error) {
	if len(data) > maxPolicyBytes {
		return nil, &PolicyError{name, 0, fmt.Sprintf("the policy is larger than the limit of %d MiB: replace lists of names with globs", maxPolicyBytes>>20)}
	}
	root, fault := readTree(name, data)
	if fault != nil {
		return nil, fault
	}
	d := &Document{lines: map[string]int{}}
	l := loader{decoder: decoder{file: name}, tags: tagNames(hostTags), ids: map[string]int{}}
	l.object(root, "the policy", l.documentKeys(d))
	if l.fault != nil {
		return nil, l.fault
	}
	return d, nil
}

// Policy checks the document and compiles it. Its relative paths start from dir.
func (d *Document) Policy(dir string, hostTags ...risk.Tag) (*Policy, error) {
	return ParsePolicy("policy.json", d.JSON(), dir, hostTags...)
}

// JSON returns the document as a file, with one entry on each line.
func (d *Document) JSON() []byte {
	type keys Document
	file := struct {
		Version int `json:"version"`
		keys
		Secrets map[string][]string `json:"secrets,omitempty"`
		Limits  map[string]any      `json:"limits,omitempty"`
	}{policyVersion, keys(*d), d.Grants.bindings(), d.Limits.keys()}
	file.Grants.Secrets = nil
	if file.Grants.isEmpty() {
		file.Grants = Grants{}
	}
	var compact bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(file) // names, numbers and text always marshal
	return layOut(compact.Bytes())
}

// layOut breaks a JSON object after each key, and after each entry of a table.
func layOut(compact []byte) []byte {
	out, decoder := bytes.NewBufferString("{"), json.NewDecoder(bytes.NewReader(compact))
	_, _ = decoder.Token() // the opening brace; the text is the encoder's own, so nothing below fails
	for separator := ""; decoder.More(); separator = "," {
		var value json.RawMessage
		var table []json.RawMessage
		key, _ := decoder.Token()
		_ = decoder.Decode(&value)
		fmt.Fprintf(out, "%s\n  %q: ", separator, key)
		if !bytes.HasPrefix(value, []byte("[{")) {
			out.Write(value)
			continue
		}
		_ = json.Unmarshal(value, &table)
		for i, entry := range table {
			fmt.Fprintf(out, "%c\n    %s", "[,"[min(i, 1)], entry)
		}
		out.WriteString("\n  ]")
	}
	return append(out.Bytes(), "\n}\n"...)
}

// keys returns the limits that are set, as a policy spells them.
func (l Limits) keys() map[string]any {
	keys := map[string]any{}
	if l.Timeout != 0 {
		keys["timeout"] = l.Timeout.String()
	}
	for name, n := range map[string]int64{
		"max_memory": l.MaxMemory, "max_steps": l.MaxSteps, "max_output": l.MaxOutput, "max_calls": l.MaxCalls,
		"max_depth": int64(l.MaxDepth), "max_handles": int64(l.MaxHandles), "max_threads": int64(l.MaxThreads),
		"max_concurrent": int64(l.MaxConcurrent), "max_per_server": int64(l.MaxPerServer),
	} {
		if n != 0 {
			keys[name] = json.Number(strconv.FormatInt(n, 10))
		}
	}
	return keys
}

// The values of [Document.Eval].
const (
	EvalAllow  = "allow"
	EvalForbid = "forbid"
)
