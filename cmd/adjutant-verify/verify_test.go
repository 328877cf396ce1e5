package main

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"flag"
	"fmt"
	"go/build"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/ifc/audit"
)

var entryCount = flag.Int("entries", 4000, "how many entries the memory test verifies")

// A sample is a key and a log of five entries, as the real writer makes them.
type sample struct {
	dir, log, publicPath string
	key                  ed25519.PrivateKey
	lines                []string
}

func newKey(t *testing.T) *sample {
	s := &sample{dir: t.TempDir()}
	s.log, s.publicPath = filepath.Join(s.dir, "log"), filepath.Join(s.dir, "key.pub")
	require.NoError(t, audit.GenerateKey(filepath.Join(s.dir, "key")))
	signer, err := audit.LoadKey(filepath.Join(s.dir, "key"))
	require.NoError(t, err)
	s.key = signer.(ed25519.PrivateKey)
	return s
}

func newSample(t *testing.T) *sample {
	s := newKey(t)
	log, err := audit.Open(s.log, s.key)
	require.NoError(t, err)
	for i := range 5 {
		require.NoError(t, log.Record(ifc.Event{Type: ifc.StartEvent, Script: fmt.Sprintf("script%d.rb", i+1)}))
	}
	require.NoError(t, log.Close())
	data, err := os.ReadFile(s.log)
	require.NoError(t, err)
	s.lines = slices.Collect(strings.Lines(string(data)))
	return s
}

// with gives the log with one entry, counted from 1, replaced.
func (s *sample) with(seq int, line string) string {
	return strings.Join(slices.Concat(s.lines[:seq-1], []string{line}, s.lines[seq:]), "")
}

func (s *sample) save(t *testing.T, name, text string) string {
	path := filepath.Join(s.dir, name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// run gives the exit status and all that was printed.
func (s *sample) run(text string, args ...string) string {
	var out strings.Builder
	status := run(append([]string{"--key", s.publicPath, "-"}, args...), strings.NewReader(text), &out, &out, nil)
	return fmt.Sprint(status, " ", out.String())
}

// sealed follows the manual, and not the writer's code.
func sealed(body string, key ed25519.PrivateKey) (line, hash string) {
	hash = fmt.Sprintf("%x", sha256.Sum256([]byte(body)))
	sig := base64.StdEncoding.EncodeToString(ed25519.Sign(key, []byte("adjutant-audit-v1:"+hash)))
	return fmt.Sprintf(`%s,"hash":%q,"sig":%q}`+"\n", body, hash, sig), hash
}

func hashIn(line string) string {
	return line[strings.LastIndex(line, beforeHash)+len(beforeHash):][:hashLetters]
}

func resealed(line string, key ed25519.PrivateKey) string {
	line, _ = sealed(line[:strings.LastIndex(line, `,"hash":`)], key)
	return line
}

func TestEachCheckCatchesExactlyItsOwnTampering(t *testing.T) {
	s := newSample(t)
	tamperings := map[string]string{
		"altered content": s.with(3, strings.Replace(s.lines[2], "script3", "scriptX", 1)),
		"bad signature":   s.with(3, resealed(s.lines[2], newKey(t).key)),
		"broken link":     s.with(3, ""),
	}
	require.Len(t, allChecks, len(tamperings))
	for failure, text := range tamperings {
		assert.Contains(t, s.run(text), "1 adjutant-verify: - FAILED: entry 3 (line 3): "+failure)
		for off, c := range allChecks {
			v := verifier{key: s.key.Public().(ed25519.PublicKey), checks: slices.Delete(slices.Clone(allChecks), off, off+1)}
			v.heads = []head{{1, hashIn(s.lines[0]), true}}
			missed := v.verify(strings.NewReader(text)) == nil
			assert.Equal(t, strings.HasPrefix(c.failure, failure), missed, "%s, without the check for %s", failure, c.failure)
		}
	}
}

func TestEntryRewrittenWithTheRealKey(t *testing.T) {
	s := newSample(t)
	rewritten := func(seq int) string {
		return s.with(seq, resealed(strings.Replace(s.lines[seq-1], ".rb", ".txt", 1), s.key))
	}
	assert.Contains(t, s.run(rewritten(3)), "entry 4 (line 4): broken link")

	// The last entry has no successor, so only a head kept elsewhere shows it.
	assert.Contains(t, s.run(rewritten(5), "--head", s.save(t, "earlier", s.lines[3])), "0 - is valid")
	assert.Contains(t, s.run(rewritten(5), "--head", s.save(t, "head", s.lines[4])), "entry 5 (line 5): it is not the entry that the head names")
}

func TestNoSingleByteCanChange(t *testing.T) {
	s := newSample(t)
	for i := range len(s.lines[0]) {
		line := []byte(s.lines[0])
		line[i] ^= 1
		require.Contains(t, s.run(string(line)), "1 adjutant-verify: - FAILED: entry 1", "byte %d", i)
	}
}

func TestHeadsAndBundles(t *testing.T) {
	s := newSample(t)
	head, err := audit.Head(s.log, s.key)
	require.NoError(t, err)
	headPath, whole, short := s.save(t, "head", string(head)), strings.Join(s.lines, ""), s.with(5, "")
	assert.Contains(t, s.run(short), "1 adjutant-verify: - FAILED: no head")
	assert.Contains(t, s.run(whole, "--head", headPath), "reaches the signed head at entry 5")
	assert.Contains(t, s.run(short, "--head", headPath), "1 adjutant-verify: - FAILED: cut short: the head names entry 5, but the log has 4")
	assert.Contains(t, s.run(short, "--head", s.save(t, "forged", strings.Replace(string(head), `"seq":5`, `"seq":4`, 1))), "altered content")
	assert.Contains(t, s.run(short, "--head", s.log), "several lines")
	assert.Contains(t, s.run(short, "--head", ""), "give a file")

	var bundle, unsigned bytes.Buffer
	require.NoError(t, audit.Export(&bundle, s.log, s.key))
	require.NoError(t, audit.Export(&unsigned, s.log, nil))
	assert.Contains(t, s.run(bundle.String()), "reaches the signed head at entry 5")
	assert.Contains(t, s.run(unsigned.String()), "reaches the signed head at entry 5")
	var remade bytes.Buffer
	require.NoError(t, audit.Export(&remade, s.save(t, "short", short), nil))
	assert.Contains(t, s.run(remade.String()), "FAILED: no head")
	assert.Contains(t, s.run(strings.TrimSuffix(bundle.String(), s.lines[4])), "cut short")
	assert.Contains(t, s.run(short, "--head", s.save(t, "bundle", bundle.String())), "cut short")
	assert.Contains(t, newKey(t).run(bundle.String()), "made for another key")
}

func TestACutShowsByDefault(t *testing.T) {
	s := newKey(t)
	t.Setenv("XDG_STATE_HOME", filepath.Join(s.dir, "state"))
	attach := func() error {
		log, _, err := audit.Attach(ifc.Standard(), s.log, filepath.Join(s.dir, "key"))
		if err != nil {
			return err
		}
		return errors.Join(log.Record(ifc.Event{Type: ifc.StartEvent}), log.Record(ifc.Event{Type: ifc.EndEvent}), log.Close())
	}
	verify := func() string {
		var out strings.Builder
		return fmt.Sprint(run([]string{"--key", s.publicPath, s.log}, nil, &out, &out, nil), " ", out.String())
	}
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(s.dir, name))
		require.NoError(t, err)
		return string(text)
	}
	require.NoError(t, attach())
	oneRun, oldHead := read("log"), read("log.head")
	var earlier bytes.Buffer
	require.NoError(t, audit.Export(&earlier, s.log, nil))
	require.NoError(t, attach())
	whole, head := read("log"), read("log.head")
	assert.Contains(t, s.run(whole), "0 - is valid", "a copy is checked against the state folder")
	assert.Contains(t, s.run(earlier.String()), "0 - is valid", "a bundle stands by itself")
	assert.Contains(t, s.run(oneRun), "FAILED: cut short")

	for _, cut := range []struct{ log, head string }{{oneRun, head}, {"", head}, {whole[:len(whole)-9], head}, {oneRun, ""}, {oneRun, oldHead}} {
		s.save(t, "log", cut.log)
		s.save(t, "log.head", cut.head)
		assert.ErrorIs(t, attach(), audit.ErrCutShort)
		assert.Equal(t, cut.log, read("log"))
		assert.Contains(t, verify(), "FAILED")
	}
	require.NoError(t, errors.Join(os.RemoveAll(filepath.Join(s.dir, "state")), os.Remove(s.log+".head")))
	assert.ErrorContains(t, attach(), "has lost its head")
	s.save(t, "log.head", strings.SplitAfter(oneRun, "\n")[1])
	assert.ErrorContains(t, attach(), "has lost its head")
	assert.Contains(t, verify(), "FAILED: no head")

	s.save(t, "log.head", head)
	require.NoError(t, os.Remove(s.log))
	require.NoError(t, attach())
	assert.Contains(t, verify(), "It took the place of a log of 4 entries")
}

func TestWhatIsAndIsNotValid(t *testing.T) {
	s := newSample(t)
	whole := strings.Join(s.lines, "")
	for text, want := range map[string]string{
		whole: "0 - is valid: 5 entries",
		bom + strings.ReplaceAll(whole, "\n", "\r\n\r\n"): "0 - is valid: 5 entries",
		strings.TrimSpace(whole):                          "0 - is valid: 5 entries",
		"":                                                "but the log has 0",
		"\n\n":                                            "but the log has 0",
		"hello\n":                                         "entry 1 (line 1): altered content",
		s.with(1, ""):                                     "entry 1 (line 1): broken link",
		whole + s.lines[4]:                                "entry 6 (line 6): broken link",
		whole + `{"v":1,"seq":6`:                          "if a writer died here",
		whole + strings.Repeat("x", 9<<20):                "line 6: altered content: it is longer than any entry",
	} {
		assert.Contains(t, s.run(text, "--head", s.log+".head"), want)
	}
	assert.Contains(t, s.run(""), "FAILED: the log is empty")
	for _, args := range [][]string{
		{}, {s.log}, {"--key", s.publicPath}, {"--key", s.publicPath, s.dir}, {"--key", s.publicPath, s.log + ".missing"},
		{"--key", s.publicPath, s.log, s.log}, {"--key", s.log, s.log}, {"--key", filepath.Join(s.dir, "key"), s.log},
	} {
		var stdout strings.Builder
		assert.Equal(t, 1, run(args, nil, &stdout, io.Discard, nil), args)
		assert.Empty(t, stdout.String())
	}
	var progress strings.Builder
	assert.Equal(t, 0, run([]string{"--key", s.publicPath, s.log}, nil, io.Discard, io.Discard, &progress))
	assert.Contains(t, progress.String(), "\r5 entries (100%)")
}

func TestVersionOneFixturesVerify(t *testing.T) {
	key := ed25519.NewKeyFromSeed(bytes.Repeat([]byte{1}, ed25519.SeedSize)).Public().(ed25519.PublicKey)
	for _, name := range []string{"v1.log", "v1.bundle", "v1.headed.bundle"} {
		data, err := os.ReadFile("../../ifc/audit/testdata/" + name)
		require.NoError(t, err)
		v := verifier{key: key, checks: allChecks}
		assert.NoError(t, v.verify(bytes.NewReader(data)), name)
	}
}

func TestMemoryIsConstant(t *testing.T) {
	key := newKey(t).key
	r, w := io.Pipe()
	defer r.Close()
	go func() {
		defer w.Close()
		var line, hash string
		for seq := 1; seq <= *entryCount; seq++ {
			line, hash = sealed(fmt.Sprintf(`{"v":1,"seq":%d,"prev":%q,"type":"start","script":"%0500d"`, seq, hash, 0), key)
			if _, err := io.WriteString(w, line); err != nil {
				return
			}
		}
	}()
	var heaps []uint64
	v := verifier{key: key.Public().(ed25519.PublicKey), checks: allChecks, progress: func(uint64, int64) {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		heaps = append(heaps, stats.HeapAlloc)
	}}
	require.NoError(t, v.verify(r))
	assert.EqualValues(t, *entryCount, v.count)
	t.Logf("live heap: %d bytes after the first batch, %d at most", heaps[0], slices.Max(heaps))
	assert.Less(t, slices.Max(heaps), heaps[0]+256<<10)
}

func TestImportsOnlyTheStandardLibrary(t *testing.T) {
	everyPlatform := build.Default
	everyPlatform.UseAllFiles = true
	pkg, err := everyPlatform.ImportDir(".", 0)
	require.NoError(t, err)
	require.NotEmpty(t, pkg.Imports)
	for _, path := range pkg.Imports {
		first, _, _ := strings.Cut(path, "/")
		assert.True(t, !strings.Contains(first, ".") && path != "C", "%s is not in the standard library", path)
	}
}
