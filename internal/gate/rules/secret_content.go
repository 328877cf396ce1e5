package rules

import (
	"bytes"
	"net/url"
	"regexp"
	"strings"
	"sync"
)

// Content is what a look inside a file or a variable found.
type Content uint8

// The findings.
const (
	Unseen      Content = iota // nothing that matters, or nobody has looked
	HoldsSecret                // a private key, a password in a URL or a well-known token
	OnlyPublic                 // certificates and public keys
)

// MaxSniffedBytes is how much of a file is searched for a key before any of it is used.
// Keys and the files of settings that hold them are far smaller.
const MaxSniffedBytes = 1 << 20

// keyBytes is how far past its first words a key is recognised. It leaves room for
// the header lines of an encrypted one.
const keyBytes = 512

// keyStarts are the words with which private keys start, and keyBody is what must
// follow. A program's source that only mentions the words has no body.
var (
	keyStarts = [][]byte{[]byte("PRIVATE KEY"), []byte("PuTTY-User-Key-File-"), []byte("AGE-SECRET-KEY-1")}
	keyBody   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:PRIVATE KEY(?: BLOCK)? ?-{4,5}(?:\s|\\+[rn]|["'+,>]|[A-Z][\w-]+: [^\n\\]*)*[A-Za-z0-9+/]{16}|PuTTY-User-Key-File-\d: \S|AGE-SECRET-KEY-1[0-9A-Z]{58})`)
	})
	publicBlock = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`-----BEGIN (?:[A-Z0-9 ]*(?:CERTIFICATE|PUBLIC KEY|CRL|PARAMETERS)[A-Z ]*)-----[^-]*-----END [A-Z0-9 ]+-----|(?m)^(?:#|=+\r?$|subject=|issuer=).*`)
	})
	knownToken = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|[^A-Za-z0-9])(?:gh[pousr]_[A-Za-z0-9]{16}|github_pat_\w{16}|gl(?:pat|rt|dt|ptt)-[\w-]{16}|xox[abeprs]-[\w-]{10}|xapp-\d-[\w-]{10}|` +
			`sk-[\w-]{20}|[sr]k_(?:live|test)_\w{12}|whsec_\w{16}|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30}|ya29\.[\w-]{16}|GOCSPX-[\w-]{16}|npm_[A-Za-z0-9]{20}|pypi-[\w-]{20}|` +
			`hf_[A-Za-z0-9]{20}|gsk_\w{20}|xai-\w{20}|pplx-\w{20}|r8_\w{20}|do[opr]_v1_\w{20}|dckr_pat_[\w-]{16}|hv[sb]\.[\w-]{20}|SG\.[\w-]{16,}\.[\w-]{16}|shp(?:at|ss|ca)_\w{20}|` +
			`lin_api_\w{20}|ntn_\w{20}|dapi[0-9a-f]{32}|tskey-[\w-]{16}|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.|hooks\.slack\.com/services/\w+/|discord(?:app)?\.com/api/webhooks/\d+/|` +
			`(?i:(?:password|pwd|accountkey|sharedaccesskey)=[^;&\s]|bearer [\w.~+/-]{16}))`)
	})
)

// KeyOverlap is how many bytes two pieces of a file must share so that FileContent
// finds a key that lies across their border.
const KeyOverlap = keyBytes + 32

// FileContent looks for a private key in some of a file's bytes. Only if they are
// the whole file can it find that there is nothing but public keys and certificates.
func FileContent(data []byte, whole bool) Content {
	for _, start := range keyStarts {
		for rest := data; ; rest = rest[len(start):] {
			i := bytes.Index(rest, start)
			if i < 0 {
				break
			}
			rest = rest[i:]
			if keyBody().Match(rest[:min(len(rest), keyBytes)]) {
				return HoldsSecret
			}
		}
	}
	if whole && bytes.Contains(data, []byte("-----BEGIN ")) && len(bytes.TrimSpace(publicBlock().ReplaceAll(bytes.TrimPrefix(data, []byte("\uFEFF")), nil))) == 0 {
		return OnlyPublic
	}
	return Unseen
}

// minSecretBytes is the length of the shortest value that VariableContent can find.
const minSecretBytes = 6

// VariableContent looks in a variable's value for a private key, a URL with a
// password, or a token of a well-known form.
func VariableContent(value string) Content {
	if len(value) >= minSecretBytes && (hasURLPassword(value) || FileContent([]byte(value), false) == HoldsSecret || knownToken().MatchString(value)) {
		return HoldsSecret
	}
	return Unseen
}

// hasURLPassword is wider than url.Parse, since people do not escape their passwords.
func hasURLPassword(value string) bool {
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ' ' || r == '\n' }) {
		_, rest, isURL := strings.Cut(word, "://")
		at := strings.LastIndexByte(rest, '@')
		if !isURL || at < 0 {
			continue
		}
		if parsed, err := url.Parse("x://" + rest); err == nil && parsed.User == nil {
			continue // the @ is in its path
		}
		if user, password, _ := strings.Cut(rest[:at], ":"); password != "" || len(user) >= 20 {
			return true
		}
	}
	return false
}

var gitObject = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)/objects/(?:[0-9a-f]{2}/[0-9a-f]{38,}|pack/[^/]+\.pack)$`)
})

// IsGitObject reports whether a file is one in which git packs the content of others. Any
// secret that was ever committed may be in it, where no pattern can see.
func IsGitObject(name string) bool {
	return strings.Contains(strings.ToLower(name), "/objects/") && gitObject().MatchString(name)
}
