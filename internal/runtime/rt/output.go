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
	room := r.limits.MaxOutput - int64(r.printed)
	fits := text[:min(int64(len(text)), room)]
	if len(fits) < len(text) {
		fits = strings.ToValidUTF8(fits, "")
	}
	if in.Gate.Holding() || len(*r.kept(stream)) < r.keepsOutput {
		in.charge(len(fits))
	}
	r.printed += len(fits)
	if in.Gate.Holding() {
		r.hold(stream, fits)
	} else if err := in.write(stream, fits); err != nil {
		c.Raise(IOError, "%s", err)
	}
	if len(fits) < len(text) {
		in.limit("output-limit", "printed more than %s: print less, or raise --max-output", Size(r.limits.MaxOutput))
	}
}

// KeepOutput has the evaluation keep only so many bytes of each stream for its [Usage].
func (in *Interp) KeepOutput(bytes int) { in.run.keepsOutput = bytes }

func (r *run) kept(stream effect.Stream) *[]byte {
	if stream == effect.Stderr {
		return &r.stderr
	}
	return &r.stdout
}

// outputBytes is the memory that the output takes until the evaluation ends.
func (r *run) outputBytes() int { return cap(r.stdout) + cap(r.stderr) + r.heldBytes }

// textOf takes over bytes that will not change again.
func textOf(bytes []byte) string { return unsafe.String(unsafe.SliceData(bytes), len(bytes)) }

func (in *Interp) write(stream effect.Stream, text string) error {
	kept := in.run.kept(stream)
	part := text[:min(len(text), in.run.keepsOutput-len(*kept))]
	if need := len(*kept) + len(part); need > cap(*kept) {
		*kept = append(allocate[byte](0, max(need, grown(len(*kept), 1))), *kept...)
	}
	*kept = append(*kept, part...)
	return in.Effects.Write(stream, unsafe.Slice(unsafe.StringData(text), len(text)))
}

// printed is a stretch of output to one stream.
type printed struct {
	stream effect.Stream
	text   []byte
}

func (r *run) hold(stream effect.Stream, text string) {
	if len(r.held) == 0 || r.held[len(r.held)-1].stream != stream {
		r.held = append(r.held, printed{stream: stream})
	}
	last := &r.held[len(r.held)-1]
	last.text, r.heldBytes = append(last.text, text...), r.heldBytes+len(text)
}

// HeldOutput returns what was printed, to either stream, while the result was held.
func (in *Interp) HeldOutput() string {
	var all strings.Builder
	for _, p := range in.run.held {
		all.Write(p.text)
	}
	return all.String()
}

// ReleaseOutput sends what was held to the host's streams.
func (in *Interp) ReleaseOutput() {
	for _, p := range in.run.held {
		_ = in.write(p.stream, string(p.text)) // the script has ended, and the result has the text
	}
	in.run.held = nil
}

// Print sends text to $stdout or $stderr, wherever the script has pointed it.
func (c *Call) Print(stream effect.Stream, text string) {
	if target, redirected := c.Redirected(stream); redirected || c.Overrides(stream, symWrite) {
		c.Send(target, symWrite, c.Labelled(c.NewString(text)))
		return
	}
	c.Emit(stream, text)
}

// Overrides reports whether the script has its own method on $stdout or $stderr.
func (c *Call) Overrides(stream effect.Stream, name *Symbol) bool {
	target, _ := c.Redirected(stream)
	return target.RawTruthy() && !c.IsBuiltin(target, name)
}

// Represent says which object stands for one of the host's streams.
func (c *Call) Represent(stream effect.Stream, object Value) { c.in.outlet(stream).host = object }

// Redirect points $stdout or $stderr at an object that has write, or with nil
// back at the host's stream.
func (c *Call) Redirect(stream effect.Stream, target Value) {
	c.Kind(target)
	c.Decide()
	c.in.outlet(stream).redirected = target
}

// Redirected is the object that Redirect was last given for a stream, and failing
// that the one that Represent was.
func (c *Call) Redirected(stream effect.Stream) (Value, bool) {
	o := c.in.outlet(stream)
	if o.redirected.RawTruthy() {
		return o.redirected, true
	}
	return o.host, false
}

// outlet is $stdout or $stderr.
type outlet struct{ host, redirected Value }

func (in *Interp) outlet(stream effect.Stream) *outlet {
	if stream == effect.Stderr {
		return &in.outlets[1]
	}
	return &in.outlets[0]
}
