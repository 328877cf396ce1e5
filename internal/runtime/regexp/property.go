package regexp

import (
	"strings"
	"sync"
	"unicode"
)

// asciiClass returns the ASCII members of a POSIX bracket name.
func asciiClass(name string) (spans, bool) {
	var bounds string
	switch name {
	case "alnum":
		bounds = "09AZaz"
	case "alpha":
		bounds = "AZaz"
	case "ascii":
		bounds = "\x00\x7f"
	case "blank":
		bounds = "\t\t  "
	case "cntrl":
		bounds = "\x00\x1f\x7f\x7f"
	case "digit":
		bounds = "09"
	case "graph":
		bounds = "!~"
	case "lower":
		bounds = "az"
	case "print":
		bounds = " ~"
	case "punct":
		bounds = "!/:@[`{~"
	case "space":
		bounds = "\t\r  "
	case "upper":
		bounds = "AZ"
	case "word":
		bounds = "09AZ__az"
	case "xdigit":
		bounds = "09AFaf"
	default:
		return nil, false
	}
	set := make(spans, 0, len(bounds)/2)
	for i := 0; i < len(bounds); i += 2 {
		set = append(set, span{rune(bounds[i]), rune(bounds[i+1])})
	}
	return set, true
}

func fromTables(tables ...*unicode.RangeTable) spans {
	var set spans
	add := func(lo, hi, stride rune) {
		if stride == 1 {
			set = append(set, span{lo, hi})
			return
		}
		for r := lo; r <= hi; r += stride {
			set = append(set, span{r, r})
		}
	}
	for _, t := range tables {
		for _, r := range t.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range t.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return set.normalise()
}

// propertyKey drops what a property name may vary in.
func propertyKey(name string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// goTables indexes the categories, scripts and properties of package unicode.
var goTables = sync.OnceValue(func() map[string]*unicode.RangeTable {
	index := map[string]*unicode.RangeTable{}
	for _, tables := range []map[string]*unicode.RangeTable{unicode.Categories, unicode.Scripts, unicode.Properties} {
		for name, table := range tables {
			index[propertyKey(name)] = table
		}
	}
	for alias, name := range unicode.CategoryAliases {
		index[propertyKey(alias)] = unicode.Categories[name]
	}
	for code, name := range map[string]string{
		"arab": "arabic", "cyrl": "cyrillic", "deva": "devanagari", "grek": "greek", "hang": "hangul", "hani": "han",
		"hebr": "hebrew", "hira": "hiragana", "kana": "katakana", "latn": "latin", "zinh": "inherited", "zyyy": "common",
		"ahex": "asciihexdigit", "hex": "hexdigit", "ideo": "ideographic", "ri": "regionalindicator",
		"space": "whitespace", "wspace": "whitespace",
	} {
		index[code] = index[name]
	}
	return index
})

// properties caches property by key. Only known names enter it.
var properties sync.Map

// property returns the members of \p{key}, or nil. The result is shared.
func property(key string) spans {
	if set, ok := properties.Load(key); ok {
		return set.(spans)
	}
	set := buildProperty(key)
	if set != nil {
		properties.Store(strings.Clone(key), set)
	}
	return set
}

func buildProperty(key string) spans {
	switch key {
	case "any":
		return spans{{0, unicode.MaxRune}}
	case "ascii", "xdigit":
		set, _ := asciiClass(key)
		return set
	case "assigned":
		return fromTables(unicode.Cn).negate()
	case "alpha", "alphabetic":
		return fromTables(unicode.L, unicode.Nl, unicode.Other_Alphabetic, unicode.Other_Lowercase, unicode.Other_Uppercase)
	case "alnum":
		return union(property("alpha"), property("nd"))
	case "word":
		return union(property("alpha"), fromTables(unicode.M, unicode.Nd, unicode.Pc, unicode.Join_Control))
	case "upper", "uppercase":
		return fromTables(unicode.Lu, unicode.Other_Uppercase)
	case "lower", "lowercase":
		return fromTables(unicode.Ll, unicode.Other_Lowercase)
	case "cased":
		return union(property("upper"), property("lower"), property("lt"))
	case "blank":
		return union(property("zs"), spans{{'\t', '\t'}})
	case "graph":
		return fromTables(unicode.White_Space, unicode.Cc, unicode.Cs, unicode.Cn).negate()
	case "print":
		return union(property("graph"), property("zs"))
	case "xposixpunct":
		set, _ := asciiClass("punct")
		return union(property("p"), set)
	case "math":
		return fromTables(unicode.Sm, unicode.Other_Math)
	case "idstart", "xidstart":
		return fromTables(unicode.L, unicode.Nl, unicode.Other_ID_Start).intersect(property("patternsyntax").negate())
	case "idcontinue", "xidcontinue":
		return union(property("idstart"), fromTables(unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue))
	case "graphemeextend":
		return fromTables(unicode.Me, unicode.Mn, unicode.Other_Grapheme_Extend)
	case "emoji":
		return emojiSpans
	case "emojipresentation", "epres":
		return emojiPresentationSpans
	case "emojimodifier", "emod":
		return emojiModifierSpans
	case "emojimodifierbase", "ebase":
		return emojiModifierBaseSpans
	case "emojicomponent", "ecomp":
		return emojiComponentSpans
	case "extendedpictographic", "extpict":
		return pictographicSpans
	}
	if table := goTables()[key]; table != nil {
		return fromTables(table)
	}
	return nil
}

var wordSpans = sync.OnceValue(func() spans { return property("word") })
