package worker

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/adjutant/adjutant"
)

const stateVersion = 2

// state is an interpreter as the server stores it: one line of JSON, and then the journal.
type state struct {
	Version int `json:"version"`
	// Journal is in the JSON only in version 1.
	Journal []byte `json:"journal,omitempty"`
	// Modules are the actions and tools that the interpreter has loaded, in order.
	Modules []revision `json:"modules"`
}

func readState(stored []byte) (*state, error) {
	saved := new(state)
	line, journal, _ := bytes.Cut(stored, []byte("\n"))
	if err := json.Unmarshal(line, saved); err != nil || saved.Version < 1 || saved.Version > stateVersion {
		return nil, fmt.Errorf("the interpreter is not stored in a version up to %d", stateVersion)
	}
	if saved.Version > 1 {
		saved.Journal = journal
	}
	return saved, nil
}

// save returns the interpreter as it is now.
func (s *session) save() ([]byte, error) {
	journal, err := s.in.Journal()
	if err != nil {
		return nil, err
	}
	sealed, err := journal.Seal(nil) // the server encrypts it, with a key that no worker has
	if err != nil {
		return nil, err
	}
	line, err := json.Marshal(state{Version: stateVersion, Modules: s.modules.revisions})
	if len(line)+len(sealed) > MaxState {
		return nil, fmt.Errorf("they take more than %d MiB to store", MaxState>>20)
	}
	return bytes.Join([][]byte{line, sealed}, []byte("\n")), err
}

// failUnkept makes a result say that the interpreter could not be stored, however its script ended.
func failUnkept(result *adjutant.Result, reason error) {
	const hint = "Variables and definitions are as they were before this script, and its effects stay done. Keep large data in files."
	if e := result.Error; e != nil && result.Status != adjutant.StatusPaused {
		e.Hint = fmt.Sprintf("This script's variables could not be kept, because %v. %s", reason, hint)
		return
	}
	message := fmt.Sprintf("the script's variables could not be kept, because %v", reason)
	if result.Status == adjutant.StatusPaused {
		message = fmt.Sprintf("the script could not wait for an approval: its variables and what it had read could not be kept, because %v", reason)
	}
	result.Status = adjutant.StatusLimit
	result.Error = &adjutant.Error{Code: "state-limit", Class: "LimitError", Message: message, Hint: hint, Backtrace: []string{}}
}

// restore makes the interpreter of a job that is not a resumption. If the agent's cannot
// be restored, it makes a new one, and says so in the timeline and in the result.
func (s *session) restore(ctx context.Context) error {
	job := s.job
	err := s.restoreAgents(ctx)
	if err == nil {
		return nil
	}
	if _, err := s.open(job.Policy, nil); err != nil {
		return err
	}
	job.Control = append(job.Control, job.Written...)
	s.loss = "warning: the variables and definitions of earlier scripts could not be restored, and are gone\n"
	_ = s.parent.ask(ctx, &Request{Note: "The agent's earlier variables could not be restored: " + err.Error()}, nil) // a failure kills this worker
	return nil
}

func (s *session) restoreAgents(ctx context.Context) error {
	job := s.job
	var migrated *adjutant.Journal
	if saved, err := readState(job.State); err == nil && saved.Version == 1 && job.StatePolicy != "" {
		// That version is replayed, which takes the policy that it was made under.
		first, err := s.open(job.StatePolicy, job.State)
		if err == nil {
			err = s.in.Restore(ctx, first)
		}
		if err == nil {
			migrated, err = s.in.Journal()
		}
		if err != nil {
			return err
		}
	}
	journal, err := s.open(job.Policy, job.State)
	if err != nil || journal == nil {
		return err
	}
	return s.in.Restore(ctx, cmp.Or(migrated, journal))
}
