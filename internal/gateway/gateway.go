// Package gateway is an MCP server whose tools run Ruby scripts, which in turn call
// the tools of other MCP servers. It is what adjutant mcp serves.
//
// Each client has a conversation, with one interpreter. A request that needs the
// interpreter becomes a job, and jobs take turns. When the policy asks, the job waits
// while its question goes to the person.
package gateway

import (
	"context"
	"errors"
	"io"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/mcp"
	"github.com/adjutant/adjutant/risk"
)

// Options are the same for all of a gateway's conversations.
type Options struct {
	// Config gives the policy, the limits and the audit log. The gateway sets the rest.
	Config adjutant.Config
	// Servers are those whose tools scripts may call.
	Servers *mcp.Servers
	// Answer, if set, settles every ask and review in the person's place.
	Answer *ifc.Decision
	// MaxSeverity, if set, refuses a script that could do anything worse.
	MaxSeverity *risk.Severity
	// Review has the person approve each script's assessment before it runs.
	Review bool
	// JSON makes the tools return JSON reports in place of text.
	JSON bool
	// Version is the gateway's, as clients are told it.
	Version string
}

// ServeStream serves one client over a pair of streams, until the input or ctx ends.
func ServeStream(ctx context.Context, options Options, input io.Reader, output io.WriteCloser) error {
	c, err := newConversation(ctx, &options)
	if err != nil {
		return err
	}
	server, err := c.server()
	if err == nil {
		err = server.Run(c.ctx, &sdk.IOTransport{Reader: closingInput{input, c.cancel}, Writer: output})
	}
	if c.ctx.Err() != nil {
		err = nil // the client has left, or a signal came
	}
	return errors.Join(err, c.close())
}

// closingInput is an input whose end stops whatever is running.
type closingInput struct {
	io.Reader
	stop context.CancelFunc
}

func (i closingInput) Read(p []byte) (int, error) {
	n, err := i.Reader.Read(p)
	if errors.Is(err, io.EOF) {
		i.stop()
	}
	return n, err
}

func (closingInput) Close() error { return nil }
