package text

import "github.com/adjutant/adjutant/internal/runtime/rt"

// What snapshots keep of this package.
func init() {
	rt.Saved[converter]("Encoding::Converter")
	rt.Saved[stringPool]("interned strings")
	rt.Saved[encodingObjects]("Encoding.list")
	rt.Saved[encodingObject]("Encoding")
	rt.Saved[defaultEncodings]("default encodings")
	rt.Saved[cursors]("string cursors", "*")
}
