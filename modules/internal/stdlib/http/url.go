package http

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/vm/effect"
)

// splitURL returns the server of an absolute URL, and its path and query as
// they are written.
func splitURL(c *rt.Call, text string) (server, string) {
	c.Charge(len(text))
	origin, target := effect.CutTarget(text)
	u, err := url.Parse(origin)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		c.Raise(rt.ArgumentError, "not an HTTP URI")
	}
	if u.Hostname() == "" {
		c.Raise(rt.ArgumentError, "no host component for URI")
	}
	s := server{host: u.Hostname(), secure: u.Scheme == "https", user: u.User, named: c.Total(), retries: usualRetries}
	s.port = usualPort(s.secure)
	if u.Port() != "" {
		s.port, _ = strconv.Atoi(u.Port()) // too many digits give a port that is refused
	}
	target, _, _ = strings.Cut(target, "#")
	return s, rooted(target)
}

// rooted puts a slash before a path that has none. A server could take such a
// path for the name of another site.
func rooted(path string) string { return "/" + strings.TrimPrefix(path, "/") }

// normalURL returns what URI.parse(text).to_s does, or false where that raises.
// Calling URI.parse would run Ruby code under the URL's label.
func normalURL(text string) (string, bool) {
	text, fragment, hasFragment := strings.Cut(text, "#")
	text, query, hasQuery := strings.Cut(text, "?")
	origin, path := effect.CutTarget(text)
	_, err := url.PathUnescape(path + "#" + fragment)
	if err != nil || strings.ContainsAny(origin+path+fragment, " \"#<>\\^`{|}") || strings.ContainsAny(path+fragment, "[]") ||
		strings.ContainsFunc(text+query+fragment, func(r rune) bool { return r < ' ' || r > '~' }) {
		return "", false
	}
	var out strings.Builder
	out.WriteString(text)
	if hasQuery {
		out.WriteByte('?')
	}
	for _, r := range query {
		if strings.ContainsRune(" \"'<>`", r) {
			fmt.Fprintf(&out, "%%%02X", r)
		} else {
			out.WriteRune(r)
		}
	}
	if hasFragment {
		out.WriteString("#" + fragment)
	}
	return out.String(), true
}
