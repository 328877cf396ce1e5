package order

import (
	"cmp"
	"encoding/binary"
	"math"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var symCompare = rt.Intern("<=>")

// column is one part of every key, as plain Go data. A number's rank orders it
// fully; a text's rank is its first bytes.
type column struct {
	ranks []int64
	texts []string
}

// columns is the keys of a sort: one column, or one for each element of keys
// that are arrays.
type columns []column

// maxColumns bounds the memory spent on parts of keys that may never be compared.
const maxColumns = 6

func (all columns) compare(i, j int) int {
	for k := range all {
		col := &all[k]
		if a, b := col.ranks[i], col.ranks[j]; a != b {
			return cmp.Compare(a, b)
		}
		if col.texts != nil {
			if sign := strings.Compare(col.texts[i], col.texts[j]); sign != 0 {
				return sign
			}
		}
	}
	return 0
}

// readColumns gives nil unless the keys are numbers, strings or symbols, or
// equally long arrays of those, that compare in the built-in way.
func readColumns(c *rt.Call, keys []rt.Value) columns {
	if c.Kind(keys[0]) != rt.KindArray {
		if col, ok := readColumn(c, len(keys), func(i int) rt.Value { return keys[i] }); ok {
			return columns{col}
		}
		return nil
	}
	width := c.Array(keys[0]).Len()
	if width == 0 || width > maxColumns {
		return nil
	}
	for _, key := range keys {
		if c.DispatchClass(key) != c.Interp().Fast.Array || c.Array(key).Len() != width {
			return nil
		}
	}
	all := make(columns, width)
	for k := range all {
		var ok bool
		if all[k], ok = readColumn(c, len(keys), func(i int) rt.Value { return c.Array(keys[i]).At(k) }); !ok {
			return nil
		}
	}
	return all
}

func readColumn(c *rt.Call, n int, key func(i int) rt.Value) (column, bool) {
	first := key(0)
	kind := c.Kind(first)
	numeric := kind == rt.KindInt || kind == rt.KindFloat
	if !numeric && kind != rt.KindString && kind != rt.KindSymbol || !c.IsBuiltin(first, symCompare) {
		return column{}, false
	}
	c.Charge(8 * n)
	col := column{ranks: make([]int64, n)}
	if numeric {
		return col, col.readIntegers(c, key) || col.readFloats(c, key)
	}
	c.Charge(16 * n)
	col.texts = make([]string, n)
	return col, col.readTexts(c, c.DispatchClass(first), key)
}

func (col column) readIntegers(c *rt.Call, key func(i int) rt.Value) bool {
	for i := range col.ranks {
		c.Step(1)
		v := key(i)
		if c.Kind(v) != rt.KindInt {
			return false
		}
		col.ranks[i] = int64(c.Int(v))
	}
	return true
}

// maxExactInteger is how far every integer is also a float.
const maxExactInteger = 1 << 53

func (col column) readFloats(c *rt.Call, key func(i int) rt.Value) bool {
	for i := range col.ranks {
		c.Step(1)
		v := key(i)
		kind := c.Kind(v)
		if kind != rt.KindFloat && kind != rt.KindInt {
			return false
		}
		f := c.Float(v)
		if math.IsNaN(f) || kind == rt.KindInt && math.Abs(f) >= maxExactInteger {
			return false
		}
		// The bits of a magnitude order as it does, and both zeros get rank 0.
		col.ranks[i] = int64(math.Float64bits(math.Abs(f)))
		if f < 0 {
			col.ranks[i] = -col.ranks[i]
		}
	}
	return true
}

// bytesPerStep is how much text one comparison may read for one step.
const bytesPerStep = 64

func (col column) readTexts(c *rt.Call, class *rt.Class, key func(i int) rt.Value) bool {
	for i := range col.ranks {
		v := key(i)
		if c.DispatchClass(v) != class {
			return false
		}
		if class == rt.SymbolClass {
			col.texts[i] = c.Symbol(v).String()
		} else {
			col.texts[i] = c.Str(v)
		}
		if len(col.texts[i]) > longestText {
			return false
		}
		c.Step(1 + len(col.texts[i])/bytesPerStep)
		var prefix [8]byte
		copy(prefix[:], col.texts[i])
		col.ranks[i] = int64(binary.BigEndian.Uint64(prefix[:]) ^ 1<<63)
	}
	return true
}

// longestText keeps the comparisons between two looks at the clock short.
const longestText = 1 << 16
