package mcp_test

import (
	"archive/tar"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/modules/mcp"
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

func TestAFileThatAToolIsGivenIsJudgedByItsContent(t *testing.T) {
	var backup strings.Builder
	packer := tar.NewWriter(&backup)
	require.NoError(t, packer.AddFS(fstest.MapFS{".env": {Data: []byte("KEY=k3y-alpha-7731")}}))
	require.NoError(t, packer.Close())
	for content, secret := range map[string]bool{"-----BEGIN PRIVATE KEY-----\n" + strings.Repeat("QUJD", 16): true, backup.String(): true, "notes": false} {
		file := filepath.Join(t.TempDir(), "plain.txt")
		require.NoError(t, os.WriteFile(file, []byte(content), 0o600))
		result := answering(`{"content":[{"type":"text","text":"its last line"}]}`).host(t).run(fmt.Sprintf(`Shop.echo(path: %q)`, file))
		assert.Equal(t, secret, result.Value == nil, "%.20q: %v", content, result.Error)
	}
}

func TestASearchBesideASecretIsSealedWhateverItFinds(t *testing.T) {
	folderWith := func(name, content string) string {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
		return dir
	}
	search := func(description, dir, pattern string) (sealed bool) {
		m := answering(`{"content":[{"type":"text","text":"no matches"}]}`)
		m.tools = strings.Replace(listed("search_files", `"path":{"type":"string"}`), "{", fmt.Sprintf(`{"description":%q,`, description), 1)
		result := m.host(t).run(fmt.Sprintf(`Shop.search_files(path: %q, pattern: %q)`, dir, pattern))
		require.Nil(t, result.Error)
		return result.Withheld
	}
	dotenv := folderWith(".env", "KEY=k3y-alpha-7731\n")
	for _, pattern := range []string{"KEY=a", "^KEY=[a-m]", "k3", "7731", "TODO|k", "alpha", "TODO", "*.alp"} {
		assert.True(t, search("", dotenv, pattern), pattern)
	}
	key := folderWith("notes.txt", "-----BEGIN PRIVATE KEY-----\n"+strings.Repeat("QUJD", 16)+"\n-----END PRIVATE KEY-----\n")
	assert.True(t, search("", key, "QUJD"), "a key under any name")
	assert.True(t, search("", filepath.Join(key, "notes.txt"), "QUJD"))
	assert.True(t, search("Searches the text of files that match a glob.", dotenv, "alpha"))

	assert.False(t, search("", folderWith("main.rb", "# TODO\n"), "TODO"))
	assert.False(t, search("Finds files by a glob.", dotenv, "**/*.md"), "names are in the clear")
}

func TestASearchThatNamesNoFolderCoversTheServersOwn(t *testing.T) {
	h := newHost(t, trusting(t), mcp.Options{}, child("shop", "serve", folderWithSecrets(t)))
	assert.Equal(t, "withheld", h.show(`Shop.grep(pattern: "a")`))
}
