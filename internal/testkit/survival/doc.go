// Package survival holds only tests: that a host outlives whatever a script
// does, and that the meters tell the truth. They measure the whole process, so
// they have a package to themselves and none runs beside another.
package survival
