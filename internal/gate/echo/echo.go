// Package echo finds secrets that a reply repeats.
package echo

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"html"
	"net/url"
	"slices"
	"strings"
)

// MinBytes is the length of the shortest secret that is looked for. Anything shorter
// would be found in every reply.
const MinBytes = 4

// A Finder looks for whole secrets. It never looks for a part of one, since whether a
// guess was found would then give the secret away one letter at a time.
type Finder struct {
	// byLength holds, for each length, the forms of that length by their hashes.
	byLength map[int]map[uint64][]string
}

// Add has the finder look for a secret, as it is and as a server may have escaped it.
func (f *Finder) Add(secret string) {
	secret = strings.TrimSpace(secret)
	if len(secret) < MinBytes {
		return
	}
	quoted, _ := json.Marshal(secret) // text always marshals
	inJSON := string(quoted[1 : len(quoted)-1])
	plainJSON := strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(inJSON)
	for _, form := range []string{
		secret, inJSON, plainJSON, strings.ReplaceAll(plainJSON, "/", `\/`), url.QueryEscape(secret), url.PathEscape(secret), html.EscapeString(secret),
		strings.ReplaceAll(secret, "+", " "),
	} {
		f.add(form)
	}
}

// AddEncoded is Add, and also has the finder look for the secret in hexadecimal, and anywhere within Base64.
func (f *Finder) AddEncoded(secret string) {
	f.Add(secret)
	if secret = strings.TrimSpace(secret); len(secret) < minLoneBytes {
		return
	}
	digits := hex.EncodeToString([]byte(secret))
	f.add(digits)
	f.add(strings.ToUpper(digits))
	for before := range 3 {
		for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
			// A letter stands for six bits. Those at the ends also hold bits of the neighbouring bytes.
			text := encoding.EncodeToString(append(make([]byte, before), secret...))
			f.add(text[(before*8+5)/6 : (before+len(secret))*8/6])
		}
	}
}

func (f *Finder) add(form string) {
	if f.byLength == nil {
		f.byLength = map[int]map[uint64][]string{}
	}
	if f.byLength[len(form)] == nil {
		f.byLength[len(form)] = map[uint64][]string{}
	}
	forms, h := f.byLength[len(form)], hash(form)
	if !slices.Contains(forms[h], form) {
		forms[h] = append(forms[h], form)
	}
}

// IsEmpty reports whether there is nothing to look for.
func (f *Finder) IsEmpty() bool { return len(f.byLength) == 0 }

// base is odd, so that no byte's weight vanishes, and large, so that every byte changes the top bits.
const base = 0x9E3779B97F4A7C15

func hash(text string) (h uint64) {
	for i := range len(text) {
		h = h*base + uint64(text[i])
	}
	return h
}

// In reports whether text repeats a secret. It compares rolling hashes, so the time that it
// takes does not tell how nearly the text matches one.
func (f *Finder) In(text string) bool {
	for length, forms := range f.byLength {
		if length > len(text) {
			continue
		}
		var possible [1 << 12]bool // by the top bits of a hash
		for h := range forms {
			possible[h>>52] = true
		}
		leaving := uint64(1)
		for range length {
			leaving *= base
		}
		h := hash(text[:length])
		for end := length; ; end++ {
			if possible[h>>52] {
				for _, form := range forms[h] {
					if text[end-length:end] == form {
						return true
					}
				}
			}
			if end == len(text) {
				break
			}
			h = h*base + uint64(text[end]) - leaving*uint64(text[end-length])
		}
	}
	return false
}
