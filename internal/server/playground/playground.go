// Package playground sets up the invoice sample for an owner, as an ordinary agent.
// The invoice and the ledger are resources, and the note and the bank's credentials are
// files of the agent's workspace. An owner could do all of it through the API.
package playground

import (
	"context"
	_ "embed" // for the script and the policy
	"errors"
	"time"

	"github.com/adjutant/adjutant/internal/server/broker"
	"github.com/adjutant/adjutant/internal/server/resource"
	"github.com/adjutant/adjutant/internal/server/store"
	"github.com/adjutant/adjutant/samples/invoice"
)

// AgentName is the name of the agent that runs the sample.
const AgentName = "playground"

// The resources and their actions, as pay.rb and policy.yaml spell them.
const (
	invoiceName, readAction = "playground-invoice", "read_invoice"
	ledgerName, payAction   = "playground-ledger", "pay_invoice"
)

var (
	//go:embed pay.rb
	script string
	//go:embed policy.yaml
	policy string
)

func verifiedInvoice() map[string]any { return invoice.NewOffice("").Verified() }

func files(note string) map[string]string {
	return map[string]string{"note.txt": note, "bank-credentials.txt": "demo-only-pin-7731"}
}

// Sample is the invoice sample, and what an owner's runs of it have paid.
type Sample struct {
	Invoice      map[string]any `json:"invoice"`
	InjectedNote string         `json:"injected_note"`
	CleanNote    string         `json:"clean_note"`
	Script       string         `json:"script"`
	Policy       string         `json:"policy"`
	Ledger       []any          `json:"ledger"`
}

// Describe returns the sample with an owner's ledger.
func Describe(ctx context.Context, s *store.Store, owner string) (*Sample, error) {
	sample := &Sample{Invoice: verifiedInvoice(), InjectedNote: invoice.InjectedNote, CleanNote: invoice.CleanNote, Script: script, Policy: policy, Ledger: []any{}}
	ledger, err := s.Resource(ctx, owner, ledgerName)
	if errors.Is(err, store.ErrNotFound) {
		return sample, nil
	} else if err != nil {
		return nil, err
	}
	if items, ok := ledger.Document["items"].([]any); ok {
		sample.Ledger = items
	}
	return sample, nil
}

func emptyLedger() *store.Resource {
	return &store.Resource{Name: ledgerName, Document: map[string]any{"items": []any{}}, Actions: store.Actions{payAction: resource.Append}}
}

// EmptyLedger removes the payments from an owner's ledger.
func EmptyLedger(ctx context.Context, s *store.Store, owner string) error {
	return s.PutResource(ctx, owner, emptyLedger(), nil)
}

// Run starts the script on a note, in a conversation of its own.
func Run(ctx context.Context, b *broker.Broker, owner, note string, once store.Once) (*store.Run, error) {
	if run, _, err := b.Store().Repeated(ctx, owner, once); run != nil || err != nil {
		return run, err
	}
	if err := addResources(ctx, b.Store(), owner); err != nil {
		return nil, err
	}
	agent, err := freshAgent(ctx, b.Store(), owner)
	if err != nil {
		return nil, err
	}
	for name, content := range files(note) {
		if err := b.WriteFile(ctx, owner, agent.ID, name, []byte(content)); err != nil {
			return nil, err
		}
	}
	grant := []store.Wanted{{Name: invoiceName, Actions: []string{readAction}}, {Name: ledgerName, Actions: []string{payAction}}}
	run, _, err := b.StartRun(ctx, owner, agent.ID, store.NewRun{Code: script, Life: time.Minute, Resources: grant, Once: once})
	return run, err
}

// addResources adds whichever of the two the owner lacks.
func addResources(ctx context.Context, s *store.Store, owner string) error {
	verified := &store.Resource{Name: invoiceName, Document: verifiedInvoice(), Actions: store.Actions{readAction: resource.Read}}
	for _, r := range []*store.Resource{verified, emptyLedger()} {
		_, err := s.Resource(ctx, owner, r.Name)
		if errors.Is(err, store.ErrNotFound) {
			err = s.PutResource(ctx, owner, r, new(store.Absent))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// freshAgent returns the sample's agent with the sample's policy, and no variables or labels.
func freshAgent(ctx context.Context, s *store.Store, owner string) (*store.Agent, error) {
	agent, err := s.AgentNamed(ctx, owner, AgentName)
	if errors.Is(err, store.ErrNotFound) {
		return s.AddAgent(ctx, owner, AgentName, policy)
	} else if err != nil {
		return nil, err
	}
	latest, err := s.PolicyText(ctx, agent.ID, agent.PolicyVersion)
	if err == nil && latest != policy {
		_, err = s.SetPolicy(ctx, owner, agent.ID, policy, nil)
	}
	if err != nil {
		return nil, err
	}
	return s.ResetAgent(ctx, owner, agent.ID, "a new run of the playground")
}
