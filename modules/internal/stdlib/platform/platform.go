// Package platform is the little that scripts ask of Ruby's etc, io/console, rbconfig
// and socket libraries. The answers describe what a script has. Of the machine they
// tell only RUBY_PLATFORM, and the names that the effect handler gives.
package platform

import (
	"runtime"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stdlib/fs"
)

var (
	// Console is io/console, for a script that has no terminal.
	Console = &rt.Library{Names: []string{"io/console", "io/console/size"}, Define: defineConsole}

	configModule = rt.NewModule(rt.ObjectClass, "RbConfig")
)

// The size that programs assume when there is no terminal to ask.
const rows, columns = 25, 80

func defineConsole(b *rt.Builder) {
	size := func(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value { return c.ArrayOf(rt.Int(rows), rt.Int(columns)) }
	io := b.Class(fs.IOClass)
	io.Def("winsize() -> data", size)
	io.Static().Def("console_size, default_console_size() -> data", size)
	io.Static().Def("console() -> data", func(*rt.Call, rt.Value, rt.Args) rt.Value { return rt.Nil })
}

// Define declares RbConfig, which CRuby has without require.
func Define(b *rt.Builder) {
	b.Class(configModule).LazyConst("CONFIG", rt.HashClass, func(c *rt.Call) rt.Value {
		system, suffix := runtime.GOOS, ""
		if system == "windows" { // which scripts look for with /mswin|mingw/
			system, suffix = "mingw32", ".exe"
		}
		config := c.NewHash(0)
		for _, entry := range [][2]string{{"host_os", system}, {"target_os", system}, {"host_cpu", runtime.GOARCH}, {"EXEEXT", suffix}} {
			config.Set(c, c.NewString(entry[0]), c.NewString(entry[1]))
		}
		return config.Value()
	})
}
