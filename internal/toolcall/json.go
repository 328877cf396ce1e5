package toolcall

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/convert"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

const (
	// maxArgumentDepth is past any real argument, and ends one that contains itself.
	maxArgumentDepth = 100
	// nodeBytes is what a value takes besides its text, in Go data and in JSON.
	nodeBytes = 2 * data.NodeBytes
)

var (
	symToA = rt.Intern("to_a")
	symToH = rt.Intern("to_h")
)

// A jsonWriter reads a value once, into JSON in the script's order for the tool
// and into plain data for the gate.
type jsonWriter struct {
	c    *rt.Call
	text []byte
	// sealed is the label of the secrets in text.
	sealed gate.Label
}

func (w *jsonWriter) member(name string, v rt.Value, depth int) any {
	w.string(name)
	w.text = append(w.text, ':')
	return w.value(v, depth+1)
}

func (w *jsonWriter) value(v rt.Value, depth int) any {
	c := w.c
	c.Step(1)
	c.Charge(nodeBytes)
	if depth > maxArgumentDepth {
		c.Raise(rt.ArgumentError, "an argument contains itself, or is nested more than %d deep", maxArgumentDepth)
	}
	switch c.Kind(v) {
	case rt.KindArray:
		return w.array(c.Array(v), depth)
	case rt.KindHash:
		return w.object(c.Hash(v), depth)
	}
	if c.ClassOf(v) == pendingClass {
		return w.string(textOfPending(c, v))
	}
	if text, sealed := c.SealedText(v); sealed {
		return w.sealedString(text)
	}
	plain := convert.ToGo(c, v)
	switch x := plain.(type) {
	case nil:
		w.text = append(w.text, "null"...)
	case bool, int64, *big.Int:
		w.text = fmt.Append(w.text, x)
	case float64:
		w.float(x)
	case string:
		w.string(x)
	case time.Time:
		return w.string(x.Format(time.RFC3339Nano))
	case []any:
		return w.value(c.Send(v, symToA), depth+1)
	case map[string]any: // a Struct or the like, whose order the map has lost
		return w.value(c.Send(v, symToH), depth+1)
	default:
		c.Raise(rt.TypeError, "a %s cannot be sent to a tool", c.ClassOf(v))
	}
	return plain
}

func (w *jsonWriter) array(from *rt.Array, depth int) []any {
	list := []any{}
	w.text = append(w.text, '[')
	for i := 0; i < from.Len(); i++ {
		if i > 0 {
			w.text = append(w.text, ',')
		}
		list = append(list, w.value(from.At(i), depth+1))
	}
	w.text = append(w.text, ']')
	return list
}

func (w *jsonWriter) object(from *rt.Hash, depth int) map[string]any {
	table := map[string]any{}
	w.text = append(w.text, '{')
	for key, element := range from.All {
		name := keyText(w.c, key)
		if _, taken := table[name]; taken {
			w.c.Raise(rt.ArgumentError, "the key %q is given twice", name)
		}
		if len(table) > 0 {
			w.text = append(w.text, ',')
		}
		table[name] = w.member(name, element, depth)
	}
	w.text = append(w.text, '}')
	return table
}

func (w *jsonWriter) float(f float64) {
	if !data.IsFinite(f) {
		w.c.Raise(rt.ArgumentError, "NaN and Infinity cannot be sent to a tool")
	}
	digits := strconv.FormatFloat(f, 'g', -1, 64)
	if !strings.ContainsAny(digits, ".e") {
		digits += ".0"
	}
	w.text = append(w.text, digits...)
}

func (w *jsonWriter) string(s string) string {
	if !utf8.ValidString(s) {
		w.c.Raise(rt.ArgumentError, "a tool takes only UTF-8 text: encode other bytes, as with [bytes].pack(\"m0\")")
	}
	w.c.Charge(2 * len(s))
	w.text = data.AppendString(w.text, s)
	return s
}
