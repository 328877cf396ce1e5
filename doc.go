// Package adjutant runs the Ruby that a language model writes, inside a host,
// safely and fast.
//
// Make an [Interpreter] with [New], give it tools with [Interpreter.Register],
// and call [Interpreter.Eval] once for each turn. [Interpreter.Assess] says what
// a program could do before it runs, and the [ifc.Policy] allows, asks about or
// rejects each risky call by where its data came from.
package adjutant
