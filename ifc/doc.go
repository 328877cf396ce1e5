// Package ifc decides which risky calls a script may make.
//
// A [Policy] says how sensitive each origin of data is, where such data may
// flow, which calls need a person's approval, and which files, hosts,
// variables and programs are granted. It is immutable, so any number of
// interpreters can share one.
//
// A [Label] is a set of origins, interned in one interpreter's [Labels]. The
// interpreter carries labels with its values and hands them to its [Gate],
// which every risky call passes. The gate checks the assessment, the grants,
// the action rules and the flow rules, asks the host's [DecideFunc] where a
// rule says so, and tells its [Recorder] before the effect happens.
//
// The package sees only plain Go data. Neither Labels nor Gate is safe for
// concurrent use.
package ifc
