// Package server puts the parts of adjutant-server together, and serves until it is told to stop.
//
// A request comes in through api. The broker runs its script in a worker, and carries out
// the script's effects against the store. The console is a browser's client of the API,
// and the playground is an ordinary agent that the API can set up.
package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"github.com/adjutant/adjutant/internal/server/api"
	"github.com/adjutant/adjutant/internal/server/broker"
	"github.com/adjutant/adjutant/internal/server/store"
)

// FirstOwner is the operator that a new database is given.
const FirstOwner = "admin"

// Options are the operator's choices. [Serve] fills in the logs, metrics and tracing of the parts.
type Options struct {
	// Listen is the address to serve on.
	Listen string
	Store  store.Options
	Broker broker.Options
	API    api.Options
	// Stdout is told how to sign in, and Stderr takes the log.
	Stdout, Stderr io.Writer
}

// Serve runs one instance until ctx ends, and then shuts it down in good order.
func Serve(ctx context.Context, o Options) (err error) {
	closing := func(closer func() error) { err = errors.Join(err, closer()) }
	log, metrics := slog.New(slog.NewTextHandler(o.Stderr, nil)), prometheus.NewRegistry()
	metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	listener, err := net.Listen("tcp", o.Listen)
	if err != nil {
		return fmt.Errorf("%w: choose another address with --listen", err)
	}
	defer listener.Close()
	tracing, err := startTracing(ctx, o.Broker.Version, log)
	if err != nil {
		return err
	}
	defer flush(tracing, log)
	o.Broker.Log, o.Broker.Metrics, o.Broker.Tracing = log, metrics, tracing
	o.API.Log, o.API.Metrics = log, metrics

	o.Store.Migrate = true
	data, err := store.Open(ctx, o.Store)
	if err != nil {
		return err
	}
	defer closing(data.Close)
	if err := data.Reclaim(ctx); err != nil { // after a migration it rewrites the whole file, which no run should wait for
		log.Error("the database's free space could not be reclaimed", "error", err)
	}
	b, err := broker.Start(ctx, data, o.Broker)
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler:           api.Handler(b, o.API),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 150 * time.Second, WriteTimeout: 10 * time.Minute, IdleTimeout: 2 * time.Minute,
		MaxHeaderBytes: 32 << 10, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	defer closing(func() error { return shutDown(b, server) })
	if err := greet(ctx, o.Stdout, data, listener.Addr().(*net.TCPAddr), b.Confinement); err != nil {
		return err
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return nil
	}
}

// NewToken returns a new token for an owner, whom it adds if need be. The old token stops working.
func NewToken(ctx context.Context, s *store.Store, owner string) (string, error) {
	_, token, err := s.AddOwner(ctx, owner, owner == FirstOwner)
	if store.CodeOf(err) == store.Conflict {
		return s.ReplaceToken(ctx, owner)
	}
	return token, err
}

// shutDown ends the runs first, so that those who wait for them are told.
func shutDown(b *broker.Broker, server *http.Server) error {
	err := b.Close()
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if server.Shutdown(ctx) != nil { // some are long polls
		return errors.Join(err, server.Close())
	}
	return err
}

// greet says how to sign in. Only a new database's token can be shown, since tokens are stored hashed.
func greet(ctx context.Context, out io.Writer, data *store.Store, address *net.TCPAddr, confinement string) error {
	_, token, err := data.AddOwner(ctx, FirstOwner, true)
	var page strings.Builder
	switch {
	case err == nil:
		fmt.Fprintf(&page, "Sign in as %s with this token, which is shown only now:\n\n    %s\n\n", FirstOwner, token)
	case store.CodeOf(err) == store.Conflict:
		fmt.Fprintf(&page, "Sign in with your token. For a new one, run adjutant-server token %s with the same --data, --database and --key.\n", FirstOwner)
	default:
		return err
	}
	if data.KeyFile != "" {
		fmt.Fprintf(&page, "The database is useless without the key in %s. Back that up, and give every instance a copy.\n", data.KeyFile)
	} else if data.KeyInDatabase {
		page.WriteString("Warning: the database holds its own key. Run adjutant-server export-key FILE, and give every instance --key FILE.\n")
	}
	if confinement != "seccomp" {
		fmt.Fprintf(&page, "Warning: the workers' confinement is %s.\n", confinement)
	}
	if !address.IP.IsLoopback() {
		page.WriteString("Warning: this address is not loopback, and tokens travel in the clear. Put a TLS proxy in front.\n")
	}
	_, err = fmt.Fprintf(out, "%sThe console and the API are at http://%s/\n", page.String(), address)
	return err
}
