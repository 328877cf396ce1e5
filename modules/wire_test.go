package modules_test

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"context"
	"flag"
	"fmt"
	"io"
	"net"
	"net/netip"
	"net/textproto"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/modules/effects"
)

var recordWire = flag.Bool("record-wire", false, "have CRuby write testdata/wire.out")

// wireServer echoes the bytes of requests, which net/http's server would parse
// or refuse. It returns its address.
func wireServer(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	var mu sync.Mutex
	visits := map[string]int{}
	serve := func(conn net.Conn) {
		defer conn.Close()
		in := textproto.NewReader(bufio.NewReader(conn))
		line, _ := in.ReadLine()
		header, _ := in.ReadMIMEHeader()
		length, _ := strconv.Atoi(header.Get("Content-Length"))
		body, _ := io.ReadAll(io.LimitReader(in.R, int64(length)))
		_, path, _ := strings.Cut(strings.TrimSuffix(line, " HTTP/1.1"), " ")
		mu.Lock()
		defer mu.Unlock()
		visits[path]++
		_, _ = io.WriteString(conn, wireReply(line, path, header, body, visits))
	}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go serve(conn)
		}
	}()
	return listener.Addr().String()
}

func wireReply(line, path string, header textproto.MIMEHeader, body []byte, visits map[string]int) string {
	reply := func(status, field, body string) string {
		return fmt.Sprintf("HTTP/1.1 %s\r\nConnection: close\r\n%s\r\nContent-Length: %d\r\n\r\n%s", status, field, len(body), body)
	}
	const plain = "Content-Type: text/plain"
	switch {
	case strings.HasPrefix(path, "/drop"), path == "/once" && visits[path] == 1:
		return ""
	case strings.HasPrefix(path, "/count"):
		return reply("200 OK", plain, strconv.Itoa(visits[strings.TrimPrefix(path, "/count")]))
	case strings.HasPrefix(path, "/to/"):
		to, _ := url.PathUnescape(strings.TrimPrefix(path, "/to/"))
		return reply("302 Found", "Location: "+to, "")
	case path == "/loop":
		return reply("302 Found", "Location: /loop", "")
	case path == "/short":
		return strings.TrimSuffix(reply("200 OK", plain, "half of it"), " of it")
	case path == "/latin":
		return reply("200 OK", plain+"; charset=ISO-8859-1", "caf\xe9")
	case path == "/page":
		return reply("200 OK", "Content-Type: text/html", `<meta charset="utf-8">`)
	case path == "/part":
		return reply("206 Partial Content", "Content-Range: bytes 2-10/20", header.Get("Range"))
	case path == "/gzip", path == "/deflate":
		var packed bytes.Buffer
		var w io.WriteCloser = zlib.NewWriter(&packed)
		if path == "/gzip" {
			w = gzip.NewWriter(&packed)
		}
		_, _ = io.WriteString(w, "unpacked")
		_ = w.Close()
		return reply("200 OK", "Content-Encoding: "+path[1:], packed.String())
	}
	echo := line + "\n"
	for _, name := range []string{"Accept-Encoding", "Authorization", "Content-Type"} {
		echo += header.Get(name) + "\n"
	}
	return reply("200 OK", plain, echo+string(body))
}

func TestRequestsAreThoseOfCRuby(t *testing.T) {
	script, err := os.ReadFile("testdata/wire.rb")
	require.NoError(t, err)
	source := func(address string) string { return fmt.Sprintf("SITE = %q\n%s", "http://"+address, script) }
	if *recordWire {
		out, err := exec.Command("ruby", "-Ku", "-E", "UTF-8", "-e", source(wireServer(t))).Output()
		require.NoError(t, err)
		require.NoError(t, os.WriteFile("testdata/wire.out", out, 0o644))
	}
	want, err := os.ReadFile("testdata/wire.out")
	require.NoError(t, err)
	address := wireServer(t)
	policy := fmt.Sprintf(`{"risk_flow_rules": [{"action": "Allow"}], "grants": {"net": [%q]}}`, address)
	newSandbox(t, policy, effects.Options{}, nil).prints(string(want), source(address))
}

func TestARuleSeesThePathThatIsSent(t *testing.T) {
	address := wireServer(t)
	s := newSandbox(t, fmt.Sprintf(`{
		"action_rules": [{"call": "Net::HTTP#get", "when": "args.path.startsWith('/admin')", "action": "Reject"}, {"action": "Allow"}],
		"risk_flow_rules": [{"action": "Allow"}], "grants": {"net": [%q]}
	}`, address), effects.Options{}, nil)
	s.prints("", fmt.Sprintf(`require "net/http"; site = URI("http://%s"); HTTP = Net::HTTP.new(site.host, site.port)`, address))
	s.raises(flowRejected, `HTTP.get("/admin")`, `HTTP.get("admin")`)
	s.prints("GET /%61dmin/é HTTP/1.1\n", `print HTTP.get("/%61dmin/é").body.lines[0]`)
	s.prints("GET http://"+address+"//other.test/é HTTP/1.1\n", `print HTTP.get("//other.test/é").body.lines[0]`)
}

func TestTheHostsProxy(t *testing.T) {
	proxy, direct := wireServer(t), wireServer(t)
	s := newSandbox(t, fmt.Sprintf(`{"risk_flow_rules": [{"action": "Allow"}], "grants": {"net": ["*.test", %q]}}`, direct), effects.Options{
		Proxy: func(*url.URL) (*url.URL, error) { return url.Parse("http://" + proxy) },
		LookupHost: func(_ context.Context, name string) ([]netip.Addr, error) {
			if name == "inner.test" {
				return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
			}
			return nil, nil
		},
	}, nil)
	s.prints("GET http://shop.test/a%2Fb/é HTTP/1.1\n", `require "net/http"; print Net::HTTP.get("shop.test", "/a%2Fb/é").lines[0]`)
	s.prints("GET /a HTTP/1.1\n", fmt.Sprintf(`print Net::HTTP.get(URI("http://%s/a")).lines[0]`, direct))
	s.raises(grantDenied, `Net::HTTP.get("inner.test", "/")`, `Net::HTTP.get("shop.example", "/")`)
}
