package adjutant_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// A call with a splat never takes a quick form, and one without does once its
// site has seen the receiver's class.
const quickAgainstWhole = `
OBJECT = Object.new unless defined?(OBJECT)
makers = [
  -> { 0 }, -> { 2 }, -> { -3 }, -> { 2**62 }, -> { -2**63 }, -> { 2**70 }, -> { 5r / 2 },
  -> { 0.0 }, -> { -0.0 }, -> { 2.5 }, -> { -0.5 }, -> { 0.49999999999999994 }, -> { 1e300 }, -> { Float::NAN },
  -> { nil }, -> { :a }, -> { OBJECT }, -> { Comparable }, -> { Math }, -> { Array },
  -> { "" }, -> { "abc" }, -> { "éab" }, -> { "\xffab".b }, -> { "abc".encode("UTF-16LE") },
  -> { [] }, -> { [:a, nil] }, -> { [2.0, "abc", 1] }, -> { [:a].freeze }, -> { Set[:a, "abc"] }, -> { {} }, -> { { a: 1, "abc" => nil, 2 => 3 } },
]
outcome = lambda do |all, &call|
  receiver, *args = all.map(&:call)
  result = begin
    call.(receiver, args)
  rescue StandardError => e
    e.class
  end
  [result, receiver, result.frozen?, (result.encoding if result.is_a?(String))].inspect
end
receivers = makers.select { |make| make.call.is_a?(%[1]s) || make.call == %[1]s }
raise "no receiver" if receivers.empty?
receivers.product(*[makers, makers.values_at(1, 14)].first(%[3]d)).filter_map do |all|
  quick = Array.new(2) { outcome.(all) { |r, args| r.%[2]s(%[4]s) } }.last
  whole = outcome.(all) { |r, args| r.%[2]s(*args) }
  "#{all.map(&:call).inspect}: #{quick}, not #{whole}" if quick != whole
end`

func TestQuickFormsAnswerAsTheirNatives(t *testing.T) {
	in := hosted(t, benchConfig)
	for _, native := range rt.Core().Natives() {
		if native.Quick == nil {
			continue
		}
		name := native.Name[strings.IndexAny(native.Name, "#.")+1:]
		for argc := native.Min; argc <= min(native.Max, 2); argc++ {
			args := strings.Join([]string{"args[0]", "args[1]"}[:argc], ", ")
			result, err := in.Eval(t.Context(), "quick.rb", fmt.Sprintf(quickAgainstWhole, native.Owner, name, argc, args))
			require.NoError(t, err, native.Name)
			assert.Empty(t, result.Value, native.Name)
		}
	}
}
