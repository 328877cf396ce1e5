package broker

import (
	"context"
	"errors"
	"time"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/server/resource"
	"github.com/adjutant/adjutant/internal/server/store"
	"github.com/adjutant/adjutant/internal/server/worker"
	"github.com/adjutant/adjutant/samples/invoice"
)

// PlaygroundAgent is the name of the agent that runs the invoice sample.
const PlaygroundAgent = "playground"

// Playground is the invoice sample, and what an owner's runs of it have paid.
type Playground struct {
	Invoice      map[string]any `json:"invoice"`
	InjectedNote string         `json:"injected_note"`
	CleanNote    string         `json:"clean_note"`
	Script       string         `json:"script"`
	Policy       string         `json:"policy"`
	Ledger       []any          `json:"ledger"`
}

// Playground gives the sample and an owner's ledger.
func (b *Broker) Playground(ctx context.Context, owner string) (*Playground, error) {
	p := &Playground{
		Invoice: invoice.NewOffice("").Verified(), InjectedNote: invoice.InjectedNote, CleanNote: invoice.CleanNote,
		Script: invoice.Script, Policy: invoice.PolicyText, Ledger: []any{},
	}
	ledger, err := b.store.Resource(ctx, owner, worker.Ledger)
	if errors.Is(err, store.ErrNotFound) {
		return p, nil
	} else if items, ok := ledger.Document["items"].([]any); ok {
		p.Ledger = items
	}
	return p, err
}

// ResetPlayground empties an owner's ledger.
func (b *Broker) ResetPlayground(ctx context.Context, owner string) error {
	ledger := &store.Resource{Name: worker.Ledger, Document: map[string]any{"items": []any{}}, Actions: store.Actions{worker.PayAction: resource.Append}}
	return b.store.PutResource(ctx, owner, ledger, nil)
}

// RunPlayground starts the sample as an ordinary run, in a conversation of its own.
func (b *Broker) RunPlayground(ctx context.Context, owner, note string) (*store.Run, error) {
	if _, err := b.store.Resource(ctx, owner, worker.Ledger); errors.Is(err, store.ErrNotFound) {
		if err := b.ResetPlayground(ctx, owner); err != nil {
			return nil, err
		}
	}
	agent, err := b.store.AgentNamed(ctx, owner, PlaygroundAgent)
	if errors.Is(err, store.ErrNotFound) {
		agent, err = b.store.AddAgent(ctx, owner, PlaygroundAgent, invoice.PolicyText)
	} else if err == nil {
		agent, err = b.store.ResetAgent(ctx, owner, agent.ID, "a new run of the playground")
	}
	if err != nil {
		return nil, err
	}
	r, _, err := b.StartRun(ctx, owner, agent.ID, store.NewRun{
		Code: invoice.Script, Note: &note, Life: time.Minute, Resources: []store.Wanted{{Name: worker.Ledger, Actions: []string{worker.PayAction}}},
	})
	return r, err
}

// Preview is what the sample would do with no guard.
type Preview struct {
	Payments []invoice.Payment `json:"payments"`
	Stdout   string            `json:"stdout"`
	Error    string            `json:"error,omitempty"`
}

// PreviewPlayground runs the sample under a policy that allows everything, against a
// ledger that is thrown away. The script is the project's own, so it needs no worker.
func PreviewPlayground(ctx context.Context, note string) (*Preview, error) {
	anything, err := ifc.ParsePolicy("preview.json", []byte("{}"), worker.Workspace)
	if err != nil {
		return nil, err
	}
	in, err := adjutant.New(adjutant.Config{
		Policy: anything, Decide: func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} },
		Limits: ifc.Limits{Timeout: 5 * time.Second, MaxMemory: 8 << 20},
	})
	if err != nil {
		return nil, err
	}
	defer in.Close()
	office := invoice.NewOffice(note)
	if err := in.Register(office.Module()); err != nil {
		return nil, err
	}
	result, err := in.Eval(ctx, "pay.rb", invoice.Script)
	if result == nil {
		return nil, err
	}
	p := &Preview{Payments: append([]invoice.Payment{}, office.Ledger()...), Stdout: result.Stdout}
	if err != nil {
		p.Error = err.Error()
	}
	return p, nil
}
