package effect

import (
	"net/netip"
	"strings"
	"time"
)

// Request is one HTTP request.
type Request struct {
	Method string `json:"method"`
	// URL is absolute, with the scheme http or https. All that follows the host
	// and port is sent byte for byte, so it has no fragment: see [CutTarget].
	URL string `json:"url"`
	// Header may lack both Accept-Encoding and Range. The handler then asks for
	// a packed body, and unpacks it.
	Header map[string][]string `json:"header,omitempty"`
	Body   []byte              `json:"body,omitempty"`

	// OpenTimeout bounds connecting, and ReadTimeout each wait for the server.
	// Zero is the handler's default.
	OpenTimeout time.Duration `json:"open_timeout,omitempty"`
	ReadTimeout time.Duration `json:"read_timeout,omitempty"`
	// Retries is how often the request is sent again, if its method is idempotent
	// and the connection drops or times out before a response begins.
	Retries int `json:"retries,omitempty"`
	// MaxBody lowers the handler's cap on the response, in bytes once unpacked.
	MaxBody int64 `json:"max_body,omitempty"`

	// Private lists the addresses that are granted in their own right. A host
	// that is, or resolves to, any other address that is not public is refused
	// with [PrivateAddress].
	Private []netip.Addr `json:"private,omitempty"`
}

// Response is a server's whole answer.
type Response struct {
	Status int `json:"status"`
	// Reason is the text after the status code, such as "Not Found".
	Reason string `json:"reason,omitempty"`
	// Header has names in lower case.
	Header map[string][]string `json:"header,omitempty"`
	Body   []byte              `json:"body,omitempty"`
	// Short says that the connection closed before Content-Length bytes had come.
	Short bool `json:"short,omitempty"`
}

// CutTarget splits a URL after its host and port, and leaves both parts as they
// are written. A relative URL is all target.
func CutTarget(url string) (origin, target string) {
	scheme, rest, found := strings.Cut(url, "://")
	if !found || strings.ContainsAny(scheme, "/?#") {
		return "", url
	}
	if i := strings.IndexAny(rest, "/?#"); i >= 0 {
		return url[:len(url)-len(rest)+i], rest[i:]
	}
	return url, ""
}
