// Package risk describes what a call or a script can do.
//
// A [Profile] is the worst that one function can do: its tags, whether it can be
// undone, and how much attention it deserves. A host gives one to each function
// that it offers to scripts.
//
// An [Assessment] lists every risky call that a script could make, and how the
// script gets there. Interpreter.Assess makes one without running the script.
package risk
