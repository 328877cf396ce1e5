package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// slip is a kind of call that CRuby gets wrong.
type slip struct {
	applies func(difference) bool
	right
}

// right states what a call should have done. One field is set.
type right struct {
	// holds tests our outcome.
	holds func(difference) bool
	// ruby computes the right result in CRuby by another way. Self is the receiver,
	// $name the method, and a, k and b the arguments, keywords and block. The
	// methods that it calls are in right.rb.
	ruby string
}

func newSlip(methods, source, theirs string, r right) slip {
	return slip{matching(methods, source, "", theirs), r}
}

// like states the right outcome as a pattern.
func like(pattern string) right { return right{holds: matching("", "", pattern, "")} }

// theirsWith states that the right outcome is CRuby's, with one part replaced.
func theirsWith(pattern, replacement string) right {
	wrong := regexp.MustCompile(pattern)
	return right{holds: func(d difference) bool { return wrong.ReplaceAllString(d.theirs, replacement) == d.ours }}
}

// sameAs states the right result as Ruby.
func sameAs(ruby string) right { return right{ruby: ruby} }

// rightMethods defines a method right_N for each slip whose result is stated as Ruby.
func rightMethods() string {
	var ruby strings.Builder
	for i, s := range slips {
		if s.ruby != "" {
			fmt.Fprintf(&ruby, "public def right_%d(*a, **k, &b) = %s\n", i, s.ruby)
		}
	}
	return ruby.String()
}

// markSlips finds the calls on which CRuby slips and our outcome is the right one.
func (g *generator) markSlips(calls []call, found []difference) error {
	var detours []call
	var owners []int
	for i, d := range found {
		for n, s := range slips {
			switch {
			case d.ours == d.theirs || !s.applies(d):
			case s.holds != nil:
				found[i].slip = found[i].slip || s.holds(d)
			default:
				detour, method := calls[i], *calls[i].method
				method.name = fmt.Sprintf("right_%d:%s", n, method.name)
				detour.method = &method
				detours, owners = append(detours, detour), append(owners, i)
			}
		}
	}
	outcomes, err := runCRuby(g.table(), detours, slices.Repeat([]string{""}, len(detours)))
	for i, outcome := range outcomes {
		d := &found[owners[i]]
		d.slip = d.slip || message.ReplaceAllString(result(outcome), "") == message.ReplaceAllString(result(d.ours), "")
	}
	return err
}
