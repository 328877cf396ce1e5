package platform

import (
	"cmp"
	_ "embed" // for etc.rb
	"path"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed etc.rb
var etcSource string

// Etc is etc. It knows of no user but the script's own.
var Etc = &rt.Library{Names: []string{"etc"}, Needs: []*rt.Library{Socket}, Define: defineEtc, Source: etcSource}

var etcModule = rt.NewModule(rt.ObjectClass, "Etc")

func defineEtc(b *rt.Builder) {
	static := b.Class(etcModule).Static()
	// Only one of a script's threads runs at a time.
	static.Def("nprocessors() -> Integer", func(*rt.Call, rt.Value, rt.Args) rt.Value { return rt.Int(1) })
	static.Def("getlogin() -> String", func(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value {
		p := c.Effects().Process()
		return c.NewString(cmp.Or(p.User, path.Base(cmp.Or(p.Env["HOME"], "nobody"))))
	})
	b.Exclude(rt.Exclusion{
		Owner: etcModule, Methods: "passwd, getpwent, group, getgrent, getgrgid, getgrnam, sysconf, confstr",
		Instead: "only the script's own user is known: use Etc.getpwuid or Process.gid",
	})
}
