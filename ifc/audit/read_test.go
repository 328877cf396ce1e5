package audit

import (
	"bytes"
	"context"
	"flag"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/risk"
)

var update = flag.Bool("update", false, "rewrite the fixtures; do so only with a new format version")

const shopPolicy = `
sensitivity_patterns:
- {kind: Env, pattern: SHOP_TOKEN, sensitivity: High}
- {kind: Host, pattern_type: glob, pattern: "*", sensitivity: Elevated}
risk_flow_rules:
- {origin: {kind: Env}, subject: {kind: Host, pattern: shop.test}, action: Allow, release: true}
- {sensitivity: High, action: Reject}
- {tag: DeletesFiles, action: Ask}
- {action: Allow}
extends: none
grants: {read: [/srv], write: [/srv/out], delete: [/srv], net: ["*"], env: [SHOP_TOKEN, MODE, HOME]}
`

func try(g *gate.Gate, line int, name string, tag risk.Tag, subject ifc.Subject, named, data gate.Label) bool {
	verdict, err := g.Check(context.Background(), gate.Call{Name: name, Site: ifc.Site{File: "shop.rb", Line: line}, Effects: []gate.Effect{{
		Tags: []risk.Tag{tag}, Subject: subject, SubjectLabel: named, Data: []gate.Argument{{Name: "data", Label: data}},
	}}})
	return err == nil && verdict.Done(nil) == nil
}

func file(name string) ifc.Subject { return ifc.Subject{Kind: ifc.File, Name: name} }
func host(name string) ifc.Subject { return ifc.Subject{Kind: ifc.Host, Name: name} }

// shop makes the calls of a small script, and says which were allowed.
func shop(t *testing.T, policyText string, recorder ifc.Recorder, answer ifc.Answer) (*gate.Gate, []bool) {
	policy, err := ifc.ParsePolicy("policy", []byte(policyText), "/")
	require.NoError(t, err)
	g := gate.New(gate.Config{Policy: policy, Recorder: recorder, Decide: func(context.Context, ifc.Request) ifc.Decision {
		return ifc.Decision{Answer: answer, By: "operator"}
	}})
	require.NoError(t, g.Begin(gate.Run{Script: "shop.rb", Source: "…", Assessment: func() any { return map[string]string{"severity": "Error"} }}))
	source := func(line int, s ifc.Subject) gate.Label {
		l, err := g.Source(s, ifc.Site{File: "shop.rb", Line: line})
		require.NoError(t, err)
		return l
	}
	source(1, ifc.Subject{Kind: ifc.Env, Name: "MODE"})
	token, page := source(1, ifc.Subject{Kind: ifc.Env, Name: "SHOP_TOKEN"}), source(2, host("shop.test:443"))
	allowed := []bool{
		try(g, 2, "Net::HTTP.get", risk.NetworkEgress, host("shop.test:443"), 0, token),
		try(g, 3, "File.read", risk.ReadsFiles, file("/srv/\x1b[2J\n/test.key"), 0, 0),
		try(g, 4, "File.write", risk.WritesFiles, file("/srv/out/named-by-page"), page, page),
		try(g, 5, "Net::HTTP.post", risk.NetworkEgress, host("other.test:443"), 0, token),
	}
	g.Raise(page, ifc.Site{File: "shop.rb", Line: 6})
	allowed = append(allowed, try(g, 7, "File.delete", risk.DeletesFiles, file("/srv/old"), 0, 0))
	g.End("ok")
	require.NoError(t, g.Lower("new conversation"))
	return g, allowed
}

func TestVersionOneStillReads(t *testing.T) {
	if *update {
		os.Remove("testdata/v1.log")
		shop(t, shopPolicy, open(t, "testdata/v1.log"), ifc.Once)
		var timeline, bundle bytes.Buffer
		require.NoError(t, Show(&timeline, bytes.NewReader(read(t, "testdata/v1.log")), Filter{}))
		require.NoError(t, Export(&bundle, "testdata/v1.log", testKey))
		require.NoError(t, os.WriteFile("testdata/v1.txt", timeline.Bytes(), 0o644))
		require.NoError(t, os.WriteFile("testdata/v1.bundle", bundle.Bytes(), 0o644))
	}
	log := string(read(t, "testdata/v1.log"))
	for name, text := range map[string]string{
		"log": log, "bundle": string(read(t, "testdata/v1.bundle")),
		"saved by an editor": bom + strings.ReplaceAll(log, "\n", "\r\n\r\n"), "being written": log + `{"v":1,"se`,
	} {
		var timeline strings.Builder
		require.NoError(t, Show(&timeline, strings.NewReader(text), Filter{}), name)
		assert.Empty(t, cmp.Diff(string(read(t, "testdata/v1.txt")), timeline.String()), name)
		assert.NotContains(t, timeline.String(), "\x1b")
	}
	assert.ErrorContains(t, Show(io.Discard, strings.NewReader(strings.Replace(log, "/srv/old", "/srv/new", 1)), Filter{}), "was altered")
	assert.ErrorContains(t, Show(io.Discard, strings.NewReader(strings.Replace(log, `"v":1`, `"v":2`, 1)), Filter{}), "format version 2")
	assert.ErrorIs(t, Show(io.Discard, strings.NewReader("\n"), Filter{}), errEmpty)
	assert.ErrorContains(t, Export(io.Discard, "testdata/v1.bundle", testKey), "already a bundle")
	assert.ErrorContains(t, Export(io.Discard, "testdata/v1.log", otherKey), "another key")
}

func TestFilters(t *testing.T) {
	entries := chain(t, "testdata/v1.log")
	for filter, want := range map[Filter]int{
		{}: 12, {Run: strings.ToLower(entries[0].Run[:4])}: 12, {Run: "0"}: 0,
		{Outcome: ifc.Rejected}: 1, {Asked: true}: 1, {Call: "File."}: 3, {Subject: "SHOP_TOKEN"}: 2,
		{Call: "HTTP", Outcome: ifc.Allowed}:       1,
		{Since: entries[11].Time.Add(time.Second)}: 0, {Until: entries[0].Time}: 1,
	} {
		got := 0
		for i := range entries {
			if filter.selects(&entries[i]) {
				got++
			}
		}
		assert.Equal(t, want, got, "%+v", filter)
	}
}

func TestDraftAllowsWhatTheLogShowsAndNoMore(t *testing.T) {
	path := tempLog(t)
	_, want := shop(t, shopPolicy, open(t, path), ifc.Once)
	require.Equal(t, []bool{true, true, true, false, true}, want)
	assert.NotContains(t, string(read(t, path)), "named-by-page")

	text, notes, err := Draft(bytes.NewReader(read(t, path)))
	require.NoError(t, err)
	require.Len(t, notes, 3)
	assert.Contains(t, notes[0], "File.delete was approved when asked")
	assert.Contains(t, notes[1], "was refused the secret SHOP_TOKEN, and stays refused")
	assert.Contains(t, notes[2], "keeps the whole write grant")

	g, got := shop(t, string(text), nil, ifc.Deny)
	assert.Equal(t, want, got, "%s", text)
	assert.Empty(t, g.Policy().Lint())
	assert.Equal(t, []string{"MODE", "SHOP_TOKEN"}, g.Policy().Grants().Env)

	require.NoError(t, g.Begin(gate.Run{}))
	token, err := g.Source(ifc.Subject{Kind: ifc.Env, Name: "SHOP_TOKEN"}, ifc.Site{})
	require.NoError(t, err)
	assert.False(t, try(g, 1, "File.delete", risk.DeletesFiles, file("/srv/other"), 0, 0))
	assert.False(t, try(g, 1, "Net::HTTP.post", risk.NetworkEgress, host("shop.test:443"), 0, 0))
	assert.False(t, try(g, 1, "File.write", risk.WritesFiles, file("/srv/out/x"), 0, token))
	assert.True(t, g.Barred(token))
}

func TestDraftBindsASecretToItsOnlyHost(t *testing.T) {
	// send reports whether a policy lets the token go to the last of the hosts.
	send := func(text string, recorder ifc.Recorder, hosts ...string) (allowed bool) {
		policy, err := ifc.ParsePolicy("policy", []byte(text), "/")
		require.NoError(t, err)
		g := gate.New(gate.Config{Policy: policy, Recorder: recorder})
		require.NoError(t, g.Begin(gate.Run{}))
		token, err := g.Source(ifc.Subject{Kind: ifc.Env, Name: "SHOP_TOKEN"}, ifc.Site{})
		require.NoError(t, err)
		for _, name := range hosts {
			_, err := g.Check(t.Context(), gate.Call{Name: "Net::HTTP.get", Effects: []gate.Effect{{
				Tags: []risk.Tag{risk.NetworkEgress}, Subject: host(name), Secure: true, Data: []gate.Argument{{Label: token}},
			}}})
			allowed = err == nil
		}
		g.End("ok")
		return allowed
	}
	drafted := func(policy string, hosts ...string) string {
		path := tempLog(t)
		send(policy, open(t, path), hosts...)
		text, _, err := Draft(bytes.NewReader(read(t, path)))
		require.NoError(t, err)
		return string(text)
	}
	const unbound = `grants: {net: ["*"], env: [SHOP_TOKEN]}`
	for _, policy := range []string{unbound, `secrets: {SHOP_TOKEN: [shop.test]}`} {
		text := drafted(policy, "shop.test:443")
		assert.Contains(t, text, `"secrets": {"SHOP_TOKEN":["shop.test:443"]}`)
		assert.True(t, send(text, nil, "shop.test:443"), text)
		assert.False(t, send(text, nil, "other.test:443"), text)
	}
	assert.NotContains(t, drafted(unbound, "shop.test:443", "other.test:443"), `"secrets":`)
}
