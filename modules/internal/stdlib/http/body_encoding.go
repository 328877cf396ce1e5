package http

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/charset"
)

var (
	symForceEncoding = rt.Intern("force_encoding")
	symFind          = rt.Intern("find")

	metaCharset = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`<meta\s[^>]*(?i:charset)\s*=\s*["']?([\w.:-]+)`)
	})
)

// findEncoding turns the name of an encoding into the encoding, and leaves any
// other value as it is.
func findEncoding(c *rt.Call, v rt.Value) rt.Value {
	if c.Kind(v) != rt.KindString {
		return v
	}
	return c.Send(constant(c, "Encoding").Value(), symFind, v)
}

// encodeBody gives a response's body the encoding that was asked for. True asks
// for the one that the response declares.
func encodeBody(c *rt.Call, response, encoding rt.Value) {
	body := setting(c, response, fieldBody)
	if !c.Truthy(encoding) || c.IsNil(body) {
		return
	}
	if c.Identical(encoding, rt.True) {
		name := declaredEncoding(readHeader(c, response), c.Str(body))
		if name == "" {
			return
		}
		encoding = c.NewString(name)
	}
	c.Send(body, symForceEncoding, encoding)
}

// declaredEncoding follows the rules of Net::HTTP's response_body_encoding.
func declaredEncoding(h header, body string) string {
	media := strings.ToLower(h.mediaType())
	switch declared := strings.Trim(h.typeParameters().get("charset"), `"`); {
	case declared != "":
		return declared
	case strings.HasPrefix(body, "\xFE\xFF"):
		return "UTF-16BE"
	case strings.HasPrefix(body, "\xFF\xFE"):
		return "UTF-16LE"
	case strings.HasPrefix(body, "\xEF\xBB\xBF"), strings.HasSuffix(media, "xml"):
		return "UTF-8"
	case media != "text/html":
		return ""
	}
	switch meta := metaCharset().FindStringSubmatch(body); {
	case meta != nil:
		return meta[1]
	case charset.IsASCII(body):
		return "US-ASCII"
	case utf8.ValidString(body):
		return "UTF-8"
	}
	return ""
}
