// Package dotenv is the library dotenv. The names in a .env file are in the clear, and each
// value is a secret of its own, which a policy can bind to a host by that name.
package dotenv

import (
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/modules/internal/envfile"
	"github.com/adjutant/adjutant/modules/internal/stdlib/process"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// Library is dotenv, and Load the one that also loads .env.
var (
	Library = &rt.Library{Names: []string{"dotenv"}, Define: define}
	Load    = &rt.Library{Names: []string{"dotenv/load"}, Needs: []*rt.Library{Library}, Source: "Dotenv.load\n"}
)

var (
	module      = rt.NewModule(rt.ObjectClass, "Dotenv")
	dotenvError = rt.NewClass(module, "Error", rt.StandardError)
	missingKeys = rt.NewClass(module, "MissingKeys", dotenvError)

	reads = risk.Profile{Tags: []risk.Tag{risk.ReadsFiles}}
)

// A loading says what a method does with the files that it reads.
type loading struct{ sets, overwrites, mustExist bool }

func define(b *rt.Builder) {
	b.Class(dotenvError)
	b.Class(missingKeys)
	static := b.Class(module).Static()
	for names, how := range map[string]loading{
		"parse": {}, "load": {sets: true}, "load!": {sets: true, mustExist: true},
		"overwrite, overload": {sets: true, overwrites: true}, "overwrite!, overload!": {true, true, true},
	} {
		static.Def(names+"(*files, overwrite: false, ignore: true) -> data", how.run).Risk(reads)
	}
	static.Def("require_keys(*names) -> nil", requireKeys)
}

func (how loading) run(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	if len(args) == 0 {
		args = rt.Args{c.NewString(".env")}
	}
	overwrites, all := how.overwrites || c.Flag("overwrite", false), c.NewHash(0)
	for _, file := range args {
		for _, v := range how.read(c, file) {
			key := c.Freeze(c.NewString(v.Name))
			_, earlier := all.Get(c, key)
			if !overwrites && (earlier || how.sets && process.IsSet(c, v.Name)) {
				continue
			}
			all.Set(c, key, labelled(c, v))
			if how.sets {
				process.Inherit(c, v.Name, v.Value, v.Label)
			}
		}
	}
	return all.Value()
}

func labelled(c *rt.Call, v envfile.Variable) rt.Value {
	return c.Fresh(func(c *rt.Call) rt.Value {
		c.Carry(v.Label)
		return c.NewString(v.Value)
	})
}

func (how loading) read(c *rt.Call, name rt.Value) []envfile.Variable {
	d, g := disk.Of(c), c.Interp().Gate
	p := d.Path(name, true)
	var result effect.FileResult
	var err error
	d.Read(p, func() { result, err = d.Try(effect.FileOp{Op: effect.Read, Path: p.Name, Size: envfile.MaxBytes + 1}) })
	d.Exists(p)
	if effect.CodeOf(err) == effect.ENOENT && !how.mustExist && c.Flag("ignore", true) {
		return nil
	}
	d.Check(err, "rb_sysopen", p.Given)
	if len(result.Data) > envfile.MaxBytes {
		c.Raise(dotenvError, "%s is larger than 1 MiB", p.Given)
	}
	c.Charge(2 * len(result.Data))
	c.Step(len(result.Data) / 16)
	authored := g.Authored(p.Name, result.Data)
	if !authored {
		g.NoteContent(p.Name, result.Data, true)
	}
	secret, kept := ownSecrecy(c, d.ContentLabel(p, authored), p)
	variables := envfile.Parse(string(result.Data), func(name string) (string, gate.Label) { return process.Inherited(c, name) }, c.Interp().Labels.Join)
	for i := range variables {
		v := &variables[i]
		v.Label = c.Interp().Labels.Join(v.Label, kept)
		if secret {
			v.Label = c.Interp().Labels.Join(v.Label, g.SecretVariable(v.Name, c.Interp().Site()))
		}
	}
	return variables
}

// ownSecrecy reports whether a file is a secret only for being a .env file, whose names can
// then be shown. Any other label of the file is read, and returned to go on its values.
func ownSecrecy(c *rt.Call, l gate.Label, p disk.Path) (secret bool, others gate.Label) {
	in := c.Interp()
	for e := range in.Labels.Entries(l) {
		origin := e.Provenance
		isDotenv := rules.IsDotenv(origin.Origin) || rules.IsDotenv(p.Given) && !origin.ByContent // a link's target may be marked too
		if origin.Kind == ifc.File && origin.Sensitivity == ifc.High && isDotenv && in.Gate.Names(p.Name, origin.Origin) {
			secret = true
		} else {
			others = in.Labels.Join(others, e.Label)
		}
	}
	c.AddLabel(others)
	return secret, others
}

func requireKeys(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	missing := c.NewArray(0)
	for _, name := range c.Array(c.Send(c.ArrayOf(args...), rt.Intern("flatten"))).Values() {
		if !process.IsSet(c, c.Str(name)) {
			missing.Push(c, name)
		}
	}
	if missing.Len() == 1 {
		c.Raise(missingKeys, "Missing required configuration key: %s", c.Inspect(missing.Value()))
	} else if missing.Len() > 1 {
		c.Raise(missingKeys, "Missing required configuration keys: %s", c.Inspect(missing.Value()))
	}
	return rt.Nil
}
