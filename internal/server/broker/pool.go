package broker

import (
	"slices"
	"sync"
	"time"

	"github.com/adjutant/adjutant/internal/server/worker"
)

// A pool keeps workers between their agents' runs, which saves restoring the interpreter.
// A worker serves one agent for its whole life.
type pool struct {
	most int
	mu   sync.Mutex
	idle []idler // oldest first
}

type idler struct {
	agent, revision string
	process         *worker.Process
	since           time.Time
}

func (p *pool) put(agent, revision string, process *worker.Process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, idler{agent, revision, process, time.Now()})
	if over := len(p.idle) - p.most; over > 0 {
		p.drop(func(i idler) bool {
			over--
			return over >= 0
		})
	}
}

// drop kills the workers that unwanted picks. The caller holds mu.
func (p *pool) drop(unwanted func(idler) bool) {
	p.idle = slices.DeleteFunc(p.idle, func(i idler) bool {
		if !unwanted(i) {
			return false
		}
		i.process.Kill(0) // it has no authority, so nothing waits to see it go
		return true
	})
}

// take returns the worker that holds this revision of an agent's interpreter, or nil.
func (p *pool) take(agent, revision string) (found *worker.Process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = slices.DeleteFunc(p.idle, func(i idler) bool {
		fits := i.agent == agent && i.revision == revision && i.process.Alive()
		if fits {
			found = i.process
		}
		return fits
	})
	p.drop(func(i idler) bool { return i.agent == agent })
	return found
}

// withdraw takes back the worker that a run put in. It reports false if a newer run has had it.
func (p *pool) withdraw(revision string, process *worker.Process) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	before := len(p.idle)
	p.idle = slices.DeleteFunc(p.idle, func(i idler) bool { return i.revision == revision })
	return len(p.idle) < before || !process.Alive()
}

// evict kills the workers that have been idle for so long.
func (p *pool) evict(age time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.drop(func(i idler) bool { return time.Since(i.since) >= age })
}

func (p *pool) size() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.idle)
}
