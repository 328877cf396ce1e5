package upstream

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyCodeNamesAModule(t *testing.T) {
	for source, named := range map[string]bool{
		`Slack.post`:                               true,
		`::Slack::post`:                            true,
		`"to #{Slack.me}"`:                         true,
		"<<~A\n  #{Slack.me}\nA\n":                 true,
		`Object.const_get("Slack")`:                true,
		`ERB.new("<%= Slack.me %>").result`:        true,
		`require "mcp/Slack"`:                      true,
		`n /2; Slack.post`:                         true,
		`Mail.find(q: "Slack invoice")`:            false,
		`Mail.find(q: 'eval Slack') # Slack`:       false,
		`%w[Slack Mail].grep(/Slack/)`:             false,
		"<<~A\n  Slack\nA\n":                       false,
		"=begin\nSlack\n=end\n1\n__END__\nSlack\n": false,
	} {
		part, _ := naming(source)
		assert.Equal(t, named, Mentions(part, "Slack"), source)
	}
}
