package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A Go sample has a test beside it. Any other script is run by testdata/samples.txtar.
func TestEverySampleIsTested(t *testing.T) {
	commands, err := os.ReadFile("testdata/samples.txtar")
	require.NoError(t, err)
	for _, pattern := range []string{"*/*.rb", "*/*.go", "*/*/*.go"} {
		files, err := filepath.Glob(repository + "/samples/" + pattern)
		require.NoError(t, err)
		require.NotEmpty(t, files)
		for _, file := range files {
			tests, err := filepath.Glob(filepath.Join(filepath.Dir(file), "*_test.go"))
			require.NoError(t, err)
			assert.True(t, len(tests) > 0 || strings.Contains(string(commands), filepath.Base(file)), "no test runs %s", file)
		}
	}
}
