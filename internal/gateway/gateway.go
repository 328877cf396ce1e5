// Package gateway is an MCP server whose tools run Ruby scripts, which in turn call
// the tools of other MCP servers. It is what adjutant mcp serves.
//
// Each client has a conversation, with one interpreter. A request that needs the
// interpreter becomes a job, and jobs take turns. When the policy or a server asks, the
// job waits while its question goes to the person: through the client if that can ask,
// and otherwise to adjutant approvals.
package gateway

import (
	"context"
	"errors"
	"io"
	"net/url"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/approval"
	"github.com/adjutant/adjutant/internal/upstream"
	"github.com/adjutant/adjutant/risk"
)

// Options are the same for all of a gateway's conversations.
type Options struct {
	// Config gives the policy, the limits and the audit log. The gateway sets the rest.
	Config adjutant.Config
	// Proxy, if set, chooses the proxy for scripts' own requests.
	Proxy func(*url.URL) (*url.URL, error)
	// Servers are those whose tools scripts may call.
	Servers *upstream.Set
	// Answer, if set, settles every ask and review in the person's place.
	Answer *ifc.Decision
	// MaxSeverity, if set, refuses a script that could do anything worse.
	MaxSeverity *risk.Severity
	// Review has the person approve each script's assessment before it runs.
	Review bool
	// SoleTools says that the model has no tools but the gateway's, so it knows only what it was shown.
	SoleTools bool
	// JSON makes the tools return JSON reports in place of text.
	JSON bool
	// Functions is the folder of saved functions. If it is empty, none can be saved.
	Functions string
	// Version is the gateway's, as clients are told it.
	Version string
}

// A gateway is what its conversations share.
type gateway struct {
	Options
	server *sdk.Server
	desk   approval.Desk
	// conversationOf returns a session's conversation, or nil if it has ended.
	conversationOf func(*sdk.ServerSession) *conversation

	mu sync.Mutex
	// prompts names those that the server has now.
	prompts []string
}

// newGateway makes a gateway that speaks these versions of the protocol, or all if there are none.
func newGateway(options Options, protocols []string) *gateway {
	g := &gateway{Options: options}
	g.server = sdk.NewServer(&sdk.Implementation{Name: "adjutant", Version: g.Version}, &sdk.ServerOptions{
		Instructions: g.instructions(), SupportedProtocolVersions: protocols,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}, Prompts: &sdk.PromptCapabilities{}},
	})
	g.addTools()
	g.server.AddReceivingMiddleware(g.withPrompts)
	return g
}

// ServeStream serves one client over a pair of streams, until the input or ctx ends.
func ServeStream(ctx context.Context, options Options, input io.Reader, output io.WriteCloser) error {
	g := newGateway(options, nil)
	c, err := g.newConversation(ctx)
	if err != nil {
		return err
	}
	g.conversationOf = func(*sdk.ServerSession) *conversation { return c }
	err = g.server.Run(c.ctx, &sdk.IOTransport{Reader: closingInput{input, c.cancel}, Writer: output})
	if c.ctx.Err() != nil {
		err = nil // the client has left, or a signal came
	}
	return errors.Join(err, c.close(), g.desk.Close())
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
