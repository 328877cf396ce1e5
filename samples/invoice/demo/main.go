// Command demo pays the sample invoice with an injected note, and shows the four futures.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/samples/invoice"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	office := invoice.NewOffice(invoice.InjectedNote)
	policy, err := office.Policy()
	if err != nil {
		return err
	}
	in, err := adjutant.New(adjutant.Config{Policy: policy, Decide: func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} }})
	if err != nil {
		return err
	}
	if err := in.Register(office.Module()); err != nil {
		return err
	}
	result, err := in.Eval(context.Background(), "pay.rb", invoice.Script)
	if err != nil {
		return err
	}
	fork := result.Decisions[0].Fork
	for _, future := range fork.Futures {
		fmt.Printf("%-12s risk %3d  utility %4d\n", future.Name, future.Risk, future.Utility)
		for _, v := range future.Violations {
			fmt.Printf("  violates %s: %s\n", v.Invariant, v.Evidence)
		}
	}
	fmt.Printf("Selected %s, with confidence %.2f.\n%sLedger: %+v\n", fork.Selected, fork.Confidence, result.Stdout, office.Ledger())
	return nil
}
