package http

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/gate/echo"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/internal/testkit/mutant"
	"github.com/adjutant/adjutant/modules/internal/envfile"
	"github.com/adjutant/adjutant/modules/internal/sealed"
	"github.com/adjutant/adjutant/vm/effect"
)

// A message keeps the secrets in its path and its fields as sealed strings. Its plain
// members then hold ifc.Withheld in their place, which is what rules and people are shown.

// A target is a request's path and query.
type target struct {
	path       string
	sealedPath rt.Value // nil unless the path holds a secret
}

func targetOf(c *rt.Call, text rt.Text) target {
	if text.Label(c) == 0 {
		return target{path: text.Masked()}
	}
	return target{text.Masked(), c.NewText(text, rt.UTF8)}
}

func (t target) value(c *rt.Call) rt.Value {
	if c.IsNil(t.sealedPath) {
		return c.NewString(t.path)
	}
	return c.NewText(c.TextOf(t.sealedPath), rt.UTF8)
}

// locate is splitURL for a value whose path or query may hold a secret. One anywhere else
// could choose the server, so it is opened.
func locate(c *rt.Call, url rt.Value) (server, target) {
	var stand sealed.Stand
	s, path := splitURL(c, marked(c, &stand, url))
	return s, targetOf(c, stand.Restore(c, path, nil))
}

// marked returns the text of a URL, with markers for the secrets in its path and query.
func marked(c *rt.Call, stand *sealed.Stand, url rt.Value) string {
	text := stand.Text(sealed.TextOf(c, url))
	if origin, _ := effect.CutTarget(text); stand.Marks(origin) || stand.Marks(text) && !strings.Contains(origin, "://") {
		return stand.Open(c, text)
	}
	return text
}

// putText is put for a value that may hold a secret.
func (h *header) putText(c *rt.Call, name string, text rt.Text) {
	h.put(c, name, text.Masked())
	if text.Label(c) != 0 {
		(*h)[h.index(name)].sealed = c.NewText(text, rt.UTF8)
	}
}

// putValue is put for a script's value, which may be a sealed string or a list.
func (h *header) putValue(c *rt.Call, name string, v rt.Value) {
	if text, isSealed := c.SealedText(v); isSealed {
		h.putText(c, name, text)
	} else {
		h.put(c, name, valuesOf(c, v)...)
	}
}

// opened returns the fields with their real values, which opens any secret in them.
func (h header) opened(c *rt.Call) header {
	if !slices.ContainsFunc(h, func(f field) bool { return !c.IsNil(f.sealed) }) {
		return h
	}
	h = slices.Clone(h)
	for i := range h {
		if !c.IsNil(h[i].sealed) {
			h[i].values = []string{c.Str(h[i].sealed)}
		}
	}
	return h
}

// Whether a secret can stand in a request must not show, so a byte that cannot is escaped.
// The server then refuses the credential, as it would have the request.
var (
	inField = escapingUnless(func(b byte) bool { return b >= ' ' && b != 0x7f || b == '\t' })
	inPath  = escapingUnless(func(b byte) bool { return b > ' ' && b < 0x7f && b != '#' })
)

func escapingUnless(keeps func(b byte) bool) sealed.Coder {
	return sealed.Escaping(func(b byte) string {
		if keeps(b) {
			return string([]byte{b})
		}
		return fmt.Sprintf("%%%02X", b)
	})
}

// secrets gathers what one request carries sealed.
type secrets struct {
	data   []gate.Argument
	label  gate.Label
	forms  echo.Finder
	pieces rt.Text
	// host is what the host may have from before.
	host *gate.Entrusted
}

// maxEntrustedBytes is the size of the largest secret that is looked for in later replies.
const maxEntrustedBytes = 16 << 10

func secretsFor(c *rt.Call, host ifc.Subject) *secrets {
	in := c.Interp()
	known := func(yield func(name, value string) bool) {
		for _, v := range envfile.Known(c) {
			if !yield(v.Name, v.Value) {
				return
			}
		}
	}
	return &secrets{host: in.Gate.Entrusted(host, known, in.Site())}
}

// entrust has later replies searched for the request's secrets too. One piece for each origin keeps
// that bounded. The request must have been allowed, or a reply could confirm a guess at any secret.
func (s *secrets) entrust(c *rt.Call) {
	labels := c.Interp().Labels
	for _, p := range s.pieces {
		if p.OneWay || labels.Covers(s.host.Label, p.Label) {
			continue
		}
		s.host.Label = labels.Join(s.host.Label, p.Label)
		for _, form := range (rt.Text{p}).Forms() {
			if len(form) <= maxEntrustedBytes {
				s.host.Forms.AddEncoded(form)
			}
		}
	}
}

// repeated is the label of a reply that repeats a secret.
func (s *secrets) repeated(c *rt.Call) gate.Label {
	return c.Interp().Labels.Join(s.label, s.host.Label)
}

// send returns the bytes of one argument of the request, and notes its secrets.
func (s *secrets) send(c *rt.Call, argument string, text rt.Text, code sealed.Coder) []byte {
	c.Charge(text.Size())
	l := text.Label(c)
	if l == 0 {
		return []byte(text.Masked())
	}
	s.pieces, text = append(s.pieces, text...), slices.Clone(text)
	for i := range text {
		if text[i].Label != 0 && code != nil {
			text[i] = code(c, text[i])
		}
	}
	for _, form := range text.Forms() {
		s.forms.Add(form)
	}
	s.data, s.label = append(s.data, gate.Argument{Name: argument, Label: l}), c.Interp().Labels.Join(s.label, l)
	return text.Bytes()
}

// inBody reports whether a response's body repeats a secret, even if it is still packed.
func (s *secrets) inBody(c *rt.Call, r *effect.Response) bool {
	if s.forms.IsEmpty() && s.host.Forms.IsEmpty() || mutant.Off == mutant.Echo {
		return false
	}
	c.Step(len(r.Body) / 64)
	packing := strings.ToLower(strings.Join(r.Header["content-encoding"], ","))
	if packing == "" || packing == "identity" || len(r.Body) == 0 {
		return s.in(string(r.Body))
	}
	for _, unpack := range []func(io.Reader) (io.Reader, error){
		func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
		func(r io.Reader) (io.Reader, error) { return zlib.NewReader(r) },
		func(r io.Reader) (io.Reader, error) { return flate.NewReader(r), nil },
	} {
		if reader, err := unpack(bytes.NewReader(r.Body)); err == nil {
			limit := c.Limits().MaxMemory / responseShare
			if body, err := io.ReadAll(io.LimitReader(reader, limit)); err == nil && int64(len(body)) < limit {
				return s.in(string(body))
			}
		}
	}
	return true // what cannot be read may repeat one
}

// in reports whether text repeats a secret.
func (s *secrets) in(text string) bool {
	return mutant.Off != mutant.Echo && (s.forms.In(text) || s.host.Forms.In(text))
}

// sealFields seals the fields of a response that repeat a secret.
func (s *secrets) sealFields(c *rt.Call, h header) {
	for i := range h {
		if s.in(h[i].name) {
			c.Carry(s.repeated(c))
		}
		if text := strings.Join(h[i].values, ", "); s.in(text) {
			h[i].values, h[i].sealed = []string{ifc.Withheld}, c.NewText(rt.Text{{Bytes: text, Label: s.repeated(c), Size: len(text), Derived: true}}, rt.UTF8)
		}
	}
}

// redirection returns a response's Location, with markers for the secrets of the first URL
// that it repeats. If it gives a secret away in any other form, that is opened.
func redirection(c *rt.Call, stand *sealed.Stand, a answer) string {
	i := a.header.index("location")
	if i < 0 || c.IsNil(a.header[i].sealed) {
		return a.header.get("location")
	}
	text := stand.Hide(string(c.TextOf(a.header[i].sealed).Bytes()))
	if origin, _ := effect.CutTarget(text); a.secrets.in(text) || strings.Contains(origin, "://") && stand.Marks(origin) {
		return c.Str(a.header[i].sealed)
	}
	return text
}

// isSecure reports whether nobody between here and the server can read a request.
func (s server) isSecure() bool {
	return s.secure || subject.IsLoopback(s.host)
}
