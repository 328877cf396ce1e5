package ifc

import (
	_ "embed"
	"sync"

	"github.com/adjutant/adjutant/internal/gate/rules"
)

//go:embed standard.json
var standardText string

// Standard returns the policy that is used when none is named. It grants nothing.
func Standard() *Policy {
	p := &Policy{text: standardText}
	*p.set() = rules.Set{Own: new(rules.Layer), Standard: standardLayer, Open: true}
	return p
}

// StandardText returns the standard policy as a JSON file to start from.
func StandardText() string { return standardText }

var standardLayer = sync.OnceValue(func() *rules.Layer {
	layer, err := layerOf(standardText)
	if err != nil {
		panic(err) // the text is fixed at build time, and a test reads it
	}
	return layer
})

// layerOf compiles the text of a standard policy.
func layerOf(text string) (*rules.Layer, error) {
	document, err := ParseDocument("standard.json", []byte(text))
	if err != nil {
		return nil, err
	}
	c := compiler{policy: &Policy{name: "standard.json", dir: "/"}, standard: true}
	layer := c.layer(document)
	if c.fault != nil {
		return nil, c.fault
	}
	return layer, nil
}
