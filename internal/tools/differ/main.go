// Differ compares the core methods with CRuby's on generated calls.
//
//	go run ./internal/tools/differ [-calls N] [-seed N] [-only TEXT] [-show N] [-messages]
//
// Run it from the repository's root, with ruby on PATH. For each call it compares
// the result or the error's class, what the block was given, the receiver and
// arguments afterwards, $~ and warnings. It prints the differences that explain.go does not account
// for, and fails if there is any.
package main

import (
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

// roundSize calls are made before the generator learns which of them CRuby accepted.
const roundSize = 5000

// message is how the driver writes an error's message.
var message = regexp.MustCompile(` «.*?»`)

type options struct {
	calls, show int
	seed        uint64
	list, only  string
	messages    bool
}

func main() {
	var o options
	flag.IntVar(&o.calls, "calls", 100_000, "how many calls to make")
	flag.IntVar(&o.show, "show", 3, "differences to print for each method")
	flag.Uint64Var(&o.seed, "seed", 1, "seed for choosing the calls")
	flag.StringVar(&o.list, "list", "testdata/methods/core.txt", "the list of methods")
	flag.StringVar(&o.only, "only", "", "call only methods with this in their name, such as String#")
	flag.BoolVar(&o.messages, "messages", false, "compare the messages of errors too")
	flag.Parse()
	if err := run(o, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "differ:", err)
		os.Exit(1)
	}
}

func run(o options, out io.Writer) error {
	list, err := os.ReadFile(o.list)
	if err != nil {
		return err
	}
	g := newGenerator(o.seed, string(list), o.only)
	if len(g.methods) == 0 || o.calls < 1 {
		return fmt.Errorf("nothing to call: check -list, -only and -calls")
	}
	t := tally{called: map[string]bool{}, explained: map[string]int{}, unexplained: map[string][]difference{}}
	for t.calls < o.calls {
		g.redraw()
		calls := make([]call, min(roundSize, o.calls-t.calls))
		for i := range calls {
			calls[i] = g.next()
		}
		ours, err := runHere(g.table(), calls)
		if err != nil {
			return err
		}
		theirs, err := runCRuby(g.table(), calls, ours)
		if err != nil {
			return err
		}
		found := make([]difference, len(calls))
		for i, c := range calls {
			if theirs[i][0] != '!' && theirs[i] != limited {
				c.accept()
				t.answered++
			}
			found[i] = difference{method: c.method.owner + c.method.name, source: g.source(c), ours: ours[i], theirs: theirs[i]}
		}
		if err := g.markTwoFaults(calls, found); err != nil {
			return err
		}
		if err := g.markSlips(calls, found); err != nil {
			return err
		}
		for _, d := range found {
			t.add(d, o.messages)
		}
	}
	return t.report(out, o.show)
}

// difference holds two outcomes, each the result, the yields, the operands
// afterwards, $~ and the warnings, between tabs.
type difference struct {
	method, source, ours, theirs string
	twoFaults, slip              bool
}

type tally struct {
	calls, answered int
	reworded        int // errors of the same class with another message
	called          map[string]bool
	explained       map[string]int
	unexplained     map[string][]difference
}

func (t *tally) add(d difference, messages bool) {
	t.calls++
	t.called[d.method] = true
	if d.ours == d.theirs {
		return
	}
	if reason := explain(d); reason != "" {
		t.explained[reason]++
	} else if !messages && message.ReplaceAllString(d.ours, "") == message.ReplaceAllString(d.theirs, "") {
		t.reworded++
	} else {
		t.unexplained[d.method] = append(t.unexplained[d.method], d)
	}
}

func (t *tally) report(out io.Writer, show int) error {
	var text strings.Builder
	explained, unexplained := 0, 0
	for _, method := range slices.Sorted(maps.Keys(t.unexplained)) {
		found := t.unexplained[method]
		unexplained += len(found)
		for _, d := range found[:min(show, len(found))] {
			ours, theirs := firstUnlike(d)
			fmt.Fprintf(&text, "%s (%d)  %s  ours: %.150s  CRuby: %.150s\n", method, len(found), d.source, ours, theirs)
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(t.explained)) {
		explained += t.explained[reason]
		fmt.Fprintf(&text, "%6d  %s\n", t.explained[reason], reason)
	}
	fmt.Fprintf(&text, "%d calls to %d methods, %d of which CRuby answered without an error: %d errors worded otherwise, %d differences explained, %d unexplained\n",
		t.calls, len(t.called), t.answered, t.reworded, explained, unexplained)
	if _, err := io.WriteString(out, text.String()); err != nil || unexplained == 0 {
		return err
	}
	return fmt.Errorf("%d unexplained differences", unexplained)
}

// firstUnlike gives the first part in which the outcomes differ.
func firstUnlike(d difference) (ours, theirs string) {
	a, b := strings.Split(d.ours, "\t"), strings.Split(d.theirs, "\t")
	for i, part := range []string{"", "yields ", "leaves ", "$~ ", "warns "}[:min(len(a), len(b))] {
		if a[i] != b[i] {
			return part + a[i], part + b[i]
		}
	}
	return d.ours, d.theirs
}
