package mcp_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAResultThatRepeatsASecretFileIsSealed(t *testing.T) {
	const value = "k3y-alpha-7731"
	dir := t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "app", "production"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "app", ".env"), []byte("MODE=production\nKEY="+value+"\n"), 0o600))
	for text, sealed := range map[string]bool{
		"app/.env:2:KEY=" + value: true,
		value:                     true,
		"-----BEGIN PRIVATE KEY-----\n" + strings.Repeat("QUJD", 16): true,
		"[FILE] .env\n[DIR] production":                              false,
		`main.rb:1:ENV["KEY"]`:                                       false,
	} {
		for _, failed := range []bool{false, true} {
			h := answering(fmt.Sprintf(`{"isError":%v,"content":[{"type":"text","text":%q}]}`, failed, text)).host(t)
			h.run(fmt.Sprintf(`found = begin; Shop.echo(path: %q); rescue MCP::ToolError; $!; end; nil`, dir))
			released := len(h.asks) > 0 && h.asks[len(h.asks)-1].Result != nil
			assert.Equal(t, sealed, released || h.run(`found`).Withheld, "%s, failed %v", text, failed)
		}
	}
}

func TestASearchThatCouldProbeASecretIsSealedWhateverItFinds(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, ".env"), []byte("KEY=k3y-alpha-7731\n"), 0o600))
	for pattern, sealed := range map[string]bool{
		"KEY=a": true, "^KEY=[a-m]": true, "k3": true, "7731": true, "TODO|k": true,
		"TODO": false, "TODO|FIXME": false, "def total": false, "**/*.md": false, "config.json": false,
	} {
		h := answering(`{"content":[{"type":"text","text":"no matches"}]}`).host(t)
		assert.Equal(t, sealed, h.run(fmt.Sprintf(`Shop.echo(path: %q, pattern: %q)`, dir, pattern)).Withheld, pattern)
	}
}
