// Package builtins hands the runtime what it needs from Ruby's libraries.
package builtins

import (
	"math/big"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/core/enumerable"
	"github.com/adjutant/adjutant/modules/internal/core/numeric"
	"github.com/adjutant/adjutant/modules/internal/core/object"
	"github.com/adjutant/adjutant/modules/internal/core/pattern"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/modules/internal/stdlib/json"
)

// New returns them.
func New() rt.Builtins { return standard{} }

type standard struct{}

func (standard) Regexp(c *rt.Call, source, flags string, compiled any) rt.Value {
	return pattern.Literal(c, source, flags, compiled)
}

func (standard) Rational(c *rt.Call, r *big.Rat) rt.Value { return numeric.NewRat(c, r) }

func (standard) Imaginary(c *rt.Call, part rt.Value) rt.Value { return numeric.NewImaginary(c, part) }

func (standard) Enumerator(c *rt.Call, self rt.Value, method *rt.Symbol, args rt.Args, keywords bool, size rt.Func) rt.Value {
	return enumerable.NewEnumerator(c, self, method, args, keywords, size)
}

func (standard) Record(c *rt.Call, class *rt.Class, method *rt.Method, positional int, keywords []*rt.Symbol) *rt.Record {
	return object.PlainRecord(c, class, method, positional, keywords)
}

func (standard) DecodeJSON(c *rt.Call, text []byte) rt.Value { return json.Decode(c, text) }

func (standard) WorkingDir(c *rt.Call) string { return disk.Of(c).WorkingDir() }
