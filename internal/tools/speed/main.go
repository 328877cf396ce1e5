// Command speed prints the figures of docs/performance.md. It is a module of its
// own, so that the peers it compares with are not dependencies of the project.
// Run it from its folder, with CRuby 4.0 on PATH.
package main

import (
	"flag"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const root = "../../.."

var (
	rounds = flag.Int("rounds", 5, "how many times to run each side; the best time counts")
	only   = flag.String("only", "ruby,peers,labels,costs", "which tables to print")
	byCPU  = flag.Bool("cpu", false, "measure processor time, which a busy machine disturbs less than the clock")
	update = flag.Bool("update", false, "put the figures in docs/performance.md too")
)

func main() {
	flag.Parse()
	var r report
	for _, table := range []struct {
		name    string
		measure func(*report)
	}{{"ruby", againstRuby}, {"peers", againstPeers}, {"labels", labelledInput}, {"costs", fixedCosts}} {
		if slices.Contains(strings.Split(*only, ","), table.name) {
			log.Println("measuring", table.name)
			table.measure(&r)
		}
	}
	figures := r.String()
	must(os.Stdout.WriteString(figures))
	if *update {
		page := filepath.Join(root, "docs", "performance.md")
		method, _, found := strings.Cut(read(page), figuresHeading)
		if !found {
			log.Fatalf("%s has no heading %q", page, figuresHeading)
		}
		must(0, os.WriteFile(page, []byte(method+figures), 0o644))
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func read(file string) string { return string(must(os.ReadFile(file))) }

func workload(name, extension string) string {
	return filepath.Join(root, "testdata", "bench", name+"."+extension)
}
