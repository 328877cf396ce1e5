package toolcall

import (
	"strings"

	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/convert"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// A sealed string among the arguments is not opened. Rules, guards and people see it
// masked, and only a tool that the gate has allowed gets its bytes.

// HasSecrets reports whether an argument is masked in Named, which then is not what the tool would get.
func (c *Call) HasSecrets() bool {
	for _, a := range c.Arguments {
		if a.sealed != 0 {
			return true
		}
	}
	return false
}

// maxEscape is the most bytes that JSON takes for one.
const maxEscape = len(`\u0000`)

// sealedString writes a sealed text, and returns it masked. Whether a secret is UTF-8 must
// not show, so bytes that are not are replaced, and the server then refuses the credential.
func (w *jsonWriter) sealedString(text rt.Text) string {
	w.c.Charge(maxEscape * text.Size())
	w.sealed = w.c.Interp().Labels.Join(w.sealed, text.Label(w.c))
	w.text = data.AppendString(w.text, strings.ToValidUTF8(string(text.Bytes()), "\uFFFD"))
	return text.Masked()
}

// masked returns a snapshot with its secrets masked, and their label.
func masked(c *rt.Call, snapshot rt.Value) (_ rt.Value, sealed gate.Label) {
	v := convert.MapSealed(c, snapshot, func(text rt.Text, _ rt.Encoding) rt.Value {
		sealed = c.Interp().Labels.Join(sealed, text.Label(c))
		return c.NewString(text.Masked())
	})
	return v, sealed
}

// unseal gives a tool that takes values the secrets which the gate has let it have.
func (c *Call) unseal() {
	if c.tool.Form != AsValues || !c.HasSecrets() {
		return
	}
	for i := range c.Arguments {
		if a := &c.Arguments[i]; a.sealed != 0 {
			c.Measure(func(inner *rt.Call) {
				a.Value = convert.MapSealed(inner, a.Value, func(text rt.Text, enc rt.Encoding) rt.Value {
					return inner.NewText(rt.Text{{Bytes: string(text.Bytes()), Size: text.Size()}}, enc)
				})
				a.Plain = convert.ToGo(inner, a.Value)
			})
		}
	}
	c.Named = map[string]any{} // the gate may hold the masked one
	c.gather()
}
