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

func check(err error) { must(0, err) }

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

func ExampleInterpreter_Eval() {
	ctx := context.Background()
	changes := risk.Profile{Tags: []risk.Tag{risk.ModifiesData}, Reversible: risk.No, Severity: risk.Warning}
	placeOrder := func(item string, count int) string { return fmt.Sprint(count, " ", item) }
	ask := func(_ context.Context, r ifc.Request) ifc.Decision {
		fmt.Println("asked about", r.Call)
		return ifc.Decision{Answer: ifc.Once}
	}
	in, err := adjutant.New(adjutant.Config{Policy: ifc.Standard(), Decide: ask})
	check(err)
	err = in.Register(vm.Module{Name: "shop", Functions: []vm.Function{
		vm.Tool("order(item, count:)", "Buys more.", changes, placeOrder),
	}})
	check(err)
	result, err := in.Eval(ctx, "turn.rb", `require "shop"; order("tea", count: 10)`)
	fmt.Println(result.Value, err)
	// Output:
	// asked about order
	// 10 tea <nil>
}

// A tool's arguments and result are plain Go values.
func ExampleInterpreter_Load() {
	type Forecast struct {
		City  string
		Highs []int
	}
	var profile risk.Profile
	in := must(adjutant.New(adjutant.Config{Policy: ifc.Standard(), Decide: deny}))
	check(in.Register(vm.Module{Name: "weather", Functions: []vm.Function{
		vm.Tool("weather(city, days: 1)", "The forecast.", profile,
			func(ctx context.Context, city string, days int) (Forecast, error) {
				return Forecast{city, []int{18, 21, 19}[:min(max(days, 1), 3)]}, ctx.Err()
			}),
	}}))
	check(in.Load("weather"))
	fmt.Println(must(in.Eval(context.Background(), "turn.rb", `weather("Oslo", days: 2)`)).Value)
	// Output: map[city:Oslo highs:[18 21]]
}

func ExampleInterpreter_Rehearse() {
	type Receipt struct{ Paid int }
	changes := risk.Profile{Tags: []risk.Tag{risk.ModifiesData}, Reversible: risk.No, Severity: risk.Warning}
	reallyPay := func(amount int) Receipt {
		fmt.Println("paying", amount)
		return Receipt{amount}
	}
	search := vm.Tool("price(item)", "Looks it up.", risk.Profile{}, func(item string) int { return 3 * len(item) })
	pay := vm.Tool("pay(amount)", "Pays.", changes, reallyPay)
	pay.Simulate = vm.Tool("pay(amount)", "", changes, func(amount int) Receipt { return Receipt{} }).Run
	search.Simulate = search.Run // it only reads

	ctx, policy, world := context.Background(), ifc.Standard(), new(effects.Memory)
	ask := func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{Answer: ifc.Once} }
	in, err := adjutant.New(adjutant.Config{Policy: policy, Decide: ask, Effects: world, Journal: true})
	check(err)
	check(in.Register(vm.Module{Name: "shop", Functions: []vm.Function{search, pay}}))
	source := `require "shop"; pay(price("tea"))`
	plan, err := in.Rehearse(ctx, "turn.rb", source)
	check(err)
	fmt.Print(plan.Text())
	result, err := in.Apply(ctx, plan)
	fmt.Println(result.Value, err)
	// Output:
	// Plan for turn.rb
	//
	// Files: none
	//
	// Calls:
	//   turn.rb:1  pay pay  [Ask by irreversible-change: allowed]
	//     (cannot be undone)
	//     | {"amount":9}
	//
	// The plan is complete.
	// paying 9
	// map[paid:9] <nil>
}

func ExampleInterpreter_Assess() {
	in := must(adjutant.New(adjutant.Config{Policy: ifc.Standard(), Decide: deny}))
	assessment := in.Assess(must(in.Compile("turn.rb", `Dir.glob("*.tmp").each { |name| File.delete(name) }`)))
	fmt.Println(assessment.Worst().Call, assessment.Summary.Severity, assessment.Summary.Iterated)
	// Output: File.delete Error true
}

func ExampleInterpreter_Needs() {
	ctx, source := context.Background(), `File.read("notes.txt")`
	in := must(adjutant.New(adjutant.Config{Policy: ifc.Standard(), Decide: deny}))
	program, err := in.Compile("turn.rb", source)
	check(err)
	assessment := in.Assess(program)   // a *risk.Assessment
	needs, err := in.Needs(assessment) // grants, and calls certain to be denied
	check(err)
	fmt.Print(assessment.Tree())
	result, err := in.Run(ctx, program) // reuses the assessment
	fmt.Println(len(needs.Denied), result.Error.Class, err != nil)
	// Output:
	// turn.rb: ReadsFiles, Info, reversible
	//
	// Worst path:
	//   File.read "notes.txt" at line 1: ReadsFiles, Info, reversible
	//
	// Findings:
	//   line 1  Info  File.read "notes.txt"  ReadsFiles
	// 1 GrantDeniedError true
}

// A label follows a secret through whatever a script makes of it.
func ExampleInterpreter_Set() {
	world := new(effects.Memory)
	policy := must(ifc.ParsePolicy("policy.yaml", []byte(`
risk_flow_rules: [{tag: WritesFiles, sensitivity: Elevated, action: Reject}]
grants: {write: ["."]}
`), world.Process().Dir))
	in := must(adjutant.New(adjutant.Config{Policy: policy, Decide: deny, Effects: world}))
	if err := in.Set("age", 44, ifc.Provenance{Kind: ifc.UserInput, Origin: "form", Sensitivity: ifc.Elevated}); err != nil {
		log.Fatal(err)
	}
	result, err := in.Eval(context.Background(), "turn.rb", `File.write("hint.txt", age.odd? ? "odd" : "even")`)
	var failure *adjutant.Error
	fmt.Println(errors.As(err, &failure), failure.Class, result.Decisions[0].Matches[0].Via)
	// Output: true RiskFlowRejectedError control
}
