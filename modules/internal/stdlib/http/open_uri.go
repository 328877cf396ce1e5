package http

import (
	_ "embed" // for open_uri.rb
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/sealed"
	"github.com/adjutant/adjutant/modules/internal/stdlib/fs"
	"github.com/adjutant/adjutant/modules/internal/stdlib/uri"
)

//go:embed open_uri.rb
var openURISource string

// OpenURI is the library open-uri.
var OpenURI = &rt.Library{
	Names: []string{"open-uri"}, Needs: []*rt.Library{uri.Library, NetHTTP, fs.StringIO}, Define: defineOpenURI,
	Source: openURISource,
}

// maxRedirects is enough for any real chain, and ends a loop.
const maxRedirects = 20

var (
	openURIModule = rt.NewModule(rt.ObjectClass, "OpenURI")
	statusError   = rt.NewClass(openURIModule, "HTTPError", rt.StandardError)
	redirectError = rt.NewClass(openURIModule, "HTTPRedirect", statusError)
	tooManyError  = rt.NewClass(openURIModule, "TooManyRedirects", statusError)

	fieldIO = rt.Intern("io")
)

func defineOpenURI(b *rt.Builder) {
	b.Class(statusError).Def("initialize(message = nil, io = nil)", initializeError(fieldIO))
	fields(b.Class(statusError), false, "io")
	fields(b.Class(redirectError), false, "uri")
	b.Class(tooManyError)
	const parameters = "(url, mode = \"r\", options = {}, &block) -> data | block"
	for _, n := range []*rt.Native{
		b.Class(uri.Module).Static().Def("open"+parameters, openURI),
		b.Class(openURIModule).Static().Def("open_uri"+parameters, openURI),
	} {
		n.Risk(fetches).ActsOn(ifc.Host, 0).Once().Yields("data")
	}
}

// A visit is what URI.open was asked to do.
type visit struct {
	server
	request   message
	redirects int // how many more may be followed; negative raises at the first
	// firstOnly names the fields that no redirect is sent.
	firstOnly []string
	// onLength and onProgress are procs, or nil.
	onLength, onProgress rt.Value
	// stand holds the secrets of the first URL, whose markers are in each location.
	stand *sealed.Stand
}

func parseVisit(c *rt.Call, stand *sealed.Stand, location string, options *rt.Hash) visit {
	if lower := strings.ToLower(location); !strings.HasPrefix(lower, "http://") && !strings.HasPrefix(lower, "https://") {
		c.Raise(rt.ArgumentError, "URI.open takes an http or https URL: use File.open for a file")
	}
	s, path := splitURL(c, location)
	if s.user != nil {
		c.Raise(rt.ArgumentError, "userinfo not supported.  [RFC3986]")
	}
	v := visit{server: s, request: newRequest(c, "GET", targetOf(c, stand.Restore(c, path, nil)), rt.Nil), redirects: maxRedirects}
	v.request.header.set("accept-encoding") // the handler sends it, unless the script does
	v.request.decodes = false
	for key, value := range options.All {
		if c.Kind(key) == rt.KindString {
			v.request.header.putValue(c, c.Str(key), value)
			continue
		}
		switch name := c.Symbol(key).String(); name {
		case "open_timeout":
			v.open = timeoutOf(c, value)
		case "read_timeout":
			v.read = timeoutOf(c, value)
		case "redirect":
			if !c.Truthy(value) {
				v.redirects = -1
			}
		case "max_redirects":
			if !c.IsNil(value) {
				v.redirects = min(v.redirects, max(c.Int(value), 0))
			}
		case "http_basic_authentication":
			pair := rt.Args(c.Array(value).Values())
			v.request.header.basicAuth(c, pair.At(0), pair.At(1))
		case "request_specific_fields":
			v.request.header.merge(c, value)
			for field := range c.Hash(value).All {
				v.firstOnly = append(v.firstOnly, c.ToS(field).Text())
			}
		case "content_length_proc":
			v.onLength = value
		case "progress_proc":
			v.onProgress = value
		case "proxy", "proxy_http_basic_authentication":
			if c.Truthy(value) && !c.Identical(value, rt.True) {
				c.RaiseExcluded("a proxy", proxyAdvice)
			}
		case "ssl_ca_cert":
			if !c.IsNil(value) {
				c.RaiseExcluded("the option ssl_ca_cert:", "the host chooses the certificates to trust")
			}
		case "encoding": // read with the mode
		case "ssl_verify_mode", "ssl_min_version", "ssl_max_version", "ftp_active_mode": // the handler's to choose
		default:
			c.Raise(rt.ArgumentError, "unrecognized option: %s", name)
		}
	}
	return v
}

func openURI(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	var stand sealed.Stand
	location, options, encoding := marked(c, &stand, args[0]), c.NewHash(0), rt.Nil
	for _, v := range args[1:] {
		if c.Kind(v) == rt.KindHash {
			options = c.Hash(v)
			continue
		}
		mode := strings.Split(c.ToS(v).Text(), ":")
		if strings.ContainsAny(mode[0], "wa+") {
			c.Raise(rt.ArgumentError, "invalid access mode %s (URI.open only reads)", mode[0])
		}
		if len(mode) > 1 {
			encoding = findEncoding(c, c.NewString(mode[1]))
		}
	}
	if named := option(c, options.Value(), "encoding"); !c.IsNil(named) {
		if !c.IsNil(encoding) {
			c.Raise(rt.ArgumentError, "encoding specified twice")
		}
		encoding = findEncoding(c, named)
	}
	c.Charge(len(location))
	normal, valid := normalURL(location)
	if !valid && strings.Contains(location, "://") {
		c.Raise(constant(c, "URI", "InvalidURIError"), "bad URI (is not URI?): %s", strconv.Quote(stand.Restore(c, location, nil).Masked()))
	}
	v := parseVisit(c, &stand, normal, options)
	v.stand = &stand
	page := follow(c, normal, v)
	if !c.IsNil(encoding) {
		c.Send(page, rt.Intern("set_encoding"), encoding)
	}
	if c.HasBlock() {
		return c.Yield(page)
	}
	return page
}

// report tells the script's procs of a body, which has come in one piece.
func (v visit) report(c *rt.Call, a answer) {
	if !c.IsNil(v.onLength) {
		length := rt.Nil
		if n, err := strconv.Atoi(a.header.get("content-length")); err == nil {
			length = rt.Int(n)
		}
		c.Send(v.onLength, rt.Intern("call"), length)
	}
	if !c.IsNil(v.onProgress) && len(a.body) > 0 {
		c.Send(v.onProgress, rt.Intern("call"), rt.Int(len(a.body)))
	}
}

// follow takes each redirect through the gate, with all that the first request
// carried, whatever a rule released for that one.
func follow(c *rt.Call, location string, v visit) rt.Value {
	carried, visited := c.Total(), map[string]bool{}
	for {
		a := exchange(c, v.server, v.request, nil)
		next, valid := redirectOf(location, redirection(c, v.stand, a), a)
		switch {
		case a.status/100 == 2:
			v.report(c, a)
			return v.newPage(c, location, a)
		case !slices.Contains([]int{301, 302, 303, 307, 308}, a.status):
			v.raisePage(c, statusError, location, a, rt.Nil)
		case !valid:
			a.reason += " (Invalid Location URI)"
			v.raisePage(c, statusError, location, a, rt.Nil)
		case v.redirects < 0:
			v.raisePage(c, redirectError, location, a, v.parseURI(c, next))
		case visited[next]:
			c.Raise(rt.RuntimeError, "HTTP redirection loop: %s", v.masked(c, next))
		case v.redirects == 0:
			v.raisePage(c, tooManyError, location, a, rt.Nil)
		case !strings.HasPrefix(next, "https://") && (v.secure || !strings.HasPrefix(next, "http://")):
			c.Raise(rt.RuntimeError, "redirection forbidden: %s -> %s", v.masked(c, location), v.masked(c, next))
		}
		visited[next] = true
		for _, name := range v.firstOnly {
			v.request.header.set(name)
		}
		s, path := splitURL(c, next)
		if s.origin() != v.origin() {
			v.request.header.set("authorization")
			v.request.header.set("cookie")
		}
		s.open, s.read = v.open, v.read
		v.server, v.request.target, v.redirects, location = s, targetOf(c, v.stand.Restore(c, path, nil)), v.redirects-1, next
		c.AddLabel(carried)
	}
}

func (v visit) masked(c *rt.Call, location string) string {
	return v.stand.Restore(c, location, nil).Masked()
}

func redirectOf(from, to string, a answer) (string, bool) {
	base, err := url.Parse(from)
	location, valid := normalURL(to)
	if err != nil || !valid || a.header.index("location") < 0 {
		return "", false
	}
	next, err := base.Parse(location)
	if err != nil {
		return "", false
	}
	return next.String(), true
}

func (v visit) parseURI(c *rt.Call, text string) rt.Value {
	return c.Send(uri.Module.Value(), rt.Intern("parse"), v.stand.String(c, c.NewString(text), nil))
}

// newPage makes the StringIO that URI.open gives.
func (v visit) newPage(c *rt.Call, location string, a answer) rt.Value {
	text := a.text(c)
	c.MutString(text).SetEncoding(rt.Binary)
	charset := strings.Trim(a.header.typeParameters().get("charset"), `"`)
	if strings.EqualFold(charset, "utf-8") || charset == "" && strings.HasPrefix(a.header.mediaType(), "text/") {
		c.MutString(text).SetEncoding(rt.UTF8)
	} else if charset != "" {
		c.Rescue(func() { c.Send(text, symForceEncoding, c.NewString(charset)) })
	}
	page := c.New(constant(c, "StringIO"), text)
	c.Send(page, rt.Intern("extend"), constant(c, "OpenURI", "Meta").Value())
	c.SetIvar(page, rt.Intern("@status"), textArray(c, []string{strconv.Itoa(a.status), a.reason}))
	c.SetIvar(page, rt.Intern("@base_uri"), v.parseURI(c, location))
	c.SetIvar(page, rt.Intern("@metas"), a.header.opened(c).toHash(c))
	return page
}

func (v visit) raisePage(c *rt.Call, class *rt.Class, location string, a answer, target rt.Value) {
	exception := c.NewError(class, "%d %s", a.status, a.reason)
	if class == tooManyError {
		exception = c.NewError(class, "Too many redirects")
	}
	c.SetIvar(exception, fieldIO, v.newPage(c, location, a))
	c.SetIvar(exception, fieldURI, target)
	c.RaiseValue(exception)
}
