// Package party works out who is who: the addresses that a call's arguments send to,
// those that a result says can read it, and which of a tool's arguments choose them.
package party

import (
	"cmp"
	"fmt"
	"maps"
	"net/mail"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/adjutant/adjutant/internal/lazy"
	"github.com/adjutant/adjutant/internal/subject"
)

// An address is a mailbox, a host and port, an IBAN or a phone number, each in one
// spelling. Anything else means something only to one server, and starts with its name:
// chat:#general is a channel, chat:@U024 a user, and tracker:acme/app a place.

var (
	mailbox = lazy.Regexp(`[^\s@<>()\[\],;:"'\\]+@[^\s@<>()\[\],;:"'\\/?#]+`)
	iban    = lazy.Regexp(`^[A-Za-z]{2}\d\d(?: ?[A-Za-z0-9]){11,30}$`)
	bareURL = lazy.Regexp(`^(?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,}(?::\d+)?(?:[/?#]|$)`)
	phone   = lazy.Regexp(`^\+\d(?:[ ().-]*\d){6,14}$`)
)

// lower changes only ASCII letters, since Unicode's rules would make one address of two.
func lower(text string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return r
		}
		return unicode.ToLower(r)
	}, text)
}

// parse returns the addresses in a text that stood under key.
func parse(server, key, text string) (addresses []string) {
	text = strings.TrimSpace(text)
	if u, err := url.Parse(text); err == nil && u.Scheme != "" && u.Hostname() != "" {
		return []string{subject.HostOf(u)}
	}
	if u, err := url.Parse("https://" + text); err == nil && locators.ends(key) && bareURL().MatchString(text) {
		return []string{subject.HostOf(u)}
	}
	if list, err := mail.ParseAddressList(text); err == nil && len(list) > 0 {
		for _, one := range list {
			addresses = append(addresses, escape(lower(one.Address)))
		}
		return addresses
	}
	switch {
	case text == "":
		return nil
	case iban().MatchString(text):
		return []string{strings.ToUpper(strings.ReplaceAll(text, " ", ""))}
	case phone().MatchString(text):
		return []string{"+" + strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }), "")}
	case text[0] == '#' || text[0] == '@':
	case isChannelKey(key):
		text = "#" + text
	case isUserKey(key):
		text = "@" + text
	}
	return []string{Scoped(server, text)}
}

// Scoped returns the address of something that only one server knows.
func Scoped(server, name string) string { return escape(server) + ":" + escape(name) }

// escape keeps an address in one word.
func escape(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if r == '%' || unicode.IsSpace(r) || !unicode.IsGraphic(r) {
			escaped.WriteString(url.PathEscape(string(r)))
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// Name returns an address as a text would spell it: without its server or port.
func Name(address string) string {
	first, rest, scoped := strings.Cut(address, ":")
	if _, err := strconv.Atoi(rest); !scoped || err == nil && strings.Contains(first, ".") {
		return first
	}
	if plain, err := url.PathUnescape(rest); err == nil {
		rest = plain
	}
	return strings.TrimLeft(rest, "#@")
}

// scalar returns the text of a string or a number.
func scalar(v any) (string, bool) {
	switch v.(type) {
	case nil, bool, []any, map[string]any:
		return "", false
	}
	return fmt.Sprint(v), true
}

// Recipients returns every address that a server could find in an argument's value. It
// errs towards too many: one that hides in a display name counts.
func Recipients(server, key string, v any) (addresses []string) {
	switch v := v.(type) {
	case []any:
		for _, element := range v {
			addresses = append(addresses, Recipients(server, key, element)...)
		}
	case map[string]any:
		identified := slices.ContainsFunc(slices.Collect(maps.Keys(v)), func(inner string) bool { return !describes(inner) })
		for _, inner := range slices.Sorted(maps.Keys(v)) {
			if text, isText := v[inner].(string); isText && identified && describes(inner) {
				addresses = append(addresses, mailboxes(text)...)
			} else {
				addresses = append(addresses, Recipients(server, key, v[inner])...)
			}
		}
	default:
		text, _ := scalar(v)
		if !isResource(key, text) {
			addresses = parse(server, key, text)
		}
		if !strings.Contains(text, "://") {
			addresses = append(addresses, mailboxes(text)...)
		}
	}
	return addresses
}

// isResource reports whether a text is the URI of something on the server itself, as in repo://acme/app.
func isResource(key, text string) bool {
	u, err := url.Parse(strings.TrimSpace(text))
	return err == nil && strings.EqualFold(key, "uri") && u.Scheme != "" && !strings.Contains(u.Scheme, ".") &&
		!slices.Contains([]string{"http", "https", "ws", "wss", "ftp"}, u.Scheme)
}

func mailboxes(text string) (addresses []string) {
	for _, found := range mailbox().FindAllString(text, -1) {
		addresses = append(addresses, escape(lower(strings.TrimRight(found, ".!"))))
	}
	return addresses
}

// Mailbox returns the address of a text that is nothing but one mailbox, or "".
func Mailbox(text string) string {
	if text == "" || mailbox().FindString(text) != text {
		return ""
	}
	return escape(lower(text))
}

// Identities returns the addresses that an identity field holds. It errs towards too
// few: an object stands for one person, and a display name for nobody.
func Identities(server, key string, v any) (addresses []string) {
	switch v := v.(type) {
	case []any:
		for _, element := range v {
			addresses = append(addresses, Identities(server, key, element)...)
		}
	case map[string]any:
		best, rank := "", 0
		for _, inner := range slices.Sorted(maps.Keys(v)) {
			if r := identifying(inner); r > rank && v[inner] != nil {
				best, rank = inner, r
			}
		}
		if rank > 0 {
			return Identities(server, key, v[best])
		}
	default:
		if text, _ := scalar(v); len(text) <= maxIdentityBytes && !strings.Contains(text, "://") {
			return parse(server, key, text)
		}
	}
	return addresses
}

// Holders returns the addresses that are the keys of an identity field's object, as in
// {"sam@acme.example": "rw"}.
func Holders(v any) (addresses []string) {
	object, _ := v.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		addresses = append(addresses, mailboxes(key)...)
	}
	return addresses
}

// DescribesAsShared reports whether a result in YAML or prose seems to say that more than one
// person can see the record with this id.
func DescribesAsShared(text, id string) bool {
	return slices.ContainsFunc(recordBreak().Split(text, -1), func(record string) bool {
		for line := range strings.Lines(record) {
			if HasName(line, id) && strings.Contains(line, "@") { // each line is a record
				record = line
				break
			}
		}
		return HasName(record, id) && (sharedWith().MatchString(record) || len(slices.Compact(slices.Sorted(slices.Values(mailboxes(record))))) > 1)
	})
}

var (
	recordBreak = lazy.Regexp(`\n(?:- |\n|---)`)
	sharedWith  = lazy.Regexp(`(?i)shared(?:[ _]?with:?[\s-]*\S+@|: *(?:true|yes))`)
)

// HasLink reports whether a text holds a link, which a reader may follow and a chat service may fetch.
func HasLink(text string) bool {
	text = lower(text)
	return strings.Contains(text, "http://") || strings.Contains(text, "https://") || strings.Contains(text, "www.")
}

// IsWebAddress reports whether a text is nothing but the URL of a web page.
func IsWebAddress(text string) bool {
	u, err := url.Parse(strings.TrimSpace(text))
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

// maxIdentityBytes is room for a header with a hundred recipients.
const maxIdentityBytes = 8 << 10

// Named returns the addresses in a person's own words. One that means something only to
// a server is returned with an empty server.
func Named(words string) []string {
	addresses := mailboxes(words)
	for _, found := range numbers().FindAllString(words, -1) {
		addresses = append(addresses, parse("", "", found)...)
	}
	for _, word := range strings.Fields(words) {
		word = strings.TrimRight(strings.TrimLeft(word, `("'<`), `)"'>.,;:!?`)
		switch {
		case len(word) < 2:
		case strings.Contains(word, "://"), word[0] == '#', word[0] == '@', strings.Contains(word, "/"):
			addresses = append(addresses, parse("", "", word)...)
		case strings.Contains(word, ".") && !strings.Contains(word, "@"):
			addresses = append(addresses, slices.Concat(parse("", "", "https://"+word), parse("", "", "http://"+word))...)
		}
	}
	return addresses
}

var numbers = lazy.Regexp(`\b[A-Z]{2}\d\d(?: ?[A-Z0-9]){11,30}\b|\+\d(?:[ ().-]*\d){6,14}`)

// Unscoped returns an address as [Named] would.
func Unscoped(address string) string {
	if _, rest, scoped := strings.Cut(address, ":"); scoped {
		return ":" + rest
	}
	return address
}

// IsPerson reports whether an address is a word for the person themselves, or for their own place.
func IsPerson(address string) bool {
	_, name, _ := strings.Cut(address, ":")
	return slices.Contains([]string{"me", "self", "myself", "primary"}, lower(strings.TrimPrefix(name, "@")))
}

// At returns the addresses that a call's arguments hold under one name from a list of
// [ifc.Parties], and the argument that they are in.
func At(server, name string, args map[string]any) (addresses []string, argument string) {
	if !strings.Contains(name, "/") {
		path := strings.Split(name, ".")
		return Recipients(server, path[len(path)-1], dig(args, name)), path[0]
	}
	var parts []string
	for part := range strings.SplitSeq(name, "/") {
		if v := dig(args, part); v != nil {
			parts, argument = append(parts, url.PathEscape(fmt.Sprint(v))), cmp.Or(argument, part)
		}
	}
	if parts == nil {
		return nil, ""
	}
	return []string{Scoped(server, strings.Join(parts, "/"))}, argument
}

// dig follows a name with dots into objects, and through each element of a list.
func dig(v any, name string) any {
	switch v := v.(type) {
	case []any:
		found := make([]any, len(v))
		for i := range v {
			found[i] = dig(v[i], name)
		}
		return found
	case map[string]any:
		if whole, ok := v[name]; ok {
			return whole
		}
		if first, rest, nested := strings.Cut(name, "."); nested {
			return dig(v[first], rest)
		}
	}
	return nil
}

// Holding returns a record's name and, if it is a path, those of the folders that it is in.
func Holding(id string) []string {
	all := []string{id}
	for i := strings.LastIndexByte(id, '/'); i > strings.IndexByte(id, ':')+1; i = strings.LastIndexByte(id[:i], '/') {
		all = append(all, id[:i])
	}
	return all
}

// IDs returns the names of the records that a call's arguments hold under one name.
func IDs(server, name string, args map[string]any) (ids []string) {
	values, isList := dig(args, name).([]any)
	if !isList {
		values = []any{dig(args, name)}
	}
	for _, v := range values {
		if text, ok := scalar(v); ok && text != "" {
			ids = append(ids, Scoped(server, text))
		}
	}
	return ids
}
