package parser

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNestingIsBounded(t *testing.T) {
	for _, shape := range [][3]string{
		{"(", "1", ")"}, {"[", "1", "]"}, {"{a: ", "1", "}"}, {"f(", "1", ")"}, {"f ", "1", ""}, {"f { ", "1", "}"},
		{`"#{`, "1", `}"`}, {"if a\n", "1", "\nend"}, {"-> { ", "1", "}"}, {"def f = ", "1", ""}, {"class A\n", "", "\nend"},
		{"!", "a", ""}, {"- ", "a", ""}, {"not ", "a", ""}, {"defined? ", "a", ""}, {"a = ", "1", ""}, {"a ? b : ", "1", ""},
		{"2 ** ", "1", ""}, {"1 + ", "1", ""}, {"", "a", ".b"}, {"", "a", "[1]"}, {"", "A", "::B"}, {"", "a", " if b"},
		{"", "a in 1", " | 2"}, {"", "a in A", "::B"}, {"", "a", " rescue b"},
	} {
		nest := func(n int) string { return strings.Repeat(shape[0], n) + shape[1] + strings.Repeat(shape[2], n) }
		mustParse(t, nest(990))
		assert.Equal(t, "too-deep", refusal(t, nest(6000)).Code, shape)
	}
	for _, src := range []string{
		"if a\n" + strings.Repeat("elsif b\n", 6000) + "end",
		"a in " + strings.Repeat("[", 6000),
		"f { |" + strings.Repeat("(", 6000),
		strings.Repeat("f a = b rescue ", 6000) + "1",
		strings.Repeat("(", 100) + "1" + strings.Repeat(strings.Repeat("+1", 100)+")", 100),
	} {
		assert.Equal(t, "too-deep", refusal(t, src).Code, src[:20])
	}
}

func TestLongListsAreNotDeep(t *testing.T) {
	mustParse(t, "if a\n"+strings.Repeat("elsif b\n", 1000)+"end")
	mustParse(t, "a = "+strings.Repeat("1, ", 10_000)+"1")
	mustParse(t, strings.Repeat("[1]\n", 10_000))
}

func TestSizeIsBounded(t *testing.T) {
	mustParse(t, strings.Repeat(" ", MaxSourceBytes))
	assert.Equal(t, "too-large", refusal(t, strings.Repeat(" ", MaxSourceBytes+1)).Code)
	assert.Equal(t, "too-large", refusal(t, strings.Repeat("1", 200_000)).Code)
	assert.Equal(t, "too-large", refusal(t, strings.Repeat("1;", 600_000)).Code)
}
