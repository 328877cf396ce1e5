package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"github.com/adjutant/adjutant/cmd/internal/cli"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/server/api"
	"github.com/adjutant/adjutant/internal/server/broker"
	"github.com/adjutant/adjutant/internal/server/store"
	"github.com/adjutant/adjutant/modules/mcp"
)

// shutdownPatience is how long requests and spans have to finish.
const shutdownPatience = 5 * time.Second

type serveCommand struct {
	Listen   string   `help:"Address to serve on." default:"127.0.0.1:8420" placeholder:"ADDR"`
	Servers  string   `help:"MCP servers whose tools agents can call, as for adjutant mcp." placeholder:"FILE"`
	AllowNet []string `help:"A host that agents' policies may grant." placeholder:"HOST[:PORT]" sep:"none"`

	Timeout   time.Duration `help:"Most time that a policy can give a script (${default})." default:"10m" placeholder:"TIME"`
	MaxMemory cli.Size      `help:"Most live memory that it can give (${default})." default:"256MiB" placeholder:"SIZE"`
	MaxOutput cli.Size      `help:"Most output that it can allow (${default})." default:"4MiB" placeholder:"SIZE"`
	MaxCalls  int64         `help:"Most risky calls that it can allow (${default})." default:"10000" placeholder:"N"`

	MaxRuns     int     `help:"Most scripts at once, of which one owner can have four fifths (${default})." default:"256" placeholder:"N"`
	MaxIdle     int     `help:"Most workers kept between runs (${default})." default:"256" placeholder:"N"`
	MaxRequests int     `help:"Most requests at once, of which one owner can have half (${default})." default:"1024" placeholder:"N"`
	Rate        float64 `help:"Most requests a second for each owner (${default})." default:"500" placeholder:"N"`

	ApprovalExpiry time.Duration `help:"How long an ask waits for its answer (${default})." default:"24h" placeholder:"TIME"`
	Lease          time.Duration `help:"How long an instance keeps its runs while out of touch with the database (${default})." default:"15s" placeholder:"TIME"`
}

func (c *serveCommand) Validate() error {
	if c.MaxIdle < 0 || !(c.Rate > 0) || min(c.MaxRuns, c.MaxRequests) <= 0 || min(int64(c.MaxMemory), int64(c.MaxOutput), c.MaxCalls) <= 0 {
		return errors.New("every limit must be more than 0")
	}
	if min(c.Timeout, c.ApprovalExpiry, c.Lease) < 100*time.Millisecond || c.MaxMemory > 1<<40 || c.Timeout > 24*time.Hour {
		return errors.New("a time must be at least 100ms, --timeout at most 24h, and --max-memory at most 1024GiB")
	}
	return nil
}

func (c *serveCommand) Run(flags *storeFlags) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	closing := func(closer func() error) { err = errors.Join(err, closer()) }
	log, metrics := slog.New(slog.NewTextHandler(os.Stderr, nil)), prometheus.NewRegistry()
	metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	options := broker.Options{
		MaxRuns: c.MaxRuns, MaxIdle: c.MaxIdle, Net: c.AllowNet, ApprovalLife: c.ApprovalExpiry, Lease: c.Lease,
		Ceiling: ifc.Limits{Timeout: c.Timeout, MaxMemory: int64(c.MaxMemory), MaxOutput: int64(c.MaxOutput), MaxCalls: c.MaxCalls},
		Version: cli.Version(), Metrics: metrics, Log: log,
	}
	if c.Servers != "" {
		if options.Servers, err = mcp.LoadConfig(c.Servers); err != nil {
			return err
		}
	}
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return fmt.Errorf("%w: choose another address with --listen", err)
	}
	defer listener.Close()
	tracing, err := startTracing(ctx, log)
	if err != nil {
		return err
	}
	defer flush(tracing, log)
	options.Tracing = tracing
	data, err := flags.open(ctx)
	if err != nil {
		return err
	}
	defer closing(data.Close)
	b, err := broker.Start(ctx, data, options)
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler:           api.Handler(b, api.Options{Rate: c.Rate, MaxRequests: c.MaxRequests, Metrics: metrics, Log: log}),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 150 * time.Second, WriteTimeout: 10 * time.Minute, IdleTimeout: 2 * time.Minute,
		MaxHeaderBytes: 32 << 10, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	defer closing(func() error { return shutDown(b, server) })
	if err := greet(ctx, data, listener.Addr().(*net.TCPAddr), b.Confinement); err != nil {
		return err
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		stop() // a second signal ends the process at once
		return nil
	}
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
func greet(ctx context.Context, data *store.Store, address *net.TCPAddr, confinement string) error {
	_, token, err := data.AddOwner(ctx, firstOwner, true)
	var page strings.Builder
	switch {
	case err == nil:
		fmt.Fprintf(&page, "Sign in as %s with this token, which is shown only now:\n\n    %s\n\n", firstOwner, token)
	case store.CodeOf(err) == store.Conflict:
		fmt.Fprintf(&page, "Sign in with your token. For a new one, run adjutant-server token %s with the same --data, --database and --key.\n", firstOwner)
	default:
		return err
	}
	if confinement != "seccomp" {
		fmt.Fprintf(&page, "Warning: the workers' confinement is %s.\n", confinement)
	}
	if !address.IP.IsLoopback() {
		page.WriteString("Warning: this address is not loopback, and tokens travel in the clear. Put a TLS proxy in front.\n")
	}
	_, err = fmt.Printf("%sThe console and the API are at http://%s/\n", page.String(), address)
	return err
}
