package effect

import (
	"net/netip"
	"time"
)

// Request is one HTTP request.
type Request struct {
	Method string `json:"method"`
	// URL is absolute, with the scheme http or https.
	URL    string              `json:"url"`
	Header map[string][]string `json:"header,omitempty"`
	Body   []byte              `json:"body,omitempty"`

	// OpenTimeout bounds connecting, and ReadTimeout each wait for the server.
	// Zero is the handler's default.
	OpenTimeout time.Duration `json:"open_timeout,omitempty"`
	ReadTimeout time.Duration `json:"read_timeout,omitempty"`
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
}
