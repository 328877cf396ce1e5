//go:build mutants

package mutant

// Off is the rule that is switched off.
var Off = None
