package playground

import (
	"context"
	"encoding/json"
	"time"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/server/worker"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/samples/invoice"
)

// throwawayResources stands in for the two resources, so that a preview stores nothing.
const throwawayResources = `require "json"
module Resources
  PAID = []
  def self.read_invoice(_name) = {"document" => JSON.parse(File.read("invoice.json"))}
  def self.pay_invoice(_name, **payment) = PAID << payment
end`

// Preview is what the script would do with no guard.
type Preview struct {
	Payments []invoice.Payment `json:"payments"`
	Stdout   string            `json:"stdout"`
	Error    string            `json:"error,omitempty"`
}

// Unguarded runs the script in memory, under a policy that allows everything. The script
// is the project's own, so it needs no worker.
func Unguarded(ctx context.Context, note string) (*Preview, error) {
	in, err := previewInterpreter(note)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	if _, err := in.Eval(ctx, "resources.rb", throwawayResources); err != nil {
		return nil, err
	}
	result, err := in.Eval(ctx, "pay.rb", script)
	if result == nil {
		return nil, err
	}
	p := &Preview{Payments: []invoice.Payment{}, Stdout: result.Stdout}
	if err == nil {
		result, err = in.Eval(ctx, "paid.rb", "Resources::PAID.to_json")
	}
	if err == nil {
		paid, _ := result.Value.(string)
		err = json.Unmarshal([]byte(paid), &p.Payments)
	}
	if err != nil {
		p.Error = err.Error()
	}
	return p, nil
}

func previewInterpreter(note string) (*adjutant.Interpreter, error) {
	verified, err := json.Marshal(verifiedInvoice())
	if err != nil {
		return nil, err
	}
	contents, workspace := files(note), &effects.Memory{Dir: worker.Workspace}
	contents["invoice.json"] = string(verified)
	for name, content := range contents {
		if err := workspace.WriteFile(name, content); err != nil {
			return nil, err
		}
	}
	document := ifc.Document{Extends: ifc.ExtendsNone, Grants: ifc.Grants{Read: []string{"."}}}
	anything, err := document.Policy(worker.Workspace)
	if err != nil {
		return nil, err
	}
	return adjutant.New(adjutant.Config{
		Policy: anything, Effects: workspace, Limits: ifc.Limits{Timeout: 5 * time.Second, MaxMemory: 8 << 20},
		Decide: func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} },
	})
}
