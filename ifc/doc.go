// Package ifc is the policy that scripts run under, and the questions and records
// that come of it. The name stands for information flow control.
//
// A [Policy] says how sensitive each origin of data is, where such data may go, which
// calls need a person's approval, and which files, hosts, variables and programs are
// granted. Use [Standard], read one with [LoadPolicy], or build one as a [Document].
// It is immutable, so any number of interpreters can share one.
//
// When the policy asks, the host's [DecideFunc] gets a [Request] and returns a
// [Decision]. Every decision is reported as a [Record], and is told to a [Recorder]
// before the effect happens.
package ifc
