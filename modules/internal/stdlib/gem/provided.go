package gem

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var (
	loadError           = rt.NewClass(module, "LoadError", rt.LoadError)
	missingError        = rt.NewClass(module, "MissingSpecError", loadError)
	missingVersionError = rt.NewClass(module, "MissingSpecVersionError", missingError)
)

// provided gives the version of each gem of CRuby's that a built-in library follows.
var provided = map[string]string{
	"abbrev": "0.1.2", "base64": "0.3.0", "benchmark": "0.5.0", "bigdecimal": "4.0.1", "csv": "3.3.5", "date": "3.5.1",
	"delegate": "0.6.1", "did_you_mean": "2.0.0", "digest": "3.2.1", "english": "0.8.1", "erb": "6.0.1.1", "etc": "1.4.6",
	"fcntl": "1.3.0", "fileutils": "1.8.0", "find": "0.2.0", "forwardable": "1.4.0", "getoptlong": "0.2.1",
	"io-console": "0.8.2", "ipaddr": "1.2.8", "json": "2.18.0", "logger": "1.7.0", "matrix": "0.4.3", "minitest": "6.0.0",
	"mutex_m": "0.3.0", "net-http": "0.9.1", "observer": "0.1.2", "open-uri": "0.5.0", "open3": "0.2.1", "openssl": "4.0.2",
	"optparse": "0.8.1", "ostruct": "0.6.3", "pp": "0.6.3", "prime": "0.1.4", "prism": "1.8.1", "pstore": "0.2.1",
	"psych": "5.3.1", "rake": "13.3.1", "readline": "0.0.4", "resolv": "0.7.0", "rexml": "3.4.4", "rss": "0.3.2",
	"securerandom": "0.4.1", "shellwords": "0.2.2", "singleton": "0.3.0", "stringio": "3.2.0", "strscan": "3.1.6",
	"tempfile": "0.3.1", "test-unit": "3.7.5", "time": "0.4.2", "timeout": "0.6.0", "tmpdir": "0.3.1", "tsort": "0.2.0",
	"uri": "1.1.1", "weakref": "0.1.4", "yaml": "0.4.0", "zlib": "3.2.3",
}

// activated lists the gems that the script has asked for.
type activated struct{ names []string }

func defineActivation(b *rt.Builder) {
	for _, class := range []*rt.Class{loadError, missingError, missingVersionError} {
		b.Class(class)
	}
	b.Class(rt.KernelModule).Private().Def("gem(name, *requirements) -> Boolean", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		name, wanted := strings.Clone(c.Str(args[0])), newRequirement(c, args[1:])
		refuse := func(class *rt.Class, reason string) {
			exception := c.NewError(class, "Could not find '%s' (%s) %s", name, strings.Join(wanted.list(), ", "), reason)
			rt.Write[rt.Exception](c, exception).Hint = "use the standard library, which adjutant guide lists"
			c.RaiseValue(exception)
		}
		text, found := provided[name]
		if !found {
			refuse(missingError, "among the built-in libraries")
		}
		if v := mustParse(c, text); !wanted.admits(&v) {
			refuse(missingVersionError, "- did find: ["+name+"-"+text+"]")
		}
		state := rt.Write[activated](c, rt.State[activated](c))
		if slices.Contains(state.names, name) {
			return rt.False
		}
		state.names = append(state.names, name)
		return rt.True
	})
}
