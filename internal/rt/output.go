package rt

import (
	"strings"
	"unsafe"

	"github.com/adjutant/adjutant/vm/effect"
)

// Emit sends text to one of the host's own streams, through the gate and the
// output meter. The call must have read all that text was made from.
func (c *Call) Emit(stream effect.Stream, text string) {
	in, name := c.in, "output"
	if m := c.method; m != nil && m.Native != nil {
		name = m.Native.Name
	}
	if c.total != 0 || in.Gate.Control() != 0 {
		c.CheckGate(in.Gate.CheckOutput(in.run.ctx, name, in.Site(), c.total))
	}
	r := in.run
	room := r.limits.MaxOutput - int64(r.stdout.Len()+r.stderr.Len())
	fits := text[:min(int64(len(text)), room)]
	if len(fits) < len(text) {
		fits = strings.ToValidUTF8(fits, "")
	}
	if stream == effect.Stderr {
		r.stderr.WriteString(fits)
	} else {
		r.stdout.WriteString(fits)
	}
	if err := in.Effects.Write(stream, unsafe.Slice(unsafe.StringData(fits), len(fits))); err != nil {
		c.Raise(IOError, "%s", err)
	}
	if len(fits) < len(text) {
		in.limit("output-limit", "printed more than %s: print less, or raise --max-output", Size(r.limits.MaxOutput))
	}
}

// Print sends text to $stdout or $stderr, wherever the script has pointed it.
func (c *Call) Print(stream effect.Stream, text string) {
	if target, redirected := c.Redirected(stream); redirected {
		c.Send(target, symWrite, c.Labelled(c.NewString(text)))
		return
	}
	c.Emit(stream, text)
}

// Warn prints one of Ruby's own warnings, with its place.
func (c *Call) Warn(message string) {
	site := c.in.Site()
	site.Column = 0
	c.Print(effect.Stderr, site.String()+": warning: "+message+"\n")
}

// Redirect points $stdout or $stderr at an object that has write, or with nil
// back at the host's stream.
func (c *Call) Redirect(stream effect.Stream, target Value) {
	c.Kind(target)
	c.Decide()
	*c.in.redirect(stream) = target
}

// Redirected is the object that Redirect was last given for a stream.
func (c *Call) Redirected(stream effect.Stream) (Value, bool) {
	target := *c.in.redirect(stream)
	return target, target.RawTruthy()
}

func (in *Interp) redirect(stream effect.Stream) *Value {
	if stream == effect.Stderr {
		return &in.redirects[1]
	}
	return &in.redirects[0]
}
