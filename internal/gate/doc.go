// Package gate judges the risky calls of one interpreter, and keeps its labels.
//
// A [Label] is a set of origins, interned in one interpreter's [Labels]. The
// interpreter carries labels with its values and hands them to its [Gate], which every
// risky call passes. The gate checks the assessment, the grants, the action rules and
// the flow rules, asks the host where a rule says so, and tells the audit log before
// the effect happens. It also decides which values are sealed, and whether a result
// is held back because one was opened.
//
// The package sees only plain Go data. Neither Labels nor Gate is safe for concurrent use.
package gate
