package yaml_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/modules/internal/scripttest"
)

func TestDocumentsKeepLabels(t *testing.T) {
	scripttest.Labelled(t, `require "yaml"`,
		`YAML.safe_load("a: [#{secret}]")["a"][0]`, `YAML.load_stream("--- [#{secret}]")[0][0]`, `{a: [secret.to_i]}.to_yaml`,
		`x = nil; YAML.load_stream(secret) { x = _1 }; x`, `YAML.load("[#{secret}") rescue $!.line`, `Struct.new(:a).new(secret).to_yaml`)
}

func TestLimitsStopDocuments(t *testing.T) {
	scripttest.Stopped(t, `require "yaml"`,
		`YAML.load("[" + "a," * 500_000 + "]")`, `(["a" * 100_000] * 1000).to_yaml`, `([1] * 200_000).to_yaml`)
}

func TestNoTagMakesAnObjectUnlessPermitted(t *testing.T) {
	_, err := scripttest.New(t).Eval(t.Context(), "tags.rb", `
		require "yaml"
		YAML.load("!ruby/object:Object {}")`)
	require.ErrorContains(t, err, "Tried to load unspecified class: Object")
}

func FuzzLoad(f *testing.F) {
	scripttest.Fuzz(f, `
		require "yaml"
		begin
		  YAML.safe_load(text, aliases: true).to_yaml
		rescue Psych::Exception, ArgumentError, TypeError, SystemStackError
		end
		if text.valid_encoding?
		  value = [text, {text => [text], "long" => "#{text} " * 30}]
		  raise "changed by a round trip: #{value.to_yaml}" unless YAML.safe_load(value.to_yaml) == value
		end`,
		"a: &x {b: [1, 0x1F, 1:30, .inf]}\nc:\n  <<: *x\n", "- |+\n a\n\n- 'it''s'\n", `{u: a?b, "\/": !!binary aGk=}`, "&a [*a]", "a\n", " é\t")
}
