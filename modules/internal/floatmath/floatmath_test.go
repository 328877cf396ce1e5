package floatmath

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestIntegerPowersAreNearest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		x, n := random.Float64()*4-2, random.IntN(200)-100
		exact := big.NewFloat(1).SetPrec(400)
		for range max(n, -n) {
			if n > 0 {
				exact.Mul(exact, big.NewFloat(x))
			} else {
				exact.Quo(exact, big.NewFloat(x))
			}
		}
		want, _ := exact.Float64()
		require.Equal(t, want, Pow(x, float64(n)), "%v ** %d", x, n)
	}
}

func TestAgreesWithTheStandardLibrary(t *testing.T) {
	xs := []float64{0, math.Copysign(0, -1), 1, -1, 1e-300, 1e300, math.Inf(1), math.Inf(-1), math.NaN()}
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		xs = append(xs, random.NormFloat64()*math.Pow10(random.IntN(6)-4))
	}
	for name, fns := range map[string][2]func(float64) float64{
		"sin": {Sin, math.Sin}, "cos": {Cos, math.Cos}, "tan": {Tan, math.Tan},
		"asin": {Asin, math.Asin}, "acos": {Acos, math.Acos}, "atan": {Atan, math.Atan},
		"sinh": {Sinh, math.Sinh}, "cosh": {Cosh, math.Cosh}, "tanh": {Tanh, math.Tanh},
		"exp": {Exp, math.Exp}, "log": {Log, math.Log}, "log2": {Log2, math.Log2}, "log10": {Log10, math.Log10},
	} {
		for _, x := range xs {
			switch got, want := fns[0](x), fns[1](x); {
			case math.IsNaN(want):
				require.True(t, math.IsNaN(got), "%s(%v) = %v", name, x, got)
			case want == 0 || math.IsInf(want, 0):
				require.Equal(t, math.Float64bits(want), math.Float64bits(got), "%s(%v) = %v", name, x, got)
			default:
				require.InEpsilon(t, want, got, 1e-12, "%s(%v)", name, x)
			}
		}
	}
}
