package adjutant_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
)

var benchConfig = adjutant.Config{Policy: ifc.Standard(), Decide: deny}

func BenchmarkNewInterpreter(b *testing.B) {
	program := must(hosted(b, benchConfig).Compile("sum.rb", "1 + 1"))
	b.ReportAllocs()
	for b.Loop() {
		must(must(adjutant.New(benchConfig)).Run(b.Context(), program))
	}
}

func BenchmarkAssessTurn(b *testing.B) {
	program := must(hosted(b, benchConfig).Compile("turn.rb", readFile(b, "testdata/turn.rb")))
	b.ReportAllocs()
	for b.Loop() {
		must(adjutant.New(benchConfig)).Assess(program)
	}
}

func BenchmarkTurn(b *testing.B) {
	source := readFile(b, "testdata/turn.rb")
	b.ReportAllocs()
	for b.Loop() {
		in := must(adjutant.New(benchConfig))
		program := must(in.Compile("turn.rb", source))
		in.Assess(program)
		_, err := in.Run(b.Context(), program)
		require.NoError(b, err)
	}
}
