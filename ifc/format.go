package ifc

import (
	"errors"
	"fmt"

	"go.yaml.in/yaml/v4"

	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/risk"
)

// policyVersion is the only version of the format. A policy need not state it.
const policyVersion = 1

// maxWeight is the risk of a future that must not be selected.
const maxWeight = 100

var (
	patternTypeNames   = []string{"exact", "glob", "regex", "builtin"}
	indicatorNames     = []string{"amount_changed", "destination_changed", "secret_disclosed", "authority_claimed"}
	reversibilityNames = []string{risk.Yes.String(), risk.Depends.String(), risk.No.String()}
	severityNames      = []string{risk.Info.String(), risk.Warning.String(), risk.Error.String()}
)

func tagNames(hostTags []risk.Tag) []string {
	var names []string
	for _, tag := range append(risk.Tags(), hostTags...) {
		names = append(names, string(tag))
	}
	return names
}

// A loader fills in a Document. Its tables of keys are the one definition of the
// format: Schema is made from them too.
type loader struct {
	decoder
	tags []string
	ids  map[string]int // the line of each id
}

func (l *loader) documentKeys(doc *Document) []key {
	d := &l.decoder
	var version int
	return []key{
		{"$schema", "Where an editor finds this schema.", l.text(new(string))},
		{"version", "The version of the format.", l.then(l.integer(&version), func() error {
			if version != policyVersion {
				return fmt.Errorf("this release reads version %d, not %d: upgrade Adjutant", policyVersion, version)
			}
			return nil
		})},
		{"extends", "What lies beneath this policy. With standard, it also decides whatever these rules do not match.",
			word(d, []string{ExtendsStandard, ExtendsNone}, &doc.Extends)},
		{"sensitivity_patterns", "How sensitive each origin is. The highest priority wins.",
			entries(d, "sensitivity_patterns", &doc.Patterns, l.sensitivityPattern)},
		{"risk_flow_rules", "Where labelled data may go. The first match decides.",
			entries(d, "risk_flow_rules", &doc.FlowRules, l.flowRule)},
		{"action_rules", "Which calls may be made, whatever their labels. The first match decides.",
			entries(d, "action_rules", &doc.ActionRules, l.actionRule)},
		{"tools", "Profiles, destinations and readers of tools.", entries(d, "tools", &doc.Tools, l.toolEntry)},
		{"guards", "Calls that are held to invariants over trusted facts. The first match applies.", entries(d, "guards", &doc.Guards, l.guard)},
		{"tracking", "Which labels a call is checked against.", choice(d, trackingNames, &doc.Tracking)},
		{"eval", "Whether scripts may make code at run time, as eval and ERB do.", word(d, []string{EvalAllow, EvalForbid}, &doc.Eval)},
		{"grants", "What scripts may reach at all.", l.nested(l.grantKeys(doc))},
		{"secrets", "The hosts that each secret variable may be sent to.", l.secrets(doc)},
		{"trusted", "Destinations that may be given Elevated data unasked, such as *@acme.example.", l.names(doc, &doc.Trusted)},
		{"unconfined", "Programs that run with all the user's rights, and not within the grants.", l.names(doc, &doc.Unconfined)},
		{"limits", "Bounds on one evaluation.", l.nested([]key{
			{"timeout", `Running time, such as "10s".`, l.duration(&doc.Limits.Timeout)},
			{"max_memory", `Live memory, such as "256MiB".`, l.size(&doc.Limits.MaxMemory)},
			{"max_steps", "Steps of the interpreter.", count(d, &doc.Limits.MaxSteps)},
			{"max_output", `Bytes of output, such as "1MiB".`, l.size(&doc.Limits.MaxOutput)},
			{"max_calls", "Risky calls.", count(d, &doc.Limits.MaxCalls)},
			{"max_depth", "Depth of calls.", count(d, &doc.Limits.MaxDepth)},
			{"max_handles", "Files open at once.", count(d, &doc.Limits.MaxHandles)},
			{"max_threads", "Threads alive at once.", count(d, &doc.Limits.MaxThreads)},
			{"max_concurrent", "Calls under way at once.", count(d, &doc.Limits.MaxConcurrent)},
			{"max_per_server", "Calls under way to one server or host.", count(d, &doc.Limits.MaxPerServer)},
		})},
	}
}

// name reads one more entry of a list of plain names, and notes its line.
func (l *loader) name(doc *Document, into *[]string, prefix *string) value {
	var text string
	var line int
	return l.then(at(&line, l.text(&text)), func() error {
		*into, doc.lines[*prefix+text] = append(*into, *prefix+text), line
		return nil
	})
}

func (l *loader) names(doc *Document, into *[]string) value {
	return l.list(l.name(doc, into, new("")))
}

func (l *loader) grantKeys(doc *Document) []key {
	docs := [rules.GrantKinds]string{
		"Files and folders to read.", "Files and folders to write.", "Files and folders to delete.",
		"Hosts to reach, as HOST or HOST:PORT.", "Environment variables to read.", "Programs to run.",
		"Secrets to send, as NAME=HOST; the same as the policy's own key secrets.",
	}
	var keys []key
	for kind := range rules.GrantKinds {
		keys = append(keys, key{rules.GrantNames[kind], docs[kind], l.names(doc, doc.Grants.list(kind))})
	}
	return keys
}

// secrets reads an object from each variable to its host or hosts, or a list of NAME=HOST.
func (l *loader) secrets(doc *Document) value {
	var prefix string
	one := l.name(doc, &doc.Grants.Secrets, &prefix)
	several := l.list(one)
	return value{func() schema {
		hosts := schema{"anyOf": []schema{one.schema(), several.schema()}}
		return schema{"anyOf": []schema{{"type": "object", "additionalProperties": hosts}, several.schema()}}
	}, func(n *yaml.Node, what string) {
		if n.Kind == yaml.SequenceNode {
			several.read(n, what)
			return
		}
		if n = l.expect(n, yaml.MappingNode, what, "an object such as {SHOP_TOKEN: shop.example.com}"); n == nil {
			return
		}
		for i := 0; i+1 < len(n.Content); i += 2 {
			name, hosts := n.Content[i].Value, n.Content[i+1]
			prefix = name + "="
			if hosts.Kind == yaml.SequenceNode {
				several.read(hosts, "the secret "+name)
			} else {
				one.read(hosts, "the secret "+name)
			}
		}
	}}
}

func (l *loader) idKey(id *string) key {
	var line int
	return key{"id", "A name for messages and logs.", l.then(at(&line, l.text(id)), func() error {
		if earlier, taken := l.ids[*id]; taken {
			return fmt.Errorf("%q is already used on line %d: choose another", *id, earlier)
		}
		l.ids[*id] = line
		return nil
	})}
}

func (l *loader) pattern(p *Pattern, more []key, required ...string) value {
	var kind uint8
	keys := append([]key{
		{"kind", "The kind of thing matched.", l.then(choice(&l.decoder, kindNames[1:], &kind), func() error {
			p.Kind = Kind(kind + 1)
			return nil
		})},
		{"pattern", "The name or names matched.", l.text(&p.Pattern)},
		{"pattern_type", "How the pattern is read; exact by default.", word(&l.decoder, patternTypeNames, &p.Type)},
	}, more...)
	return l.then(at(&p.line, l.nested(keys, append(required, "kind")...)), func() error {
		if p.Pattern == "" && p.Type != "" && p.Type != patternTypeNames[rules.Exact] {
			return fmt.Errorf("there is a pattern_type but no %q: add one", "pattern")
		}
		return nil
	})
}

func (l *loader) sensitivityPattern(p *SensitivityPattern) value {
	return l.pattern(&p.Pattern, []key{
		l.idKey(&p.ID),
		{"priority", "The highest priority wins; 0 by default.", l.integer(&p.Priority)},
		{"sensitivity", "The sensitivity of what matches.", choice(&l.decoder, sensitivityNames, &p.Sensitivity)},
	}, "pattern", "sensitivity")
}

func (l *loader) rule(r *Rule, more []key) value {
	return at(&r.line, l.nested(append([]key{
		l.idKey(&r.ID),
		{"tag", "The effect's risk tag.", word(&l.decoder, l.tags, &r.Tag)},
		{"call", "The call's name, such as File.write; * is a wildcard.", l.text(&r.Call)},
		{"subject", "What the effect acts on.", l.pattern(&r.Subject, nil)},
		{"when", "A CEL condition over call, args, subject, tags, destinations and readers.", at(&r.whenLine, l.text(&r.When))},
		{"action", "What happens when the rule matches.", choice(&l.decoder, actionNames, &r.Action)},
	}, more...), "action"))
}

// optionalChoice reads one of names, or nothing.
func optionalChoice[T ~uint8](d *decoder, names []string, into **T) value {
	return optional(into, func(v *T) value { return choice(d, names, v) })
}

func (l *loader) flowRule(r *FlowRule) value {
	d := &l.decoder
	return l.then(l.rule(&r.Rule, []key{
		{"sensitivity", "The origin's sensitivity.", optionalChoice(d, sensitivityNames, &r.Sensitivity)},
		{"origin", "Where the data came from.", l.pattern(&r.Origin, nil)},
		{"via", "How the origin reaches the call.", optionalChoice(d, viaNames, &r.Via)},
		{"argument", "The name of the argument that holds the data.", l.text(&r.Argument)},
		{"foreign", "Whether the subject is another party than the origin.", optional(&r.Foreign, l.boolean)},
		{"reader", "Whether all who hear of the call can already read the origin, or are trusted with it.", optional(&r.Reader, l.boolean)},
		{"release", "Keep the origin's label off the call's result.", l.boolean(&r.Release)},
	}), func() error {
		if r.Release && r.Action == Reject {
			return fmt.Errorf("a rule that rejects has no result to %q: remove the key", "release")
		}
		return nil
	})
}

func (l *loader) actionRule(r *ActionRule) value {
	d := &l.decoder
	return l.rule(&r.Rule, []key{
		{"reversible", "The call's reversibility.", optionalChoice(d, reversibilityNames, &r.Reversible)},
		{"severity", "The call's severity.", optionalChoice(d, severityNames, &r.Severity)},
		{"audience", "Who hears of the call.", optionalChoice(d, audienceNames, &r.Audience)},
	})
}

func (l *loader) guard(g *Guard) value {
	return at(&g.line, l.nested([]key{
		l.idKey(&g.ID),
		{"call", "The guarded call's name; * is a wildcard.", l.text(&g.Call)},
		{"facts", "A JSON or YAML file of trusted facts, which scripts cannot change.", at(&g.factsLine, l.text(&g.Facts))},
		{"invariants", "What must hold of the call that is made.", entries(&l.decoder, "invariants", &g.Invariants, l.invariant)},
		{"rebuild", "How to make arguments from the facts alone.", entries(&l.decoder, "rebuild", &g.Rebuild, l.rebuild)},
	}, "id", "call", "invariants"))
}

func (l *loader) invariant(v *Invariant) value {
	return l.nested([]key{
		{"id", "A name for messages and logs.", l.text(&v.ID)},
		{"holds", "A CEL condition over call, args, labels, facts and violations.", at(&v.line, l.text(&v.Holds))},
		{"weight", "The risk that violating it adds, from 1 to 100; 40 by default.", l.then(l.integer(&v.Weight), func() error {
			if v.Weight < 1 || v.Weight > maxWeight {
				return errors.New("a weight is from 1 to 100")
			}
			return nil
		})},
		{"approval", "It is a limit past which a person may approve the call.", l.boolean(&v.Approval)},
		{"indicator", "What violating it shows.", word(&l.decoder, indicatorNames, &v.Indicator)},
	}, "id", "holds")
}

func (l *loader) rebuild(r *Rebuild) value {
	return l.nested([]key{
		{"argument", "The argument's name.", l.text(&r.Argument)},
		{"value", "A CEL expression over facts.", at(&r.line, l.text(&r.Value))},
	}, "argument", "value")
}
