package adjutant_test

import (
	"bytes"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm"
)

func TestAToolGetsASealedArgumentOnlyWhenARuleAllowsIt(t *testing.T) {
	const secret = "k3y-alpha-7731"
	policy, err := ifc.ParsePolicy("policy.yaml", []byte(`
extends: standard
grants: {env: [API_TOKEN]}
risk_flow_rules: [{origin: {kind: Env, pattern: API_TOKEN}, call: login, action: Ask, release: true}]`), "/")
	require.NoError(t, err)
	var asks, got []string
	in, err := adjutant.New(adjutant.Config{
		Policy: policy, Effects: &effects.Memory{Env: map[string]string{"API_TOKEN": secret}},
		Decide: func(_ context.Context, r ifc.Request) ifc.Decision {
			asks = append(asks, fmt.Sprintf("%+v", r))
			return ifc.Decision{Answer: ifc.Once}
		},
	})
	require.NoError(t, err)
	defer in.Close()
	sends := risk.Profile{Tags: []risk.Tag{risk.NetworkEgress}}
	take := func(headers map[string]string) string {
		got = append(got, headers["auth"])
		return "welcome"
	}
	require.NoError(t, in.Register(vm.Module{Name: "shop", Functions: []vm.Function{
		vm.Tool("login(headers)", "", sends, take), vm.Tool("post(headers)", "", sends, take),
	}}))
	require.NoError(t, in.Load("shop"))

	_, err = in.Eval(t.Context(), "turn.rb", `headers = {"auth" => "Bearer #{ENV["API_TOKEN"]}"}; post(headers)`)
	require.ErrorContains(t, err, "API_TOKEN")
	assert.Empty(t, got)
	result, err := in.Eval(t.Context(), "turn.rb", `login(headers)`)
	require.NoError(t, err)
	assert.Equal(t, "welcome", result.Value)
	assert.Equal(t, []string{"Bearer " + secret}, got)
	require.Len(t, asks, 1, "nothing was opened")
	assert.NotContains(t, asks[0], secret)
}

func TestACommittedSecretCannotBeReadOutOfGit(t *testing.T) {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, err := w.Write([]byte("blob 19\x00KEY=k3y-alpha-7731\n"))
	require.NoError(t, errors.Join(err, w.Close()))
	for _, object := range []string{".git/objects/ab/" + strings.Repeat("c", 38), "app.git/objects/pack/pack-1.pack"} {
		world := new(effects.Memory)
		require.NoError(t, world.WriteFile(object, packed.String()))
		policy, err := ifc.Standard().WithGrants(ifc.Grants{Read: []string{"/workspace"}, Write: []string{"/workspace"}, Delete: []string{"/workspace"}})
		require.NoError(t, err)
		in, err := adjutant.New(adjutant.Config{Policy: policy, Decide: deny, Effects: world})
		require.NoError(t, err)
		require.NoError(t, in.Set("object", object))
		for _, source := range []string{
			`require "zlib"; puts Zlib.inflate(File.binread(object))`,
			`require "fileutils"; FileUtils.cp(object, "copy")`,
			`File.rename(File.dirname(object), "moved")`,
		} {
			result, _ := in.Eval(t.Context(), "turn.rb", source)
			assert.Equal(t, adjutant.StatusRejected, result.Status, source)
		}
		assert.Equal(t, "1\n1\n", mustEval(t, in, `p Dir.children(File.dirname(object)).size, File.delete(object)`).Stdout)
		assert.NotContains(t, world.Stdout(), "k3y")
	}
}
