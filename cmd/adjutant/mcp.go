package main

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/cmd/internal/cli"
	"github.com/adjutant/adjutant/modules/mcp"
)

type mcpCommand struct {
	runFlags
	Servers      string        `help:"The servers whose tools scripts may call, as {\"mcpServers\": {…}}." placeholder:"FILE"`
	StartTimeout time.Duration `help:"Most time for a server to start and list its tools. Default: 30s." placeholder:"TIME"`
	ToolTimeout  time.Duration `help:"Most time for a tool to answer or show progress. Default: 30s." placeholder:"TIME"`
}

func (c *mcpCommand) Help() string {
	return `Asks go to the person through the client, unless --on-ask says allow or reject.

Example:

	adjutant policy init --servers servers.json policy.json
	adjutant mcp --servers servers.json --policy policy.json`
}

func (c *mcpCommand) Run() (err error) {
	if c.OnAsk == "later" {
		return errors.New("the gateway cannot pause: leave --on-ask out, and the client will ask")
	}
	ctx, stop := interruptible()
	defer stop()
	g := &gateway{ctx: ctx, turn: make(chan struct{}, 1)}
	if g.servers, err = startServers(c.Servers, mcp.Options{StartTimeout: c.StartTimeout, CallTimeout: c.ToolTimeout}); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, g.servers.Close()) }()
	if c.gateway = g; c.Servers != "" {
		c.private = append(c.private, c.Servers)
	}
	config := adjutant.Config{Journal: true, Value: adjutant.ValueAsText}
	if c.JSON {
		config.Value = adjutant.ValueAsGo
	}
	if g.session, err = c.open(config); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, g.close()) }()
	g.tools = g.servers.Bind(g.Interpreter, g.policy)
	server, err := g.server()
	if err != nil {
		return err
	}
	if err = server.Run(ctx, &sdk.IOTransport{Reader: closingInput{stop}, Writer: os.Stdout}); ctx.Err() != nil {
		err = nil // the client has left, or a signal came
	}
	stop()
	g.turn <- struct{}{} // the last script has ended
	return err
}

// closingInput is standard input, whose end stops whatever is running.
type closingInput struct{ stop context.CancelFunc }

func (i closingInput) Read(p []byte) (int, error) {
	n, err := os.Stdin.Read(p)
	if errors.Is(err, io.EOF) {
		i.stop()
	}
	return n, err
}

func (closingInput) Close() error { return nil }

func startServers(file string, options mcp.Options) (_ *mcp.Servers, err error) {
	var configs []mcp.Config
	if file != "" {
		if configs, err = mcp.LoadConfig(file); err != nil {
			return nil, err
		}
	}
	options.Stderr, options.Version = os.Stderr, cli.Version()
	return mcp.Start(configs, options)
}

func draftForServers(file string) (policy []byte, notes []string, err error) {
	ctx, stop := interruptible()
	defer stop()
	servers, err := startServers(file, mcp.Options{})
	if err != nil {
		return nil, nil, err
	}
	policy, notes, err = servers.Draft(ctx)
	return policy, notes, errors.Join(err, servers.Close())
}

// environment is the process's, less any variable that holds a server's credential.
func (g *gateway) environment() map[string]string {
	env := map[string]string{}
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); g.servers.Redact(value) == value {
			env[name] = value
		}
	}
	return env
}
