// Package filelock lets processes take turns with the files that they share, and
// make those files durable.
package filelock
