package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
)

const figuresHeading = "## Figures\n"

// report is the goals, each with its figure, and the tables that they come from.
type report struct{ goals, tables strings.Builder }

func writeRow(to *strings.Builder, cells ...string) {
	fmt.Fprintf(to, "| %s |\n", strings.Join(cells, " | "))
}

func writeHead(to *strings.Builder, columns ...string) {
	writeRow(to, columns...)
	fmt.Fprintf(to, "|%s\n", strings.Repeat("---|", len(columns)))
}

func (r *report) goal(measure, goal, format string, figures ...any) {
	writeRow(&r.goals, measure, goal, fmt.Sprintf(format, figures...))
}

func (r *report) table(title string, columns ...string) {
	fmt.Fprintf(&r.tables, "\n### %s\n\n", title)
	writeHead(&r.tables, columns...)
}

func (r *report) row(cells ...string) { writeRow(&r.tables, cells...) }

// String is the last section of the page.
func (r *report) String() string {
	var out strings.Builder
	clock := "Wall-clock time"
	if *byCPU {
		clock = "Processor time (`-cpu`)"
	}
	fmt.Fprintf(&out, "%s\n%s, best of %d, on %d cores of %s with %s.\n\n", figuresHeading, clock, *rounds, runtime.NumCPU(), processor(), runtime.Version())
	writeHead(&out, "Measure", "Goal", "Figure")
	return out.String() + r.goals.String() + r.tables.String()
}

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	if match := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); match != nil {
		return string(match[1])
	}
	return runtime.GOARCH
}

func seconds(t float64) string { return fmt.Sprintf("%.3f s", t) }
func ratio(x float64) string   { return fmt.Sprintf("%.2f", x) }
func code(name string) string  { return "`" + name + "`" }
