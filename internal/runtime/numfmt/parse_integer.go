package numfmt

import (
	"math/big"
	"math/bits"
	"strings"
)

const spaces = " \t\n\v\f\r"

// digitValue returns what b is worth in base 36, or 36 if it is no digit.
func digitValue(b byte) int {
	switch lower := b | 0x20; {
	case b >= '0' && b <= '9':
		return int(b - '0')
	case lower >= 'a' && lower <= 'z':
		return int(lower-'a') + 10
	}
	return 36
}

func trimLeadingSpace(s string) string {
	if s != "" && s[0] > ' ' {
		return s
	}
	return strings.TrimLeft(s, spaces)
}

func blank(s string) bool { return s == "" || trimLeadingSpace(s) == "" }

func cutSign(s string) (rest string, negative bool) {
	if s != "" && (s[0] == '+' || s[0] == '-') {
		return s[1:], s[0] == '-'
	}
	return s, false
}

// cutDigits splits s after its leading digits, which single underscores may join.
func cutDigits(s string, base int) (digits, rest string) {
	end := 0
	for end < len(s) {
		if digitValue(s[end]) >= base && (s[end] != '_' || end == 0 || end+1 == len(s) || digitValue(s[end+1]) >= base) {
			break
		}
		end++
	}
	return s[:end], s[end:]
}

func withoutUnderscores(s string) string { return strings.ReplaceAll(s, "_", "") }

// prefixBase returns the base that s announces, as in "0x", or 0.
func prefixBase(s string) int {
	if len(s) < 2 || s[0] != '0' {
		return 0
	}
	return [...]int{0, 2, 8, 10, 16}[strings.IndexByte("bodx", s[1]|0x20)+1]
}

// ToInt reads the integer that s starts with, as String#to_i does. The value is
// large if it does not fit small, and otherwise large is nil. Base is 2 to 36;
// or 0 to go by the prefix, a bare leading zero meaning octal; or negative to go
// by the prefix and otherwise use -base, as String#oct does with -8.
//
// Time grows faster than the number of digits, which the caller should bound.
func ToInt(s string, base int) (small int64, large *big.Int) {
	small, large, _ = ParseInt(s, base)
	return small, large
}

// ParseInt is ToInt, and reports whether Kernel#Integer accepts s.
func ParseInt(s string, base int) (small int64, large *big.Int, ok bool) {
	s, negative := cutSign(trimLeadingSpace(s))
	switch announced := prefixBase(s); {
	case announced != 0 && (base <= 0 || base == announced):
		base, s = announced, s[2:]
	case base <= 0 && len(s) > 1 && s[0] == '0':
		base = 8
	case base < -1:
		base = -base
	case base <= 0:
		base = 10
	}
	if base < 2 || base > 36 {
		return 0, nil, false
	}
	digits, rest := cutDigits(s, base)
	ok = digits != "" && blank(rest)
	var magnitude uint64
	for i := range len(digits) {
		if digits[i] == '_' {
			continue
		}
		high, low := bits.Mul64(magnitude, uint64(base))
		if magnitude = low + uint64(digitValue(digits[i])); high != 0 || (low|magnitude)>>63 != 0 {
			large = bigInteger(withoutUnderscores(digits), base)
			if negative {
				large.Neg(large)
			}
			if large.IsInt64() {
				return large.Int64(), nil, ok
			}
			return 0, large, ok
		}
	}
	if negative {
		return -int64(magnitude), nil, ok
	}
	return int64(magnitude), nil, ok
}

// bigInteger reads valid digits. It halves long ones, on which SetString is quadratic.
func bigInteger(digits string, base int) *big.Int {
	const direct = 2000
	if len(digits) <= direct {
		n, _ := new(big.Int).SetString("0"+digits, base)
		return n
	}
	half := len(digits) / 2
	n := bigInteger(digits[:half], base)
	n.Mul(n, power(base, len(digits)-half))
	return n.Add(n, bigInteger(digits[half:], base))
}

func power(base, exponent int) *big.Int {
	return new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(int64(exponent)), nil)
}
