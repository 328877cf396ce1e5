package text

import "unicode"

// newerCharacters is what Ruby 4.0, which has Unicode 17, prints as it is and
// the tables of Go, which has Unicode 15, do not.
var newerCharacters = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x088F, Hi: 0x088F, Stride: 1}, {Lo: 0x0897, Hi: 0x0897, Stride: 1}, {Lo: 0x0C5C, Hi: 0x0C5C, Stride: 1},
		{Lo: 0x0CDC, Hi: 0x0CDC, Stride: 1}, {Lo: 0x1ACF, Hi: 0x1ADD, Stride: 1}, {Lo: 0x1AE0, Hi: 0x1AEB, Stride: 1},
		{Lo: 0x1B4E, Hi: 0x1B4F, Stride: 1}, {Lo: 0x1B7F, Hi: 0x1B7F, Stride: 1}, {Lo: 0x1C89, Hi: 0x1C8A, Stride: 1},
		{Lo: 0x20C1, Hi: 0x20C1, Stride: 1}, {Lo: 0x2427, Hi: 0x2429, Stride: 1}, {Lo: 0x2B96, Hi: 0x2B96, Stride: 1},
		{Lo: 0x2FFC, Hi: 0x2FFF, Stride: 1}, {Lo: 0x31E4, Hi: 0x31E5, Stride: 1}, {Lo: 0x31EF, Hi: 0x31EF, Stride: 1},
		{Lo: 0xA7CB, Hi: 0xA7CF, Stride: 1}, {Lo: 0xA7D2, Hi: 0xA7D2, Stride: 1}, {Lo: 0xA7D4, Hi: 0xA7D4, Stride: 1},
		{Lo: 0xA7DA, Hi: 0xA7DC, Stride: 1}, {Lo: 0xA7F1, Hi: 0xA7F1, Stride: 1}, {Lo: 0xFBC3, Hi: 0xFBD2, Stride: 1},
		{Lo: 0xFD90, Hi: 0xFD91, Stride: 1}, {Lo: 0xFDC8, Hi: 0xFDCE, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x105C0, Hi: 0x105F3, Stride: 1}, {Lo: 0x10940, Hi: 0x10959, Stride: 1}, {Lo: 0x10D40, Hi: 0x10D65, Stride: 1},
		{Lo: 0x10D69, Hi: 0x10D85, Stride: 1}, {Lo: 0x10D8E, Hi: 0x10D8F, Stride: 1}, {Lo: 0x10EC2, Hi: 0x10EC7, Stride: 1},
		{Lo: 0x10ED0, Hi: 0x10ED8, Stride: 1}, {Lo: 0x10EFA, Hi: 0x10EFC, Stride: 1}, {Lo: 0x11380, Hi: 0x11389, Stride: 1},
		{Lo: 0x1138B, Hi: 0x1138B, Stride: 1}, {Lo: 0x1138E, Hi: 0x1138E, Stride: 1}, {Lo: 0x11390, Hi: 0x113B5, Stride: 1},
		{Lo: 0x113B7, Hi: 0x113C0, Stride: 1}, {Lo: 0x113C2, Hi: 0x113C2, Stride: 1}, {Lo: 0x113C5, Hi: 0x113C5, Stride: 1},
		{Lo: 0x113C7, Hi: 0x113CA, Stride: 1}, {Lo: 0x113CC, Hi: 0x113D5, Stride: 1}, {Lo: 0x113D7, Hi: 0x113D8, Stride: 1},
		{Lo: 0x113E1, Hi: 0x113E2, Stride: 1}, {Lo: 0x116D0, Hi: 0x116E3, Stride: 1}, {Lo: 0x11B60, Hi: 0x11B67, Stride: 1},
		{Lo: 0x11BC0, Hi: 0x11BE1, Stride: 1}, {Lo: 0x11BF0, Hi: 0x11BF9, Stride: 1}, {Lo: 0x11DB0, Hi: 0x11DDB, Stride: 1},
		{Lo: 0x11DE0, Hi: 0x11DE9, Stride: 1}, {Lo: 0x11F5A, Hi: 0x11F5A, Stride: 1}, {Lo: 0x13460, Hi: 0x143FA, Stride: 1},
		{Lo: 0x16100, Hi: 0x16139, Stride: 1}, {Lo: 0x16D40, Hi: 0x16D79, Stride: 1}, {Lo: 0x16EA0, Hi: 0x16EB8, Stride: 1},
		{Lo: 0x16EBB, Hi: 0x16ED3, Stride: 1}, {Lo: 0x16FF2, Hi: 0x16FF6, Stride: 1}, {Lo: 0x187F8, Hi: 0x187FF, Stride: 1},
		{Lo: 0x18CFF, Hi: 0x18CFF, Stride: 1}, {Lo: 0x18D09, Hi: 0x18D1E, Stride: 1}, {Lo: 0x18D80, Hi: 0x18DF2, Stride: 1},
		{Lo: 0x1CC00, Hi: 0x1CCFC, Stride: 1}, {Lo: 0x1CD00, Hi: 0x1CEB3, Stride: 1}, {Lo: 0x1CEBA, Hi: 0x1CED0, Stride: 1},
		{Lo: 0x1CEE0, Hi: 0x1CEF0, Stride: 1}, {Lo: 0x1E5D0, Hi: 0x1E5FA, Stride: 1}, {Lo: 0x1E5FF, Hi: 0x1E5FF, Stride: 1},
		{Lo: 0x1E6C0, Hi: 0x1E6DE, Stride: 1}, {Lo: 0x1E6E0, Hi: 0x1E6F5, Stride: 1}, {Lo: 0x1E6FE, Hi: 0x1E6FF, Stride: 1},
		{Lo: 0x1F6D8, Hi: 0x1F6D8, Stride: 1}, {Lo: 0x1F777, Hi: 0x1F77A, Stride: 1}, {Lo: 0x1F8B2, Hi: 0x1F8BB, Stride: 1},
		{Lo: 0x1F8C0, Hi: 0x1F8C1, Stride: 1}, {Lo: 0x1F8D0, Hi: 0x1F8D8, Stride: 1}, {Lo: 0x1FA54, Hi: 0x1FA57, Stride: 1},
		{Lo: 0x1FA89, Hi: 0x1FA8A, Stride: 1}, {Lo: 0x1FA8E, Hi: 0x1FA8F, Stride: 1}, {Lo: 0x1FABE, Hi: 0x1FABE, Stride: 1},
		{Lo: 0x1FAC6, Hi: 0x1FAC6, Stride: 1}, {Lo: 0x1FAC8, Hi: 0x1FAC8, Stride: 1}, {Lo: 0x1FACD, Hi: 0x1FACD, Stride: 1},
		{Lo: 0x1FADC, Hi: 0x1FADC, Stride: 1}, {Lo: 0x1FADF, Hi: 0x1FADF, Stride: 1}, {Lo: 0x1FAE9, Hi: 0x1FAEA, Stride: 1},
		{Lo: 0x1FAEF, Hi: 0x1FAEF, Stride: 1}, {Lo: 0x1FBCB, Hi: 0x1FBEF, Stride: 1}, {Lo: 0x1FBFA, Hi: 0x1FBFA, Stride: 1},
		{Lo: 0x2B73A, Hi: 0x2B73F, Stride: 1}, {Lo: 0x2CEA2, Hi: 0x2CEAD, Stride: 1}, {Lo: 0x2EBF0, Hi: 0x2EE5D, Stride: 1},
		{Lo: 0x323B0, Hi: 0x33479, Stride: 1},
	},
}

// expansion is a letter whose capital is several characters, which package
// unicode does not know. A table is used rather than x/text/cases, whose imports
// add 0.15 ms to the start of every process.
type expansion struct {
	code         rune
	upper, title string
}

// expansions is in order of code.
var expansions = [...]expansion{
	{0x00DF, "SS", "Ss"}, {0x0149, "\u02BCN", "\u02BCN"}, {0x01F0, "J\u030C", "J\u030C"},
	{0x0390, "\u0399\u0308\u0301", "\u0399\u0308\u0301"}, {0x03B0, "\u03A5\u0308\u0301", "\u03A5\u0308\u0301"}, {0x0587, "\u0535\u0552", "\u0535\u0582"},
	{0x1E96, "H\u0331", "H\u0331"}, {0x1E97, "T\u0308", "T\u0308"}, {0x1E98, "W\u030A", "W\u030A"},
	{0x1E99, "Y\u030A", "Y\u030A"}, {0x1E9A, "A\u02BE", "A\u02BE"}, {0x1F50, "\u03A5\u0313", "\u03A5\u0313"},
	{0x1F52, "\u03A5\u0313\u0300", "\u03A5\u0313\u0300"}, {0x1F54, "\u03A5\u0313\u0301", "\u03A5\u0313\u0301"}, {0x1F56, "\u03A5\u0313\u0342", "\u03A5\u0313\u0342"},
	{0x1F80, "\u1F08\u0399", "\u1F88"}, {0x1F81, "\u1F09\u0399", "\u1F89"}, {0x1F82, "\u1F0A\u0399", "\u1F8A"},
	{0x1F83, "\u1F0B\u0399", "\u1F8B"}, {0x1F84, "\u1F0C\u0399", "\u1F8C"}, {0x1F85, "\u1F0D\u0399", "\u1F8D"},
	{0x1F86, "\u1F0E\u0399", "\u1F8E"}, {0x1F87, "\u1F0F\u0399", "\u1F8F"}, {0x1F88, "\u1F08\u0399", "\u1F88"},
	{0x1F89, "\u1F09\u0399", "\u1F89"}, {0x1F8A, "\u1F0A\u0399", "\u1F8A"}, {0x1F8B, "\u1F0B\u0399", "\u1F8B"},
	{0x1F8C, "\u1F0C\u0399", "\u1F8C"}, {0x1F8D, "\u1F0D\u0399", "\u1F8D"}, {0x1F8E, "\u1F0E\u0399", "\u1F8E"},
	{0x1F8F, "\u1F0F\u0399", "\u1F8F"}, {0x1F90, "\u1F28\u0399", "\u1F98"}, {0x1F91, "\u1F29\u0399", "\u1F99"},
	{0x1F92, "\u1F2A\u0399", "\u1F9A"}, {0x1F93, "\u1F2B\u0399", "\u1F9B"}, {0x1F94, "\u1F2C\u0399", "\u1F9C"},
	{0x1F95, "\u1F2D\u0399", "\u1F9D"}, {0x1F96, "\u1F2E\u0399", "\u1F9E"}, {0x1F97, "\u1F2F\u0399", "\u1F9F"},
	{0x1F98, "\u1F28\u0399", "\u1F98"}, {0x1F99, "\u1F29\u0399", "\u1F99"}, {0x1F9A, "\u1F2A\u0399", "\u1F9A"},
	{0x1F9B, "\u1F2B\u0399", "\u1F9B"}, {0x1F9C, "\u1F2C\u0399", "\u1F9C"}, {0x1F9D, "\u1F2D\u0399", "\u1F9D"},
	{0x1F9E, "\u1F2E\u0399", "\u1F9E"}, {0x1F9F, "\u1F2F\u0399", "\u1F9F"}, {0x1FA0, "\u1F68\u0399", "\u1FA8"},
	{0x1FA1, "\u1F69\u0399", "\u1FA9"}, {0x1FA2, "\u1F6A\u0399", "\u1FAA"}, {0x1FA3, "\u1F6B\u0399", "\u1FAB"},
	{0x1FA4, "\u1F6C\u0399", "\u1FAC"}, {0x1FA5, "\u1F6D\u0399", "\u1FAD"}, {0x1FA6, "\u1F6E\u0399", "\u1FAE"},
	{0x1FA7, "\u1F6F\u0399", "\u1FAF"}, {0x1FA8, "\u1F68\u0399", "\u1FA8"}, {0x1FA9, "\u1F69\u0399", "\u1FA9"},
	{0x1FAA, "\u1F6A\u0399", "\u1FAA"}, {0x1FAB, "\u1F6B\u0399", "\u1FAB"}, {0x1FAC, "\u1F6C\u0399", "\u1FAC"},
	{0x1FAD, "\u1F6D\u0399", "\u1FAD"}, {0x1FAE, "\u1F6E\u0399", "\u1FAE"}, {0x1FAF, "\u1F6F\u0399", "\u1FAF"},
	{0x1FB2, "\u1FBA\u0399", "\u1FBA\u0345"}, {0x1FB3, "\u0391\u0399", "\u1FBC"}, {0x1FB4, "\u0386\u0399", "\u0386\u0345"},
	{0x1FB6, "\u0391\u0342", "\u0391\u0342"}, {0x1FB7, "\u0391\u0342\u0399", "\u0391\u0342\u0345"}, {0x1FBC, "\u0391\u0399", "\u1FBC"},
	{0x1FC2, "\u1FCA\u0399", "\u1FCA\u0345"}, {0x1FC3, "\u0397\u0399", "\u1FCC"}, {0x1FC4, "\u0389\u0399", "\u0389\u0345"},
	{0x1FC6, "\u0397\u0342", "\u0397\u0342"}, {0x1FC7, "\u0397\u0342\u0399", "\u0397\u0342\u0345"}, {0x1FCC, "\u0397\u0399", "\u1FCC"},
	{0x1FD2, "\u0399\u0308\u0300", "\u0399\u0308\u0300"}, {0x1FD3, "\u0399\u0308\u0301", "\u0399\u0308\u0301"}, {0x1FD6, "\u0399\u0342", "\u0399\u0342"},
	{0x1FD7, "\u0399\u0308\u0342", "\u0399\u0308\u0342"}, {0x1FE2, "\u03A5\u0308\u0300", "\u03A5\u0308\u0300"}, {0x1FE3, "\u03A5\u0308\u0301", "\u03A5\u0308\u0301"},
	{0x1FE4, "\u03A1\u0313", "\u03A1\u0313"}, {0x1FE6, "\u03A5\u0342", "\u03A5\u0342"}, {0x1FE7, "\u03A5\u0308\u0342", "\u03A5\u0308\u0342"},
	{0x1FF2, "\u1FFA\u0399", "\u1FFA\u0345"}, {0x1FF3, "\u03A9\u0399", "\u1FFC"}, {0x1FF4, "\u038F\u0399", "\u038F\u0345"},
	{0x1FF6, "\u03A9\u0342", "\u03A9\u0342"}, {0x1FF7, "\u03A9\u0342\u0399", "\u03A9\u0342\u0345"}, {0x1FFC, "\u03A9\u0399", "\u1FFC"},
	{0xFB00, "FF", "Ff"}, {0xFB01, "FI", "Fi"}, {0xFB02, "FL", "Fl"},
	{0xFB03, "FFI", "Ffi"}, {0xFB04, "FFL", "Ffl"}, {0xFB05, "ST", "St"},
	{0xFB06, "ST", "St"}, {0xFB13, "\u0544\u0546", "\u0544\u0576"}, {0xFB14, "\u0544\u0535", "\u0544\u0565"},
	{0xFB15, "\u0544\u053B", "\u0544\u056B"}, {0xFB16, "\u054E\u0546", "\u054E\u0576"}, {0xFB17, "\u0544\u053D", "\u0544\u056D"},
}
