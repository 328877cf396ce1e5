package fs

import (
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// Find is the library find.
var Find = &rt.Library{Names: []string{"find"}, Define: func(b *rt.Builder) {
	module := b.Class(findModule).Functions()
	module.Def("find(*paths, ignore_error: true, &block) -> nil", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		return find(c, args, newString)
	}).Risk(readsTree).ActsOn(ifc.File, -1).Enumerates(nil).Yields("String")
	module.Def("prune -> nil", func(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value {
		if answer, caught := c.Throw(symPrune.Value(), rt.Nil); caught {
			return answer
		}
		return c.Raise(rt.UncaughtThrowError, "uncaught throw :prune")
	})
}}

var (
	findModule = rt.NewModule(rt.ObjectClass, "Find")
	symPrune   = rt.Intern("prune")
)

// find judges each folder as it comes to it: only the block knows which it will
// prune, and those may be ones that the policy forbids.
func find(c *rt.Call, roots []rt.Value, wrap func(*rt.Call, string) rt.Value) rt.Value {
	p := newPlan(c)
	var pending []disk.Entry
	for _, root := range p.paths(roots, false) {
		p.add(func() {
			pending = append(pending, disk.Entry{Path: root, Type: p.Stat("", root).Mode.Type()})
		}, p.Effect(root, risk.ReadsFiles, risk.Recursive))
	}
	p.run()
	slices.Reverse(pending)
	for len(pending) > 0 {
		e := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		pruned := true
		c.Catch(symPrune.Value(), func() rt.Value {
			c.Yield(wrap(c, e.Given))
			pruned = false
			return rt.Nil
		})
		if pruned || !e.Type.IsDir() {
			continue
		}
		p.Judge([]gate.Effect{p.Effect(e.Path, risk.ReadsFiles, risk.Recursive)}, func() {
			result, err := p.Try(effect.FileOp{Op: effect.List, Path: e.Name})
			if !c.Flag("ignore_error", true) {
				p.Check(err, "dir_initialize", e.Given)
			}
			for _, child := range slices.Backward(result.Entries) {
				pending = append(pending, disk.Entry{Path: e.Child(child.Name), Type: child.Type})
			}
		})
		c.Source(e.Subject())
	}
	return rt.Nil
}
