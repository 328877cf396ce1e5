//go:build race

package survival

// slowdown is how many times slower code runs than in a plain build.
const slowdown = 15
