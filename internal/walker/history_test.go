package walker_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/internal/walker"
)

// session is an interpreter's turns, all of which know the same locals.
type session struct {
	testing.TB
	walker.History
}

func (s *session) calls(src string) (calls []string) {
	s.Helper()
	a, err := s.Assess(testWorld(), parse(s, src, "x", "list"))
	require.NoError(s, err)
	require.Empty(s, a.GaveUp)
	for _, f := range a.Findings {
		calls = append(calls, f.Call)
	}
	return calls
}

func (s *session) run(src string, assessFirst, completed bool) {
	p := parse(s, src, "x", "list")
	if assessFirst {
		_, err := s.Assess(testWorld(), p)
		require.NoError(s, err)
	}
	s.Commit(testWorld(), p, completed)
}

func TestHistoryKeepsWhatRan(t *testing.T) {
	for _, assessFirst := range []bool{false, true} {
		s := &session{TB: t}
		s.run(`require "pathname"; x = File; list = []; def wipe = File.delete("a"); class A; end`, assessFirst, true)
		s.run(`list << -> { x.read("a") }`, assessFirst, true)
		assert.Equal(t, []string{"File.delete"}, s.calls(`wipe`))
		assert.Equal(t, []string{"File.read"}, s.calls(`list.each(&:call)`))
		assert.Equal(t, []string{"Pathname#delete"}, s.calls(`Pathname.new("a").delete`))

		s.run(`def wipe = 1; x = {}`, assessFirst, true)
		assert.Empty(t, s.calls(`wipe; x.delete(1)`))
	}
}

func TestAssessingChangesNothing(t *testing.T) {
	s := &session{TB: t}
	s.run(`x = {}; list = []; class A; def go = 1; end; def wipe = File.delete("a")`, false, true)
	const probe = `x.delete(1); list.each { _1.delete(1) }; A.new.go; A.new.more; wipe; Pathname.new("a").delete; B.go; system("a")`
	before := s.calls(probe)
	require.Equal(t, []string{"File.delete", "system"}, before)

	s.calls(`require "pathname"; x = File; list << File; def wipe = 1; def system(x) = x
		module M; def more = File.read("a"); end
		class A; include M; def go = File.read("a"); end
		class B; def self.go = File.read("a"); end`)
	assert.Equal(t, before, s.calls(probe))
}

func TestFailedRunMayHaveStoppedAnywhere(t *testing.T) {
	for _, assessFirst := range []bool{false, true} {
		s := &session{TB: t}
		s.run(`x = File; raise "stop"; x = {}; def system(x) = x`, assessFirst, false)
		assert.Equal(t, []string{"File.delete", "system"}, s.calls(`x.delete("a"); system("a")`))
	}
}

func TestHostData(t *testing.T) {
	s := &session{TB: t}
	s.run(`x = File`, false, true)
	s.SetData(testWorld(), "x")
	s.SetData(testWorld(), "ROWS")
	assert.Empty(t, s.calls(`x.delete("a")`))
	assert.Equal(t, []string{"File.read"}, s.calls(`ROWS << File; ROWS.last.read("a")`))
}

func TestHistoryDoesNotGrow(t *testing.T) {
	s := &session{TB: t}
	s.run(`list = []; class Log; def add(row) = (@rows ||= []) << [row]; end; LOG = Log.new`, false, true)
	live := func(turns int) uint64 {
		for i := range turns {
			s.run(fmt.Sprintf(`x = -> { %[1]d }; list << { "k%[1]d": ["v%[1]d"] }; LOG.add(list); def f = %[1]d`, i), i%3 == 0, true)
		}
		assert.Empty(t, s.calls(`list.last.delete(1)`))
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	before := live(200)
	assert.Less(t, live(2000), before+100<<10)
	runtime.KeepAlive(s)
}

func BenchmarkCommit(b *testing.B) {
	var h walker.History
	p := parse(b, "x += 1", "x")
	b.ReportAllocs()
	for b.Loop() {
		h.Commit(testWorld(), p, true)
	}
}
