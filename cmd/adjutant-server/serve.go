package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/adjutant/adjutant/cmd/internal/cli"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/server"
	"github.com/adjutant/adjutant/internal/server/api"
	"github.com/adjutant/adjutant/internal/server/broker"
	"github.com/adjutant/adjutant/internal/server/store"
	"github.com/adjutant/adjutant/modules/mcp"
)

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
	RestAfter      time.Duration `help:"How long a worker waits for its agent's next run, before the agent rests with no process (${default})." default:"30s" placeholder:"TIME"`
	Retention      period        `help:"How long to keep ended runs, and the files and variables of unused agents, such as 90d. Without it, for ever." placeholder:"TIME"`
	Connections    int           `help:"Most connections to PostgreSQL (${default})." default:"9" placeholder:"N"`
}

// A period is a time.Duration that may also be a whole number of days.
type period time.Duration

func (p *period) UnmarshalText(text []byte) error {
	d, err := time.ParseDuration(string(text))
	if number, ok := strings.CutSuffix(string(text), "d"); ok {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		d = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || d <= 0 {
		return fmt.Errorf("%q is not a time such as 90d or 12h", text)
	}
	*p = period(d)
	return nil
}

func (c *serveCommand) Validate() error {
	if c.Connections < store.MinConnections || c.Connections > 10_000 {
		return fmt.Errorf("--connections must be from %d to 10000", store.MinConnections)
	}
	if c.MaxIdle < 0 || !(c.Rate > 0) || min(c.MaxRuns, c.MaxRequests) <= 0 || min(int64(c.MaxMemory), int64(c.MaxOutput), c.MaxCalls) <= 0 {
		return errors.New("every limit must be more than 0")
	}
	if min(c.Timeout, c.ApprovalExpiry, c.Lease, c.RestAfter) < 100*time.Millisecond || c.MaxMemory > 1<<40 || c.Timeout > 24*time.Hour {
		return errors.New("a time must be at least 100ms, --timeout at most 24h, and --max-memory at most 1024GiB")
	}
	return nil
}

func (c *serveCommand) Run(flags *storeFlags) (err error) {
	o := server.Options{
		Listen: c.Listen, Stdout: os.Stdout, Stderr: os.Stderr,
		API: api.Options{Rate: c.Rate, MaxRequests: c.MaxRequests},
		Broker: broker.Options{
			MaxRuns: c.MaxRuns, MaxIdle: c.MaxIdle, Net: c.AllowNet, ApprovalLife: c.ApprovalExpiry, Lease: c.Lease,
			RestAfter: c.RestAfter, Retention: time.Duration(c.Retention), Version: cli.Version(),
			Ceiling: ifc.Limits{Timeout: c.Timeout, MaxMemory: int64(c.MaxMemory), MaxOutput: int64(c.MaxOutput), MaxCalls: c.MaxCalls},
		},
	}
	if o.Store, err = flags.options(); err != nil {
		return err
	}
	o.Store.Connections = c.Connections
	if c.Servers != "" {
		if o.Broker.Servers, err = mcp.LoadConfig(c.Servers); err != nil {
			return err
		}
		for _, config := range o.Broker.Servers {
			if config.Err != nil {
				config.Notes = append(config.Notes, "it is left out: "+config.Err.Error())
			}
			for _, note := range config.Notes {
				fmt.Fprintf(os.Stderr, "adjutant-server: server %q: %s\n", config.Name, note)
			}
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	return server.Serve(ctx, o)
}
