package bigdecimal

import "github.com/adjutant/adjutant/internal/runtime/rt"

// What snapshots keep of this package.
func init() {
	rt.Saved[decimal]("BigDecimal")
	rt.Saved[settings]("BigDecimal settings")
	rt.SavedEnum[form]("zero", "finite", "infinite", "nan")
}
