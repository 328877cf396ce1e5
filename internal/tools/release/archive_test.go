package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var packed = []file{{"adjutant", 0o755, []byte("program")}, {"docs/cli.md", 0o644, []byte("page")}}

func TestATarKeepsItsCommandsExecutable(t *testing.T) {
	name, data, err := pack("release", "linux", packed)
	require.NoError(t, err)
	assert.Equal(t, "release.tar.gz", name)
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	require.NoError(t, err)
	r := tar.NewReader(unzipped)
	for _, want := range packed {
		header, err := r.Next()
		require.NoError(t, err)
		content, err := io.ReadAll(r)
		require.NoError(t, err)
		assert.Equal(t, file{"release/" + want.name, want.mode, want.data}, file{header.Name, fs.FileMode(header.Mode), content})
	}
}

func TestWindowsGetsAZip(t *testing.T) {
	name, data, err := pack("release", "windows", packed)
	require.NoError(t, err)
	assert.Equal(t, "release.zip", name)
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	page, err := fs.ReadFile(r, "release/docs/cli.md")
	require.NoError(t, err)
	assert.Equal(t, "page", string(page))
}

func TestAnUnknownPlatformIsNamed(t *testing.T) {
	assert.ErrorContains(t, release(t.TempDir(), []string{"plan9/386"}), `"plan9/386" is not one of`)
}
