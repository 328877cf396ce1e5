package http

import (
	_ "embed" // for open_uri.rb
	"net/url"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/runtime/rt"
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
}

func parseVisit(c *rt.Call, location string, options *rt.Hash) visit {
	if lower := strings.ToLower(location); !strings.HasPrefix(lower, "http://") && !strings.HasPrefix(lower, "https://") {
		c.Raise(rt.ArgumentError, "URI.open takes an http or https URL: use File.open for a file")
	}
	s, path := splitURL(c, location)
	v := visit{s, newRequest(c, "GET", path, rt.Nil), maxRedirects}
	for key, value := range options.All {
		if c.Kind(key) == rt.KindString {
			v.request.header.put(c, c.Str(key), valuesOf(c, value)...)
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
			v.redirects = min(v.redirects, max(c.Int(value), 0))
		case "http_basic_authentication":
			pair := rt.Args(c.Array(value).Values())
			v.request.header.basicAuth(c, pair.At(0), pair.At(1))
		case "ssl_verify_mode", "encoding", "progress_proc", "content_length_proc":
		default:
			c.Raise(rt.ArgumentError, "unrecognized option: %s", name)
		}
	}
	return v
}

func openURI(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	location, options := c.ToS(args[0]).Text(), c.NewHash(0)
	for _, v := range args[1:] {
		if c.Kind(v) == rt.KindHash {
			options = c.Hash(v)
		} else if access, _, _ := strings.Cut(c.ToS(v).Text(), ":"); strings.ContainsAny(access, "wa+") {
			c.Raise(rt.ArgumentError, "invalid access mode %s (URI.open only reads)", access)
		}
	}
	page := follow(c, location, parseVisit(c, location, options))
	if c.HasBlock() {
		return c.Yield(page)
	}
	return page
}

// follow takes each redirect through the gate, with all that the first request
// carried, whatever a rule released for that one.
func follow(c *rt.Call, location string, v visit) rt.Value {
	carried := c.Total()
	for {
		a := exchange(c, v.server, v.request, "")
		next, redirected := redirectOf(location, a)
		switch {
		case a.status/100 == 2:
			return newPage(c, location, a)
		case !redirected:
			raisePage(c, statusError, location, a, rt.Nil)
		case v.redirects < 0:
			raisePage(c, redirectError, location, a, parseURI(c, next))
		case v.redirects == 0:
			raisePage(c, tooManyError, location, a, rt.Nil)
		case !strings.HasPrefix(next, "https://") && (v.secure || !strings.HasPrefix(next, "http://")):
			c.Raise(rt.RuntimeError, "redirection forbidden: %s -> %s", location, next)
		}
		s, path := splitURL(c, next)
		if s.origin() != v.origin() {
			v.request.header.set("authorization")
			v.request.header.set("cookie")
		}
		s.open, s.read = v.open, v.read
		v.server, v.request.path, v.redirects, location = s, path, v.redirects-1, next
		c.AddLabel(carried)
	}
}

func redirectOf(from string, a answer) (string, bool) {
	base, err := url.Parse(from)
	if err != nil || a.status/100 != 3 || a.header.index("location") < 0 {
		return "", false
	}
	next, err := base.Parse(a.header.get("location"))
	if err != nil {
		return "", false
	}
	return next.String(), true
}

func parseURI(c *rt.Call, text string) rt.Value {
	return c.Send(uri.Module.Value(), rt.Intern("parse"), c.NewString(text))
}

// newPage makes the StringIO that URI.open gives.
func newPage(c *rt.Call, location string, a answer) rt.Value {
	text := a.text(c)
	charset := strings.Trim(a.header.typeParameters().get("charset"), `"`)
	if strings.EqualFold(charset, "utf-8") || charset == "" && strings.HasPrefix(a.header.mediaType(), "text/") {
		c.MutString(text).SetEncoding(rt.UTF8)
	} else if charset != "" {
		c.Rescue(func() { c.Send(text, rt.Intern("force_encoding"), c.NewString(charset)) })
	}
	page := c.New(constant(c, "StringIO"), text)
	c.Send(page, rt.Intern("extend"), constant(c, "OpenURI", "Meta").Value())
	c.SetIvar(page, rt.Intern("@status"), textArray(c, []string{strconv.Itoa(a.status), a.reason}))
	c.SetIvar(page, rt.Intern("@base_uri"), parseURI(c, location))
	c.SetIvar(page, rt.Intern("@metas"), a.header.toHash(c))
	return page
}

func raisePage(c *rt.Call, class *rt.Class, location string, a answer, target rt.Value) {
	exception := c.NewError(class, "%d %s", a.status, a.reason)
	if class == tooManyError {
		exception = c.NewError(class, "Too many redirects")
	}
	c.SetIvar(exception, fieldIO, newPage(c, location, a))
	c.SetIvar(exception, fieldURI, target)
	c.RaiseValue(exception)
}
