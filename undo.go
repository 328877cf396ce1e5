package adjutant

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/state/transaction"
	"github.com/adjutant/adjutant/internal/userdir"
	"github.com/adjutant/adjutant/risk"
)

// The errors of plans and journals that have been used.
var (
	// ErrSpent says that a plan has been applied, or a journal resumed, or is being so now.
	ErrSpent = transaction.ErrSpent
	// ErrNotApplied says that there is nothing to undo.
	ErrNotApplied = transaction.ErrNotApplied
)

// Undone describes a run whose files have been put back.
type Undone struct {
	Script string `json:"script"`
	// Calls names those that it had begun and that cannot be undone.
	Calls []string `json:"calls,omitempty"`
	// Found, if set, is a folder with copies of the files that may have been
	// changed after the run's process died.
	Found string `json:"found,omitempty"`
}

func undone(r transaction.Recovery) Undone { return Undone{r.Name, r.Calls, r.Found} }

// transactions returns the store that outlasts the process. Its folder is empty if there is none.
func (c Config) transactions() (transaction.Store, error) {
	store, dir := transaction.Store{World: c.Effects}, c.StateDir
	if dir == "" && transaction.Local(c.Effects) {
		var err error
		if dir, err = userdir.State(); err != nil {
			return store, fmt.Errorf("there is no folder in which to remember plans and journals (%w): set XDG_STATE_HOME", err)
		}
	}
	if dir != "" {
		store.Dir = filepath.Join(dir, "transactions")
	}
	return store, nil
}

// protectedPolicy keeps scripts out of the folders that hold saved files, labels and keys.
func (c Config) protectedPolicy() (*ifc.Policy, error) {
	var dirs []string
	if transaction.Local(c.Effects) {
		dirs = userdir.All()
	}
	if c.StateDir != "" {
		dirs = append(dirs, c.StateDir)
	}
	if len(dirs) == 0 {
		return c.Policy, nil
	}
	return c.Policy.WithProtected(ifc.NoAccess, dirs...)
}

// Recover puts back the files of every [Interpreter.Apply] or [Interpreter.Resume]
// whose process died halfway. It needs only the Effects and StateDir of config. Those
// two methods begin with it, so call it at start-up, and to learn what it found.
func Recover(config Config) (all []Undone, err error) {
	store, _ := config.transactions() // with no folder, nothing was begun
	if store.Dir == "" {
		return nil, nil
	}
	recovered, err := store.Recover()
	for _, r := range recovered {
		all = append(all, undone(r))
	}
	return all, err
}

// Undo puts back the files that applying a plan changed, in any process, for 14 days.
// If one has changed since, it changes none, and the error is [ErrDiverged]. The
// policy must grant writing or deleting each. Variables stay as they are.
func (in *Interpreter) Undo(plan *Plan) (Undone, error) {
	if err := in.acquire(); err != nil {
		return Undone{}, err
	}
	defer in.release()
	recovery, err := in.undo(plan)
	if changed, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(err, transaction.ErrChanged) {
		err = fmt.Errorf("%w: %s has changed since the plan was applied", ErrDiverged, plan.nameOf(changed.Path))
	}
	if err != nil {
		return Undone{}, fmt.Errorf("adjutant: the plan was not undone: %w", err)
	}
	return undone(*recovery), nil
}

func (in *Interpreter) undo(plan *Plan) (*transaction.Recovery, error) {
	store, err := in.config.transactions()
	if err != nil || store.Dir == "" || plan.record.Turn == nil {
		return nil, cmp.Or(err, ErrNotApplied)
	}
	policy, run := in.config.Policy, rand.Text()
	log := func(event ifc.Event) error {
		if in.config.Audit == nil {
			return nil
		}
		event.Run = run
		return in.config.Audit.Record(event)
	}
	if err := log(ifc.Event{Type: ifc.StartEvent, Script: "undo of " + plan.Script, PolicyDigest: policy.Digest()}); err != nil {
		return nil, err
	}
	recovery, err := store.Undo(plan.record.Turn.ID, func(path string) error {
		file := ifc.Subject{Kind: ifc.File, Name: path}
		if policy.Protects(risk.WritesFiles, file) || !policy.Granted(risk.WritesFiles, file) && !policy.Granted(risk.DeletesFiles, file) {
			return fmt.Errorf("%w: the grants do not cover %s; give those that the plan was applied with", ErrDiverged, plan.nameOf(path))
		}
		return nil
	})
	status := StatusOK
	if err != nil {
		status = StatusRejected
	}
	return recovery, errors.Join(err, log(ifc.Event{Type: ifc.EndEvent, Status: string(status)}))
}
