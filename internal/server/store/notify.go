package store

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	channel = "adjutant_runs"
	// gatherTime is the rest between notifications, each of which names many runs.
	gatherTime = 20 * time.Millisecond
	// runsPerNotification keeps one within PostgreSQL's 8,000 bytes.
	runsPerNotification = 200
	// echoPatience is how long a listener waits to hear itself.
	echoPatience = 5 * time.Second
)

// A notifier tells the other instances which runs have changed, and hears the same from them.
// It sends after the commit, because a NOTIFY inside a transaction makes commits take turns.
// A notification can therefore be lost, and waiters still poll, but seldom.
type notifier struct {
	config   *pgx.ConnConfig
	sender   *pgxpool.Pool
	instance string
	watchers *watchers

	mu      sync.Mutex
	changed []string
	due     chan struct{}
}

func startNotifying(config *pgx.ConnConfig, sender *pgxpool.Pool, instance string, w *watchers) (stop func()) {
	n := &notifier{config: config, sender: sender, instance: instance, watchers: w, due: make(chan struct{}, 1)}
	w.announce = n.announce
	ctx, cancel := context.WithCancel(context.Background())
	var working sync.WaitGroup
	working.Go(func() { n.sendAll(ctx) })
	working.Go(func() {
		for n.listen(ctx) && sleep(ctx, time.Second) { //nolint:revive // the condition does the work
		}
	})
	return func() {
		cancel()
		working.Wait()
	}
}

// sleep reports false if ctx ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

func (n *notifier) announce(run string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.changed = append(n.changed, run)
	signal(n.due)
}

func (n *notifier) sendAll(ctx context.Context) {
	for sleep(ctx, gatherTime) {
		select {
		case <-n.due:
		case <-ctx.Done():
			return
		}
		n.mu.Lock()
		runs := n.changed
		n.changed = nil
		n.mu.Unlock()
		slices.Sort(runs)
		for some := range slices.Chunk(slices.Compact(runs), runsPerNotification) {
			_ = n.send(ctx, some) // polling makes up for it
		}
	}
}

func (n *notifier) send(ctx context.Context, runs []string) error {
	ctx, cancel := context.WithTimeout(ctx, echoPatience)
	defer cancel()
	_, err := n.sender.Exec(ctx, `SELECT pg_notify($1, $2)`, channel, n.instance+" "+strings.Join(runs, " "))
	return err
}

// listen hears notifications until its connection fails. It reports whether to try again, which
// is useless behind a pooler that lends connections for one transaction: nothing arrives there.
func (n *notifier) listen(ctx context.Context) (again bool) {
	connection, err := pgx.ConnectConfig(ctx, n.config)
	if err != nil {
		return true
	}
	defer connection.Close(ctx)
	if _, err := connection.Exec(ctx, `LISTEN `+channel); err != nil || n.send(ctx, nil) != nil {
		return true
	}
	echo, cancel := context.WithTimeout(ctx, echoPatience)
	defer cancel()
	heard, err := connection.WaitForNotification(echo)
	if err != nil && echo.Err() != nil {
		_, _ = connection.Exec(ctx, `UNLISTEN `+channel) // at worst the pooler logs what it cannot deliver
		return false
	}
	defer n.watchers.notified.Store(false)
	for ; err == nil; heard, err = connection.WaitForNotification(ctx) {
		n.watchers.notified.Store(true)
		if from, runs, _ := strings.Cut(heard.Payload, " "); from != n.instance {
			n.watchers.changedElsewhere(strings.Fields(runs))
		}
	}
	return true
}
