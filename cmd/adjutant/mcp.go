package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/adjutant/adjutant/cmd/internal/cli"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/approval"
	"github.com/adjutant/adjutant/internal/gateway"
	"github.com/adjutant/adjutant/internal/upstream"
	"github.com/adjutant/adjutant/internal/upstream/config"
	"github.com/adjutant/adjutant/internal/userdir"
	"github.com/adjutant/adjutant/modules/mcp"
)

type mcpCommand struct {
	runFlags
	listenFlags
	Servers      string        `help:"The servers whose tools scripts may call: a client's settings, or {\"mcpServers\": {…}}." placeholder:"FILE"`
	StartTimeout time.Duration `help:"Most time for a server to start and list its tools. Default: 30s." placeholder:"TIME"`
	ToolTimeout  time.Duration `help:"Most time for a tool to answer or show progress. Default: 30s." placeholder:"TIME"`
	SoleTools    bool          `help:"The model has no tools but the gateway's. A call then goes unasked if its recipients can already read all that the model was shown."`
	Functions    string        `help:"Keep saved functions here. Default: a folder of the user's for each servers' file." placeholder:"DIR"`

	Serve  mcpServeCommand  `cmd:"" default:"1" help:"Be the gateway. This is the default."`
	Login  mcpLoginCommand  `cmd:"" help:"Sign in to a remote server with OAuth."`
	Logout mcpLogoutCommand `cmd:"" help:"Forget a server's tokens."`
}

func (c *mcpCommand) Help() string {
	return `Asks go to the person through the client or, if it cannot ask, to adjutant approvals,
unless --on-ask says allow or reject.

Example:

	adjutant policy init --servers servers.json policy.json
	adjutant mcp --servers servers.json --policy policy.json`
}

type mcpServeCommand struct{}

func (*mcpServeCommand) Run(c *mcpCommand) (err error) {
	if c.OnAsk == "later" {
		return errors.New("the gateway cannot pause: leave --on-ask out, and the person will be asked")
	}
	ctx, stop := untilHangup()
	defer stop()
	options := gateway.Options{Version: cli.Version(), JSON: c.JSON, MaxSeverity: c.MaxSeverity, Review: c.Review, SoleTools: c.SoleTools, Functions: c.functionsFolder()}
	switch c.OnAsk {
	case "allow":
		options.Answer = &ifc.Decision{Answer: ifc.Once, By: "--on-ask allow"}
	case "reject":
		options.Answer = &ifc.Decision{By: "--on-ask reject"}
	}
	if options.Proxy, err = c.proxy(); err != nil {
		return err
	}
	configs, err := loadServers(c.Servers)
	if err != nil {
		return err
	}
	c.keepPrivate(c.Servers, c.TokenFile, options.Functions, approval.Folder())
	for _, server := range configs {
		c.keepPrivate(server.EnvFile)
	}
	files, err := c.configure(&options.Config)
	if err != nil {
		return err
	}
	defer func() {
		for _, file := range files {
			err = errors.Join(err, file.Close())
		}
	}()
	if c.Policy == "" && len(configs) > 0 && options.Answer == nil {
		fmt.Fprintf(os.Stderr, "adjutant: with no policy, every tool call asks: run `adjutant policy init --servers %s policy.json`, and add --policy policy.json\n", c.Servers)
	}
	connections := c.connections()
	connections.Elicits, connections.MaxMemory = true, maxMemory(&options.Config)
	if options.Servers, err = upstream.Start(configs, connections); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, options.Servers.Close()) }()
	if c.Listen != "" {
		return c.listen(ctx, options)
	}
	return gateway.ServeStream(ctx, options, os.Stdin, os.Stdout)
}

func (c *mcpCommand) keepPrivate(paths ...string) {
	for _, path := range paths {
		if path != "" {
			c.private = append(c.private, path)
		}
	}
}

func (c *mcpCommand) connections() upstream.Options {
	return upstream.Options{StartTimeout: c.StartTimeout, CallTimeout: c.ToolTimeout, Stderr: os.Stderr, Version: cli.Version(), SignedIn: true}
}

// functionsFolder returns "" for a user who has no home.
func (c *mcpCommand) functionsFolder() string {
	state, err := userdir.State()
	if c.Functions != "" || err != nil {
		return c.Functions
	}
	servers := c.Servers
	if servers != "" {
		servers, _ = filepath.Abs(servers) // without a working directory it cannot be read either
	}
	return filepath.Join(state, "functions", fmt.Sprintf("%.8x", sha256.Sum256([]byte(servers))))
}

// untilHangup returns a context that ends at any signal which would otherwise end the
// process and leave its servers running.
func untilHangup() (context.Context, context.CancelFunc) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // writing to a client that has left is then an error
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

func loadServers(file string) ([]config.Server, error) {
	if file == "" {
		return nil, nil
	}
	return config.Load(file)
}

func draftForServers(file string) (policy []byte, notes []string, err error) {
	ctx, stop := untilHangup()
	defer stop()
	configs, err := loadServers(file)
	if err != nil {
		return nil, nil, err
	}
	connections := new(mcpCommand).connections()
	connections.Elicits = true // some servers list more tools for a client that can ask
	servers, err := upstream.Start(configs, connections)
	if err != nil {
		return nil, nil, err
	}
	policy, notes, err = (*mcp.Servers)(servers).Draft(ctx)
	return policy, notes, errors.Join(err, servers.Close())
}
