package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestAServerThatCannotWriteIsNotHealthy(t *testing.T) {
	t.Parallel()
	a := newSQLite(t).start().owner("a")
	limitFiles := func(size uint64) {
		require.NoError(t, unix.Prlimit(a.process.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil))
	}
	agent := a.agent("writer", "")
	a.get("/healthz")
	limitFiles(1)
	a.want(503, "GET", "/healthz", nil)
	a.want(503, "PUT", "/v1/agents/"+agent+"/file?path=x", []byte("x"))
	limitFiles(unix.RLIM_INFINITY)
	a.get("/healthz")
	assert.Equal(t, false, a.run(agent, `File.exist?("x")`).at("result.value"))
	a.evidenceHolds()
}

func TestAServerThatCannotGetTheDatabasesLockIsNotHealthy(t *testing.T) {
	t.Parallel()
	d := newSQLite(t)
	a, db := d.start("--lease", "1s").as(""), d.connect()
	defer db.Close()
	holder, err := db.Begin()
	require.NoError(t, err)
	_, err = holder.Exec(`DELETE FROM instances`)
	require.NoError(t, err)
	d.eventually("it says so", func() bool { return a.do("GET", "/healthz", nil).status == 503 })
	require.NoError(t, holder.Rollback())
	a.until("/healthz", func(reply) bool { return true })
}
