package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASampleOfCallsAgreesWithCRuby(t *testing.T) {
	if version, _ := exec.Command("ruby", "-e", "print RUBY_VERSION").Output(); string(version) != "4.0.6" && os.Getenv("CI") == "" {
		t.Skip("CRuby 4.0.6 is not on PATH")
	}
	var out strings.Builder
	err := run(options{calls: 3000, show: 3, seed: 1, list: "../../../testdata/methods/core.txt"}, &out)
	require.NoError(t, err, out.String())
	assert.Contains(t, out.String(), "3000 calls")
}

func TestOrdinaryDifferencesAreReported(t *testing.T) {
	for _, d := range []difference{
		{method: "Array#first", source: "[1].first()", ours: "nil\t\t[1]\tnil\t", theirs: "1\t\t[1]\tnil\t"},
		{method: "Array#pop", source: "[1].pop()", ours: "1\t\t[1]\tnil\t", theirs: "1\t\t[]\tnil\t"},
		{method: "Array#at", source: "[1].at(nil)", ours: "!ArgumentError «a»\t\t[1]\tnil\t", theirs: "!TypeError «a»\t\t[1]\tnil\t"},
		{method: "Array#first", source: "[1].first(1)", ours: wrongCount + "»\t\t[1], 1\tnil\t", theirs: "[1]\t\t[1], 1\tnil\t"},
		{method: "Math.sqrt", source: "Math.sqrt(2)", ours: "1.4142135\t\tMath, 2\tnil\t", theirs: "1.4142135623730951\t\tMath, 2\tnil\t"},
		{method: "String#b", source: `"a".b()`, ours: "\"a\"\t\t\"a\"\tnil\t", theirs: "\"a\"@ASCII-8BIT\t\t\"a\"\tnil\t"},
	} {
		found := tally{called: map[string]bool{}, explained: map[string]int{}, unexplained: map[string][]difference{}}
		found.add(d, false)
		var out strings.Builder
		require.Error(t, found.report(&out, 1), d.source)
		assert.Contains(t, out.String(), d.source)
	}
}

func TestNoSlipExcusesAnyOutcome(t *testing.T) {
	for i, s := range slips {
		if s.ruby != "" {
			continue
		}
		for _, ours := range []string{"42", `"wrong"`, "[]", "!RuntimeError «wrong»", "limit"} {
			assert.False(t, s.holds(difference{ours: ours + "\t\t1\t[1]\t", theirs: "true\t\t1\tnil\t"}), "slip %d excuses %s", i, ours)
		}
	}
}
