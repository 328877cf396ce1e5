package main

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAWorkspaceIsListedInPages(t *testing.T) {
	t.Parallel()
	a := newSQLite(t).start().owner("a")
	agent := a.agent("writer", "")
	a.run(agent, `Dir.mkdir("a b"); ["c", "a b/é", "b"].each { File.write(it, "text") }`)
	first := a.get("/v1/agents/" + agent + "/files?limit=1")
	assert.Equal(t, []any{object{"path": "a b/é", "size": 4.0}}, first.at("files"))
	rest := a.get("/v1/agents/" + agent + "/files?limit=2&after=" + url.QueryEscape(first.text("next")))
	assert.Equal(t, object{"files": []any{object{"path": "b", "size": 4.0}, object{"path": "c", "size": 4.0}}}, rest.data)
}
