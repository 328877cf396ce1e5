package span_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/adjutant/adjutant/modules/internal/span"
)

func bounds(from, to int, ok bool) []int {
	if !ok {
		return nil
	}
	return []int{from, to}
}

func TestBoundsAtTheEdges(t *testing.T) {
	const length = 3
	assert.Equal(t, []int{3, 3}, bounds(span.Count(3, 1, length)))
	assert.Equal(t, []int{1, 3}, bounds(span.Count(-2, math.MaxInt, length)))
	assert.Nil(t, bounds(span.Count(4, 0, length)))
	assert.Nil(t, bounds(span.Count(math.MinInt, 1, length)))
	assert.Nil(t, bounds(span.Count(0, -1, length)))

	assert.Equal(t, []int{1, 3}, bounds(span.Ends{Begin: 1, End: math.MaxInt}.Within(length)))
	assert.Equal(t, []int{1, 1}, bounds(span.Ends{Begin: 1, End: math.MinInt}.Within(length)))
	assert.Equal(t, []int{0, 2}, bounds(span.Ends{End: -1, Exclusive: true}.Within(length)))
	assert.Nil(t, bounds(span.Ends{Begin: 4, End: 5}.Within(length)))
	assert.Equal(t, []int{4, 6}, bounds(span.Ends{Begin: 4, End: 5}.Beyond(length)))
	assert.Nil(t, bounds(span.Ends{Begin: -4, End: 5}.Beyond(length)))
}
