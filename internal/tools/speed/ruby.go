package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// The workloads, by what bounds them.
var (
	interpreterBound = []string{"calls", "int_loop", "float_math", "blocks", "objects", "arrays"}
	agentShaped      = []string{"json_reshape", "log_scan", "match_rescue", "report", "string_build", "word_count"}
	classHeavy       = []string{"simulation", "parser", "graph", "constraints"}
)

// folder is where commands run.
type folder string

func (f folder) process(command ...string) func() string {
	return func() string {
		child := exec.Command(command[0], command[1:]...)
		child.Dir, child.Stderr = string(f), os.Stderr
		return string(must(child.Output()))
	}
}

// peak returns a command's largest resident size in MiB. It asks GNU time, because
// the figure of a direct child would start from this process's own.
func (f folder) peak(command ...string) float64 {
	file := filepath.Join(string(f), "peak.txt")
	f.process(append([]string{"time", "--format=%M", "--output=" + file}, command...)...)()
	return must(strconv.ParseFloat(strings.TrimSpace(read(file)), 64)) / 1024
}

// ratios are Adjutant's times against CRuby's interpreter and against YJIT.
type ratios struct{ interpreter, yjit []float64 }

// compare adds a row for a script, which must print what CRuby prints.
func (f folder) compare(r *report, to *ratios, script string, adjutant, ruby []string) {
	script = must(filepath.Abs(script))
	ours := slices.Concat(adjutant, []string{script})
	plain := slices.Concat(ruby, []string{"--disable-yjit", script})
	compiled := slices.Concat(ruby, []string{"--yjit", script})
	t := race(*rounds, f.process(plain...)(), f.process(ours...), f.process(plain...), f.process(compiled...))
	to.interpreter, to.yjit = append(to.interpreter, t[0]/t[1]), append(to.yjit, t[0]/t[2])
	r.row(code(strings.TrimSuffix(filepath.Base(script), ".rb")), seconds(t[0]), ratio(t[0]/t[1]), ratio(t[0]/t[2]),
		fmt.Sprintf("%.0f and %.0f", f.peak(ours...), f.peak(plain...)))
}

func againstRuby(r *report) {
	scratch := must(os.MkdirTemp("", "speed"))
	defer func() { must(0, os.RemoveAll(scratch)) }()
	adjutant, work := filepath.Join(scratch, "adjutant"), folder(filepath.Join(scratch, "work"))
	folder(root).process("go", "build", "-o", adjutant, "./cmd/adjutant")()
	must(0, os.Mkdir(string(work), 0o755))
	writeInputs(string(work))

	columns := []string{"Script", "Adjutant", "Against CRuby", "Against YJIT", "Peak MiB, here and in CRuby"}
	r.table("Workloads beside CRuby", columns...)
	measure := func(to *ratios, names []string) {
		for _, name := range names {
			work.compare(r, to, workload(name, "rb"), []string{adjutant, "run"}, []string{"ruby", "--disable-gems"})
		}
	}
	var twelve, larger ratios
	measure(&twelve, slices.Concat(interpreterBound, agentShaped))
	measure(&larger, classHeavy)
	r.goal("Twelve workloads, against CRuby's time (geometric mean)", "0.7 or less", "%.2f", geometricMean(twelve.interpreter))
	r.goal("The same, against YJIT", "0.85 or less", "%.2f", geometricMean(twelve.yjit))
	r.goal("Four larger programs with many classes, against CRuby", "0.8 or less", "%.2f", geometricMean(larger.interpreter))
	r.goal("The same, against YJIT", "", "%.2f", geometricMean(larger.yjit))

	r.table("Jobs beside CRuby", columns...)
	granted := []string{adjutant, "run", "--allow-read", ".", "--allow-write", ".", "--allow-delete", "."}
	for _, name := range jobs {
		work.compare(r, new(ratios), filepath.Join("jobs", name+".rb"), granted, []string{"ruby"})
	}

	t := race(10**rounds, "", work.process(adjutant, "run", "-e", "1"), work.process("ruby", "-e", "1"))
	r.goal("`adjutant run -e 1`, against `ruby -e 1`", "0.33 or less", "%.2f (%.0f ms and %.0f ms)", t[0]/t[1], 1000*t[0], 1000*t[1])
}
