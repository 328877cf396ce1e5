// Package effects has the two effect handlers: [OS], which acts on the real
// machine, and [Memory], which touches nothing and repeats exactly.
//
// Neither decides what a script may do; the gate does. The real handler sees to
// it that an effect lands on the path or address that the gate judged.
package effects
