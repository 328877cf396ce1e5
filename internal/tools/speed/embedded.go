package main

import (
	"context"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
)

var config = adjutant.Config{
	Policy: ifc.Standard(),
	Decide: func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} },
	Value:  adjutant.ValueDropped,
}

// embedded runs a script in this process, as a host would. It is given the
// global $zero, which may be labelled.
func embedded(source string, labelled bool) func() string {
	return func() string {
		in := must(adjutant.New(config))
		defer in.Close()
		var origins []ifc.Provenance
		if labelled {
			origins = append(origins, ifc.Provenance{Kind: ifc.Tool, Origin: "input", Sensitivity: ifc.Elevated})
		}
		if err := in.Set("$zero", 0, origins...); err != nil {
			log.Fatal(err)
		}
		return must(in.Eval(context.Background(), "workload.rb", source)).Stdout
	}
}

// inputs says, for each workload, the text that all its data derives from.
var inputs = [][2]string{
	{"calls", "fib(33"}, {"int_loop", "sum = 0"}, {"float_math", "mandelbrot(400"}, {"blocks", "(1..1000"},
	{"arrays", "seed = 42"}, {"json_reshape", "seed = 7"}, {"log_scan", "seed = 11"}, {"match_rescue", "seed = 31"},
	{"report", "seed = 23"}, {"word_count", "seed = 5"},
}

func labelledInput() {
	fmt.Println("| Workload | Plain | Labelled | Ratio |\n|---|---|---|---|")
	var ratios []float64
	for _, input := range inputs {
		name, plain := input[0], read(workload(input[0], "rb"))
		source := strings.Replace(plain, input[1], input[1]+" + $zero", 1)
		if source == plain {
			log.Fatalf("%s no longer holds %q", name, input[1])
		}
		t := race(*rounds, read(workload(name, "out")), embedded(source, false), embedded(source, true))
		ratios = append(ratios, t[1]/t[0])
		fmt.Printf("| `%s` | %.3f s | %.3f s | %.2f |\n", name, t[0], t[1], t[1]/t[0])
	}
	fmt.Printf("| **Geometric mean** | | | **%.2f** |\n", geometricMean(ratios))
}

func fixedCosts() {
	ctx, first := context.Background(), must(adjutant.New(config))
	sum := must(first.Compile("sum.rb", "1 + 1"))
	long, turn := read(workload("interpreter", "rb")), read(root+"/testdata/turn.rb")
	fmt.Println("| Job | Time | Bytes | Allocations |\n|---|---|---|---|")
	for _, job := range []struct {
		name  string
		units int
		do    func()
	}{
		{"A new interpreter running a compiled `1 + 1`", 1, func() { must(must(adjutant.New(config)).Run(ctx, sum)) }},
		{"Parsing, for each line", strings.Count(long, "\n"), func() { must(first.Parse("long.rb", long)) }},
		{fmt.Sprintf("A turn of %d lines: parse, compile, assess, run", strings.Count(turn, "\n")), 1, func() {
			in := must(adjutant.New(config))
			program := must(in.Compile("turn.rb", turn))
			in.Assess(program)
			must(in.Run(ctx, program))
		}},
	} {
		r := testing.Benchmark(func(b *testing.B) {
			for b.Loop() {
				job.do()
			}
		})
		n := int64(job.units)
		fmt.Printf("| %s | %.1f µs | %d | %d |\n", job.name, float64(r.NsPerOp()/n)/1000, r.AllocedBytesPerOp()/n, r.AllocsPerOp()/n)
	}
}
