package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/pkg/browser"

	"github.com/adjutant/adjutant/internal/syntax/diag"
	"github.com/adjutant/adjutant/internal/upstream"
	"github.com/adjutant/adjutant/internal/upstream/config"
)

// loginPatience is how long the person has to sign in.
const loginPatience = 10 * time.Minute

type mcpLoginCommand struct {
	Server    string `arg:"" help:"The server's name in --servers, or its URL."`
	NoBrowser bool   `help:"Only print the page's address."`
}

func (l *mcpLoginCommand) Run(c *mcpCommand) error {
	server, err := c.server(l.Server)
	if err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	ctx, cancel := context.WithTimeoutCause(ctx, loginPatience, errors.New("nobody signed in"))
	defer cancel()
	err = upstream.Login(ctx, server, c.connections(), func(address string) {
		fmt.Fprintf(os.Stderr, "Sign in at this page:\n%s\n", diag.Escape(address))
		if !l.NoBrowser {
			browser.Stdout, browser.Stderr = io.Discard, io.Discard
			_ = browser.OpenURL(address) // the person has the address
		}
	})
	if err != nil {
		return fmt.Errorf("cannot sign in to %s: %w", server.Name, err)
	}
	fmt.Fprintf(os.Stderr, "Signed in to %s.\n", server.Name)
	return nil
}

type mcpLogoutCommand struct {
	Server string `arg:"" help:"The server's name in --servers, or its URL."`
}

func (l *mcpLogoutCommand) Run(c *mcpCommand) error {
	server, err := c.server(l.Server)
	if err != nil {
		return err
	}
	had, err := upstream.Logout(server)
	if err == nil && !had {
		fmt.Fprintf(os.Stderr, "You were not signed in to %s.\n", server.Name)
	}
	return err
}

// server finds a server by its name or its URL.
func (c *mcpCommand) server(name string) (config.Server, error) {
	configs, err := loadServers(c.Servers)
	if err != nil {
		return config.Server{}, err
	}
	var names []string
	for _, server := range configs {
		if server.Name == name || server.URL == name {
			return server, nil
		}
		names = append(names, server.Name)
	}
	if direct := (config.Server{Name: "the server", URL: name}); direct.Validate() == nil {
		return direct, nil
	}
	if c.Servers == "" {
		return config.Server{}, fmt.Errorf("give the file that lists %s with --servers, or give its URL", name)
	}
	return config.Server{}, fmt.Errorf("%s has no server named %q: it has %s", c.Servers, name, strings.Join(names, ", "))
}
