package config

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/lazy"
)

const (
	// minCredential is the length below which a value turns up in other text by chance.
	minCredential = 8
	// minRandom is the length from which a run of letters and digits is taken to be
	// random. The runs in the names of models, regions and packages are shorter.
	minRandom = 20
)

var (
	// secretName matches names that the standard policy does not mark, since they are
	// those of headers, flags and parameters.
	secretName = lazy.Regexp(`(^|_)(authorization|auth|cookie|bearer|pat|pwd|pass|sig|signature|credentials?)$|(key|token|secret|password|passwd)$`)
	// publicName matches the names of settings that only tell of a secret, and of
	// identifiers, which look random and which results repeat all the time.
	publicName = lazy.Regexp(`[a-z](Id|ID)$|(?i)(^|[_-])(ids?|uuid|sid|model|region|version|sha|commit|digest|bucket|project|` +
		`account|workspace|user|username|email|name|type|mode|method|scopes?|header|file|path|dir|folder|url|uri|endpoint|host|public[_-]?key)$`)
	// tokenPrefix matches the tokens that are known by how they start.
	tokenPrefix = lazy.Regexp(`^(sk-|[sr]k_(live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|ntn_|hf_|npm_|lin_api_|eyJ)[\w.=-]{12,}$`)
	// setting matches one part of a connection string or a cookie, or a flag in a command line.
	setting      = lazy.Regexp(`([A-Za-z][\w-]*)=([^;&\s]+)`)
	alphanumeric = lazy.Regexp(`[A-Za-z0-9]+`)
	uuid         = lazy.Regexp(`(?i)^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	// plainWord matches a word or a number as people write them.
	plainWord  = lazy.Regexp(`^([A-Z]?[a-z]{1,15}|[A-Z]{1,16}|[0-9]{1,11})$`)
	consonants = lazy.Regexp(`(?i)[^aeiouy0-9]{5}`)
)

// Credentials returns the values in the server's configuration that would let someone
// else in. A value that anyone could guess, such as the password "postgres", is not one.
func (s Server) Credentials() []string {
	var f finder
	f.address(s.URL, true)
	f.value("client_secret", s.ClientSecret)
	for _, table := range []map[string]string{s.Env, s.Headers} {
		for name, value := range table {
			f.value(name, value)
		}
	}
	for i, arg := range s.Args {
		name := ""
		if i > 0 && strings.HasPrefix(s.Args[i-1], "-") && !strings.Contains(s.Args[i-1], "=") && !strings.HasPrefix(arg, "-") {
			name = s.Args[i-1]
		}
		if cut := strings.IndexAny(arg, "=:"); cut > 0 && !isSecretName(name) && !strings.HasPrefix(arg[cut:], "://") && !strings.HasPrefix(arg, "{") {
			name, arg = arg[:cut], strings.TrimSpace(arg[cut+1:])
		}
		// Most arguments are packages, paths and identifiers, so looking random is not enough.
		if isSecretName(name) || tokenPrefix().MatchString(arg) || strings.ContainsAny(arg, ":=") {
			f.value(name, arg)
		}
	}
	slices.Sort(f.found)
	return slices.Compact(f.found)
}

type finder struct{ found []string }

// secret adds a value that is used as a secret, unless it is too plain to be one.
func (f *finder) secret(value string) bool {
	if len(value) < minCredential || plainWord().MatchString(value) && !consonants().MatchString(value) {
		return false
	}
	f.found = append(f.found, value)
	return true
}

// value adds the credentials in a variable, header, flag or parameter.
func (f *finder) value(name, value string) {
	value = strings.TrimSpace(value)
	var object map[string]any
	if json.Unmarshal([]byte(value), &object) == nil {
		for key, inner := range object {
			text, ok := inner.(string)
			if !ok {
				encoded, _ := json.Marshal(inner) // it was just decoded
				text = string(encoded)
			}
			f.value(key, text)
		}
		return
	}
	for _, pair := range setting().FindAllStringSubmatch(value, -1) {
		if strings.EqualFold(name, "cookie") || isSecretName(pair[1]) && !publicName().MatchString(pair[1]) {
			f.secret(strings.Trim(pair[2], `"'`))
		}
	}
	words := strings.Fields(value)
	switch {
	case strings.Contains(value, "://"):
		for _, word := range words {
			f.address(word, strings.Contains(strings.ToLower(name), "hook"))
		}
	case tokenPrefix().MatchString(value):
		f.secret(value)
	case publicName().MatchString(name), isPath(value):
	case len(words) == 2 && slices.Contains([]string{"bearer", "basic", "token", "apikey", "bot"}, strings.ToLower(words[0])):
		f.secret(words[1])
		if decoded, err := base64.StdEncoding.DecodeString(words[1]); err == nil && strings.EqualFold(words[0], "basic") {
			_, password, _ := strings.Cut(string(decoded), ":")
			f.secret(password)
		}
	case isSecretName(name), len(words) == 1 && looksRandom(value) && !strings.Contains(value, "sha256:"):
		f.secret(value)
	}
}

// address adds a URL's password and keys and, if its path may be a secret, the random parts of that.
func (f *finder) address(text string, secretPath bool) {
	u, err := url.Parse(strings.TrimPrefix(text, "jdbc:"))
	if err != nil || u.Host == "" {
		return
	}
	user := u.User.Username()
	if password, ok := u.User.Password(); ok && password != user && password != "" {
		if !f.secret(password) { // a plain word is a credential only in its place
			f.found = append(f.found, "//"+u.User.String()+"@")
		}
		f.secret(base64.StdEncoding.EncodeToString([]byte(user + ":" + password)))
	}
	f.value("", user)
	for key, values := range u.Query() {
		f.value(key, values[0])
	}
	for segment := range strings.SplitSeq(u.Path, "/") {
		if secretPath && (looksRandom(segment) || uuid().MatchString(segment) || tokenPrefix().MatchString(segment)) {
			f.secret(segment)
		}
	}
}

func isSecretName(name string) bool {
	name = strings.ToLower(strings.ReplaceAll(strings.TrimLeft(name, "-"), "-", "_"))
	sensitivity, _ := ifc.Standard().Sensitivity(ifc.Subject{Kind: ifc.Env, Name: name}) // its patterns cannot tie
	return sensitivity == ifc.High || secretName().MatchString(name)
}

// isPath tells a path from a key in Base64, which can start with a slash too.
func isPath(value string) bool {
	rooted := filepath.IsAbs(value) || strings.HasPrefix(value, "./") || strings.HasPrefix(value, "~/")
	return rooted && (!looksRandom(value) || strings.ContainsAny(value, "._-"))
}

func looksRandom(value string) bool {
	return slices.ContainsFunc(alphanumeric().FindAllString(value, -1), func(run string) bool {
		return len(run) >= minRandom && strings.ContainsAny(run, "0123456789") && strings.Trim(run, "0123456789") != ""
	})
}
