package json_test

import (
	"testing"

	"github.com/adjutant/adjutant/modules/internal/scripttest"
)

func TestDocumentsKeepLabels(t *testing.T) {
	scripttest.Labelled(t, `require "json"`,
		`JSON.parse(%({"a": [#{secret}]}))["a"][0]`, `JSON.parse(%({"#{secret}": 1}), symbolize_names: true).keys[0]`,
		`{a: [secret.to_i]}.to_json`, `JSON.pretty_generate([1], indent: secret)`, `JSON.parse("x#{secret}") rescue $!.message`,
		`o = Object.new; o.define_singleton_method(:to_json) { |*| secret }; [o].to_json`,
		`s, o = +"1", Object.new; o.define_singleton_method(:to_hash) { s.replace(secret); {} }; JSON.parse(s, o)`)
}

func TestLimitsStopDocuments(t *testing.T) {
	scripttest.Stopped(t, `require "json"`,
		`tree = [1]; 40.times { tree = [tree, tree] }; tree.to_json`, `JSON.parse("[" + "{}," * 500_000 + "1]")`,
		`JSON.generate([1], indent: " ", depth: 2**40, max_nesting: false)`, `JSON.generate(["\0" * 3_000_000])`)
}

func FuzzParse(f *testing.F) {
	scripttest.Fuzz(f, `
		require "json"
		[{}, {symbolize_names: true, freeze: true, allow_trailing_comma: true, allow_control_characters: true}].each do |options|
		  value = JSON.parse(text, options)
		  [JSON.generate(value), JSON.pretty_generate(value, ascii_only: true)].each do |again|
		    raise "changed by a round trip: #{again}" unless JSON.parse(again, options).eql?(value)
		  end
		rescue JSON::ParserError, JSON::GeneratorError, EncodingError
		end`,
		`{"a": [1, -0.5e3, 0.1, 12345678901234567890, null, true], "": {}}`, `"\ud83c\udf89\n\u00e9 é"`, `/* c */ [1,] //`, `"\ud8`, `[[[[`, "{\"\xbf\":{}}", "\"\\\xff")
}
