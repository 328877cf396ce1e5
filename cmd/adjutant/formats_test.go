package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/internal/userdir"
)

// install copies a fixture to where the record of a subject is kept, replacing each old text with its new one.
func install(t *testing.T, fixture, folder, subject string, oldnew ...string) {
	text, err := os.ReadFile(filepath.Join("../../testdata/formats", fixture))
	require.NoError(t, err)
	file := filepath.Join(folder, fmt.Sprintf("%x.json", sha256.Sum256([]byte(subject))))
	require.NoError(t, userdir.WriteFile(file, []byte(strings.NewReplacer(oldnew...).Replace(string(text)))))
}

func TestTheFirstFormatOfKeptLabelsOpens(t *testing.T) {
	ownHome(t)
	state, err := userdir.State()
	require.NoError(t, err)
	project, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	project = filepath.ToSlash(project)
	copied := project + "/copy.txt"
	require.NoError(t, os.WriteFile(copied, []byte("KEY=made-up"), 0o600))
	show := func() string {
		output, _ := exec.Command("adjutant", "run", "--allow-read", project, "-e", fmt.Sprintf("puts File.read(%q)", copied)).CombinedOutput()
		return string(output)
	}
	require.Equal(t, "KEY=made-up\n", show())

	install(t, "v1.label.json", filepath.Join(state, "labels"), copied, "/srv/app", project)
	assert.Contains(t, show(), project+"/.env")
	assert.NotContains(t, show(), "made-up")

	install(t, "v1.label.json", filepath.Join(state, "labels"), copied, "/srv/app", project, `"version":1`, `"version":999`, `"label"`, `"renamed"`)
	assert.Contains(t, show(), "has version 999: upgrade Adjutant")
	assert.NotContains(t, show(), "made-up")
}

func TestTheFirstFormatOfSignInsOpens(t *testing.T) {
	ownHome(t)
	config, err := userdir.Config()
	require.NoError(t, err)
	p := newProvider(t)
	p.issued = 4 // the fixture's refresh token is still good
	install(t, "v1.sign-in.json", filepath.Join(config, "oauth"), p.URL+"/mcp", "http://127.0.0.1:42411", p.URL)
	servers := writeJSON(t, filepath.Join(t.TempDir(), "servers.json"), map[string]any{"mcpServers": map[string]any{"shop": map[string]any{"url": p.URL + "/mcp"}}})
	reply := goAgent(t, "", "--servers", servers, "--on-ask", "allow").ruby(`Shop.header(Name: "Content-Type")`)
	assert.Equal(t, `=> "application/json"`, reply.Text)
}
