// Command speed prints the tables of docs/performance.md. It is a module of its
// own, so that the peers it compares with are not dependencies of the project.
// Run it from its folder, with CRuby 4.0 on PATH.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

const root = "../../.."

var rounds = flag.Int("rounds", 5, "how many times to run each side; the best time counts")

func main() {
	only := flag.String("only", "ruby,peers,labels,costs", "which tables to print")
	flag.Parse()
	for _, table := range []struct {
		name  string
		print func()
	}{{"ruby", againstRuby}, {"peers", againstPeers}, {"labels", labelledInput}, {"costs", fixedCosts}} {
		if strings.Contains(*only, table.name) {
			table.print()
			fmt.Println()
		}
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func workload(name, extension string) string {
	return filepath.Join(root, "testdata", "bench", name+"."+extension)
}

func read(file string) string { return string(must(os.ReadFile(file))) }

// race runs the sides in turn, so that noise falls on all alike, and gives each
// one's best time in seconds. Every side must print want.
func race(rounds int, want string, sides ...func() string) []float64 {
	best := slices.Repeat([]float64{math.Inf(1)}, len(sides))
	for range rounds {
		for i, side := range sides {
			runtime.GC()
			start := time.Now()
			got := side()
			best[i] = min(best[i], time.Since(start).Seconds())
			if got != want {
				log.Fatalf("side %d printed %q, not %q", i, got, want)
			}
		}
	}
	return best
}

func geometricMean(ratios []float64) float64 {
	sum := 0.0
	for _, ratio := range ratios {
		sum += math.Log(ratio)
	}
	return math.Exp(sum / float64(len(ratios)))
}

func process(name string, args ...string) func() string {
	return func() string { return string(must(exec.Command(name, args...).Output())) }
}

// groups names the workloads by what bounds them.
var groups = []struct {
	name      string
	workloads []string
}{
	{"bound by the interpreter", []string{"calls", "int_loop", "float_math", "blocks", "objects", "arrays"}},
	{"shaped like an agent's", []string{"json_reshape", "log_scan", "match_rescue", "report", "string_build", "word_count"}},
	{"larger, with many classes", []string{"scheduler", "solver", "interpreter"}},
}

func againstRuby() {
	scratch := must(os.MkdirTemp("", "speed"))
	defer os.RemoveAll(scratch)
	adjutant := filepath.Join(scratch, "adjutant")
	process("go", "build", "-C", root, "-o", adjutant, "./cmd/adjutant")()

	fmt.Println("| Workload | Adjutant | CRuby | Ratio |\n|---|---|---|---|")
	for _, group := range groups {
		var ratios []float64
		for _, name := range group.workloads {
			script := workload(name, "rb")
			t := race(*rounds, read(workload(name, "out")),
				process(adjutant, "run", script), process("ruby", "--disable-gems", "--disable-yjit", script))
			ratios = append(ratios, t[0]/t[1])
			fmt.Printf("| `%s` | %.3f s | %.3f s | %.2f |\n", name, t[0], t[1], t[0]/t[1])
		}
		fmt.Printf("| **Geometric mean, %s** | | | **%.2f** |\n", group.name, geometricMean(ratios))
	}
	t := race(10**rounds, "", process(adjutant, "run", "-e", "1"), process("ruby", "-e", "1"))
	fmt.Printf("| Start-up, `-e 1` | %.1f ms | %.1f ms | %.2f |\n", 1000*t[0], 1000*t[1], t[0]/t[1])
}

func againstPeers() {
	fmt.Print("| Workload | Adjutant |")
	for _, p := range peers {
		fmt.Printf(" %s |", p.name)
	}
	fmt.Println(" Times as fast as the best |\n|---|---|" + strings.Repeat("---|", len(peers)+1))
	var factors []float64
	for _, name := range ported {
		sides := []func() string{embedded(read(workload(name, "rb")), false)}
		for _, p := range peers {
			source := string(must(ports.ReadFile("ports/" + name + "." + p.extension)))
			sides = append(sides, func() string {
				var out strings.Builder
				return must(&out, p.run(source, &out)).String()
			})
		}
		t := race(min(*rounds, 2), read(workload(name, "out")), sides...)
		factors = append(factors, slices.Min(t[1:])/t[0])
		fmt.Printf("| `%s` |", name)
		for _, seconds := range t {
			fmt.Printf(" %.2f s |", seconds)
		}
		fmt.Printf(" %.1f |\n", slices.Min(t[1:])/t[0])
	}
	fmt.Printf("| **Geometric mean** |%s **%.1f** |\n", strings.Repeat(" |", len(peers)+1), geometricMean(factors))
}
