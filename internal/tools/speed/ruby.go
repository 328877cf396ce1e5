package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// The workloads, by what bounds them.
var (
	interpreterBound = []string{"calls", "int_loop", "float_math", "blocks", "objects", "arrays"}
	agentShaped      = []string{"json_reshape", "log_scan", "match_rescue", "report", "string_build", "word_count"}
	classHeavy       = []string{"scheduler", "solver", "interpreter"}
)

func process(name string, args ...string) func() string {
	return func() string {
		command := exec.Command(name, args...)
		command.Stderr = os.Stderr
		return string(must(command.Output()))
	}
}

func againstRuby(r *report) {
	scratch := must(os.MkdirTemp("", "speed"))
	defer func() { must(0, os.RemoveAll(scratch)) }()
	adjutant := filepath.Join(scratch, "adjutant")
	process("go", "build", "-C", root, "-o", adjutant, "./cmd/adjutant")()

	r.table("Beside CRuby", "Workload", "Adjutant", "CRuby", "Ratio")
	measure := func(names []string) (ratios []float64) {
		for _, name := range names {
			script := workload(name, "rb")
			t := race(*rounds, read(workload(name, "out")),
				process(adjutant, "run", script), process("ruby", "--disable-gems", "--disable-yjit", script))
			ratios = append(ratios, t[0]/t[1])
			r.row(code(name), seconds(t[0]), seconds(t[1]), ratio(t[0]/t[1]))
		}
		return ratios
	}
	six := measure(interpreterBound)
	twelve := slices.Concat(six, measure(agentShaped))
	r.goal("Twelve workloads, against CRuby's time (geometric mean)", "1.0 or less", "%.2f", geometricMean(twelve))
	r.goal("The six that are bound by the interpreter", "0.8 or less", "%.2f", geometricMean(six))
	r.goal("The worst of the twelve", "2.0 or less", "%.2f", slices.Max(twelve))
	r.goal("Three larger programs with many classes", "", "%.2f", geometricMean(measure(classHeavy)))

	t := race(10**rounds, "", process(adjutant, "run", "-e", "1"), process("ruby", "-e", "1"))
	r.goal("`adjutant run -e 1`, against `ruby -e 1`", "0.33 or less", "%.2f (%.0f ms and %.0f ms)", t[0]/t[1], 1000*t[0], 1000*t[1])
}
