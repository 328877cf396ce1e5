package audit

import (
	"bytes"
	"crypto"
	"crypto/ed25519"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/risk"
)

var (
	testKey  = ed25519.NewKeyFromSeed(bytes.Repeat([]byte{1}, ed25519.SeedSize))
	otherKey = ed25519.NewKeyFromSeed(bytes.Repeat([]byte{2}, ed25519.SeedSize))
	started  = ifc.Event{Type: ifc.StartEvent, Script: "a.rb"}
)

func open(t testing.TB, path string) *Log {
	t.Helper()
	l, err := Open(path, testKey)
	require.NoError(t, err)
	t.Cleanup(func() { l.Close() })
	return l
}

func tempLog(t testing.TB) string { return filepath.Join(t.TempDir(), "audit.log") }

func read(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

// chain reads a log, and requires each entry to follow the one before.
func chain(t *testing.T, path string) []Entry {
	var all []Entry
	var previous Entry
	for e, err := range Entries(bytes.NewReader(read(t, path))) {
		require.NoError(t, err)
		require.Equal(t, previous.Hash, e.Prev)
		require.Equal(t, previous.Seq+1, e.Seq)
		require.True(t, signedBy(testKey, e.Hash, e.Sig))
		all, previous = append(all, e), e
	}
	return all
}

func TestWritersTakeTurns(t *testing.T) {
	path := tempLog(t)
	a, b := open(t, path), open(t, path)
	long := ifc.Event{Type: ifc.StartEvent, Assessment: strings.Repeat("x", 3*tailWindow)}
	require.NoError(t, errors.Join(a.Record(started), b.Record(long), a.Record(started), b.Record(started)))
	assert.Len(t, chain(t, path), 4)
}

func TestTornEntryIsRecordedWhereverItWasCut(t *testing.T) {
	path := tempLog(t)
	l := open(t, path)
	require.NoError(t, errors.Join(l.Record(started), l.Record(ifc.Event{Type: ifc.StartEvent, Assessment: strings.Repeat("x", 3*tailWindow)}), l.Close()))
	whole := read(t, path)
	first := bytes.IndexByte(whole, '\n') + 1
	for _, cut := range []int{1, 40, first - 2, first - 1, first, first + 3, first + 200, len(whole) - 2, len(whole) - 1} {
		// A writer that dies in an entry has not moved the head past it.
		path := tempLog(t)
		require.NoError(t, open(t, path).Close())
		require.NoError(t, os.WriteFile(path, whole[:cut], 0o600))
		l := open(t, path)
		require.NoError(t, errors.Join(l.Record(started), l.Close()))

		kept := bytes.Count(whole[:cut+1], []byte("\n")) // an entry that lacks only its line end is whole
		fragment := whole[min(bytes.LastIndexByte(whole[:cut+1], '\n')+1, cut):cut]
		entries := chain(t, path)
		assert.True(t, bytes.HasPrefix(read(t, path), whole[:cut-len(fragment)]), "cut at %d", cut)
		assert.True(t, bytes.HasSuffix(read(t, path), []byte("\"}\n")), "cut at %d", cut)
		if len(fragment) == 0 {
			assert.Len(t, entries, kept+1, "cut at %d", cut)
			continue
		}
		require.Len(t, entries, kept+2, "cut at %d", cut)
		assert.Equal(t, &Torn{len(fragment), hashOf(fragment), fragment[:min(len(fragment), maxTornBytes)]}, entries[kept].Torn)
	}
}

func TestALogOfTheFirstReleaseGoesOn(t *testing.T) {
	path, old := tempLog(t), read(t, "testdata/v1.log")
	require.NoError(t, os.WriteFile(path, old, 0o600))
	l := open(t, path)
	require.NoError(t, errors.Join(l.Record(started), l.Close()))
	assert.Len(t, chain(t, path), bytes.Count(old, []byte("\n"))+1)
	require.NoError(t, os.WriteFile(path, old, 0o600))
	_, err := Open(path, testKey)
	assert.ErrorIs(t, err, ErrCutShort)
}

func TestOpenLeavesOtherFilesAlone(t *testing.T) {
	for _, text := range []string{"notes", "notes\n", "notes\n{\"v\":1"} {
		path := tempLog(t)
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		_, err := Open(path, testKey)
		assert.ErrorContains(t, err, "it is not a")
		assert.Equal(t, text, string(read(t, path)))
	}
	path := tempLog(t)
	require.NoError(t, open(t, path).Record(started))
	_, err := Open(path, otherKey)
	assert.ErrorContains(t, err, "signed with another key")
	_, err = Open(path, nil)
	assert.ErrorContains(t, err, "needs a signer")
}

// A service signs through the interface alone, as a key service would.
type service struct {
	signsWith ed25519.PrivateKey
	err       error
}

func (s *service) Public() crypto.PublicKey { return testKey.Public() }

func (s *service) Sign(r io.Reader, message []byte, opts crypto.SignerOpts) ([]byte, error) {
	sig, _ := s.signsWith.Sign(r, message, opts)
	return sig, s.err
}

func TestCallIsRefusedWhenTheLogCannotBeWritten(t *testing.T) {
	for want, spoil := range map[string]func(path string, l *Log, s *service) error{
		"signing failed":      func(_ string, _ *Log, s *service) error { s.err = io.ErrClosedPipe; return nil },
		"does not match":      func(_ string, _ *Log, s *service) error { s.signsWith = otherKey; return nil },
		"cut short":           func(path string, _ *Log, _ *service) error { return os.Truncate(path, 0) },
		"moved or deleted":    func(path string, _ *Log, _ *service) error { return os.Remove(path) },
		"file already closed": func(_ string, l *Log, _ *service) error { return l.Close() },
	} {
		if want == "moved or deleted" && runtime.GOOS == "windows" {
			continue // an open file cannot be deleted there
		}
		path, signer := tempLog(t), &service{signsWith: testKey}
		l, err := Open(path, signer)
		require.NoError(t, err)
		g := gate.New(gate.Config{Policy: ifc.Standard(), Recorder: l})
		call := gate.Call{Name: "save", Profile: risk.Profile{Tags: []risk.Tag{risk.ModifiesData}}}
		require.NoError(t, g.Begin(gate.Run{}))
		_, err = g.Check(t.Context(), call)
		require.NoError(t, err)
		require.Len(t, chain(t, path), 2, "the decision is in the file before the effect")

		require.NoError(t, spoil(path, l, signer))
		_, err = g.Check(t.Context(), call)
		assert.ErrorContains(t, err, want)
		l.Close()
	}
}

func TestKeysAndAttach(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	dir := t.TempDir()
	key, log := filepath.Join(dir, "key"), filepath.Join(dir, "log")
	require.NoError(t, GenerateKey(key))
	before := read(t, key)
	assert.ErrorContains(t, GenerateKey(key), "never overwritten")
	assert.Equal(t, before, read(t, key))
	if info, err := os.Stat(key); assert.NoError(t, err) && runtime.GOOS != "windows" {
		assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
	}
	_, err := LoadKey(key + ".pub")
	assert.ErrorContains(t, err, "is a public key")

	require.NoError(t, os.WriteFile(key, []byte(bom+strings.ReplaceAll(string(before), "\n", "\r\n")), 0o600))
	l, policy, err := Attach(ifc.Standard(), log, key)
	require.NoError(t, err)
	defer l.Close()
	assert.True(t, policy.Protects(risk.ReadsFiles, ifc.Subject{Kind: ifc.File, Name: key}))
	assert.True(t, policy.Protects(risk.WritesFiles, ifc.Subject{Kind: ifc.File, Name: log}))
	_, err = LoadKey(log)
	assert.ErrorContains(t, err, "is not an Ed25519 private key")
}

// BenchmarkLoggedDecision covers the decision, its flush to disk, and the effect's outcome.
func BenchmarkLoggedDecision(b *testing.B) {
	g := gate.New(gate.Config{Policy: ifc.Standard(), Recorder: open(b, tempLog(b))})
	require.NoError(b, g.Begin(gate.Run{}))
	call := gate.Call{Name: "save", Profile: risk.Profile{Tags: []risk.Tag{risk.ModifiesData}}}
	for b.Loop() {
		verdict, err := g.Check(b.Context(), call)
		if err = errors.Join(err, verdict.Done(nil)); err != nil {
			b.Fatal(err)
		}
	}
}
