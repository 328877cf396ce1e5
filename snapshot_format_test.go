package adjutant_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/state/conversation"
	"github.com/adjutant/adjutant/modules/effects"
)

// useEveryKind is the turn that uses what [everyKind] has made.
const useEveryKind = `USES.each { |use| p((use.() rescue $!.class)) }; nil`

// inMemory returns an interpreter with the files that the kinds of value use.
func inMemory(t testing.TB, limits ifc.Limits) *adjutant.Interpreter {
	world := new(effects.Memory)
	require.NoError(t, errors.Join(world.WriteFile("page.txt", "a page"), world.WriteFile("plain.txt", "plain")))
	policy, err := ifc.ParsePolicy("policy.yaml", []byte(strings.ReplaceAll(dialoguePolicy, "Ask", "Allow")), "/workspace")
	require.NoError(t, err)
	in, err := adjutant.New(adjutant.Config{Policy: policy, Decide: deny, Effects: world, Journal: true, Limits: limits})
	require.NoError(t, err)
	return in
}

// everyKind returns a journal that holds a value of each kind, and the code to use it.
func everyKind(t testing.TB, without ...string) []byte {
	source := "USES = []\n"
	for i, kind := range kinds(t) {
		if !slices.ContainsFunc(append(without, "secret.txt"), func(word string) bool { return strings.Contains(kind[0], word) }) {
			source += making(fmt.Sprint("v", i), kind) + fmt.Sprintf("USES << -> { proc { |v| %s }.(v%d) }\n", kind[1], i)
		}
	}
	in := inMemory(t, ifc.Limits{})
	_, err := in.Eval(t.Context(), "kinds.rb", source+"nil")
	require.NoError(t, err)
	j, err := in.Journal()
	require.NoError(t, err)
	sealed, err := j.Seal(nil)
	require.NoError(t, err)
	return sealed
}

// forged returns a journal whose heap has been replaced, with a checksum to match.
func forged(t testing.TB, sealed, heap []byte) []byte {
	state, err := conversation.Open(sealed, nil)
	require.NoError(t, err)
	state.Snapshot.Image.Data, state.Snapshot.History = heap, nil // following the history would take most of the time
	sealed, err = state.Seal(nil)
	require.NoError(t, err)
	return sealed
}

func heapOf(t testing.TB, sealed []byte) []byte {
	state, err := conversation.Open(sealed, nil)
	require.NoError(t, err)
	return state.Snapshot.Image.Data
}

// tryHeap restores any bytes as a heap. They are refused, or else can be used and saved again.
func tryHeap(t testing.TB, sealed, heap []byte) (refused bool) {
	j, err := adjutant.OpenJournal(forged(t, sealed, heap), nil)
	require.NoError(t, err)
	in := inMemory(t, ifc.Limits{Timeout: time.Second, MaxMemory: 16 << 20, MaxSteps: 100_000, MaxDepth: 200})
	defer in.Close()
	if err := in.Restore(t.Context(), j); err != nil {
		require.ErrorIs(t, err, adjutant.ErrTampered)
		result, err := in.Eval(t.Context(), "turn.rb", "defined?(USES)")
		require.NoError(t, err)
		require.Nil(t, result.Value, "it is as new")
		return true
	}
	result, _ := in.Eval(t.Context(), "turn.rb", useEveryKind)
	require.NotNil(t, result)
	_, _ = in.Journal() // it may fail, but must return
	return false
}

// slowKinds are those whose libraries are written in Ruby, and so fill a snapshot with source text.
var slowKinds = []string{"ostruct", "forwardable", "net/http", "csv", "json"}

func TestDamagedAndForgedSnapshots(t *testing.T) {
	sealed := everyKind(t, slowKinds...)
	heap := heapOf(t, sealed)
	require.False(t, tryHeap(t, sealed, heap))

	_, err := adjutant.OpenJournal(forged(t, sealed, heap), sealKey)
	require.ErrorIs(t, err, adjutant.ErrTampered, "a forger has no key")
	_, err = adjutant.OpenJournal([]byte(strings.Replace(string(sealed), "journal 2", "journal 3", 1)), nil)
	require.ErrorContains(t, err, `version "3"`)

	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		assert.True(t, tryHeap(t, sealed, heap[:random.IntN(len(heap))]), "it is cut short")
	}
	refused := 0
	for range 60 {
		damaged := slices.Clone(heap)
		damaged[len(heap)-1-random.IntN(len(heap)/3)] ^= 1 << random.IntN(8) // strings come first
		if tryHeap(t, sealed, damaged) {
			refused++
		}
	}
	assert.Greater(t, refused, 15)
}

func FuzzSnapshot(f *testing.F) {
	var sealed []byte
	for _, kind := range kinds(f) {
		if slices.ContainsFunc(slowKinds, func(word string) bool { return strings.Contains(kind[0], word) }) {
			continue
		}
		in := inMemory(f, ifc.Limits{})
		_, _ = in.Eval(f.Context(), "kind.rb", making("x", kind)+"USES = [-> { proc { |v| "+kind[1]+" }.(x) }]; nil")
		j, err := in.Journal()
		require.NoError(f, err)
		sealed, err = j.Seal(nil)
		require.NoError(f, err)
		f.Add(heapOf(f, sealed))
	}
	f.Fuzz(func(t *testing.T, heap []byte) { tryHeap(t, sealed, heap) })
}

func TestAVersion2JournalOpensWhole(t *testing.T) {
	const fixture = "testdata/formats/v2.journal"
	use := func(sealed []byte) string {
		j, err := adjutant.OpenJournal(sealed, nil)
		require.NoError(t, err)
		in := inMemory(t, ifc.Limits{})
		require.NoError(t, in.Restore(t.Context(), j))
		return mustEval(t, in, useEveryKind).Stdout
	}
	if *writeFixtures && !exists(fixture) {
		sealed := everyKind(t, "net/http")
		require.NoError(t, errors.Join(os.WriteFile(fixture, sealed, 0o644), os.WriteFile(fixture+".out", []byte(use(sealed)), 0o644)))
	}
	assert.Equal(t, readFile(t, fixture+".out"), use([]byte(readFile(t, fixture))))
}
