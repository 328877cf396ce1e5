package toolcall

import "github.com/adjutant/adjutant/internal/runtime/rt"

// besideVariable is hidden from scripts, since it does not start with @.
var besideVariable = rt.Intern("beside")

// decode returns the value of a result's JSON, with what came beside it hidden inside.
func (c *Call) decode(r Result) rt.Value {
	v := c.Builtins().DecodeJSON(c.Call, r.JSON)
	if r.Beside != nil && canHide(c.Call, v) {
		// A call of its own leaves v the newest object of this one, and unchanged by it.
		total := c.Interp().Labels.Join(c.Total(), c.resultLabel())
		c.Measure(func(inner *rt.Call) {
			inner.SetIvar(v, besideVariable, c.Interp().Label(inner.NewStringBytes(r.Beside, rt.UTF8), total))
		})
	}
	return v
}

func canHide(c *rt.Call, v rt.Value) bool {
	kind := c.Kind(v)
	return kind == rt.KindHash || kind == rt.KindArray || kind == rt.KindString
}

// Beside returns what came with a tool's result, if anything did.
func Beside(c *rt.Call, result rt.Value) (rt.Value, bool) {
	if !canHide(c, result) {
		return result, false
	}
	text, ok := c.Ivar(result, besideVariable)
	if !ok {
		return result, false
	}
	return c.Builtins().DecodeJSON(c, []byte(c.String(text).Text())), true
}
