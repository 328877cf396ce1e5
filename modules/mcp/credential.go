package mcp

import (
	"bytes"
	"encoding/json"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
)

const (
	redacted = "[redacted]"
	// minSecret keeps "true" or "8080" from being struck out of every result.
	minSecret = 6
	// minOpaque is the length from which a word with a digit counts as a secret
	// whatever its name.
	minOpaque = 16
)

// credentials lists the values in a configuration that could be secrets.
func (c Config) credentials() (found []string) {
	var add func(name, value string)
	add = func(name, value string) {
		if u, err := url.Parse(value); err == nil && u.Host != "" {
			if password, ok := u.User.Password(); ok {
				found = append(found, password, u.User.String())
			} else {
				add("", u.User.Username())
			}
			for key, values := range u.Query() {
				add(key, values[0])
			}
			for segment := range strings.SplitSeq(u.Path, "/") {
				add("", segment)
			}
		}
		words := strings.Fields(value)
		if isSecretName(name) {
			found = append(found, value)
			if len(words) == 2 { // as in "Bearer TOKEN"
				found = append(found, words[1])
			}
		} else if len(words) == 1 && len(value) >= minOpaque && strings.ContainsAny(value, "0123456789") &&
			!filepath.IsAbs(value) && !strings.Contains(value, "://") {
			found = append(found, value)
		}
	}
	add("", c.URL)
	for _, table := range []map[string]string{c.Env, c.Headers} {
		for name, value := range table {
			add(name, value)
		}
	}
	// Most arguments are packages and paths, so only a name or a URL marks one.
	for i, arg := range c.Args {
		cut := strings.IndexAny(arg, "=:")
		switch {
		case i > 0 && strings.HasPrefix(c.Args[i-1], "-") && !strings.Contains(c.Args[i-1], "=") && isSecretName(c.Args[i-1]):
			add(c.Args[i-1], arg)
		case cut > 0 && strings.HasPrefix(arg[cut:], "://"):
			add("", arg)
		case cut > 0 && (isSecretName(arg[:cut]) || strings.Contains(arg, "://")):
			add(arg[:cut], strings.TrimSpace(arg[cut+1:]))
		}
	}
	return slices.DeleteFunc(found, func(s string) bool { return len(s) < minSecret })
}

func isSecretName(name string) bool {
	name = strings.ToLower(strings.ReplaceAll(name, "-", "_"))
	sensitivity, _ := ifc.Standard().Sensitivity(ifc.Subject{Kind: ifc.Env, Name: name}) // its patterns cannot tie
	return sensitivity == ifc.High || strings.HasSuffix(name, "authorization") || name == "cookie"
}

// A redactor holds each spelling of each credential, longest first.
type redactor []string

func newRedactor(configs []Config) (r redactor) {
	for _, c := range configs {
		for _, secret := range c.credentials() {
			spellings := []string{secret, url.QueryEscape(secret)}
			for range 2 { // a result's text is often JSON itself
				for _, s := range spellings {
					escaped, _ := json.Marshal(s) // a string always marshals
					plain := data.AppendString(nil, s)
					inner := string(plain[1 : len(plain)-1])
					spellings = append(spellings, string(escaped[1:len(escaped)-1]), inner, strings.ReplaceAll(inner, "/", `\/`))
				}
			}
			r = append(r, spellings...)
		}
	}
	slices.Sort(r)
	r = slices.Compact(r)
	slices.SortStableFunc(r, func(a, b string) int { return len(b) - len(a) })
	return r
}

func (r redactor) text(s string) string {
	for _, secret := range r {
		s = strings.ReplaceAll(s, secret, redacted)
	}
	return s
}

// document strikes credentials from valid JSON, and keeps it valid.
func (r redactor) document(raw []byte) []byte {
	if !slices.ContainsFunc(r, func(secret string) bool { return bytes.Contains(raw, []byte(secret)) }) {
		return raw
	}
	var out []byte
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	for start := 0; ; start = int(decoder.InputOffset()) {
		token, err := decoder.Token()
		if err != nil {
			return out
		}
		source := raw[start:decoder.InputOffset()]
		text, _ := token.(string)
		if number, ok := token.(json.Number); ok {
			text = number.String()
		}
		if clean := r.text(text); clean != text {
			separators := len(source) - len(bytes.TrimLeft(source, " \t\r\n,:"))
			out = data.AppendString(append(out, source[:separators]...), clean)
		} else {
			out = append(out, source...)
		}
	}
}
