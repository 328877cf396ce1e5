package http

import (
	"strings"
	"unicode"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// Status is net/http/status, the phrase of each status.
var Status = &rt.Library{Names: []string{"net/http/status"}, Needs: []*rt.Library{NetHTTP}, Define: defineStatus}

// otherPhrases has those that are not the words of the class's name.
var otherPhrases = map[int]string{
	101: "Switching Protocols", 203: "Non-Authoritative Information", 207: "Multi-Status", 413: "Content Too Large",
	422: "Unprocessable Content", 425: "Too Early", 505: "HTTP Version Not Supported", 510: "Not Extended (OBSOLETED)",
}

func defineStatus(b *rt.Builder) {
	b.Class(clientClass).LazyConst("STATUS_CODES", rt.HashClass, func(c *rt.Call) rt.Value {
		var phrases [600]string
		eachStatus(func(status int, names []string) { phrases[status] = spaced(names[0]) })
		for status, phrase := range otherPhrases {
			phrases[status] = phrase
		}
		table := c.NewHash(0)
		for status, phrase := range phrases {
			if status >= 100 && phrase != "" {
				table.Set(c, rt.Int(status), c.Freeze(c.NewString(phrase)))
			}
		}
		return table.Value()
	})
}

// spaced turns "URITooLong" into "URI Too Long".
func spaced(name string) string {
	var out strings.Builder
	for i, letter := range name {
		if i > 0 && i+1 < len(name) && unicode.IsUpper(letter) && unicode.IsLower(rune(name[i+1])) {
			out.WriteByte(' ')
		}
		out.WriteRune(letter)
	}
	return out.String()
}
