package gateway

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/review"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/modules/mcp"
)

var errEnded = errors.New("the conversation has ended")

// maxRecord is small because a gateway never pauses a turn. It replays one only to look
// ahead at an ask, and a large record would keep all that a script has streamed through.
const maxRecord = 8 << 20

// A conversation is one client's interpreter, and the jobs that use it.
type conversation struct {
	*gateway
	*adjutant.Interpreter
	world   *effects.Real
	tools   *mcp.Binding
	rules   review.Rules
	outputs outputs
	// sources holds the text of recent scripts, by name, for an ask to quote.
	sources sync.Map

	ctx    context.Context // ends when the client leaves
	cancel context.CancelFunc
	// turn is full while a job has the interpreter. The next fields belong to that job.
	turn    chan struct{}
	scripts int
	// defined holds the code of the saved functions that the interpreter has, by name.
	defined map[string]string

	mu sync.Mutex
	// parked is a job that waits for an answer with no request attending it.
	parked *job
	// waits is closed and replaced each time that a job is parked for the terminal.
	waits chan struct{}
	// orphan is a job that ended with nobody to take its result.
	orphan *job
	// seen lists the origins of what the model was shown by another route than a script.
	// The interpreter has been told of the first raised of them.
	seen   []ifc.Provenance
	raised int
}

func (g *gateway) newConversation(ctx context.Context) (_ *conversation, err error) {
	c := &conversation{gateway: g, turn: make(chan struct{}, 1), rules: review.Rules{MaxSeverity: g.MaxSeverity}, defined: map[string]string{}}
	c.waits = make(chan struct{})
	c.world = effects.OS(effects.Options{Env: g.environment(), Proxy: g.Proxy})
	config := g.Config
	config.Effects, config.Decide, config.Journal, config.Value = c.world, c.decide, true, adjutant.ValueAsText
	config.MaxRecord, config.LookAhead, config.OtherTools = maxRecord, g.Answer == nil, !g.SoleTools
	if g.JSON {
		config.Value = adjutant.ValueAsGo
	}
	approve := confirm
	if answer := g.Answer; answer != nil {
		config.Decide = func(_ context.Context, r ifc.Request) ifc.Decision { return r.Unread(*answer) }
		approve = func(context.Context, string) bool { return answer.Answer == ifc.Once }
	}
	if g.Review {
		c.rules.Confirm = approve
	}
	if c.Interpreter, err = adjutant.New(config); err != nil {
		return nil, errors.Join(err, c.world.Close())
	}
	c.tools = (*mcp.Servers)(g.Servers).Bind(c.Interpreter, config.Policy)
	c.ctx, c.cancel = context.WithCancel(ctx)
	return c, nil
}

// close stops the script that is running, and frees the interpreter.
func (c *conversation) close() error {
	c.cancel()
	c.abandon(c.unpark(func(*job) bool { return true }))
	c.turn <- struct{}{} // the last script has ended
	return errors.Join(c.Close(), c.world.Close())
}

// saw notes that the model has been shown data from these origins.
func (c *conversation) saw(origins ...ifc.Provenance) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, origin := range origins {
		if !slices.Contains(c.seen, origin) {
			c.seen = append(c.seen, origin)
		}
	}
}

// raiseSeen tells the interpreter what the model has seen since the last script.
func (c *conversation) raiseSeen() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.raised == len(c.seen) {
		return nil
	}
	err := c.Raise(c.seen[c.raised:]...)
	if err == nil {
		c.raised = len(c.seen)
	}
	return err
}

// environment returns the process's variables, less any that holds a credential.
func (g *gateway) environment() map[string]string {
	env := map[string]string{}
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); !g.Servers.Secrets().In(value) {
			env[name] = value
		}
	}
	return env
}
