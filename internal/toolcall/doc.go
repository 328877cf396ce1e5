// Package toolcall calls a tool through the gate. A host's native, a tool of an MCP
// server and an action on the server's resources are each declared as a [Tool], and
// every call of one takes the same four steps:
//
//  1. The arguments are read, once, with their labels (arguments.go).
//  2. The gate judges the call's effects on its subjects. A guard may rebuild the
//     arguments, and a person may be asked (gate.go).
//  3. The tool is invoked or, in a rehearsal, simulated (invoke.go).
//  4. The result becomes Ruby values and gets its labels (result.go).
package toolcall
