package mcp_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/adjutant/adjutant/modules/mcp"
)

func TestAScriptBoundToFailCallsNoTool(t *testing.T) {
	policy := standardWith(t, ".", `"tools": [{"tool": "shop/*"}]`) // whose word that it only reads is not taken
	h := newHost(t, policy, mcp.Options{}, child("shop", "serve"))
	const start = `name = "tea".upcase; ordered = Shop.order(item_name: name); `
	for ending, want := range map[string]string{
		`Shop.order(count: 1)`:                 "itemName",
		`Shop.order(itemName: name, cuont: 1)`: "did you mean count?",
		`Shop.order(itemName: name, count: 0)`: "count: ",
		`Shop.order("tea")`:                    "takes keyword arguments",
		`Shop.ordre`:                           "undefined method 'ordre' for module Shop",
	} {
		assert.Contains(t, h.show(start+ending), want, ending)
		assert.Equal(t, "nil", h.show("defined?(ordered)"), ending)
	}
	assert.Empty(t, h.asks)
	h.show(start + `Shop.order(item_name: name, count: nil); Shop.order({itemName: name})`)
	assert.NotEqual(t, "nil", h.show("defined?(ordered)"))
}
