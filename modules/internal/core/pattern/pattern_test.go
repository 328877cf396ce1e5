package pattern_test

import (
	"testing"

	"github.com/adjutant/adjutant/modules/internal/scripttest"
)

func TestMatchesKeepLabels(t *testing.T) {
	scripttest.Labelled(t, `
		s, o = +"public", Object.new
		o.define_singleton_method(:to_int) { s.replace(secret); 0 }
		o.define_singleton_method(:to_str) { s.replace(secret); "a" }`,
		`secret =~ /2/; $~.pre_match`, `secret =~ /x/; $~`, `"42".match?(/#{secret}/)`, `/(\d)/.match(secret).captures[0]`,
		`secret.scan(/\d/)[0]`, `x = nil; secret.scan(/\d/) { x = $& }; x`, `"a".gsub("a", secret)`, `"a".gsub(/a/) { secret }`,
		`"a".sub(/a/, "a" => secret)`, `s.sub!(secret, ""); s`, `Regexp.union("a", secret).source`, `Regexp.new(secret).dup.to_s`,
		`/.+/.match(s, o)[0]`, `"a".sub(o, s)`, `Regexp.timeout = secret.to_i; Regexp.timeout`)
}

func TestLimitsStopPatterns(t *testing.T) {
	scripttest.Stopped(t, `long = "a" * 100_000`,
		`long.gsub(/a/, long)`, `long.gsub("", "\\'")`, `Regexp.new("(a)" * 30_000)`, `long.scan(/(?=(.*))/)`,
		`("a" * 40 + "!") =~ /\A(a|a)*\1\z/`, `Regexp.union([long] * 1000)`)
}

func FuzzPatterns(f *testing.F) {
	scripttest.Fuzz(f, `
		source, subject, template = text.b.split("~", 3).each { _1.force_encoding("UTF-8") }.values_at(0, 1, 2).map(&:to_s)
		[-> { Regexp.new(source) }, -> { Regexp.new(source.b) }, -> { source }].product([subject, subject.b]) do |make, s|
		  pattern = make.call
		  s.gsub(pattern, template)
		  s.scan(pattern) { [$~.inspect, $~.offset(0), $~.post_match, $~.regexp.to_s] }
		rescue RegexpError, ArgumentError, IndexError, EncodingError
		rescue RuntimeError => e
		  raise unless e.message.include?("group name")
		end`,
		`(?<a>é)|b*~aébb~\k<a>\0\'`, `(?<=\Ka)~aaa~\+`, "\xa9~é\xff~\\", `(?i-m:\u{e9 41}/)~É~\k<`)
}
