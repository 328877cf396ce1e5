package ifc

import (
	_ "embed"
	"sync"
)

//go:embed standard.json
var standardText string

// Standard gives the policy used when none is named. It grants nothing.
func Standard() *Policy { return &Policy{rules: standardRules, text: standardText} }

// StandardText gives the standard policy as a JSON file to start from.
func StandardText() string { return standardText }

var standardRules = sync.OnceValue(func() *ruleSet {
	p, err := ParsePolicy("standard.json", []byte(standardText), "/")
	if err != nil {
		panic(err) // the text is fixed at build time, and a test reads it
	}
	return p.rules()
})
