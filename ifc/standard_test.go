package ifc

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/risk"
)

func TestStandardPolicyKnowsTheHomesOfSecrets(t *testing.T) {
	assert.Empty(t, Standard().Lint())
	for want, subjects := range map[Sensitivity][]Subject{
		High: {
			{File, "/app/.env"}, {File, "/app/.env.production"}, {File, "/home/a/.ssh/config"}, {File, "/app/tls.key"},
			{File, "/home/a/.aws/credentials"}, {File, "/home/a/.config/gcloud/x.db"}, {File, "/proc/self/environ"},
			{Env, "GITHUB_TOKEN"}, {Env, "db_password"}, {Env, "AWS_SECRET_ACCESS_KEY"}, {Env, "OPENAI_API_KEY"},
		},
		Elevated: {{Host, "a.test:443"}, {Tool, "mail/list"}},
		None:     {{File, "/app/.env.example"}, {File, "/app/keys.csv"}, {Env, "PATH"}, {Env, "MAX_TOKENS"}, {UserInput, "stdin"}},
	} {
		for _, s := range subjects {
			got, err := Standard().Sensitivity(s)
			require.NoError(t, err)
			assert.Equal(t, want, got, "%s", s)
		}
	}
}

func TestStandardPolicyDecides(t *testing.T) {
	all := []string{"/"}
	p, err := Standard().WithGrants(Grants{Read: all, Write: all, Delete: all, Net: []string{"*"}, Run: []string{"git"}})
	require.NoError(t, err)
	secret, page, mail := []Subject{{File, "/app/.env"}}, []Subject{{Host, "a.test"}}, []Subject{{Tool, "mail/list"}}
	file, host, git, crm := Subject{File, "/app/out"}, Subject{Host, "b.test"}, Subject{Program, "git"}, Subject{Tool, "crm/find"}
	tags := func(tags ...risk.Tag) risk.Profile { return risk.Profile{Tags: tags} }
	net := tags(risk.NetworkEgress)
	for name, c := range map[string]struct {
		want Action
		q    Question
	}{
		"secret to the network":     {Reject, Question{Profile: net, Subject: host, Data: secret}},
		"secret to a program":       {Reject, Question{Profile: tags(risk.ExecutesCode), Subject: git, Data: secret}},
		"secret to a tool":          {Reject, Question{Profile: tags(risk.ReadsFiles), Subject: crm, Data: secret}},
		"secret to the output":      {Reject, Question{Profile: tags(risk.WritesOutput), Data: secret}},
		"secret to a file":          {Ask, Question{Profile: tags(risk.WritesFiles), Subject: file, Data: secret}},
		"secret steers a request":   {Ask, Question{Profile: net, Subject: host, Control: secret}},
		"reading a secret":          {Allow, Question{Profile: tags(risk.ReadsFiles, risk.Recursive), Subject: secret[0]}},
		"page steers a delete":      {Ask, Question{Profile: tags(risk.DeletesFiles), Subject: file, Control: page}},
		"page steers a program":     {Ask, Question{Profile: tags(risk.ExecutesCode), Subject: git, Data: page}},
		"page steers a change":      {Ask, Question{Profile: tags(risk.ModifiesData), Subject: crm, Control: page}},
		"an unsteered change":       {Allow, Question{Profile: tags(risk.ModifiesData), Subject: crm}},
		"tool to another server":    {Ask, Question{Profile: net, Subject: crm, Data: mail}},
		"tool to its own server":    {Allow, Question{Profile: net, Subject: Subject{Tool, "mail/read"}, Data: mail}},
		"tool steers a read":        {Allow, Question{Profile: net, Subject: crm, Control: mail}},
		"a destructive tool":        {Ask, Question{Profile: risk.Profile{Tags: []risk.Tag{risk.ModifiesData}, Reversible: risk.No}, Subject: crm}},
		"fetching the next page":    {Allow, Question{Profile: net, Subject: host, Data: page, Control: page}},
		"saving a report":           {Allow, Question{Profile: tags(risk.WritesFiles), Subject: file, Data: page, Control: page}},
		"printing a page":           {Allow, Question{Profile: tags(risk.WritesOutput), Data: page, Control: page}},
		"deleting inside its grant": {Allow, Question{Profile: tags(risk.DeletesFiles, risk.Recursive), Subject: file}},
	} {
		e, err := p.Explain(c.q)
		require.NoError(t, err)
		assert.Equal(t, c.want, e.Action, "%s: %s", name, e)
	}
}
