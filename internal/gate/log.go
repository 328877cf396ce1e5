package gate

import (
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/adjutant/adjutant/ifc"
)

func (g *Gate) record(event ifc.Event) error {
	if g.config.Recorder == nil {
		return nil
	}
	m := g.memory()
	if event.Type == ifc.StartEvent {
		m.runID = rand.Text()
	}
	event.Run = m.runID
	if err := g.callRecorder(event); err != nil {
		g.err = fmt.Errorf("the audit log cannot be written, so nothing risky may be done: %w", err)
		return g.err
	}
	return nil
}

func (g *Gate) callRecorder(event ifc.Event) (err error) {
	defer func() {
		if recover() != nil { // its value may hold labelled data
			err = errors.New("the recorder panicked")
		}
	}()
	return g.config.Recorder.Record(event)
}
