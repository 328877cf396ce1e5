package gate

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/risk"
)

func TestLabelsBehaveAsSets(t *testing.T) {
	var ls Labels
	random := rand.New(rand.NewPCG(1, 2))
	labels, models := []Label{0}, []map[string]bool{{}}
	for i := range 70 {
		origin := fmt.Sprint(i % 50) // some origins enter at two sites
		labels = append(labels, ls.Of(ifc.Provenance{Kind: ifc.File, Origin: origin, Sensitivity: ifc.High}, ifc.Site{Line: i}))
		models = append(models, map[string]bool{origin: true})
	}
	origins := func(l Label) map[string]bool {
		all := map[string]bool{}
		for _, p := range ls.Provenances(l) {
			require.False(t, all[p.Origin], "an origin is listed twice")
			all[p.Origin] = true
		}
		return all
	}
	for range 1500 {
		i, j := random.IntN(len(labels)), random.IntN(len(labels))
		union, difference := maps.Clone(models[i]), maps.Clone(models[i])
		maps.Copy(union, models[j])
		maps.DeleteFunc(difference, func(origin string, _ bool) bool { return models[j][origin] })

		joined := ls.Join(labels[i], labels[j])
		require.Equal(t, union, origins(joined))
		require.Equal(t, joined, ls.t.union(labels[j], labels[i]))
		require.Equal(t, joined, ls.Join(joined, labels[j]))
		require.Equal(t, len(union) == len(models[i]), ls.Covers(labels[i], labels[j]))
		require.Equal(t, difference, origins(ls.Without(labels[i], labels[j])))
		labels, models = append(labels, joined), append(models, union)
	}
}

func TestUnlabelledDataAllocatesNothing(t *testing.T) {
	var ls Labels
	assert.Zero(t, ls.Of(ifc.Provenance{Kind: ifc.File, Origin: "/a", Sensitivity: ifc.None}, ifc.Site{}))
	assert.Zero(t, ls.Join(0, 0))
	assert.True(t, ls.Covers(0, 0))
	assert.Empty(t, ls.Provenances(0))
	assert.Zero(t, ls.Bytes())
}

func TestAccumulatingOriginsIsNotQuadratic(t *testing.T) {
	const origins = 20_000
	var ls Labels
	var all Label
	for i := range origins {
		all = ls.Join(all, ls.Of(ifc.Provenance{Kind: ifc.File, Origin: fmt.Sprint(i), Sensitivity: ifc.Elevated}, ifc.Site{}))
	}
	assert.Len(t, ls.Provenances(all), origins)
	assert.Less(t, ls.Bytes(), origins*1000)
}

func TestExhaustedLabelsFailClosed(t *testing.T) {
	for rules, want := range map[string]ifc.Action{
		`[{origin: {kind: Host}, action: Allow}, {sensitivity: Elevated, action: Allow}]`:                       ifc.Reject,
		`[{origin: {kind: Host}, action: Ask}, {origin: {kind: Env}, action: Reject}, {action: Allow}]`:         ifc.Reject,
		`[{origin: {kind: Host}, action: Allow}, {origin: {kind: Env}, action: Ask}, {action: Allow}]`:          ifc.Ask,
		`[{sensitivity: High, action: Allow, release: true}, {origin: {kind: Env}, via: control, action: Ask}]`: ifc.Allow,
	} {
		f := newFixture(t, "extends: none\nrisk_flow_rules: "+rules)
		a, b := f.label(ifc.Host, "a", ifc.Elevated), f.label(ifc.Host, "b", ifc.Elevated)
		nodes := f.labels.t.nodes
		f.labels.t.nodes = slices.Grow(nodes, MaxLabels)[:topLabel]

		top := f.labels.Join(a, b)
		require.Equal(t, []ifc.Provenance{topProvenance}, f.labels.Provenances(top))
		assert.Equal(t, top, f.label(ifc.Host, "c", ifc.Elevated))
		assert.True(t, f.labels.Covers(top, a))
		assert.False(t, f.labels.Covers(a, top))

		verdict, err := f.check("send", risk.NetworkEgress, ifc.Subject{}, top)
		assert.Equal(t, want, f.last().Action, rules)
		if err == nil {
			assert.Equal(t, top, verdict.Result, "the top label is never released")
		}
	}
}

func BenchmarkJoin(b *testing.B) {
	var ls Labels
	x, y := ls.Of(ifc.Provenance{Kind: ifc.File, Origin: "/x", Sensitivity: ifc.High}, ifc.Site{}), ls.Of(ifc.Provenance{Kind: ifc.File, Origin: "/y", Sensitivity: ifc.High}, ifc.Site{})
	for b.Loop() {
		ls.Join(x, y)
	}
}
