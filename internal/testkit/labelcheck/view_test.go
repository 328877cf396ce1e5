package labelcheck

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// view is all that a script could learn of a value, and which of it is labelled.
type view struct {
	reference, content bool // labelled
	kind               rt.Kind
	class, text        string
	frozen             bool
	identity           *rt.Header // nil for a value without one
	parts              []part
}

type part struct {
	name string
	*view
}

// probes are the methods through which an object's hidden state is looked at.
var probes = strings.Fields(`inspect to_s message cause pos lineno string closed? eof? sync size arity hexdigest
	rest matched pre_match body to_hash headers line_num external_encoding seed rand peek offset utc? path
	instance_methods constants class_variables ancestors name`)

// The depths past which nothing more is looked at.
const (
	maxViewDepth  = 6
	maxProbeDepth = 3
)

var address = regexp.MustCompile(`0x[0-9a-f]{16}`)

func withoutAddresses(text string) string {
	if !strings.Contains(text, "0x") {
		return text
	}
	return address.ReplaceAllString(text, "0x")
}

// look describes v. It reads the layout where it can, so that a label is seen
// where it lies.
func (w *world) look(v rt.Value, depth int) *view {
	s := &view{reference: v.RawLabel() != 0, kind: v.RawKind(), class: withoutAddresses(v.RawClassOf().Real().String())}
	if s.reference || depth > maxViewDepth {
		return s
	}
	add := func(name string, x rt.Value) { s.parts = append(s.parts, part{name, w.look(x, depth+1)}) }
	if s.kind <= rt.KindBig {
		if s.content = v.RawIsRef() && v.RawHeader().RawContent() != 0; !s.content {
			s.text = w.Call.Inspect(v)
		}
		return s
	}
	h := v.RawHeader()
	if s.identity, s.frozen, s.content = h, !h.RawWritable(), h.RawContent() != 0; s.content {
		return s
	}
	switch s.kind {
	case rt.KindString:
		s.text = fmt.Sprintf("%q in encoding %d", withoutAddresses(v.RawString().Text()), v.RawString().Encoding())
	case rt.KindArray:
		for i, x := range slices.Clone(v.RawArray().Values()) {
			add(fmt.Sprint("[", i, "]"), x)
		}
	case rt.KindHash:
		for key, x := range v.RawHash().All {
			add(".key", key)
			add(".value", x)
		}
		fallback, proc := v.RawHash().Default()
		add(".default", fallback)
		s.text = fmt.Sprint(proc != nil, v.RawHash().ByIdentity())
	case rt.KindRange:
		add(".begin", v.RawRange().Begin)
		add(".end", v.RawRange().End)
		s.text = fmt.Sprint(v.RawRange().Exclusive)
	case rt.KindData, rt.KindProc, rt.KindClass:
		if depth > maxProbeDepth || s.kind == rt.KindClass && v.RawClass().IsShared() {
			break
		}
		for _, name := range probes {
			method := rt.Intern(name)
			if m := w.FindMethod(v.RawClassOf(), method); m != nil && m.Visibility == rt.Public {
				s.parts = append(s.parts, part{"." + name, w.probe(func(c *rt.Call) rt.Value { return c.Send(v, method) }, maxProbeDepth+1)})
			}
		}
	}
	for _, name := range w.Call.IvarNames(v) {
		x, _ := w.Call.Ivar(v, name)
		add("."+name.String(), x)
	}
	return s
}

// probe describes what body gives or raises. If that raises the control label,
// it counts as labelled.
func (w *world) probe(body func(c *rt.Call) rt.Value, depth int) *view {
	var v rt.Value
	if u := w.Call.Protect(func() { v = w.Call.Fresh(body) }); u != nil {
		v = u.Value
	}
	if w.decided() {
		return &view{reference: true}
	}
	return w.look(v, depth)
}

// typeLabelled reports whether asking for the class gives a labelled answer.
func (s *view) typeLabelled() bool { return s.content && s.kind != rt.KindString }

func (s *view) String() string {
	return fmt.Sprintf("%s %.60s (%d parts, frozen %v, content labelled %v)", s.class, s.text, len(s.parts), s.frozen, s.content)
}

// pairing is which object of one world stands for which of the other.
type pairing map[*rt.Header]*rt.Header

// difference names the first thing that tells a from b without a label, or is
// empty. A label in one world is enough: that run stops at the gate, and has
// released a prefix of what the other does.
func (p pairing) difference(path string, a, b *view) string {
	differs := func(what string) string { return fmt.Sprintf("%s differs in %s: %v against %v", path, what, a, b) }
	switch {
	case a.reference || b.reference:
		return ""
	case (a.kind > rt.KindFalse) != (b.kind > rt.KindFalse):
		return differs("truth")
	case a.class != b.class && !a.typeLabelled() && !b.typeLabelled():
		return differs("class")
	case a.content || b.content:
		return ""
	case a.text != b.text || a.frozen != b.frozen || len(a.parts) != len(b.parts):
		return differs("content")
	case a.identity != nil && a.identity != b.identity:
		if p[a.identity] == nil && p[b.identity] == nil {
			p[a.identity], p[b.identity] = b.identity, a.identity
		} else if p[a.identity] != b.identity {
			return differs("identity")
		}
	}
	for i, x := range a.parts {
		if x.name != b.parts[i].name {
			return differs("variables")
		}
		if d := p.difference(path+x.name, x.view, b.parts[i].view); d != "" {
			return d
		}
	}
	return ""
}
