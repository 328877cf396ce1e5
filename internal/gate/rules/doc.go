// Package rules is a policy in the form in which it is applied: compiled patterns
// and conditions, in layers. Package ifc reads a policy into a [Set], and the gate
// asks that Set about each effect. Nothing here changes once it is built, and
// nothing here knows of labels, asks or logs.
package rules
