package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestThreadsShareAResource(t *testing.T) {
	onBoth(t, func(t *testing.T, d *database) {
		a := d.start().owner("a")
		a.want(200, "PUT", "/v1/resources/doc", object{"document": object{}, "actions": object{"look": "read", "add": "append"}})
		run := a.run(a.agent("editor", lax), `require "parallel"
			Parallel.each(1..30) { |n| Resources.add("doc", n:) }
			p Parallel.map(1..30) { Resources.look("doc")["document"]["items"].sum { it["n"] } }.uniq
			[0 / 0.0, 1]`, may("doc", "look", "add"))
		assert.Equal(t, "[465]\n", run.text("result.stdout"), run.text("result.error.message"))
		assert.Equal(t, "NaN", run.text("result.value.0"))
	})
}
