package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/adjutant/adjutant/internal/gateway"
	"github.com/adjutant/adjutant/internal/userdir"
)

const (
	tokenVariable = "ADJUTANT_MCP_TOKEN"
	minTokenBytes = 16
)

// listenFlags are the gateway's for serving HTTP.
type listenFlags struct {
	Listen      string        `help:"Serve streamable HTTP, and not stdio. A port alone is on loopback." placeholder:"[HOST:]PORT"`
	TokenFile   string        `help:"The file of the token that HTTP clients must send. It is made if it is missing. Default: $ADJUTANT_MCP_TOKEN, or a file of the user's." placeholder:"FILE"`
	AllowOrigin []string      `help:"Take HTTP requests from this web page's origin." placeholder:"ORIGIN" sep:"none"`
	MaxSessions int           `help:"Most conversations over HTTP. Default: 16." default:"16" placeholder:"N"`
	IdleTimeout time.Duration `help:"End a conversation over HTTP that has been idle for so long. Default: 1h." default:"1h" placeholder:"TIME"`
}

func (f *listenFlags) listen(ctx context.Context, options gateway.Options) error {
	if f.MaxSessions <= 0 || f.IdleTimeout <= 0 {
		return errors.New("--max-sessions and --idle-timeout must be above zero")
	}
	token, source, err := f.token()
	if err != nil {
		return err
	}
	if len(token) < minTokenBytes {
		return fmt.Errorf("the token in %s is shorter than %d characters", source, minTokenBytes)
	}
	options.Servers.Secrets().Add(token)
	host, port, err := net.SplitHostPort(f.Listen)
	if err != nil {
		host, port = "", f.Listen
	}
	socket, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	if err != nil {
		return fmt.Errorf("--listen takes a port, or a host and a port: %w", err)
	}
	fmt.Fprintf(os.Stderr, "adjutant: listening at http://%s/mcp for clients that send the bearer token in %s\n", socket.Addr(), source)
	if !socket.Addr().(*net.TCPAddr).IP.IsLoopback() {
		fmt.Fprintln(os.Stderr, "adjutant: other machines can reach that, and it is not encrypted: put a proxy with TLS in front of it")
	}
	return gateway.ServeHTTP(ctx, options, socket, gateway.HTTPOptions{Token: token, Origins: f.AllowOrigin, MaxSessions: f.MaxSessions, IdleTimeout: f.IdleTimeout})
}

// token returns the token and where it is kept.
func (f *listenFlags) token() (token, source string, err error) {
	if source = f.TokenFile; source == "" {
		if token := os.Getenv(tokenVariable); token != "" {
			return token, "$" + tokenVariable, nil
		}
		dir, err := userdir.Config()
		if err != nil {
			return "", "", fmt.Errorf("give --token-file, or set %s: %w", tokenVariable, err)
		}
		source = filepath.Join(dir, "listen-token")
	}
	text, err := os.ReadFile(source)
	if errors.Is(err, fs.ErrNotExist) {
		text = []byte(rand.Text() + "\n")
		err = userdir.WriteFile(source, text)
	}
	return strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff")), source, err
}
