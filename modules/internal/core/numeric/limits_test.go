package numeric_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
)

// Work that could take minutes is charged in steps as it goes, which is also
// what lets a deadline stop it, and sizes are refused before they are allocated.
func TestHugeNumbersEndInALimit(t *testing.T) {
	const prelude = `
		require "bigdecimal/math"; require "prime"; require "securerandom"
		huge = (1 << 8_000_000) - 12345
	`
	for script, want := range map[string]string{
		`10**10**10`:                            "exponent is too large",
		`1.floor(-2**31) + -1.floor(-2**31)`:    "exponent is too large",
		`(1/3r).round(2**40)`:                   "exponent is too large",
		`Complex(1, 2)**2**40`:                  "exponent is too large",
		`BigDecimal("1e99999999999") + 1`:       "exponent is too large",
		`BigDecimal(3)**10**12`:                 "exponent is too large",
		`BigDecimal(1).div(3, 10**12)`:          "exponent is too large",
		`"1e999999999".to_r`:                    "exponent is too large",
		`1 << 2**40`:                            "shift width too big",
		`-1[0, 2**40]`:                          "shift width too big",
		`Integer("9" * 500_000)`:                "number too big",
		`Rational("9" * 50_000)`:                "number too big",
		`BigDecimal("9" * 500_000)`:             "number too big",
		`1 << 2**28`:                            "memory-limit",
		`huge.digits(2)`:                        "memory-limit",
		`Random.bytes(2**62)`:                   "memory-limit",
		`SecureRandom.hex(2**40)`:               "memory-limit",
		`SecureRandom.alphanumeric(2**62)`:      "memory-limit",
		`BigDecimal("1e99999999999").to_s("F")`: "memory-limit",
		`3**20_000_000`:                         "step-limit",
		`huge * huge`:                           "step-limit",
		`huge / (huge >> 4_000_000)`:            "step-limit",
		`huge.to_s`:                             "step-limit",
		`Integer.sqrt(huge)`:                    "step-limit",
		`3.pow(huge, 1001)`:                     "step-limit",
		`(3**150_000).gcd(5**100_000)`:          "step-limit",
		`huge.prime?`:                           "step-limit",
		`(2**128 + 1).prime_division`:           "step-limit",
		`BigMath.PI(100_000)`:                   "step-limit",
		`(2**70).times {}`:                      "step-limit",
		`0.0.step(1, 1e-300) {}`:                "step-limit",
	} {
		t.Run(script, func(t *testing.T) {
			in, err := adjutant.New(adjutant.Config{
				Policy:  ifc.RejectAll(),
				Decide:  func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} },
				Effects: &effects.Memory{},
				Limits:  ifc.Limits{MaxSteps: 400_000, MaxMemory: 32 << 20},
			})
			require.NoError(t, err)
			defer in.Close()
			result, _ := in.Eval(t.Context(), "huge.rb", prelude+script)
			require.NotNil(t, result.Error)
			assert.Contains(t, result.Error.Text(false), want)
		})
	}
}
