package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCheckNoticesEachDisagreement(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.rb")
	require.NoError(t, os.WriteFile(file, []byte("1 + 2"), 0o600))
	for s, want := range map[sample]bool{
		{Tree: "(+ 1 2)"}:                     true,
		{From: 2, To: 3, Refusal: "no"}:       true,
		{Tree: "(- 1 2)"}:                     false,
		{Refusal: "no"}:                       false,
		{From: 2, To: 3, Tree: "(Seq [1 2])"}: false,
	} {
		s.File = file
		got, err := s.check()
		require.NoError(t, err)
		assert.Equal(t, want, got, s)
	}
}

func TestNoFilesIsAnError(t *testing.T) {
	assert.ErrorContains(t, run([]string{t.TempDir()}, 0, 1), "nothing to check")
}
