// Package broker runs agents' scripts in worker processes and carries out their
// effects. It holds nothing that must outlive it: what a run may do is checked
// against the store at each effect, so any instance can end any run.
package broker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.opentelemetry.io/otel/trace"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/server/store"
	"github.com/adjutant/adjutant/internal/server/worker"
	"github.com/adjutant/adjutant/modules/mcp"
)

// storePatience bounds one transaction that no request is waiting for.
const storePatience = 30 * time.Second

// Options are the operator's choices.
type Options struct {
	// MaxRuns bounds the scripts that run at once, and MaxIdle the workers kept between runs.
	MaxRuns, MaxIdle int
	// RestAfter is how long a worker is kept between runs.
	RestAfter time.Duration
	// Ceiling bounds the limits of every policy.
	Ceiling ifc.Limits
	// Net lists the hosts that a policy can grant.
	Net []string
	// Servers are started once for each owner.
	Servers []mcp.Config
	// ApprovalLife is how long an ask waits for its answer.
	ApprovalLife time.Duration
	// Lease is how long an instance can be out of touch with the store and keep its runs.
	Lease time.Duration
	// Retention is how long ended runs, and the files and variables of unused agents, are kept. Zero is for ever.
	Retention time.Duration

	Version string
	Tracing trace.TracerProvider
	Metrics prometheus.Registerer
	Log     *slog.Logger
}

// Broker is one instance's. It is safe for concurrent use.
type Broker struct {
	// Confinement is what this machine's kernel does for a worker.
	Confinement string

	options Options
	store   *store.Store
	network *network
	tools   *tools
	idle    pool
	telemetry

	mu      sync.Mutex
	held    map[string]*execution
	byOwner map[string]int

	// heard is when the last heartbeat that was stored was sent.
	heard atomic.Pointer[time.Time]

	// ctx ends at Close, and working counts the goroutines that Close waits for.
	ctx     context.Context
	cancel  context.CancelCauseFunc
	working sync.WaitGroup
}

// Start checks that a worker can be started, and begins to look after the runs.
func Start(ctx context.Context, s *store.Store, o Options) (b *Broker, err error) {
	b = &Broker{options: o, store: s, idle: pool{most: o.MaxIdle}, held: map[string]*execution{}, byOwner: map[string]int{}}
	if b.network, err = newNetwork(o.Net); err != nil {
		return nil, err
	}
	if b.tools, err = newTools(o.Servers, o.Version); err != nil {
		return nil, err
	}
	trial, err := worker.Start(ctx, o.Ceiling.MaxMemory)
	if err != nil {
		return nil, err
	}
	b.Confinement = trial.Confinement
	if !trial.Kill(killPatience) {
		return nil, fmt.Errorf("cannot end the worker with the process ID %d", trial.PID)
	}
	if err := s.Heartbeat(ctx, s.Instance); err != nil {
		return nil, err
	}
	b.startTelemetry()
	b.ctx, b.cancel = context.WithCancelCause(context.Background())
	b.startUpkeep()
	return b, nil
}

// Close cancels the scripts that are running, and ends the workers and MCP servers.
func (b *Broker) Close() error {
	b.mu.Lock()
	b.cancel(&stop{store.Cancelled, "The server was shut down."})
	b.mu.Unlock()
	b.working.Wait()
	b.idle.evict(0)
	return errors.Join(b.tools.close(), b.network.Close())
}

// Store is the one that the broker was started with.
func (b *Broker) Store() *store.Store { return b.store }

// hold admits a run to this instance. One owner cannot take every place.
func (b *Broker) hold(ref store.Ref) (*execution, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch most := b.options.MaxRuns; {
	case b.ctx.Err() != nil:
		return nil, store.Refuse(store.Unavailable, "the server is shutting down")
	case b.held[ref.ID] != nil:
		return nil, store.Refuse(store.Conflict, "the run is already held")
	case len(b.held) >= most, b.byOwner[ref.Owner] >= most-most/5:
		return nil, store.Refuse(store.Overloaded, "too many scripts are running: try again shortly")
	}
	e := &execution{Broker: b, ref: ref, settled: make(chan struct{}), turn: make(chan struct{}, 1), progress: store.Progress{Route: "script"}}
	e.ctx, e.stop = context.WithCancelCause(b.ctx)
	b.held[ref.ID] = e
	b.byOwner[ref.Owner]++
	b.working.Add(1)
	return e, nil
}

// vacate gives a run's place to another, once its worker is dealt with.
func (b *Broker) vacate(e *execution) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.byOwner[e.ref.Owner]--
	if b.byOwner[e.ref.Owner] == 0 {
		delete(b.byOwner, e.ref.Owner)
	}
	delete(b.held, e.ref.ID)
	e.stop(nil)
	b.working.Done()
}

// holder returns the execution of a run, if this instance has it.
func (b *Broker) holder(ref store.Ref) *execution {
	b.mu.Lock()
	defer b.mu.Unlock()
	if e := b.held[ref.ID]; e != nil && e.ref == ref {
		return e
	}
	return nil
}

// detached is for a transaction whose outcome must not be left in doubt by a caller that goes away.
func detached(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), storePatience)
}
