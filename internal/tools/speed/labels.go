package main

import (
	"context"
	"log"
	"slices"
	"strings"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
)

var config = adjutant.Config{
	Policy: ifc.Standard(),
	Decide: func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} },
	Value:  adjutant.ValueDropped,
}

// embedded runs a script in this process, as a host would. It is given the
// global $zero, which comes from the origins.
func embedded(source string, origins ...ifc.Provenance) func() string {
	return func() string {
		in := must(adjutant.New(config))
		must(0, in.Set("$zero", 0, origins...))
		result := must(in.Eval(context.Background(), "workload.rb", source))
		// Labelled output raises the control label of the next evaluation.
		if len(origins) > 0 && len(must(in.Eval(context.Background(), "next.rb", "")).Control) == 0 {
			log.Fatal("the input's label did not reach the workload's output")
		}
		return must(result.Stdout, in.Close())
	}
}

// inputs says, for each workload, the text that all its data derives from.
var inputs = [][2]string{
	{"calls", "fib(33"}, {"int_loop", "sum = 0"}, {"float_math", "mandelbrot(400"}, {"blocks", "(1..1000"},
	{"arrays", "seed = 42"}, {"json_reshape", "seed = 7"}, {"log_scan", "seed = 11"}, {"match_rescue", "seed = 31"},
	{"report", "seed = 23"}, {"word_count", "seed = 5"},
}

func labelledInput(r *report) {
	r.table("On labelled input", "Workload", "Plain", "Labelled", "Ratio")
	origin := ifc.Provenance{Kind: ifc.Tool, Origin: "input", Sensitivity: ifc.Elevated}
	var ratios []float64
	for _, input := range inputs {
		name, plain := input[0], read(workload(input[0], "rb"))
		source := strings.Replace(plain, input[1], input[1]+" + $zero", 1)
		if source == plain {
			log.Fatalf("%s no longer holds %q", name, input[1])
		}
		t := race(*rounds, read(workload(name, "out")), embedded(source), embedded(source, origin))
		ratios = append(ratios, t[1]/t[0])
		r.row(code(name), seconds(t[0]), seconds(t[1]), ratio(t[1]/t[0]))
	}
	r.goal("Labelled input, against plain (geometric mean)", "1.3 or less", "%.2f (at worst %.2f)", geometricMean(ratios), slices.Max(ratios))
}
