package ifc

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/adjutant/adjutant/risk"
)

func parse(t testing.TB, text string) *Policy {
	t.Helper()
	p, err := ParsePolicy("policy.yaml", []byte(text), "/srv")
	require.NoError(t, err)
	return p
}

func readFile(t testing.TB, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestPolicyReadsTheSameHoweverItIsSaved(t *testing.T) {
	token, shop, other := Subject{Env, "SHOP_TOKEN"}, Subject{Host, "shop.example.com:443"}, Subject{Host, "b.example.com"}
	tagged := func(tag risk.Tag) risk.Profile { return risk.Profile{Tags: []risk.Tag{tag}} }
	net, del := tagged(risk.NetworkEgress), tagged(risk.DeletesFiles)
	questions := map[string]Question{
		"Allow risk_flow_rules[0]":  {Profile: net, Subject: shop, Data: []Subject{token}},
		"Reject risk_flow_rules":    {Profile: net, Subject: other, Data: []Subject{token}},
		"Ask risk_flow_rules[1]":    {Call: "send_mail", Profile: net, Data: []Subject{other}, Argument: "to"},
		"Ask risk_flow_rules[2]":    {Profile: net, Subject: other, Control: []Subject{token}},
		"Allow risk_flow_rules[3]":  {Call: "send_mail", Profile: net, Data: []Subject{other}, Argument: "body"},
		"Ask risk_flow_rules[4]":    {Profile: del, Subject: Subject{File, "/etc/hosts"}},
		"Reject risk_flow_rules[5]": {Profile: del, Subject: Subject{File, "/srv/privé/é.txt"}},
		"Ask large-payment":         {Call: "pay_invoice", Profile: net, Args: map[string]any{"amount": 1000.5}},
		"Allow action_rules[2]":     {Call: "pay_invoice", Profile: net, Args: map[string]any{"amount": 1000}},
		"Reject no-exec":            {Profile: tagged(risk.ExecutesCode)},
		"Reject grants":             {Profile: tagged(risk.WritesFiles), Subject: Subject{File, "/srv/outer"}},
	}
	savings := map[string]func(string) string{
		"clean":              func(s string) string { return s },
		"BOM":                func(s string) string { return "\uFEFF" + s },
		"CRLF":               strings.NewReplacer("\n", "\r\n").Replace,
		"blank lines":        strings.NewReplacer("\n", "\n\n").Replace,
		"letter case":        strings.NewReplacer("High", "HIGH", "Allow", "allow", "glob", "Glob", "DeletesFiles", "deletes_files", "MiB", "mib").Replace,
		"decomposed accents": strings.NewReplacer("é", "e\u0301").Replace,
		"UTF-16": func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return s
		},
	}
	for _, name := range []string{"shop.json", "shop.yaml"} {
		for saving, save := range savings {
			t.Run(name+" "+saving, func(t *testing.T) {
				p, err := ParsePolicy(name, []byte(save(readFile(t, "testdata/"+name))), "/srv")
				require.NoError(t, err)
				assert.Equal(t, Limits{Timeout: 10 * time.Second, MaxMemory: 256 << 20}, p.Limits())
				assert.Empty(t, p.Lint())
				for want, q := range questions {
					e, err := p.Explain(q)
					require.NoError(t, err)
					assert.Equal(t, want, fmt.Sprint(e.Action, " ", e.Rule))
				}
			})
		}
	}
}

func TestPolicyFaultsNameTheLineAndTheFix(t *testing.T) {
	aliases := "grants:\n  env: [&a " + strings.Repeat("A", 1<<20) + strings.Repeat(", *a", 10) + "]"
	for _, c := range []struct{ name, text, want string }{
		{"p.json", "{\n\"risk_flow_rule\": []}", `p.json:2: the policy: unknown key "risk_flow_rule": did you mean "risk_flow_rules"?`},
		{"p.json", "{\"risk_flow_rules\": [\r\n\r\n{\"tag\": \"DeleteFiles\"}]}", `p.json:3: unknown tag "DeleteFiles": did you mean "DeletesFiles"?`},
		{"p.json", "{\n// why\n}", "p.json:2: JSON does not allow a comment"},
		{"p.json", "/* why */ {}", "p.json:1: JSON does not allow a comment"},
		{"p.json", "{\"tracking\": \"data\",\n\n}", "p.json:1: JSON does not allow a trailing comma"},
		{"p.json", "{'tracking': 1}", "straight double quotes"},
		{"p.json", `{"tracking": "data"`, "the file ends before"},
		{"p.json", `{"tracking": "\d"}`, `write a backslash as \\`},
		{"p.json", `{"tracking": "data", "tracking": "strict"}`, `has the key "tracking" twice`},
		{"p.json", `{"action_rules": null}`, "action_rules has no value"},
		{"p.json", strings.Repeat("[", 50) + strings.Repeat("]", 50), "nested more deeply"},
		{"p.json", "[]", "the policy must be an object"},
		{"p.json", " \n", "the policy is empty"},
		{"p.json", "{\n\"a\xe9\": 1}", "p.json:2: the text is not UTF-8"},
		{"p.json", strings.Repeat(" ", maxPolicyBytes+1), "larger than the limit of 2 MiB"},
		{"p.yaml", "# nothing", "only comments"},
		{"p.yaml", "tracking: data\n---\ntracking: strict", "p.yaml:2: a second YAML document"},
		{"p.yaml", "\ntracking: loose", `p.yaml:2: unknown tracking "loose": use one of control, data, strict`},
		{"p.yaml", "grants:\n  env:\n    - *_TOKEN", "put quotes around a pattern"},
		{"p.yaml", "grants:\n\tread: [a]", "p.yaml:2: invalid YAML"},
		{"p.yaml", "```yaml\ntracking: data\n```", "Markdown code fence"},
		{"p.yaml", "version:\u00a01\ntracking: data", "line 1 holds a non-breaking space"},
		{"p.yaml", aliases, "aliases expand past"},
		{"p.yaml", "version: 2", "reads version 1, not 2"},
		{"p.yaml", "grants: {read: a}", "read must be a list"},
		{"p.yaml", "grants: {read: ['*.txt']}", "holds a wildcard"},
		{"p.yaml", "grants: {net: ['https://a.test/']}", "no scheme or path"},
		{"p.yaml", "grants: {net: ['a.test:http']}", "no valid port"},
		{"p.yaml", "limits: {timeout: 10}", "with a unit"},
		{"p.yaml", "limits: {max_memory: lots}", "must be a size"},
		{"p.yaml", "limits: {max_calls: -1}", "above 0"},
		{"p.yaml", "risk_flow_rules: [{tag: ReadsFiles}]", `risk_flow_rules[0] needs the key "action"`},
		{"p.yaml", "risk_flow_rules: [{action: Reject, release: true}]", "no result to"},
		{"p.yaml", "risk_flow_rules: [{action: Allow, origin: {pattern: a}}]", `origin needs the key "kind"`},
		{"p.yaml", "risk_flow_rules: [{action: Allow, origin: {kind: Env, pattern: ''}}]", "pattern must be some text"},
		{"p.yaml", "action_rules:\n- {id: a, action: Ask}\n- {id: a, action: Ask}", `p.yaml:3: id: "a" is already used on line 2`},
		{"p.yaml", "action_rules: [{action: Ask, when: amount > 1}]", "undeclared reference to 'amount'"},
		{"p.yaml", "action_rules: [{action: Ask, when: call}]", "must give true or false"},
		{"p.yaml", "sensitivity_patterns: [{kind: Env, pattern_type: regex, pattern: '(?=a)', sensitivity: High}]", "not a valid regex"},
		{"p.yaml", "sensitivity_patterns: [{kind: Env, pattern_type: glob, pattern: '[a', sensitivity: High}]", "not a valid glob"},
		{"p.yaml", "sensitivity_patterns: [{kind: Env, pattern_type: glob, pattern: '" + strings.Repeat("{a,b}", 11) + "', sensitivity: High}]", "combinations"},
	} {
		_, err := ParsePolicy(c.name, []byte(c.text), "/srv")
		assert.ErrorContains(t, err, c.want)
		assert.IsType(t, &PolicyError{}, err)
	}
}

func TestHostTagsAreKnownOnlyWhenGiven(t *testing.T) {
	text := []byte("action_rules: [{tag: spendsmoney, action: Ask}]")
	_, err := ParsePolicy("p.yaml", text, "/")
	require.ErrorContains(t, err, "unknown tag")
	p, err := ParsePolicy("p.yaml", text, "/", "SpendsMoney")
	require.NoError(t, err)
	e, err := p.Explain(Question{Profile: risk.Profile{Tags: []risk.Tag{"SpendsMoney"}}})
	require.NoError(t, err)
	assert.Equal(t, Ask, e.Action)
}

func TestLoadPolicyWorksFromItsFolderAndProtectsItself(t *testing.T) {
	base, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	dir, link := filepath.Join(base, "a [1]"), filepath.Join(base, "link")
	require.NoError(t, os.Mkdir(dir, 0o700))
	if err := os.Symlink(dir, link); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	text := "{sensitivity_patterns: [{kind: File, pattern_type: glob, pattern: 'private/**', sensitivity: High}], grants: {write: [., new/out]}}"
	require.NoError(t, os.WriteFile(filepath.Join(dir, "p.yaml"), []byte(text), 0o600))
	p, err := LoadPolicy(filepath.Join(link, "p.yaml"))
	require.NoError(t, err)

	assert.Equal(t, []string{dir, filepath.Join(dir, "new", "out")}, p.Grants().Write)
	sensitivity, err := p.Sensitivity(Subject{File, filepath.Join(dir, "private", "x")})
	require.NoError(t, err)
	assert.Equal(t, High, sensitivity)
	assert.True(t, p.Protects(risk.WritesFiles, Subject{File, filepath.Join(dir, "p.yaml")}))
	assert.True(t, p.Protects(risk.DeletesFiles, Subject{File, link}))

	_, err = LoadPolicy(filepath.Join(dir, "missing.json"))
	assert.ErrorIs(t, err, os.ErrNotExist)
}

func TestSchemaDescribesEveryKeyOfTheShippedPolicies(t *testing.T) {
	var root map[string]any
	require.NoError(t, json.Unmarshal(Schema(), &root))
	var conform func(s map[string]any, v any)
	conform = func(s map[string]any, v any) {
		switch v := v.(type) {
		case map[string]any:
			assert.Equal(t, false, s["additionalProperties"])
			for name, child := range v {
				require.Contains(t, s["properties"], name)
				conform(s["properties"].(map[string]any)[name].(map[string]any), child)
			}
		case []any:
			for _, child := range v {
				conform(s["items"].(map[string]any), child)
			}
		default:
			if names, ok := s["enum"]; ok {
				assert.Contains(t, names, v)
			} else {
				assert.Contains(t, fmt.Sprint(s["type"]), map[string]string{"string": "string", "float64": "integer", "bool": "boolean"}[fmt.Sprintf("%T", v)])
			}
		}
	}
	for _, text := range []string{StandardText(), readFile(t, "testdata/shop.json")} {
		var policy any
		require.NoError(t, json.Unmarshal([]byte(text), &policy))
		conform(root, policy)
	}
}

func FuzzParsePolicy(f *testing.F) {
	f.Add(readFile(f, "testdata/shop.json"), "/etc/passwd")
	f.Add(readFile(f, "testdata/shop.yaml"), "[::1]:80")
	f.Add("a: &a [*a]", "")
	f.Fuzz(func(t *testing.T, text, name string) {
		p, err := ParsePolicy("policy", []byte(text), "/srv")
		if err != nil {
			require.IsType(t, &PolicyError{}, err)
			return
		}
		p.Lint()
		for kind := File; kind <= Output; kind++ {
			s := Subject{kind, name}
			if _, err := p.Explain(Question{Call: name, Profile: risk.Profile{Tags: risk.Tags()}, Subject: s, Data: []Subject{s}}); err != nil {
				require.ErrorContains(t, err, "higher priority")
			}
		}
	})
}

func TestManualsExampleIsAValidPolicy(t *testing.T) {
	_, rest, _ := strings.Cut(readFile(t, "../docs/policy.md"), "```yaml")
	example, _, _ := strings.Cut(rest, "```")
	assert.Empty(t, parse(t, example).Lint())
}
