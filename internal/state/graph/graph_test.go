package graph_test

import (
	"math/big"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/internal/state/graph"
)

type (
	node struct {
		name    string
		next    *node
		inner   *counter // may point at another node's own
		own     counter
		held    any
		byName  map[string][]celsius
		when    time.Time
		number  *big.Int
		bytes   [3]byte
		scratch func() `saved:"-"`
	}
	counter struct{ n int } //nolint:unused // the codec reads it
	celsius struct{ degrees float64 }
)

func types() *graph.Types {
	ts := new(graph.Types)
	ts.Name(reflect.TypeFor[celsius](), "celsius")
	graph.Pin[counter](ts)
	graph.Convert(ts, func(c *celsius) (float64, error) { return c.degrees, nil }, func(degrees float64) (celsius, error) { return celsius{degrees}, nil })
	return ts
}

func ring() *node {
	first := &node{name: "\xff", held: celsius{1}, byName: map[string][]celsius{"a": {{2}}}, when: time.Unix(3, 4).UTC(), number: big.NewInt(-5), bytes: [3]byte{6}}
	first.next = &node{next: first, held: &celsius{7}}
	first.inner, first.next.inner = &first.next.own, &first.own
	return first
}

func TestSharingCyclesAndInnerPointersSurvive(t *testing.T) {
	given := ring()
	given.scratch = func() {}
	data, err := graph.Marshal(types(), &given)
	require.NoError(t, err)
	var got *node
	require.NoError(t, graph.Unmarshal(types(), data, &got))
	assert.Equal(t, ring(), got)
	assert.Same(t, got, got.next.next)
	assert.Same(t, &got.next.own, got.inner)
	assert.Same(t, &got.own, got.next.inner)
}

func TestFieldsAreFoundByName(t *testing.T) {
	data, err := graph.Marshal(nil, &struct{ a, b int }{1, 2})
	require.NoError(t, err)
	var later struct {
		added   string
		renamed int `saved:"b"`
		a       int
	}
	require.NoError(t, graph.Unmarshal(nil, data, &later))
	assert.Equal(t, []any{"", 2, 1}, []any{later.added, later.renamed, later.a})
	require.ErrorContains(t, graph.Unmarshal(nil, data, new(struct{ a int })), `no field "b"`)
	require.ErrorIs(t, graph.Unmarshal(nil, data, new(struct{ a, b string })), graph.ErrMalformed)
}

func TestAValueThatCannotBeWrittenLeavesNoTrace(t *testing.T) {
	shared := &node{name: "shared"}
	var e graph.Encoder
	require.Error(t, e.Write(&node{next: shared, held: make(chan int)}))
	require.NoError(t, e.Write(&shared))
	var got *node
	require.NoError(t, graph.Unmarshal(nil, e.Finish(), &got))
	assert.Equal(t, shared, got)
}

func FuzzUnmarshal(f *testing.F) {
	ts := types()
	seed, err := graph.Marshal(ts, new(ring()))
	require.NoError(f, err)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		var got *node
		if graph.Unmarshal(ts, data, &got) == nil {
			again, err := graph.Marshal(ts, &got)
			require.NoError(t, err)
			require.NoError(t, graph.Unmarshal(ts, again, new(*node)))
		}
	})
}
