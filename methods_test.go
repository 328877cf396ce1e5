package adjutant_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
)

// probeScript says whether a method is missing, only refuses to work, or is there.
const probeScript = `
def samples = [nil, true, false, 1, 1.5, 1r, 1i, "a".dup, :a, /a/, "a".match(/a/), [1], {a: 1}, Set[1], 1..2, [1].each, [1].lazy,
  [1].chain, Enumerator.product, 1.step(2), Enumerator::Yielder.new {}, Random.new(1), Encoding::UTF_8, Class.new,
  Struct.new(:a).new, Data.define.new, proc {}, method(:p), method(:p).unbind, Time.at(0)]
def probe(owner, name, instance)
  return :missing unless instance ? owner.public_method_defined?(name) : owner.respond_to?(name)
  receiver = instance ? samples.select { owner === it }.fetch(0) { owner.allocate } : owner
  method = instance ? owner.instance_method(name).bind(receiver) : owner.method(name)
  begin
    method.call(*[nil] * (name == "sleep" ? 9 : method.arity.clamp(0..)))
  rescue NotImplementedError
    return :refused
  rescue Exception
  end
  :present
end
`

// absentMethods gives, for each method that absent.txt lists, the heading it is under.
func absentMethods(t *testing.T) map[string]string {
	absent, heading := map[string]string{}, ""
	for line := range strings.Lines(readFile(t, "testdata/methods/absent.txt")) {
		if rest, ok := strings.CutPrefix(line, "== "); ok {
			heading = strings.TrimSpace(rest)
		} else if line != "\n" && line[0] != '#' {
			names, reason, _ := strings.Cut(line, ": ")
			require.NotEmpty(t, strings.TrimSpace(reason), line)
			for name := range strings.FieldsSeq(names) {
				absent[name] = heading
			}
		}
	}
	return absent
}

func probeMethod(t *testing.T, in *adjutant.Interpreter, method string) string {
	if method == "Kernel.exit!" { // which would end the probe with the script
		result, _ := in.Eval(t.Context(), "probe.rb", "print 'present'; exit!(0); print ' but goes on'")
		return result.Stdout
	}
	cut := strings.IndexAny(method, "#.")
	result, err := in.Eval(t.Context(), "probe.rb", fmt.Sprintf("print '=', probe(%s, %q, %t)", method[:cut], method[cut+1:], method[cut] == '#'))
	require.NoError(t, err, method)
	return result.Stdout[strings.LastIndexByte(result.Stdout, '=')+1:]
}

func TestEveryCoreMethodExistsOrIsAbsentForAReason(t *testing.T) {
	t.Parallel()
	in, err := adjutant.New(adjutant.Config{Policy: ifc.RejectAll(), Decide: deny, Effects: &effects.Memory{}})
	require.NoError(t, err)
	defer func() { require.NoError(t, in.Close()) }()
	_, err = in.Eval(t.Context(), "probe.rb", probeScript)
	require.NoError(t, err)

	absent, counted, present := absentMethods(t), 0, 0
	for line := range strings.Lines(readFile(t, "testdata/methods/core.txt")) {
		if line[0] == '#' {
			continue
		}
		method := strings.TrimSpace(line)
		heading, listed := absent[method]
		delete(absent, method)
		if found := probeMethod(t, in, method); listed {
			assert.NotEqual(t, "present", found, "%s works: take it out of absent.txt", method)
		} else if assert.Equal(t, "present", found, method) {
			present++
		}
		if !listed || heading == "counted" {
			counted++
		}
	}
	assert.Empty(t, absent, "listed as absent, but not methods of CRuby's")
	assert.GreaterOrEqual(t, 100*present, 99*counted)
	t.Logf("%d of %d methods exist", present, counted)
}
