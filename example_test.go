package adjutant_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func Example() {
	in := must(adjutant.New(adjutant.Config{
		Policy: ifc.RejectAll(),
		Decide: func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} },
	}))
	defer in.Close()
	must(in.Eval(context.Background(), "first.rb", `prices = { tea: 4, coffee: 9 }`))
	result := must(in.Eval(context.Background(), "second.rb", `puts "adding"; prices.values.sum`))
	fmt.Print(result.Stdout, result.Value)
	// Output:
	// adding
	// 13
}

func ExampleInterpreter_Register() {
	type mail struct {
		To     string
		Urgent *bool
	}
	sends := risk.Profile{Tags: []risk.Tag{risk.NetworkEgress}, Reversible: risk.No, Severity: risk.Warning}
	in := must(adjutant.New(adjutant.Config{Policy: ifc.Standard(), Decide: deny}))
	err := in.Register(vm.Module{Name: "mail", Functions: []vm.Function{
		vm.Tool("send_mail", "Sends a mail.", sends, func(m mail) string { return "sent to " + m.To }),
	}})
	if err != nil {
		log.Fatal(err)
	}
	result := must(in.Eval(context.Background(), "turn.rb", `require "mail"; send_mail(to: "ops@example.com")`))
	fmt.Println(result.Value, result.Decisions[0].Outcome)
	// Output: sent to ops@example.com allowed
}

func ExampleInterpreter_Assess() {
	in := must(adjutant.New(adjutant.Config{Policy: ifc.Standard(), Decide: deny}))
	assessment := in.Assess(must(in.Compile("turn.rb", `Dir.glob("*.tmp").each { |name| File.delete(name) }`)))
	fmt.Println(assessment.Worst().Call, assessment.Summary.Severity, assessment.Summary.Iterated)
	// Output: File.delete Error true
}

// A label follows a secret through whatever a script makes of it.
func ExampleInterpreter_Set() {
	world := new(effects.Memory)
	policy := must(ifc.ParsePolicy("policy.yaml", []byte(`
risk_flow_rules: [{tag: WritesFiles, sensitivity: High, action: Reject}]
grants: {write: ["."]}
`), world.Process().Dir))
	in := must(adjutant.New(adjutant.Config{Policy: policy, Decide: deny, Effects: world}))
	if err := in.Set("pin", 4471, ifc.Provenance{Kind: ifc.UserInput, Origin: "login", Sensitivity: ifc.High}); err != nil {
		log.Fatal(err)
	}
	result, err := in.Eval(context.Background(), "turn.rb", `File.write("hint.txt", pin.odd? ? "odd" : "even")`)
	var failure *adjutant.Error
	fmt.Println(errors.As(err, &failure), failure.Class, result.Decisions[0].Matches[0].Via)
	// Output: true RiskFlowRejectedError control
}
