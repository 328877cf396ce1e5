// Package rt is the runtime that the VM and the Ruby libraries share: the
// layout of values and objects, the class tables, and the [Call] through which
// a native method reaches all of them. docs/natives.md teaches it.
//
// Names that start with Raw skip labels and meters. They are for the VM, and a
// lint rule keeps them out of the libraries.
package rt
