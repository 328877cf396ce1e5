package ifc

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/risk"
)

func TestToolSettingsComeFromTheToolAndThenItsServer(t *testing.T) {
	dir := t.TempDir()
	p, err := ParsePolicy("p.yaml", []byte(`
tools:
  - {tool: files/move, trust: false, tags: [writes_files], reversible: No, severity: Error, subjects: [{argument: to, kind: File}]}
  - {tool: files/*, trust: true, root: data, needs_grants: true}
  - {tool: files/about, subjects: []}
`), dir)
	require.NoError(t, err)
	root := filepath.Join(dir, "data")
	settings := func(tool string) ToolSettings {
		s := p.Tool("files", tool)
		s.Root = filepath.FromSlash(s.Root)
		return s
	}
	assert.Equal(t, ToolSettings{
		Profile:  &risk.Profile{Tags: []risk.Tag{risk.WritesFiles}, Reversible: risk.No, Severity: risk.Error},
		Subjects: []ToolSubject{{"to", File}}, Root: root, NeedsGrants: true,
	}, settings("move"))
	assert.Equal(t, ToolSettings{Trusted: true, Root: root, NeedsGrants: true}, settings("read"))
	assert.Equal(t, []ToolSubject{}, settings("about").Subjects)
	assert.Zero(t, p.Tool("other", "move"))
	assert.Zero(t, RejectAll().Tool("files", "move"))
}

func TestMalformedToolEntriesAreRefused(t *testing.T) {
	for entries, want := range map[string]string{
		`{tool: read}`:                             "server/tool or server/*",
		`{tool: a/read_*}`:                         "server/tool or server/*",
		`{tool: a/b}, {tool: a/b}`:                 "already has an entry",
		`{tool: a/b, tags: []}`:                    "every tool call passes the gate",
		`{tool: a/b, severity: Error}`:             "add a tag",
		`{tool: a/b, subjects: [{argument: url}]}`: `needs the key "kind"`,
	} {
		_, err := ParsePolicy("p.yaml", []byte("tools: ["+entries+"]"), ".")
		assert.ErrorContains(t, err, want, entries)
	}
}
