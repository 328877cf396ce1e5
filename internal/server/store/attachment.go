package store

import (
	"context"
	"errors"
)

// The large parts of runs and agents, which stay out of their busy rows.
const (
	codeName       = "code"
	assessmentName = "assessment"
	resultName     = "result"
	// stateName is an interpreter: an agent's between runs, or a waiting run's.
	stateName = "state"
)

func (t *tx) attach(parent, name string, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	return t.exec(`INSERT INTO attachments (parent, name, data) VALUES ($1, $2, $3) ON CONFLICT (parent, name) DO UPDATE SET data = excluded.data`, parent, name, data)
}

func (t *tx) detach(parent, name string) error {
	return t.exec(`DELETE FROM attachments WHERE parent = $1 AND name = $2`, parent, name)
}

// attachment returns nil for one that is missing.
func (t *tx) attachment(parent, name string) (data []byte, err error) {
	err = t.scan(`SELECT data FROM attachments WHERE parent = $1 AND name = $2`, args{parent, name}, &data)
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	return data, err
}

// saveState encrypts an interpreter, which holds what its scripts have read.
func (t *tx) saveState(parent string, state []byte) error {
	return t.attach(parent, stateName, t.store.stateCipher.Seal(nil, nil, state, []byte(parent)))
}

// State returns the interpreter of an agent or of a waiting run, or nil if it has none.
func (s *Store) State(ctx context.Context, id string) ([]byte, error) {
	sealed, err := s.read(ctx).attachment(id, stateName)
	if sealed == nil {
		return nil, err
	}
	state, err := s.stateCipher.Open(nil, nil, sealed, []byte(id))
	if err != nil {
		return nil, Refuse(Conflict, "the agent's stored interpreter was altered: reset the agent")
	}
	return state, nil
}
