package gateway

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// These keep a reply within what clients and models take.
	maxBlocks     = 20
	maxMediaBytes = 8 << 20
	// The protocols that first had each kind of block.
	audioProtocol = "2025-03-26"
	linkProtocol  = "2025-06-18"
	// maxPasses bounds how often any part of a text is read.
	maxPasses = 8
)

// media gathers the images, audio and resource links in what a script printed or
// returned. It reads only that text, so a block has passed the output gate just as the text has.
type media struct {
	protocol string
	blocks   []sdk.Content
	size     int
	// names holds what stands for each block in the text, by its data, since p returns what it prints.
	names map[string]string
}

// extract returns text with a short name in place of each Hash that is an image or audio.
func (m *media) extract(text string) string {
	if !strings.Contains(text, "image") && !strings.Contains(text, "audio") && !strings.Contains(text, "resource_link") {
		return text
	}
	var out strings.Builder
	copied, budget := 0, maxPasses*len(text)
	for i := 0; i < len(text) && budget > 0; i++ {
		if text[i] != '{' {
			continue
		}
		r := hashReader{text: text, at: i}
		members := r.hash()
		budget -= r.at - i
		if name := m.add(members); name != "" {
			out.WriteString(text[copied:i] + name)
			copied, i = r.at, r.at-1
		}
	}
	return out.String() + text[copied:]
}

// add makes a block of a Hash's members, if they are one. It returns what is to stand
// for it in the text, or "" to leave the text as it is.
func (m *media) add(members map[string]string) string {
	mime, encoded := cmp.Or(members["mimeType"], members["mime_type"]), cmp.Or(members["data"], members["blob"])
	kind, _, _ := strings.Cut(mime, "/")
	if members["type"] == "resource_link" {
		m.addLink(members)
		return ""
	}
	if encoded == "" || kind != "image" && (kind != "audio" || m.protocol < audioProtocol) || members["type"] != kind && members["blob"] == "" {
		return ""
	}
	if name := m.names[encoded]; name != "" {
		return name
	}
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return ""
	}
	if len(m.blocks) == maxBlocks || m.size+len(encoded) > maxMediaBytes {
		return fmt.Sprintf("[%s of %d bytes, left out: a reply holds %d blocks and %d MiB]", kind, len(data), maxBlocks, maxMediaBytes>>20)
	}
	var block sdk.Content = &sdk.AudioContent{Data: data, MIMEType: mime}
	if kind == "image" {
		if actual := http.DetectContentType(data); strings.HasPrefix(actual, "image/") {
			mime = actual // a model's API refuses an image under the wrong type
		}
		block = &sdk.ImageContent{Data: data, MIMEType: mime}
	}
	m.blocks, m.size = append(m.blocks, block), m.size+len(encoded)
	m.names[encoded] = fmt.Sprintf("[%s, attached as block %d]", strings.TrimSpace(kind+" "+members["uri"]), len(m.blocks))
	return m.names[encoded]
}

func (m *media) addLink(members map[string]string) {
	address := members["uri"]
	size := len(address + members["name"] + members["title"] + members["description"] + members["mimeType"])
	if parsed, err := url.Parse(address); err != nil || parsed.Scheme == "" || m.protocol < linkProtocol || m.names[address] != "" || len(m.blocks) == maxBlocks || size > maxAsideBytes {
		return
	}
	m.names[address] = address
	m.blocks = append(m.blocks, &sdk.ResourceLink{
		URI: address, Name: cmp.Or(members["name"], address), Title: members["title"], Description: members["description"], MIMEType: members["mimeType"],
	})
}

// A hashReader reads a Hash as inspect, pp or to_json writes it.
type hashReader struct {
	text string
	at   int
}

var (
	hashKey = regexp.MustCompile(`^[{,]\s*(?:"([\w$@.-]*)"\s*(?:=>|:)|(\w+):)\s*`)
	// continuation is where pp has broken a string between lines.
	continuation = regexp.MustCompile(`" \+\n\s*"`)
	// foreignEscapes are Ruby's and JSON's that Go lacks.
	foreignEscapes = strings.NewReplacer(`\\`, `\\`, `\#`, "#", `\/`, "/", `\e`, `\x1b`)
)

// hash returns the members that are strings, or nil if the text is no Hash.
func (r *hashReader) hash() map[string]string {
	const longestKey = 200
	var members map[string]string
	for r.at < len(r.text) {
		if r.text[r.at] == '}' {
			r.at++
			return members
		}
		key := hashKey.FindStringSubmatch(r.text[r.at:min(r.at+longestKey, len(r.text))])
		if key == nil {
			return nil
		}
		r.at += len(key[0])
		if members == nil {
			members = map[string]string{}
		}
		if value := strings.TrimSpace(r.value()); strings.HasPrefix(value, `"`) {
			members[key[1]+key[2]], _ = strconv.Unquote(foreignEscapes.Replace(continuation.ReplaceAllString(value, ""))) // one that cannot be read is absent
		}
	}
	return nil
}

// value returns the text up to the comma or brace that ends a value. It gives up at
// one that is nested more deeply than a block's annotations are.
func (r *hashReader) value() string {
	const deepest = 3
	start, depth, quoted := r.at, 0, false
	for ; r.at < len(r.text) && depth <= deepest; r.at++ {
		switch b := r.text[r.at]; {
		case b == '"':
			quoted = !quoted
		case quoted:
			if b == '\\' && r.at+1 < len(r.text) {
				r.at++
			}
		case depth == 0 && (b == ',' || b == '}'):
			return r.text[start:r.at]
		case b == '{' || b == '[':
			depth++
		case b == '}' || b == ']':
			depth--
		}
	}
	r.text = r.text[:r.at]
	return ""
}
