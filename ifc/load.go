package ifc

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/adjutant/adjutant/risk"
)

// maxPolicyBytes bounds a policy's text. It leaves room for some 10,000 rules.
const maxPolicyBytes = 2 << 20

// policyVersion is the only version of the format. A policy need not state it.
const policyVersion = 1

// LoadPolicy reads a JSON or YAML policy and protects its file from scripts.
// Rules may use hostTags beside the built-in tags.
func LoadPolicy(path string, hostTags ...risk.Tag) (*Policy, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the policy: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxPolicyBytes+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read the policy: %w", err)
	}
	p, err := ParsePolicy(path, data, filepath.Dir(path), hostTags...)
	if err != nil {
		return nil, err
	}
	return p.WithProtected(ReadOnly, path)
}

// ParsePolicy reads a policy whose relative paths start from dir. The name
// appears in errors, and its extension, failing that the first character, says
// whether data is JSON or YAML. A fault in the text is a *PolicyError.
func ParsePolicy(name string, data []byte, dir string, hostTags ...risk.Tag) (*Policy, error) {
	return parsePolicy(name, data, dir, nil, hostTags)
}

// ParseHostedPolicy is ParsePolicy for an author who may not read this machine's
// files. What a guard names as its facts is not opened, but passed to facts.
func ParseHostedPolicy(name string, data []byte, dir string, facts func(name string) FactsFunc, hostTags ...risk.Tag) (*Policy, error) {
	if facts == nil {
		return nil, errors.New("a hosted policy needs a function that finds its guards' facts")
	}
	return parsePolicy(name, data, dir, facts, hostTags)
}

func parsePolicy(name string, data []byte, dir string, facts func(string) FactsFunc, hostTags []risk.Tag) (*Policy, error) {
	if len(data) > maxPolicyBytes {
		return nil, &PolicyError{name, 0, fmt.Sprintf("the policy is larger than the limit of %d MiB: replace lists of names with globs", maxPolicyBytes>>20)}
	}
	root, fault := readTree(name, data)
	if fault != nil {
		return nil, fault
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot find the policy's folder: %w", err)
	}
	rules := &ruleSet{}
	p := &Policy{text: string(data), dir: dir, rules: func() *ruleSet { return rules }}
	l := loader{decoder: decoder{file: name}, policy: p, rules: rules, tags: tagNames(hostTags), ids: map[string]int{}, facts: facts}
	l.object(root, "the policy", l.policyKeys())
	if l.fault != nil {
		return nil, l.fault
	}
	slices.SortStableFunc(rules.patterns, func(a, b sensitivityPattern) int { return cmp.Compare(b.priority, a.priority) })
	return p, nil
}

func tagNames(hostTags []risk.Tag) []string {
	var names []string
	for _, tag := range append(risk.Tags(), hostTags...) {
		names = append(names, string(tag))
	}
	return names
}

// A loader fills in a policy. Its key tables are the one definition of the
// format: Schema is made from them too.
type loader struct {
	decoder
	policy *Policy
	rules  *ruleSet
	tags   []string
	ids    map[string]int // the line of each id
	// facts, if set, stands in for the guards' files.
	facts func(name string) FactsFunc
}

func (l *loader) policyKeys() []key {
	p := l.policy
	var version int
	return []key{
		{"$schema", "Where an editor finds this schema.", l.text(new(string))},
		{"version", "The version of the format.", l.then(l.integer(&version), func() error {
			if version != policyVersion {
				return fmt.Errorf("this release reads version %d, not %d: upgrade Adjutant", policyVersion, version)
			}
			return nil
		})},
		{"sensitivity_patterns", "How sensitive each origin is. The highest priority wins.",
			table(l, "sensitivity_patterns", &l.rules.patterns, l.sensitivityPattern)},
		{"risk_flow_rules", "Where labelled data may go. The first match decides.",
			table(l, "risk_flow_rules", &l.rules.flows, l.flowRule)},
		{"action_rules", "Which calls may be made, whatever their labels. The first match decides, and no match rejects.",
			l.then(table(l, "action_rules", &l.rules.actions, l.actionRule), func() error {
				l.rules.hasActions = true
				return nil
			})},
		{"tools", "Profiles, trust and subjects for the tools of MCP servers.", table(l, "tools", new([]toolEntry), l.toolEntry)},
		{"guards", "Calls that are held to invariants over trusted facts. The first match applies.", table(l, "guards", &l.rules.guards, l.guard)},
		{"tracking", "Which labels a call is checked against.", choice(&l.decoder, trackingNames, &p.tracking)},
		{"grants", "What scripts may reach at all.", l.nested(l.grantKeys())},
		{"limits", "Bounds on one evaluation.", l.nested([]key{
			{"timeout", `Running time, such as "10s".`, l.duration(&p.limits.Timeout)},
			{"max_memory", `Live memory, such as "256MiB".`, l.size(&p.limits.MaxMemory)},
			{"max_steps", "Steps of the interpreter.", count(&l.decoder, &p.limits.MaxSteps)},
			{"max_output", `Bytes of output, such as "1MiB".`, l.size(&p.limits.MaxOutput)},
			{"max_calls", "Risky calls.", count(&l.decoder, &p.limits.MaxCalls)},
			{"max_depth", "Depth of calls.", count(&l.decoder, &p.limits.MaxDepth)},
			{"max_handles", "Files open at once.", count(&l.decoder, &p.limits.MaxHandles)},
			{"max_threads", "Threads alive at once.", count(&l.decoder, &p.limits.MaxThreads)},
			{"max_concurrent", "Calls under way at once.", count(&l.decoder, &p.limits.MaxConcurrent)},
			{"max_per_server", "Calls under way to one server or host.", count(&l.decoder, &p.limits.MaxPerServer)},
		})},
	}
}

func (l *loader) grantKeys() []key {
	docs := [grantKinds]string{
		"Files and folders to read.", "Files and folders to write.", "Files and folders to delete.",
		"Hosts to reach, as HOST or HOST:PORT.", "Environment variables to read.", "Programs to run.",
	}
	var keys []key
	for kind := range grantKinds {
		var name string
		add := l.then(l.text(&name), func() error { return l.policy.grants.add(kind, name, l.policy.dir) })
		keys = append(keys, key{grantNames[kind], docs[kind], l.list(add)})
	}
	return keys
}

// table reads a list of entries, each into the same scratch entry, which it then copies.
func table[T any](l *loader, name string, into *[]T, describe func(*T) (*place, value)) value {
	var entry, zero T
	at, v := describe(&entry)
	return l.list(value{v.schema, func(n *yaml.Node, _ string) {
		entry = zero
		*at = place{fmt.Sprintf("%s[%d]", name, len(*into)), n.Line}
		v.read(n, at.name)
		*into = append(*into, entry)
	}})
}

func (l *loader) idKey(at *place) key {
	return key{"id", "A name for messages and logs.", l.then(l.text(&at.name), func() error {
		if line, taken := l.ids[at.name]; taken {
			return fmt.Errorf("%q is already used on line %d: choose another", at.name, line)
		}
		l.ids[at.name] = at.line
		return nil
	})}
}

func (l *loader) patternValue(p *pattern, more []key, required ...string) value {
	var kind uint8
	keys := append([]key{
		{"kind", "The kind of thing matched.", l.then(choice(&l.decoder, kindNames[1:], &kind), func() error {
			p.kind = Kind(kind + 1)
			return nil
		})},
		{"pattern", "The name or names matched.", l.text(&p.text)},
		{"pattern_type", "How the pattern is read; exact by default.", choice(&l.decoder, patternTypeNames, &p.typ)},
	}, more...)
	return l.then(l.nested(keys, append(required, "kind")...), func() error {
		if p.text == "" && p.typ != exactPattern {
			return fmt.Errorf("there is a pattern_type but no %q: add one", "pattern")
		}
		return p.compile(l.policy.dir)
	})
}

func (l *loader) sensitivityPattern(p *sensitivityPattern) (*place, value) {
	return &p.place, l.patternValue(&p.pattern, []key{
		l.idKey(&p.place),
		{"priority", "The highest priority wins; 0 by default.", l.integer(&p.priority)},
		{"sensitivity", "The sensitivity of what matches.", choice(&l.decoder, sensitivityNames, &p.sensitivity)},
	}, "pattern", "sensitivity")
}

func (l *loader) ruleValue(r *rule, more []key) value {
	var tag int
	var call string
	return l.nested(append([]key{
		l.idKey(&r.place),
		{"tag", "The effect's risk tag.", l.then(choice(&l.decoder, l.tags, &tag), func() error {
			r.tag = risk.Tag(l.tags[tag])
			return nil
		})},
		{"call", "The call's name, such as File.write; * is a wildcard.", l.then(l.text(&call), func() (err error) {
			r.call, err = namePattern(Tool, call)
			return err
		})},
		{"subject", "What the effect acts on.", l.patternValue(&r.subject, nil)},
		{"action", "What happens when the rule matches.", choice(&l.decoder, actionNames, &r.action)},
	}, more...), "action")
}

func (l *loader) flowRule(r *flowRule) (*place, value) {
	d := &l.decoder
	v := l.ruleValue(&r.rule, []key{
		{"sensitivity", "The origin's sensitivity.", l.mark(&r.sensitivity.set, choice(d, sensitivityNames, &r.sensitivity.value))},
		{"origin", "Where the data came from.", l.patternValue(&r.origin, nil)},
		{"via", "How the origin reaches the call.", l.mark(&r.via.set, choice(d, viaNames, &r.via.value))},
		{"argument", "The name of the argument that holds the data.", l.text(&r.argument)},
		{"foreign", "Whether the subject is another party than the origin.", l.mark(&r.foreign.set, l.boolean(&r.foreign.value))},
		{"release", "Keep the origin's label off the call's result.", l.boolean(&r.release)},
	})
	return &r.place, l.then(v, func() error {
		if r.release && r.action == Reject {
			return fmt.Errorf("a rule that rejects has no result to %q: remove the key", "release")
		}
		return nil
	})
}

func (l *loader) actionRule(r *actionRule) (*place, value) {
	d := &l.decoder
	var when string
	return &r.place, l.ruleValue(&r.rule, []key{
		{"reversible", "The call's reversibility.", l.mark(&r.reversible.set, choice(d, reversibilityNames(), &r.reversible.value))},
		{"severity", "The call's severity.", l.mark(&r.severity.set, choice(d, severityNames(), &r.severity.value))},
		{"when", "A CEL condition over call, args, subject and tags.", l.then(l.text(&when), func() (err error) {
			r.when, err = compileCondition(when)
			return err
		})},
	})
}
