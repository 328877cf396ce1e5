package ifc_test

import (
	"fmt"
	"log"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/risk"
)

func ExamplePolicy_Explain() {
	policy, err := ifc.ParsePolicy("policy.yaml", []byte(`
sensitivity_patterns:
  - {kind: Env, pattern_type: glob, pattern: "*_TOKEN", sensitivity: High}
risk_flow_rules:
  - {id: keep-tokens-in, tag: NetworkEgress, sensitivity: High, action: Reject}
grants: {net: [example.com]}
`), ".")
	if err != nil {
		log.Fatal(err)
	}
	explanation, err := policy.Explain(ifc.Question{
		Call:    "Net::HTTP.post",
		Profile: risk.Profile{Tags: []risk.Tag{risk.NetworkEgress}},
		Subject: ifc.Subject{Kind: ifc.Host, Name: "example.com"},
		Data:    []ifc.Subject{{Kind: ifc.Env, Name: "SHOP_TOKEN"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(explanation)
	// Output:
	// Reject, by keep-tokens-in (line 5)
	//   Host example.com is Elevated by hosts (the standard policy)
	//   Env SHOP_TOKEN is High by sensitivity_patterns[0] (line 3)
	//   Host example.com, via subject, under NetworkEgress: Allow by calling-hosts-and-tools (the standard policy)
	//   Env SHOP_TOKEN, via data, under NetworkEgress: Reject by keep-tokens-in (line 5)
}
