package numfmt

import (
	"bytes"
	"encoding/json"
	"flag"
	"math/big"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var oracleFile = flag.String("oracle", "testdata/oracle.jsonl", "cases written by testdata/oracle.rb")

func specOf(directive string) Spec {
	last := len(directive) - 1
	sizes := strings.TrimLeft(directive[:last], "%-+ 0#")
	has := func(flag string) bool { return strings.Contains(directive[:last-len(sizes)], flag) }
	s := Spec{Verb: directive[last], Left: has("-"), Plus: has("+"), Space: has(" "), Zero: has("0"), Sharp: has("#")}
	width, precision, dotted := strings.Cut(sizes, ".")
	s.Width, _ = strconv.Atoi(width)
	s.Precision, _ = strconv.Atoi(precision)
	s.HasPrecision = dotted
	return s
}

func partText(p Part) string {
	switch {
	case p.Int != nil:
		return p.Int.String()
	case p.Rat != nil:
		return p.Rat.String()
	}
	return string(AppendFloat(nil, p.Float))
}

func evaluate(operation, argument, input string) (result string, ok bool) {
	const before = "0.e" // appending must leave this alone
	appended := func(text []byte) (string, bool) { return strings.CutPrefix(string(text), before) }
	f, _ := strconv.ParseFloat(input, 64)
	strict := operation[0] < 'a'
	switch operation {
	case "integer":
		n, _ := new(big.Int).SetString(input, 10)
		if n.IsInt64() {
			return appended(specOf(argument).AppendInt([]byte(before), n.Int64()))
		}
		return appended(specOf(argument).AppendBig([]byte(before), n))
	case "float":
		return appended(specOf(argument).AppendFloat([]byte(before), f))
	case "rational":
		r, _ := new(big.Rat).SetString(input)
		return appended(specOf(argument).AppendRat([]byte(before), r))
	case "to_s":
		return appended(AppendFloat([]byte(before), f))
	case "to_i", "Integer":
		base, _ := strconv.Atoi(argument)
		small, large, ok := ParseInt(input, base)
		if large == nil {
			large = big.NewInt(small)
		}
		return large.String(), ok || !strict
	case "to_f":
		return partText(Part{Float: ToFloat(input)}), true
	case "Float":
		f, ok := ParseFloat(input)
		return partText(Part{Float: f}), ok
	case "to_r", "Rational":
		r, err := ParseRational(input, strict)
		return partText(Part{Rat: r}), err == nil
	}
	c, err := ParseComplex(input, strict)
	return partText(c.First) + " " + partText(c.Second), err == nil
}

func TestAgreesWithCRuby(t *testing.T) {
	data, err := os.ReadFile(*oracleFile)
	require.NoError(t, err)
	require.NotEmpty(t, data)
	for line := range bytes.Lines(data) {
		var c [4]string
		require.NoError(t, json.Unmarshal(line, &c))
		got, ok := evaluate(c[0], c[1], c[2])
		if !ok {
			got = "!"
		}
		if got != c[3] {
			t.Errorf("%s %q %q: got %q, want %q", c[0], c[1], c[2], got, c[3])
		}
	}
}

func TestNearTiesRoundToEven(t *testing.T) {
	for f, want := range map[float64]string{2.675: "2.68", 5.015: "5.02", 5.025: "5.02", 1.005: "1.00", 0.125: "0.12"} {
		assert.Equal(t, want, string(specOf("%.2f").AppendFloat(nil, f)))
	}
}

func TestPolarForm(t *testing.T) {
	c, err := ParseComplex("2@-1.5", true)
	require.NoError(t, err)
	assert.Equal(t, Complex{First: Part{Int: big.NewInt(2)}, Second: Part{Float: -1.5}, Polar: true}, c)
}

func TestLongInteger(t *testing.T) {
	text := strings.Repeat("1234567", 1500)
	_, large := ToInt(text, 10)
	assert.Equal(t, text, large.String())
}

func TestHugeExponentIsRefused(t *testing.T) {
	_, err := ParseRational("1e999999999", false)
	assert.ErrorIs(t, err, ErrExponent)
}

func TestCommonPathsDoNotAllocate(t *testing.T) {
	buf := make([]byte, 0, 64)
	fixed, decimal := specOf("%8.2f"), specOf("%05d")
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		AppendFloat(buf, 1.25e-7)
		fixed.AppendFloat(buf, 3.14159)
		fixed.AppendFloat(buf, 2.675)
		decimal.AppendInt(buf, -42)
		ToInt("12345", 10)
		ToFloat("12.5 kg")
	}))
}

func BenchmarkFixed(b *testing.B) {
	buf, spec := make([]byte, 0, 64), specOf("%.2f")
	for b.Loop() {
		spec.AppendFloat(buf, 1234.5678)
	}
}
