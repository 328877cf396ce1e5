package effects

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/adjutant/adjutant/vm/effect"
)

func (m *Memory) keepLabel(name string, label []byte) {
	if m.labels == nil {
		m.labels = map[string]json.RawMessage{}
	}
	m.labels[name] = slices.Clone(label)
}

// keptLabels returns the labels of the files that still exist, over those of the base.
func (m *Memory) keptLabels() ([]byte, error) {
	labels := map[string]json.RawMessage{}
	if m.base != nil {
		below, err := m.base.File(context.Background(), effect.FileOp{Op: effect.Labels})
		if err != nil {
			return nil, err
		}
		_ = json.Unmarshal(below.Data, &labels) // a base that keeps none says nothing
	}
	for name, label := range m.labels {
		delete(labels, name)
		if _, err := m.file(effect.FileOp{Op: effect.Stat, Path: name}); len(label) > 0 && effect.CodeOf(err) != effect.ENOENT {
			labels[name] = label
		}
	}
	return json.Marshal(labels)
}
