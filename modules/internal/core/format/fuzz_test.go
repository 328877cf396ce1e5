package format_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
)

// fuzzScript runs a script with the locals template and data. It may succeed or
// reach a limit, and must itself rescue the errors that a template can cause.
func fuzzScript(f *testing.F, script string) {
	in, err := adjutant.New(adjutant.Config{
		Policy: ifc.RejectAll(),
		Decide: func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} },
		Limits: ifc.Limits{MaxMemory: 4 << 20, MaxSteps: 1 << 18},
		Value:  adjutant.ValueDropped,
	})
	require.NoError(f, err)
	f.Cleanup(func() { require.NoError(f, in.Close()) })
	f.Fuzz(func(t *testing.T, template, data string) {
		require.NoError(t, in.Set("template", template))
		require.NoError(t, in.Set("data", data))
		result, err := in.Eval(t.Context(), "fuzz.rb", script)
		require.NotNil(t, result, err)
		if result.Status != adjutant.StatusLimit {
			require.NoError(t, err)
		}
	})
}

func FuzzFormat(f *testing.F) {
	for _, template := range []string{"%5s|%-+8.3f|%#x", "%<a>05d %{b}", "%2$*1$c", "%.*g", "%2147483647d", "%.999999999f", "%"} {
		f.Add(template, "é\xff")
	}
	fuzzScript(f, `
		[[data, 1.5, -255], [7, -2**70, data], [{a: 1, b: data}], [1r / 3, nil]].each do |values|
		  format(template, *values)
		rescue ArgumentError, TypeError, KeyError, RangeError
		end
		raise "%s changed its text" unless format("%s", data) == data`)
}

func FuzzPack(f *testing.F) {
	for _, template := range []string{"a3 Z* B9 h*", "s>l!<Q*", "U2w*", "m0 M u", "x4X2@9", "G # note\ne", "x9223372036854775807", "C999999999999"} {
		f.Add(template, "YWJj\n=C3\xff\x80\x00")
	}
	fuzzScript(f, `
		[[data] * 4, [1, 300, 2**70, -1]].each do |values|
		  values.pack(template)
		rescue ArgumentError, TypeError, RangeError, NotImplementedError
		end
		begin
		  data.unpack(template)
		rescue ArgumentError, RangeError, NotImplementedError
		end
		%w[a* m m0 M u].each do |code|
		  raise "#{code} lost bytes" unless [data].pack(code).unpack1(code).b == data.b
		end
		%w[B* b* H* h* C*].each do |code|
		  raise "#{code} lost bytes" unless data.unpack(code).pack(code).b == data.b
		end`)
}
