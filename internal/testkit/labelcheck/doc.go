// Package labelcheck holds the tests of the promise that labels cannot be washed
// off. Each runs something twice, under two secrets, and compares what can be
// seen without a label. docs/threat-model.md says how to run them at length.
package labelcheck
