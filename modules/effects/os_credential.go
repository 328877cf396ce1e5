package effects

import (
	"bytes"
	"net/http"
	"net/url"
	"strings"

	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/vm/effect"
)

const redacted = "[redacted]"

// Credential is a header that the handler adds to every request for one server.
// If the server sends the value back as it is, the script sees "[redacted]".
type Credential struct {
	// Server is a scheme, a host and perhaps a port, as in
	// "https://api.example.com". A bare host means https. All three must match.
	Server string
	// Header is the header's name. Empty means Authorization.
	Header string
	// Value is the header's whole value, as in "Bearer abc123".
	Value string
}

// String keeps the value out of logs.
func (c Credential) String() string { return "credential for " + c.Server }

func originOf(u *url.URL) string { return u.Scheme + " " + subject.HostOf(u) }

func (c Credential) matches(u *url.URL) bool {
	server := c.Server
	if !strings.Contains(server, "://") {
		server = "https://" + server
	}
	own, err := url.Parse(server)
	return err == nil && originOf(own) == originOf(u)
}

// attach adds the server's credentials to req and returns the secrets in them.
func attach(credentials []Credential, req *http.Request) (secrets []string) {
	for _, c := range credentials {
		words := strings.Fields(c.Value)
		if len(words) == 0 || !c.matches(req.URL) {
			continue
		}
		name := c.Header
		if name == "" {
			name = "Authorization"
		}
		req.Header.Set(name, c.Value)
		// An echo could not be recognised in pieces, or packed as the script chose.
		req.Header.Del("Accept-Encoding")
		req.Header.Del("Range")
		// The first of several words is a scheme, such as Bearer.
		secrets = append(secrets, strings.Join(words[min(1, len(words)-1):], " "))
	}
	return secrets
}

func redactText(text string, secrets []string) string {
	for _, secret := range secrets {
		text = strings.ReplaceAll(text, secret, redacted)
	}
	return text
}

func redact(response *effect.Response, secrets []string) {
	for _, secret := range secrets {
		response.Body = bytes.ReplaceAll(response.Body, []byte(secret), []byte(redacted))
	}
	response.Reason = redactText(response.Reason, secrets)
	for _, values := range response.Header {
		for i, value := range values {
			values[i] = redactText(value, secrets)
		}
	}
}
