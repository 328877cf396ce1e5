package main

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/ifc/audit"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/risk"
)

var kills = flag.Int("kills", 12, "how many writers the crash test kills")

const writerFolder = "ADJUTANT_TEST_WRITER_FOLDER"

func TestMain(m *testing.M) {
	if dir := os.Getenv(writerFolder); dir != "" {
		fmt.Fprintln(os.Stderr, writeUntilKilled(dir, os.Args[1]))
		os.Exit(1)
	}
	os.Exit(m.Run())
}

// writeUntilKilled passes calls through a gate. Each one's effect is a new file.
func writeUntilKilled(dir, name string) error {
	log, policy, err := audit.Attach(ifc.Standard(), filepath.Join(dir, "log"), filepath.Join(dir, "key"))
	if err != nil {
		return err
	}
	g := gate.New(gate.Config{Policy: policy, Recorder: log})
	if err := g.Begin(gate.Run{}); err != nil {
		return err
	}
	for i := range 10_000 { // bounded, in case the test itself dies first
		call := fmt.Sprint(name, "-", i)
		verdict, err := g.Check(context.Background(), gate.Call{Name: call, Profile: risk.Profile{Tags: []risk.Tag{risk.ModifiesData}}})
		if err != nil {
			return err
		}
		if err := verdict.Done(os.WriteFile(filepath.Join(dir, "effects", call), nil, 0o600)); err != nil {
			return err
		}
		if i == 0 {
			fmt.Println("running")
		}
		time.Sleep(50 * time.Microsecond) // lets the other writer in
	}
	return nil
}

func TestKilledWritersLeaveNoEffectWithoutItsEntry(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(5, 6))
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	for round := 0; round < *kills; round += 2 {
		s := newKey(t)
		require.NoError(t, os.Mkdir(filepath.Join(s.dir, "effects"), 0o700))
		var writers []*exec.Cmd
		var outputs []io.Reader
		for _, name := range []string{"a", "b"} {
			writer := exec.CommandContext(t.Context(), self, name)
			writer.Env, writer.Stderr = append(os.Environ(), writerFolder+"="+s.dir), os.Stderr
			out, err := writer.StdoutPipe()
			require.NoError(t, err)
			require.NoError(t, writer.Start())
			writers, outputs = append(writers, writer), append(outputs, out)
		}
		for _, out := range outputs {
			_, err := bufio.NewReader(out).ReadString('\n')
			require.NoError(t, err)
		}
		for _, writer := range writers {
			time.Sleep(time.Duration(random.IntN(5000)) * time.Microsecond)
			require.NoError(t, writer.Process.Kill())
			require.Error(t, writer.Wait())
		}
		// A kill seldom splits one short write, so some rounds add what a power cut would leave.
		if round%4 == 0 {
			data, err := os.ReadFile(s.log)
			require.NoError(t, err)
			s.save(t, "log", string(data)+string(data[:1+random.IntN(300)]))
		}
		requireRecovery(t, s)
	}
}

func requireRecovery(t *testing.T, s *sample) {
	log, err := audit.Open(s.log, s.key)
	require.NoError(t, err)
	require.NoError(t, log.Close())
	data, err := os.ReadFile(s.log)
	require.NoError(t, err)
	require.Contains(t, s.run(string(data), "--head", s.log+audit.HeadSuffix), "0 - is valid")

	decided := map[string]bool{}
	for e, err := range audit.Entries(strings.NewReader(string(data))) {
		require.NoError(t, err)
		if e.Decision != nil {
			decided[e.Decision.Call] = true
		}
	}
	effects, err := os.ReadDir(filepath.Join(s.dir, "effects"))
	require.NoError(t, err)
	require.NotEmpty(t, effects)
	for _, effect := range effects {
		assert.True(t, decided[effect.Name()], "%s happened without an entry", effect.Name())
	}
}
