package store

import (
	"context"
	"time"

	"github.com/adjutant/adjutant/vm/effect"
)

// FileChange is one step of the list that a workspace is stored as.
type FileChange struct {
	Time time.Time     `json:"time"`
	Op   effect.FileOp `json:"op"`
}

// Workspace visits the changes that make an agent's workspace, in order.
func (s *Store) Workspace(ctx context.Context, agent string, visit func(FileChange) error) error {
	return s.read(ctx).workspace(agent, visit)
}

func (t *tx) workspace(agent string, visit func(FileChange) error) error {
	var change FileChange
	return t.each(`SELECT body FROM workspaces WHERE agent = $1 ORDER BY seq`, args{agent}, args{stored{&change}}, func() error {
		next := change
		change = FileChange{}
		return visit(next)
	})
}

// ChangeFiles stores changes that a live run has made to its workspace. With whole,
// they take the place of all the earlier ones.
func (s *Store) ChangeFiles(ctx context.Context, ref Ref, labels Labels, changes []FileChange, whole bool) error {
	_, err := s.changeLive(ctx, ref, labels, func(c *runChange) error { return c.changeFiles(c.Agent, changes, whole) })
	return err
}

// EditFiles lets an owner change an idle agent's workspace. Edit is given a way
// to read it, and answers as ChangeFiles is called.
func (s *Store) EditFiles(ctx context.Context, owner, agent string, edit func(read func(func(FileChange) error) error) (changes []FileChange, whole bool, err error)) error {
	_, err := s.changeIdle(ctx, owner, agent, func(t *tx, _ *Agent) error {
		changes, whole, err := edit(func(visit func(FileChange) error) error { return t.workspace(agent, visit) })
		if err != nil {
			return err
		}
		return t.changeFiles(agent, changes, whole)
	})
	return err
}

func (t *tx) changeFiles(agent string, changes []FileChange, whole bool) error {
	if whole {
		if err := t.exec(`DELETE FROM workspaces WHERE agent = $1`, agent); err != nil {
			return err
		}
	}
	var seq int64
	if err := t.scan(`SELECT COALESCE(MAX(seq), 0) FROM workspaces WHERE agent = $1`, args{agent}, &seq); err != nil {
		return err
	}
	for _, change := range changes {
		seq++
		if err := t.exec(`INSERT INTO workspaces (agent, seq, body) VALUES ($1, $2, $3)`, agent, seq, encode(change)); err != nil {
			return err
		}
	}
	return nil
}
