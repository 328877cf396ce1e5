package rank

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/kljensen/snowball/english"
	"github.com/kljensen/snowball/russian"
	"golang.org/x/text/unicode/norm"

	"github.com/adjutant/adjutant/internal/data"
)

// fillers are the words that say nothing about a tool.
var fillers = strings.Fields("a an and are as at be by can do for from how i in into is it me my of on or our please that the this to we with you your")

// isUnspaced reports whether r is of a script that puts no space between words, or, as
// in Korean, joins endings to them.
func isUnspaced(r rune) bool {
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// terms returns the stems of a text's words, without accents. Text that has no spaces
// gives each pair of neighbouring characters and, in a document, each ideograph too.
func terms(text string, document bool) (found []string) {
	const firstAccent, lastAccent = '\u0300', '\u036f'
	text = norm.NFC.String(strings.Map(func(r rune) rune {
		if firstAccent <= r && r <= lastAccent {
			return -1
		}
		return r
	}, norm.NFKD.String(text)))
	for _, word := range data.Split(text, func(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.M) }) {
		for letters := []rune(word); len(letters) > 0; {
			unspaced := isUnspaced(letters[0])
			end := slices.IndexFunc(letters, func(r rune) bool { return isUnspaced(r) != unspaced })
			if end < 0 {
				end = len(letters)
			}
			run := letters[:end]
			letters = letters[end:]
			if !unspaced || len(run) == 1 {
				if !slices.Contains(fillers, string(run)) {
					found = append(found, stem(run))
				}
				continue
			}
			for i, r := range run {
				if i > 0 {
					found = append(found, string(run[i-1:i+1]))
				}
				if document && unicode.Is(unicode.Han, r) {
					found = append(found, string(r))
				}
			}
		}
	}
	return found
}

func stem(word []rune) string {
	if unicode.Is(unicode.Cyrillic, word[0]) {
		return russian.Stem(string(word), true)
	}
	return english.Stem(string(word), true)
}

// synonymGroups are the words that tools and the people who look for them use for one thing.
var synonymGroups = []string{
	"get read fetch retrieve show view", "list enumerate browse", "search find query lookup",
	"create add new make insert", "update edit modify change patch set", "delete remove erase trash drop",
	"send post reply forward", "reply respond answer", "write save store", "run execute",
	"mail email inbox mailbox gmail", "email message", "chat message channel slack",
	"calendar event meeting appointment schedule", "issue ticket bug", "task todo",
	"folder directory dir", "document doc page note", "user person people member contact", "customer client account",
	"repository repo", "database db sql", "image picture photo screenshot", "web url website browser",
	"payment pay charge transfer", "spreadsheet sheet", "pr pull",
}

var synonyms = sync.OnceValue(func() map[string][]string {
	table := map[string][]string{}
	for _, group := range synonymGroups {
		stems := terms(group, false)
		for _, s := range stems {
			table[s] = append(table[s], stems...)
		}
	}
	return table
})
