package ifc

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLint(t *testing.T) {
	p := parse(t, `sensitivity_patterns:
- {kind: File, pattern_type: glob, pattern: "/a/**", priority: 1, sensitivity: High}
- {kind: File, pattern_type: glob, pattern: "/a/b/*.txt", sensitivity: None}
- {kind: File, pattern_type: glob, pattern: "**/*.csv", priority: 1, sensitivity: Elevated}
- {kind: File, pattern_type: glob, pattern: "/b/*.key", priority: 1, sensitivity: High}
risk_flow_rules:
- {tag: WritesFiles, action: Ask}
- {tag: WritesFiles, sensitivity: High, action: Reject}
- {sensitivity: None, action: Reject}
- {argument: to, via: control, action: Reject}
- {origin: {kind: Env, pattern: MODE}, action: Reject}
- {origin: {kind: File, pattern: /a/x}, action: Reject}
action_rules:
- {call: "File.*", when: "subject == 'x'", action: Ask}
- {call: "File.*", action: Allow}
- {call: File.read, action: Reject}
- {tag: WritesOutput, action: Reject}`)
	want := []string{
		"line 3: sensitivity_patterns[1] can never win: sensitivity_patterns[0] (line 2)",
		"line 4: sensitivity_patterns[2] can tie with sensitivity_patterns[0] (line 2) at priority 1",
		"line 8: risk_flow_rules[1] can never match: risk_flow_rules[0] (line 7) comes first",
		"line 9: risk_flow_rules[2] can never match: data of sensitivity None",
		"line 10: risk_flow_rules[3] can never match: only data",
		"line 11: risk_flow_rules[4] can never match unless the host labels",
		"line 16: action_rules[2] can never match: action_rules[1] (line 15)",
		"line 17: action_rules[3] can never match: action rules do not judge output",
	}
	warnings := p.Lint()
	require.Len(t, warnings, len(want))
	for i, w := range warnings {
		assert.Contains(t, w.String(), want[i])
	}
}
