package main

import (
	"context"
	"log"
	"slices"
	"strings"

	"github.com/adjutant/adjutant"

	"github.com/adjutant/adjutant/internal/testkit/longscript"
)

func fixedCosts(r *report) {
	ctx, first := context.Background(), must(adjutant.New(config))
	sum := must(first.Compile("sum.rb", "1 + 1"))
	c := repeat(20_000, func() { must(must(adjutant.New(config)).Run(ctx, sum)) })
	r.goal("A new interpreter running a compiled `1 + 1`", "10 µs and 8 KB", "%.1f µs and %.1f KB", 1e6*c.seconds, c.bytes/1000)

	var sources []string
	for _, name := range slices.Concat(interpreterBound, agentShaped, classHeavy) {
		sources = append(sources, read(workload(name, "rb")))
	}
	lines := float64(strings.Count(strings.Join(sources, ""), "\n"))
	c = repeat(10, func() {
		for _, source := range sources {
			must(first.Parse("workload.rb", source))
		}
	})
	r.goal("Parsing, for each line", "25 µs and 120 allocations", "%.1f µs and %.0f allocations", 1e6*c.seconds/lines, c.allocations/lines)

	turn := read(root + "/testdata/turn.rb")
	c = repeat(100, func() {
		in := must(adjutant.New(config))
		program := must(in.Compile("turn.rb", turn))
		in.Assess(program)
		must(in.Run(ctx, program))
	})
	r.goal("A 50-line turn: parse, compile, assess, run", "2 ms", "%.2f ms", 1000*c.seconds)

	short, long := assessing(1000), assessing(10_000)
	r.goal("Assessing 1,000 lines", "20 ms", "%.1f ms", 1000*short)
	r.goal("Assessing 10,000 lines", "About ten times that", "%.0f ms (%.1f times)", 1000*long, long/short)
}

// assessing is the seconds that a new interpreter takes over a program of so many lines.
func assessing(lines int) float64 {
	program := must(must(adjutant.New(config)).Compile("long.rb", longscript.Of(lines/10)))
	return repeat(20_000/lines, func() {
		if why := must(adjutant.New(config)).Assess(program).GaveUp; why != "" {
			log.Fatal("the walker gave up: ", why)
		}
	}).seconds
}
