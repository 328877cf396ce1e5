package uri

import (
	"net/netip"
	"slices"
	"strings"
)

// The parts of a reference, in the order they are written.
const (
	scheme = iota
	user
	password
	host
	port
	path
	opaque
	query
	fragment
	partCount
)

var partNames = [partCount]string{"scheme", "user", "password", "host", "port", "path", "opaque", "query", "fragment"}

// A part may be absent, which is not the same as empty.
type part struct {
	text string
	has  bool
}

func some(text string) part { return part{text, true} }

// A reference is a URI or a relative reference, as RFC 3986 defines them. The
// standard library's parser will not do: it decodes parts, and accepts others.
type reference [partCount]part

// pathMarks is what a path may hold besides letters, digits and escapes.
const (
	hostMarks = "-._~!$&'()*+,;="
	pathMarks = hostMarks + ":@/"
)

func isLetter(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' }
func isDigit(b byte) bool  { return b >= '0' && b <= '9' }
func isHex(b byte) bool    { return isDigit(b) || b|0x20 >= 'a' && b|0x20 <= 'f' }

func isPlain(b byte, marks string) bool {
	return isLetter(b) || isDigit(b) || strings.IndexByte(marks, b) >= 0
}

func isEscape(text string) bool {
	return len(text) >= 3 && text[0] == '%' && isHex(text[1]) && isHex(text[2])
}

func madeOf(text, marks string) bool {
	for i := range len(text) {
		if !isPlain(text[i], marks) && !isEscape(text[i:]) {
			return false
		}
	}
	return true
}

// valid reports whether text may be the part numbered which.
func valid(which int, text string) bool {
	switch which {
	case scheme:
		return text != "" && isLetter(text[0]) && madeOf(text, "+-.") && !strings.Contains(text, "%")
	case user:
		return madeOf(text, hostMarks)
	case password:
		return madeOf(text, hostMarks+":")
	case host:
		if inner, ok := strings.CutPrefix(text, "["); ok {
			inner, closed := strings.CutSuffix(inner, "]")
			address, err := netip.ParseAddr(inner)
			return closed && err == nil && address.Is6() && address.Zone() == ""
		}
		return madeOf(text, hostMarks)
	case port:
		return strings.Trim(text, "0123456789") == ""
	case path:
		return madeOf(text, pathMarks)
	case query:
		return true
	case opaque:
		before, _, _ := strings.Cut(text, "?")
		return madeOf(before, pathMarks)
	}
	return madeOf(text, pathMarks+"?")
}

func (r *reference) setUserinfo(text string) {
	r[user].text, r[password].text, r[password].has = strings.Cut(text, ":")
	r[user].has = true
}

func (r *reference) userinfo() part {
	if r[user].has && r[password].has {
		return some(r[user].text + ":" + r[password].text)
	}
	return r[user]
}

func split(text string) (r reference, ok bool) {
	text, r[fragment].text, r[fragment].has = strings.Cut(text, "#")
	if i := strings.IndexAny(text, ":/?"); i >= 0 && text[i] == ':' {
		r[scheme], text = some(text[:i]), text[i+1:]
	}
	if r[scheme].has && text != "" && text[0] != '/' && text[0] != '?' {
		r[opaque] = some(text)
	} else {
		text, r[query].text, r[query].has = strings.Cut(text, "?")
		if rest, ok := strings.CutPrefix(text, "//"); ok {
			end := strings.IndexByte(rest+"/", '/')
			r.splitAuthority(rest[:end])
			text = rest[end:]
		}
		r[path] = some(text)
	}
	for which, p := range r {
		if p.has && !valid(which, p.text) {
			return r, false
		}
	}
	return r, true
}

func (r *reference) splitAuthority(text string) {
	if before, after, ok := strings.Cut(text, "@"); ok {
		r.setUserinfo(before)
		text = after
	}
	if i := strings.LastIndexByte(text, ':'); i > strings.LastIndexByte(text, ']') {
		r[port], text = some(text[i+1:]), text[:i]
	}
	r[host] = some(text)
}

// authority is the host, with the port unless that is the usual one.
func (r *reference) authority(usualPort string) string {
	if r[port].has && r[port].text != usualPort {
		return r[host].text + ":" + r[port].text
	}
	return r[host].text
}

func (p part) after(mark string) string {
	if !p.has {
		return ""
	}
	return mark + p.text
}

func (r *reference) join(usualPort string) string {
	text := ""
	if r[scheme].has {
		text = r[scheme].text + ":"
	}
	if r[opaque].has {
		return text + r[opaque].text + r[fragment].after("#")
	}
	if r[host].has || r[scheme].text == "file" || r[scheme].text == "postgres" {
		text += "//"
	}
	if r[user].has {
		text += r.userinfo().text + "@"
	}
	text += r.authority(usualPort)
	if (r[host].has || r[port].has) && r[path].text != "" && r[path].text[0] != '/' {
		text += "/"
	}
	return text + r[path].text + r[query].after("?") + r[fragment].after("#")
}

func (r reference) normalized() reference {
	r[scheme].text, r[host].text = strings.ToLower(r[scheme].text), strings.ToLower(r[host].text)
	if r[path] == some("") {
		r[path].text = "/"
	}
	return r
}

// resolve follows the relative reference to from r.
func (r reference) resolve(to reference) reference {
	switch {
	case to[host].has:
		to[scheme] = r[scheme]
		return to
	case to[path].text != "":
		if to[path].text[0] != '/' {
			to[path].text = r[path].text[:strings.LastIndexByte(r[path].text, '/')+1] + to[path].text
		}
		r[path], r[query] = some(withoutDots(to[path].text)), to[query]
	case to[query].has:
		r[query] = to[query]
	}
	if to[fragment].has || to[path].text != "" || to[query].has {
		r[fragment] = to[fragment]
	}
	return r
}

func withoutDots(text string) string {
	var kept []string
	directory := false
	for segment := range strings.SplitSeq(strings.TrimPrefix(text, "/"), "/") {
		if directory = segment == "." || segment == ".."; !directory {
			kept = append(kept, segment)
		} else if segment == ".." && len(kept) > 0 {
			kept = kept[:len(kept)-1]
		}
	}
	if directory {
		kept = append(kept, "")
	}
	return "/" + strings.Join(kept, "/")
}

// routeFrom is the short reference that leads to r from base, which has the same scheme.
func (r reference) routeFrom(base reference, usualPort string) reference {
	r[scheme] = part{}
	if r.userinfo() != base.userinfo() || !strings.EqualFold(r[host].text, base[host].text) || r[port] != base[port] {
		if r[port].text == usualPort {
			r[port] = part{}
		}
		return r
	}
	clear(r[user:path])
	if r[path] == base[path] {
		r[path].text = ""
		if r[query] == base[query] {
			r[query] = part{}
		}
		return r
	}
	from, to := strings.Split(base[path].text, "/"), strings.Split(r[path].text, "/")
	if slices.Contains(to, ".") || slices.Contains(to, "..") {
		return r
	}
	for len(from) > 1 && len(to) > 1 && from[0] == to[0] {
		from, to = from[1:], to[1:]
	}
	r[path].text = strings.Repeat("../", len(from)-1) + strings.Join(to, "/")
	if r[path].text == "" || len(from) == 1 && strings.Contains(to[0], ":") {
		r[path].text = "./" + r[path].text
	}
	return r
}
