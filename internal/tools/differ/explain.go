package main

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// explanation is a deliberate difference. docs/ruby.md lists each.
type explanation struct {
	reason  string
	applies func(d difference) bool
}

var explanations = []explanation{
	{"a call with two faults may be refused for the other one", func(d difference) bool { return d.twoFaults }},
	{"arguments are checked at once, even where CRuby has nothing to do with them", checkedAtOnce},
	{"ASCII text that describes an object is never marked as binary", describedAsText},
	{"the last digit of an inexact result may differ", closeInLastDigits},
	{"a number or time beyond the size limits raises", beyondLimits},
	{"pack's pointer directives are left out", matching("Array#pack String#unpack String#unpack1", "", "^!NotImplementedError «the pointer directive", "")},
	{"a string literal is not chilled", matching("String#+@", "", "^self", "")},
	{"a symbol's encoding follows from its bytes", matching("String#to_sym String#intern", `\.b\.`, "^:", "^:")},
	{"a string that becomes a key is always copied and frozen", func(d difference) bool {
		return d.isTo("Enumerable#tally") && strings.ReplaceAll(d.ours, `[frozen "`, `["`) == strings.ReplaceAll(d.theirs, `[frozen "`, `["`)
	}},
	{"a dubious regexp or a huge power gives no warning", func(d difference) bool {
		rest, ok := strings.CutPrefix(message.ReplaceAllString(d.theirs, ""), message.ReplaceAllString(d.ours, ""))
		return ok && strings.HasSuffix(d.ours, "\t") && omittedWarning.MatchString(rest)
	}},
	{"a fault of CRuby's is not copied", func(d difference) bool { return d.slip }},
}

var omittedWarning = regexp.MustCompile(`^(regular expression|character class|nested repeat|Unknown escape|invalid (back reference|subexp call)).*: /|^in a\*\*b, b may be too big$`)

// matching tests for a call to one of methods, or to any if none is named, whose
// source and two outcomes match these patterns.
func matching(methods, source, ours, theirs string) func(difference) bool {
	s, o, t := regexp.MustCompile(source), regexp.MustCompile(ours), regexp.MustCompile(theirs)
	return func(d difference) bool {
		return (methods == "" || d.isTo(methods)) && s.MatchString(d.source) && o.MatchString(d.ours) && t.MatchString(d.theirs)
	}
}

func explain(d difference) string {
	for _, e := range explanations {
		if e.applies(d) {
			return e.reason
		}
	}
	return ""
}

func (d difference) isTo(methods string) bool {
	return slices.Contains(strings.Fields(methods), d.method)
}

func result(outcome string) string {
	first, _, _ := strings.Cut(outcome, "\t")
	return first
}

const wrongCount = "!ArgumentError «wrong number of arguments"

func checkedAtOnce(d difference) bool {
	theirs := result(d.theirs)
	if strings.HasPrefix(d.ours, wrongCount) && (theirs[0] == '!' || strings.HasPrefix(theirs, "Enumerator") && strings.Contains(theirs, ")!")) {
		return true
	}
	operands := strings.Split(d.theirs+"\t\t", "\t")[2]
	idle := theirs == "nil" || theirs == "self" && strings.HasPrefix(operands, `""`) || theirs == "false" || strings.TrimPrefix(theirs, "Enumerator(nil)") == "[]" || theirs == "0" || strings.HasPrefix(strings.TrimPrefix(strings.TrimPrefix(operands, "frozen "), "Text"), theirs)
	return strings.Contains(result(d.ours), "!") && idle && d.isTo(`Range#last String#[] String#slice String#slice! Symbol#[] Symbol#slice String#chomp!
String#lines String#each_line String#delete String#delete! String#to_i`)
}

var binaryDescription = regexp.MustCompile(`("(?:#<|Set\[|\(|\.\.)(?:[^"\\]|\\[^x]|\\x[0-7])*")@ASCII-8BIT`)

func describedAsText(d difference) bool {
	if d.isTo("Regexp#names Regexp#named_captures") { // where CRuby's mark depends on what was last matched
		unmark := strings.NewReplacer("@ASCII-8BIT", "", "@US-ASCII", "")
		return unmark.Replace(d.theirs) == unmark.Replace(d.ours)
	}
	return binaryDescription.ReplaceAllString(d.theirs, "$1") == d.ours || binaryDescription.ReplaceAllString(d.theirs, "$1@US-ASCII") == d.ours
}

var float = regexp.MustCompile(`[-+]?\d+\.\d+(e[-+]\d+)?`)

func closeInLastDigits(d difference) bool {
	const tolerance = 1e-13 // of the largest number in the result
	inexact := strings.HasPrefix(d.method, "Math.") || strings.HasSuffix(d.method, "#**") ||
		d.isTo("Integer#pow Integer#fdiv Numeric#fdiv Complex.polar Time#to_f Time#-") || strings.HasPrefix(d.source, "Kernel.Float(Time")
	if !inexact || float.ReplaceAllString(d.ours, "") != float.ReplaceAllString(d.theirs, "") {
		return false
	}
	ours, theirs := float.FindAllString(result(d.ours), -1), float.FindAllString(result(d.theirs), -1)
	largest, furthest := 0.0, 0.0
	for i := range min(len(ours), len(theirs)) {
		x, _ := strconv.ParseFloat(ours[i], 64)
		y, _ := strconv.ParseFloat(theirs[i], 64)
		largest, furthest = max(largest, math.Abs(y)), max(furthest, math.Abs(x-y))
	}
	return len(ours) == len(theirs) && furthest > 0 && furthest <= tolerance*largest
}

func beyondLimits(d difference) bool {
	return strings.Contains(d.ours, "«time out of range: a year must be within") ||
		strings.HasPrefix(d.ours, "!RangeError «shift width too big") && d.theirs == limited
}
