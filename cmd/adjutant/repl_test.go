package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAJournalServesOneReplAtATime(t *testing.T) {
	dir := t.TempDir()
	key, journal := filepath.Join(dir, "key"), filepath.Join(dir, "journal")
	require.NoError(t, os.WriteFile(key, []byte("0123456789abcdef"), 0o600))
	repl := func() *exec.Cmd { return exec.Command("adjutant", "repl", "--key", key, "--journal", journal) }
	enter := func(entry string) string {
		command := repl()
		command.Stdin = strings.NewReader(entry)
		output, _ := command.CombinedOutput()
		return string(output)
	}

	first := repl()
	entries, err := first.StdinPipe()
	require.NoError(t, err)
	values, err := first.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, first.Start())
	fmt.Fprintln(entries, "a = 1")
	_, err = bufio.NewReader(values).ReadString('\n')
	require.NoError(t, err)
	assert.Contains(t, enter("a = 2"), "is in use by another repl")

	require.NoError(t, entries.Close())
	require.NoError(t, first.Wait())
	assert.Equal(t, "=> 1\n", enter("a"))
	assert.NoFileExists(t, journal+".lock")
}
