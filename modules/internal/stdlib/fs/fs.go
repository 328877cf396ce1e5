// Package fs is Ruby's files and streams: IO, File, Dir and Pathname, and the
// libraries fileutils, find, stringio, tempfile and tmpdir.
//
// Every method that touches a file passes the gate on the file's canonical
// path, and acts only through the effect handler.
package fs

import (
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/risk"
)

// IOClass is IO, to which package process adds popen.
var IOClass = rt.NewClass(rt.ObjectClass, "IO", rt.ObjectClass)

var (
	fileClass       = rt.NewClass(rt.ObjectClass, "File", IOClass)
	constantsModule = rt.NewModule(fileClass, "Constants")
	statClass       = rt.NewClass(fileClass, "Stat", rt.ObjectClass)
	fileTestModule  = rt.NewModule(rt.ObjectClass, "FileTest")
	dirClass        = rt.NewClass(rt.ObjectClass, "Dir", rt.ObjectClass)
	pathnameClass   = rt.NewClass(rt.ObjectClass, "Pathname", rt.ObjectClass)
)

// Define declares what needs no require.
func Define(b *rt.Builder) {
	defineStandardStreams(b)
	definePipes(b)
	defineFile(b)
	defineWholeFile(b)
	defineFileNames(b)
	defineFileTests(b)
	defineFileChanges(b)
	defineDir(b)
	defineGlob(b)
	definePathname(b)
}

const overwriteNote = "what a file held before is lost"

func profile(severity risk.Severity, reversible risk.Reversibility, tags ...risk.Tag) risk.Profile {
	p := risk.Profile{Tags: tags, Reversible: reversible, Severity: severity}
	if reversible == risk.Depends {
		p.Note = overwriteNote
	}
	return p
}

var (
	prints       = profile(risk.Info, risk.Yes, risk.WritesOutput)
	reads        = profile(risk.Info, risk.Yes, risk.ReadsFiles)
	readsTree    = profile(risk.Info, risk.Yes, risk.ReadsFiles, risk.Recursive)
	creates      = profile(risk.Info, risk.Yes, risk.WritesFiles)
	writes       = profile(risk.Warning, risk.Depends, risk.WritesFiles)
	writesTree   = profile(risk.Warning, risk.Depends, risk.WritesFiles, risk.Recursive)
	copies       = profile(risk.Warning, risk.Depends, risk.ReadsFiles, risk.WritesFiles)
	copiesTree   = profile(risk.Warning, risk.Depends, risk.ReadsFiles, risk.WritesFiles, risk.Recursive)
	replacesTree = profile(risk.Warning, risk.Depends, risk.ReadsFiles, risk.WritesFiles, risk.DeletesFiles, risk.Recursive)
	moves        = profile(risk.Warning, risk.Depends, risk.ReadsFiles, risk.WritesFiles, risk.DeletesFiles)
	deletes      = profile(risk.Error, risk.No, risk.DeletesFiles)
	deletesTree  = profile(risk.Error, risk.No, risk.DeletesFiles, risk.Recursive)
)

func returnSelf(_ *rt.Call, self rt.Value, _ rt.Args) rt.Value { return self }

func returning(v rt.Value) rt.Func {
	return func(*rt.Call, rt.Value, rt.Args) rt.Value { return v }
}

// exclude declares methods that are left out, and says what to write instead.
func exclude(d rt.Definer, instead, names string) {
	for name := range strings.FieldsSeq(names) {
		d.Def(name+"(*args) -> nil", func(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value {
			return c.RaiseExcluded(c.Method().Native.Name, instead)
		}).LeaveOut(instead)
	}
}

// option is a keyword's value, unless it was left out or is nil.
func option(c *rt.Call, name string) (rt.Value, bool) {
	v, given := c.Keyword(name)
	return v, given && !c.IsNil(v)
}

// intOr converts v, which is optional.
func intOr(c *rt.Call, v rt.Value, fallback int) int {
	if c.IsNil(v) {
		return fallback
	}
	return c.Int(v)
}

// yieldOrCollect yields each of texts, wrapped, and answers done. Without a
// block it answers an array of them.
func yieldOrCollect(c *rt.Call, done rt.Value, texts []string, wrap func(*rt.Call, string) rt.Value) rt.Value {
	if !c.HasBlock() {
		return collect(c, texts, wrap)
	}
	return yieldEach(c, done, texts, wrap)
}

func collect(c *rt.Call, texts []string, wrap func(*rt.Call, string) rt.Value) rt.Value {
	out := c.NewArray(len(texts))
	for _, text := range texts {
		out.Push(c, wrap(c, text))
	}
	return out.Value()
}

func yieldEach(c *rt.Call, done rt.Value, texts []string, wrap func(*rt.Call, string) rt.Value) rt.Value {
	// As an array, what is yet to be yielded stays on the memory meter.
	for _, v := range c.Array(collect(c, texts, wrap)).Values() {
		if result := c.Iterate(v); result.IsUnwinding() {
			return result
		}
	}
	return done
}

var newString = (*rt.Call).NewString
