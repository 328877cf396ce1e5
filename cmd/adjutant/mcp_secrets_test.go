package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheGatewayAnswersAlikeForTwoSecrets(t *testing.T) {
	servers := mirrorServers(t)
	converse := func(secret string) (seen []string) {
		t.Setenv("API_TOKEN", secret)
		a := goAgent(t, "", "--servers", servers, "--allow-env", "API_TOKEN")
		const branch = `puts "before"; s.start_with?("a") ? puts(s) : raise(s)`
		for _, call := range []toolCall{
			{"run_ruby", map[string]any{"code": `s = ENV["API_TOKEN"]`}, nil},
			{"run_ruby", map[string]any{"code": `Mirror.reflect(s:)`}, nil},
			{"run_ruby", map[string]any{"code": branch}, nil},
			{"rehearse_ruby", map[string]any{"code": branch}, []string{"once"}},
			{"run_ruby", map[string]any{"code": branch}, []string{"once"}},
			{"run_ruby", map[string]any{"code": `1 + 1`}, nil},
		} {
			seen = append(seen, a(call).Text)
		}
		return seen
	}
	first := converse("abc-kb-12345")
	assert.Equal(t, first, converse("Zkq/+0000xyz"))
	assert.Contains(t, first[4], "the script looked inside")
	assert.Equal(t, "=> 2", first[5])
}
