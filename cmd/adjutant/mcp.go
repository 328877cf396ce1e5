package main

import (
	"errors"
	"os"
	"time"

	"github.com/adjutant/adjutant/cmd/internal/cli"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gateway"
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
	options := gateway.Options{Version: cli.Version(), JSON: c.JSON, MaxSeverity: c.MaxSeverity, Review: c.Review}
	if c.OnAsk == "allow" || c.OnAsk == "reject" {
		options.Answer = &ifc.Decision{By: "--on-ask " + c.OnAsk}
		if c.OnAsk == "allow" {
			options.Answer.Answer = ifc.Once
		}
	}
	if c.Servers != "" {
		c.private = append(c.private, c.Servers)
	}
	if options.Servers, err = startServers(c.Servers, mcp.Options{StartTimeout: c.StartTimeout, CallTimeout: c.ToolTimeout}); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, options.Servers.Close()) }()
	files, err := c.configure(&options.Config)
	if err != nil {
		return err
	}
	err = gateway.ServeStream(ctx, options, os.Stdin, os.Stdout)
	for _, file := range files {
		err = errors.Join(err, file.Close())
	}
	return err
}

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
