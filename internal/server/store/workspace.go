package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/adjutant/adjutant/vm/effect"
)

// FileChange is one step of the list that a workspace is stored as.
type FileChange struct {
	Time time.Time     `json:"time"`
	Op   effect.FileOp `json:"op"`
}

// FileChanges are steps to add to a workspace's list. They are stored as one encrypted row.
type FileChanges struct {
	List []FileChange
	// Whole says that they take the place of all the earlier ones.
	Whole bool
	// Discards says that they remove or overwrite data, which stays in the list until that is rewritten.
	Discards bool
}

// A FileReader visits the changes that make a workspace, in order.
type FileReader func(visit func(FileChange) error) error

// Workspace returns the reader of an agent's workspace.
func (s *Store) Workspace(ctx context.Context, agent string) FileReader {
	return s.read(ctx).workspace(agent)
}

// filesPlace ties a row's ciphertext to its place, so that it cannot be moved to another.
func filesPlace(agent string, seq int64) []byte { return []byte(agent + " " + decimal(seq)) }

func (t *tx) workspace(agent string) FileReader {
	return func(visit func(FileChange) error) error {
		var seq int64
		var sealed []byte
		return t.each(`SELECT seq, data FROM files WHERE agent = $1 ORDER BY seq`, args{agent}, args{&seq, &sealed}, func() error {
			plain, err := t.store.fileCipher.Open(nil, nil, sealed, filesPlace(agent, seq))
			if err != nil {
				return Refuse(Conflict, "the agent's stored workspace was altered: restore it from a backup, or remove the agent")
			}
			var changes []FileChange
			err = json.Unmarshal(plain, &changes)
			for i := 0; err == nil && i < len(changes); i++ {
				err = visit(changes[i])
			}
			return err
		})
	}
}

// EditFiles lets an owner change an idle agent's workspace.
func (s *Store) EditFiles(ctx context.Context, owner, agent string, edit func(FileReader) (FileChanges, error)) error {
	_, err := s.changeIdle(ctx, owner, agent, func(t *tx, a *Agent) error {
		a.private.Used = now().UnixMicro()
		return t.editFiles(agent, edit)
	})
	return err
}

// TidyFiles is [Store.EditFiles] for the server's own rewriting of a list, which is not a use of the agent.
func (s *Store) TidyFiles(ctx context.Context, agent Ref, edit func(FileReader) (FileChanges, error)) error {
	_, err := s.changeIdle(ctx, agent.Owner, agent.ID, func(t *tx, _ *Agent) error { return t.editFiles(agent.ID, edit) })
	s.erased.Store(true)
	return err
}

// Untidy lists the agents whose stored workspaces hold data that was removed or overwritten.
func (s *Store) Untidy(ctx context.Context) ([]Ref, error) {
	return s.refs(ctx, `SELECT owner, id FROM agents WHERE id IN (SELECT agent FROM files WHERE discards = 1)`)
}

func (t *tx) editFiles(agent string, edit func(FileReader) (FileChanges, error)) error {
	changes, err := edit(t.workspace(agent))
	if err != nil {
		return err
	}
	return t.changeFiles(agent, changes)
}

func (t *tx) changeFiles(agent string, changes FileChanges) (err error) {
	var last int64
	if changes.Whole {
		err = t.exec(`DELETE FROM files WHERE agent = $1`, agent)
	} else if len(changes.List) > 0 {
		err = t.scan(`SELECT COALESCE(MAX(seq), 0) FROM files WHERE agent = $1`, args{agent}, &last)
	}
	if err != nil || len(changes.List) == 0 {
		return err
	}
	var discards int64
	if changes.Discards {
		discards = 1
	}
	sealed := t.store.fileCipher.Seal(nil, nil, []byte(encode(changes.List)), filesPlace(agent, last+1))
	return t.exec(`INSERT INTO files (agent, seq, discards, data) VALUES ($1, $2, $3, $4)`, agent, last+1, discards, sealed)
}
