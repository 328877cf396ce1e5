//go:build !race

package survival

const slowdown = 1
