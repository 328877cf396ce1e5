package process

import (
	_ "embed" // for open3.rb

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stdlib/fs"
)

//go:embed open3.rb
var open3Source string

// Open3 is the library open3.
var Open3 = &rt.Library{Names: []string{"open3"}, Needs: []*rt.Library{fs.StringIO}, Define: defineOpen3, Source: open3Source}

var open3Module = rt.NewModule(rt.ObjectClass, "Open3")

func defineOpen3(b *rt.Builder) {
	module := b.Class(open3Module).Functions()
	for _, name := range []string{"capture3", "capture2", "capture2e"} {
		declaration := name + "(*command, stdin_data: nil, binmode: false, err: nil, " + commandOptions + ") -> data"
		module.Def(declaration, func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
			i := parseInvocation(c, args, true)
			i.merged = i.merged || name == "capture2e"
			if name == "capture3" && !i.stderr.discard {
				i.stderr = sink{}
			}
			exit, encoding := i.mustRun(c), rt.UTF8
			if i.binary {
				encoding = rt.Binary
			}
			result := c.NewArray(3)
			result.Push(c, c.NewStringBytes(exit.Stdout, encoding))
			if name == "capture3" {
				result.Push(c, c.NewStringBytes(exit.Stderr, encoding))
			}
			result.Push(c, lastStatusOf(c).status)
			return result.Value()
		}).Risk(executes).Calls("#read", "#write", fs.Diverts)
	}
	exclude(module, "pipeline, pipeline_r, pipeline_w, pipeline_rw, pipeline_start", "pass each program's output to the next as stdin_data:")
}
