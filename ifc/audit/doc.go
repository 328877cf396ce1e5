// Package audit keeps a signed, chained log of what scripts tried and what the
// gate decided.
//
// A [Log] is an [ifc.Recorder]. Each entry is one line of JSON that names the
// SHA-256 of the entry before it and carries an Ed25519 signature, so the
// separate adjutant-verify command can check a log offline. [Show], [Export]
// and [Draft] read a log. docs/audit.md defines the format.
package audit
