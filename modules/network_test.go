package modules_test

import (
	"context"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/modules/effects"
)

// A site is a loopback server that counts its visits.
type site struct {
	*httptest.Server
	visits atomic.Int32
}

func newSite(t *testing.T, start func(*httptest.Server)) *site {
	s := &site{}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.visits.Add(1)
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		switch r.URL.Path {
		case "/redirect":
			http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusFound)
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/missing":
			http.NotFound(w, r)
		case "/slow":
			<-r.Context().Done()
		case "/big":
			_, _ = w.Write(make([]byte, 2000))
		default:
			body, _ := io.ReadAll(r.Body)
			_, _ = io.WriteString(w, strings.Join(strings.Fields(fmt.Sprintln(r.Method, r.URL, shown(r.Header.Get("Authorization")), string(body))), " "))
		}
	}))
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	start(s.Server)
	t.Cleanup(s.Close)
	return s
}

func (s *site) address() string { return s.Listener.Addr().String() }

// networkSandbox lets the token go to home alone. Every name resolves to loopback.
func networkSandbox(t *testing.T, options effects.Options, home *site, grants ...string) sandbox {
	options.Env, options.MaxResponse = map[string]string{"TOKEN": "t0ken"}, 1000
	options.LookupHost = func(context.Context, string) ([]netip.Addr, error) {
		return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
	}
	s := newSandbox(t, fmt.Sprintf(`{
		"sensitivity_patterns": [
			{"kind": "Env", "pattern": "TOKEN", "priority": 0, "sensitivity": "High"},
			{"kind": "Host", "pattern_type": "glob", "pattern": "*", "priority": 0, "sensitivity": "Elevated"}
		],
		"risk_flow_rules": [
			{"origin": {"kind": "Env"}, "via": "data", "subject": {"kind": "Host", "pattern": %q}, "action": "Allow", "release": true},
			{"sensitivity": "High", "action": "Reject"}, {"action": "Allow"}
		],
		"grants": {"env": ["TOKEN"], "net": ["%s"]}
	}`, home.address(), strings.Join(grants, `", "`)), options, nil)
	s.prints("", fmt.Sprintf(`require "open-uri"; HOME = %q; uri = URI(HOME); auth = { "Authorization" => ENV["TOKEN"] }`, home.URL))
	return s
}

func TestRequests(t *testing.T) {
	home := newSite(t, (*httptest.Server).Start)
	s := networkSandbox(t, effects.Options{}, home, home.address())
	for source, want := range map[string]string{
		`Net::HTTP.get(URI("#{HOME}/a?b=1"), auth)`:                                                                            "GET /a?b=1 token",
		`Net::HTTP.get(uri.host, "/a", uri.port)`:                                                                              "GET /a",
		`Net::HTTP.post(uri, "data", auth).body`:                                                                               "POST / token data",
		`Net::HTTP.post_form(uri, "a b" => [1, "é"]).body`:                                                                     "POST / a+b=1&a+b=%C3%A9",
		`Net::HTTP.start(uri.host, uri.port) { |h| h.delete("/a").body }`:                                                      "DELETE /a",
		`Net::HTTP.new(uri.host, uri.port).head("/").body.inspect`:                                                             "nil",
		`r = Net::HTTP::Put.new(uri); r.basic_auth("u", "p"); r.body = "x"; Net::HTTP.new(uri.host, uri.port).request(r).body`: "PUT / Basic dTpw x",
		`r = Net::HTTP::Get.new("/"); r["Authorization"] = ENV["TOKEN"]; Net::HTTP.start(uri.host, uri.port, read_timeout: 5) { |h| h.request(r) }.body`:                  "GET / token",
		`r = Net::HTTP.get_response(URI("#{HOME}/missing")); [r, r.code, r.is_a?(Net::HTTPClientError), r.content_type, r["CONTENT-length"]].join(" ").sub(/:0x\h+/, "")`: "#<Net::HTTPNotFound> 404 true text/plain 19",
		`Net::HTTP.get_response(URI("#{HOME}/redirect?to=/b"))["location"]`:                                                                                               "/b",
		`URI.open("#{HOME}/redirect?to=/b", auth) { |f| [f.read, f.status, f.charset, f.content_type, f.base_uri.path].join(" ") }`:                                       "GET /b token 200 OK utf-8 text/plain /b",
		`uri.read`: "GET /",
		`begin; URI.open("#{HOME}/missing"); rescue OpenURI::HTTPError => e; e.message + e.io.status[0]; end`: "404 Not Found404",
	} {
		s.prints(want, "print("+"begin;"+source+";end)")
	}
	s.raises("Net::HTTPClientException", `Net::HTTP.get_response(URI("#{HOME}/missing")).value`)
	s.raises("Net::ReadTimeout", `Net::HTTP.start(uri.host, uri.port, read_timeout: 0.02) { |h| h.get("/slow") }`)
	s.raises("Net::HTTPBadResponse", `Net::HTTP.get(URI("#{HOME}/big"))`)
	s.raises("OpenURI::TooManyRedirects", `URI.open("#{HOME}/loop", max_redirects: 0)`)
	s.raises("ArgumentError", `Net::HTTP.get(uri, "A" => "b\r\nC: d")`, `URI.open("notes.txt")`)
	s.raises("RuntimeError", `URI.open("#{HOME}/redirect?to=file:///notes.txt")`)
}

func TestOnlyGrantedHostsAreReached(t *testing.T) {
	home, other := newSite(t, (*httptest.Server).Start), newSite(t, (*httptest.Server).Start)
	s := networkSandbox(t, effects.Options{}, home, home.address(), "*.test")
	s.prints("", fmt.Sprintf(`OTHER = %q; port = URI(OTHER).port`, other.URL))
	s.raises(grantDenied, `Net::HTTP.get(URI(OTHER))`, `URI.open("#{HOME}/redirect?to=#{OTHER}")`,
		`Net::HTTP.get(URI("http://shop.test:#{port}/"))`, `URI.open("#{HOME}/redirect?to=http://shop.test:#{port}/")`)
	s.raises("Socket::ResolutionError", `Net::HTTP.get("127.0.0.1:#{port}/.test", "/", uri.port)`)
	s.prints("GET /", `print Net::HTTP.new(uri.host, uri.port).request(Net::HTTP::Get.new(URI(OTHER), "Host" => "other")).body`)
	s.prints("GET /", `print Net::HTTP.get(URI("http://shop.test:#{uri.port}/"))`)
	assert.Zero(t, other.visits.Load())
}

func TestATokenGoesOnlyWhereItMay(t *testing.T) {
	home, other := newSite(t, (*httptest.Server).Start), newSite(t, (*httptest.Server).Start)
	s := networkSandbox(t, effects.Options{}, home, "127.0.0.1")
	s.prints("", fmt.Sprintf(`OTHER = %q`, other.URL))
	s.raises(flowRejected, `Net::HTTP.get(URI(OTHER), auth)`, `Net::HTTP.post_form(URI(OTHER), auth)`,
		`URI.open("#{HOME}/redirect?to=#{OTHER}", "X-Key" => ENV["TOKEN"])`, `Net::HTTP.get("#{OTHER}/?t=#{ENV["TOKEN"]}")`)
	assert.Zero(t, other.visits.Load())
}

func TestTLSAndAttachedCredentials(t *testing.T) {
	home := newSite(t, (*httptest.Server).StartTLS)
	options := effects.Options{RootCAs: x509.NewCertPool(), Credentials: []effects.Credential{{Server: home.URL, Value: "Bearer s3cret"}}}
	networkSandbox(t, options, home, home.address()).raises("OpenSSL::SSL::SSLError",
		`Net::HTTP.start(uri.host, uri.port, use_ssl: true, verify_mode: OpenSSL::SSL::VERIFY_NONE) { |h| h.get("/") }`)

	options.RootCAs = x509.NewCertPool()
	options.RootCAs.AddCert(home.Certificate())
	networkSandbox(t, options, home, home.address()).prints("GET / Bearer [redacted]", `print Net::HTTP.get(uri)`)
}

func TestOpenURIAddsNoFindingsOfItsOwn(t *testing.T) {
	s := newSandbox(t, `{}`, effects.Options{}, nil)
	program, err := s.Compile("test.rb", `require "open-uri"; File.read("a"); URI.open("https://site.test/a", &:string)`)
	require.NoError(t, err)
	var found []string
	for _, finding := range s.Assess(program).Findings {
		found = append(found, finding.Call+" "+finding.Subject)
	}
	assert.ElementsMatch(t, []string{"File.read a", "URI.open https://site.test/a"}, found)
}

// shown acknowledges the token without repeating it, which would seal the reply.
func shown(authorization string) string { return strings.ReplaceAll(authorization, "t0ken", "token") }
