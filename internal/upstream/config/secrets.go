package config

import (
	"bytes"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// Redacted stands for a credential in a message.
const Redacted = "[redacted]"

// Secrets is a set of credentials, which finds them in text as they are usually spelt.
// The zero value is empty. It is safe for concurrent use.
type Secrets struct {
	mu sync.RWMutex
	// spellings has the longest first, so that a part is never struck before the whole.
	spellings []string
}

// Add puts credentials in the set.
func (s *Secrets) Add(credentials ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, credential := range credentials {
		if len(credential) < minCredential || slices.Contains(s.spellings, credential) {
			continue
		}
		spellings := []string{credential, url.QueryEscape(credential), url.PathEscape(credential)}
		for line := range strings.Lines(credential) { // a log shows a private key line by line
			if line = strings.TrimSpace(line); looksRandom(line) {
				spellings = append(spellings, line)
			}
		}
		for range 2 { // a result's text is often JSON itself
			for _, spelling := range spellings {
				plain := escaped(spelling, false)
				spellings = append(spellings, escaped(spelling, true), plain, strings.ReplaceAll(plain, "/", `\/`))
			}
		}
		s.spellings = append(s.spellings, spellings...)
		slices.Sort(s.spellings)
		s.spellings = slices.Compact(s.spellings)
	}
	slices.SortStableFunc(s.spellings, func(a, b string) int { return len(b) - len(a) })
}

// escaped returns text as it stands between the quotes of a JSON string.
func escaped(text string, forHTML bool) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(forHTML)
	_ = encoder.Encode(text) // a string always encodes
	return out.String()[1 : out.Len()-2]
}

// In reports whether text holds a credential.
func (s *Secrets) In(text string) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.ContainsFunc(s.spellings, func(secret string) bool { return strings.Contains(text, secret) })
}

// InJSON reports whether valid JSON holds a credential, however its strings are escaped.
func (s *Secrets) InJSON(data []byte) bool {
	s.mu.RLock()
	none := len(s.spellings) == 0
	s.mu.RUnlock()
	if none || s.In(string(data)) {
		return !none
	}
	if !bytes.Contains(data, []byte(`\u`)) {
		return false
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	for {
		token, err := decoder.Token()
		if err != nil {
			return false
		}
		if text, ok := token.(string); ok && s.In(text) {
			return true
		}
	}
}

// Redact strikes the credentials from a message or a description. It is never for
// data, which a script could write back.
func (s *Secrets) Redact(text string) string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, secret := range s.spellings {
		text = strings.ReplaceAll(text, secret, Redacted)
	}
	return text
}
