// Package subject spells the names of files and hosts. The gate, the assessment
// and every native use it, so one path or URL means the same thing to all of them.
package subject
