package main

import (
	"slices"
	"strings"
)

// mended lists the calls that are c with some of its operands made ordinary.
func (g *generator) mended(c call) []call {
	var variants []call
	add := func(arguments []int) {
		for _, receiver := range []int{c.receiver, g.ofKind[c.method.kind][0]} {
			for _, keywords := range slices.Compact([]int{c.keywords, none}) {
				for _, block := range slices.Compact([]int{c.block, none}) {
					variants = append(variants, call{method: c.method, receiver: receiver, keywords: keywords, block: block, arguments: arguments})
				}
			}
		}
	}
	add(c.arguments)
	if strings.HasSuffix(g.sources[c.receiver], ".freeze") { // which is a fault in itself
		add(nil)
	}
	for _, ordinary := range g.ofKind["Ordinary"] {
		all := slices.Repeat([]int{ordinary}, len(c.arguments))
		add(all)
		for i, place := range c.arguments {
			add(slices.Replace(slices.Clone(c.arguments), i, i+1, ordinary))
			add(slices.Replace(slices.Clone(all), i, i+1, place))
		}
	}
	return variants
}

// markTwoFaults finds the calls that both sides refuse, but for different faults:
// with the other fault mended, CRuby raises the very error that we did.
func (g *generator) markTwoFaults(calls []call, found []difference) error {
	var variants []call
	var owners []int
	for i, d := range found {
		_, ours, _ := strings.Cut(d.ours, "\t")
		_, theirs, _ := strings.Cut(d.theirs, "\t")
		if d.ours != d.theirs && d.ours[0] == '!' && d.theirs[0] == '!' && ours == theirs && len(calls[i].arguments) > 0 {
			for _, v := range g.mended(calls[i]) {
				variants, owners = append(variants, v), append(owners, i)
			}
		}
	}
	outcomes, err := runCRuby(g.table(), variants, slices.Repeat([]string{limited}, len(variants)))
	for i, outcome := range outcomes {
		if d := &found[owners[i]]; result(outcome) == result(d.ours) {
			d.twoFaults = true
		}
	}
	return err
}
