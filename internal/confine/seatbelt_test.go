//go:build unix

package confine

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/vm/effect"
)

func TestASeatbeltProfileDeniesSecretsLast(t *testing.T) {
	dir := canonical(t.TempDir())
	require.NoError(t, os.Mkdir(dir+`/a"b`, 0o755))
	require.NoError(t, os.WriteFile(dir+`/a"b/.env`, nil, 0o600))
	c := &Child{rules: newRules(effect.Bounds{
		Read: []string{dir}, Net: []string{"127.0.0.1:8080", "shop.test"},
		File: func(name string, _ effect.Access, _ io.ReaderAt) effect.FileRuling {
			return effect.FileRuling{Refusal: map[string]string{".env": "it is secret"}[filepath.Base(name)]}
		},
	}, "/bin/cat", "/scratch"), network: &network{}}
	profile, err := c.seatbelt()
	require.NoError(t, err)
	_, after, granted := strings.Cut(profile, `(allow file-read* file-map-executable (subpath "`+dir+`"))`)
	require.True(t, granted)
	assert.Contains(t, after, `(deny file-read-data (subpath "`+dir+`/a\"b/.env"))`)
	assert.Contains(t, after, `(deny file-write-unlink (literal "`+dir+`/a\"b"))`)
	assert.Equal(t, 1, strings.Count(profile, "network-outbound"))
	assert.Contains(t, profile, `(remote tcp "localhost:8080")`)
	assert.NotContains(t, profile, `file-write-times (subpath "`+dir)
}
