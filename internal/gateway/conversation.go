package gateway

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/review"
	"github.com/adjutant/adjutant/internal/upstream"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/modules/mcp"
)

// A conversation is one client's interpreter, and the jobs that use it.
type conversation struct {
	*adjutant.Interpreter
	options *Options
	world   *effects.Real
	tools   *mcp.Binding
	rules   review.Rules

	ctx    context.Context // ends when the client leaves
	cancel context.CancelFunc
	// turn is full while a job has the interpreter.
	turn chan struct{}
	// scripts counts those received. It belongs to the job that has the turn.
	scripts int
	// sources holds the text of recent scripts, by name, for an ask to quote.
	sources sync.Map

	mu     sync.Mutex
	parked *job
	// orphan is a job that ended with nobody to take its result.
	orphan *job
}

func newConversation(ctx context.Context, options *Options) (_ *conversation, err error) {
	c := &conversation{options: options, turn: make(chan struct{}, 1), rules: review.Rules{MaxSeverity: options.MaxSeverity}}
	c.world = effects.OS(effects.Options{Env: environment(options.Servers)})
	config := options.Config
	config.Effects, config.Decide, config.Journal, config.Value = c.world, c.decide, true, adjutant.ValueAsText
	if options.JSON {
		config.Value = adjutant.ValueAsGo
	}
	approve := confirm
	if answer := options.Answer; answer != nil {
		config.Decide = func(context.Context, ifc.Request) ifc.Decision { return *answer }
		approve = func(context.Context, string) bool { return answer.Answer == ifc.Once }
	}
	if options.Review {
		c.rules.Confirm = approve
	}
	if c.Interpreter, err = adjutant.New(config); err != nil {
		return nil, errors.Join(err, c.world.Close())
	}
	c.tools = options.Servers.Bind(c.Interpreter, config.Policy)
	c.ctx, c.cancel = context.WithCancel(ctx)
	return c, nil
}

// close stops the script that is running, and frees the interpreter.
func (c *conversation) close() error {
	c.cancel()
	c.turn <- struct{}{} // the last script has ended
	return errors.Join(c.Close(), c.world.Close())
}

// prepare compiles and reviews a script. It returns a result if the script may not start.
func (c *conversation) prepare(ctx context.Context, name, source string) (*adjutant.Program, *adjutant.Result, error) {
	c.sources.Store(name, source)
	return c.rules.Prepare(ctx, c.Interpreter, name, source)
}

// source returns the text of a recent script, or "" for any other name.
func (c *conversation) source(name string) string {
	stored, _ := c.sources.Load(name)
	text, _ := stored.(string)
	return text
}

// environment returns the process's variables, less any that holds a server's credential.
func environment(servers *mcp.Servers) map[string]string {
	env := map[string]string{}
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); !(*upstream.Set)(servers).Secrets().In(value) {
			env[name] = value
		}
	}
	return env
}
