package regexp

import "unicode/utf8"

// clusterClass is a character's part in Unicode's grapheme cluster rules.
type clusterClass uint8

const (
	clusterOther clusterClass = iota
	clusterControl
	clusterExtend
	clusterJoiner
	clusterSpacingMark
	clusterPrepend
	clusterRegional
	clusterPictograph
	clusterConsonant
	hangulL
	hangulV
	hangulT
	hangulLV
	hangulLVT
)

var (
	// The viramas that join Indic consonants, and the consonants they join.
	linkerSpans    = spans{{0x94D, 0x94D}, {0x9CD, 0x9CD}, {0xACD, 0xACD}, {0xB4D, 0xB4D}, {0xC4D, 0xC4D}, {0xD4D, 0xD4D}}
	consonantSpans = spans{
		{0x915, 0x939}, {0x958, 0x95F}, {0x978, 0x97F}, {0x995, 0x9B9}, {0x9DC, 0x9DF}, {0x9F0, 0x9F1}, {0xA95, 0xAB9},
		{0xB15, 0xB39}, {0xB5C, 0xB5F}, {0xC15, 0xC39}, {0xC58, 0xC5A}, {0xD15, 0xD3A},
	}
)

func classifyCluster(r rune, width int) clusterClass {
	switch {
	case r >= ' ' && r <= '~':
		return clusterOther
	case width == 1 || clusterControlSpans.contains(r):
		return clusterControl
	case r == 0x200D:
		return clusterJoiner
	case r >= 0x1F1E6 && r <= 0x1F1FF:
		return clusterRegional
	case r >= 0x1100 && r <= 0x115F, r >= 0xA960 && r <= 0xA97C:
		return hangulL
	case r >= 0x1160 && r <= 0x11A7, r >= 0xD7B0 && r <= 0xD7C6:
		return hangulV
	case r >= 0x11A8 && r <= 0x11FF, r >= 0xD7CB && r <= 0xD7FB:
		return hangulT
	case r >= 0xAC00 && r <= 0xD7A3:
		if (r-0xAC00)%28 == 0 {
			return hangulLV
		}
		return hangulLVT
	case clusterExtendSpans.contains(r):
		return clusterExtend
	case clusterSpacingMarkSpans.contains(r):
		return clusterSpacingMark
	case clusterPrependSpans.contains(r):
		return clusterPrepend
	case pictographicSpans.contains(r):
		return clusterPictograph
	case consonantSpans.contains(r):
		return clusterConsonant
	}
	return clusterOther
}

// GraphemeLen returns the length in bytes of the extended grapheme cluster
// that s starts with, which is what \X matches. An invalid byte stands alone.
func GraphemeLen(s string) int {
	if len(s) >= 2 && s[:2] == "\r\n" {
		return 2
	}
	r, end := utf8.DecodeRuneInString(s)
	previous := classifyCluster(r, end)
	if previous == clusterControl {
		return end
	}
	base := previous // the last character that was not a mark
	linked, paired := false, false
	for end < len(s) {
		r, width := utf8.DecodeRuneInString(s[end:])
		class := classifyCluster(r, width)
		joins := false
		switch class {
		case clusterControl:
			return end
		case clusterExtend, clusterJoiner, clusterSpacingMark:
			joins = true
		case clusterRegional:
			joins = previous == clusterRegional && !paired
			paired = joins
		case clusterPictograph:
			joins = previous == clusterJoiner && base == clusterPictograph
		case clusterConsonant:
			joins = linked && base == clusterConsonant
		case hangulL, hangulLV, hangulLVT:
			joins = previous == hangulL
		case hangulV:
			joins = previous == hangulL || previous == hangulV || previous == hangulLV
		case hangulT:
			joins = previous > hangulL
		}
		if !joins && previous != clusterPrepend {
			break
		}
		if class == clusterExtend || class == clusterJoiner {
			linked = linked || linkerSpans.contains(r)
		} else {
			base, linked = class, false
		}
		previous = class
		end += width
	}
	return end
}
