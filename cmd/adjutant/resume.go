package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/syntax/diag"
)

type resumeCommand struct {
	runFlags
	keyFlag
	Answer  string `help:"Answer the ask that paused the run: allow or reject. Otherwise --on-ask does, whose default here is later when there is no terminal." enum:",allow,reject" default:"" placeholder:"HOW"`
	Journal string `arg:"" help:"The journal, from adjutant run --journal."`
}

func (r *resumeCommand) Help() string {
	return `Give the policy and grants again. If they have changed, the calls that are
still to come must pass the new ones. Example:

	adjutant run --policy policy.yaml --on-ask later --journal job.journal job.rb
	adjutant resume --policy policy.yaml --answer allow job.journal`
}

func (r *resumeCommand) Run() error {
	if err := r.noReview(); err != nil {
		return err
	}
	file, err := r.sealed(r.Journal, &r.runFlags)
	if err != nil {
		return err
	}
	if r.OnAsk == "" && (!isTerminal(os.Stdin) || !isTerminal(os.Stderr)) {
		r.OnAsk = "later"
	}
	config := adjutant.Config{Journal: true}
	if r.Answer != "" {
		answers := map[string]ifc.Answer{"allow": ifc.Once, "reject": ifc.Deny}
		config.Decide = answerAlways(ifc.Decision{Answer: answers[r.Answer], By: "--answer " + r.Answer})
	}
	s, err := r.open(config)
	if err != nil {
		return err
	}
	if err := file.claim(); err != nil {
		return s.conclude(nil, err)
	}
	result, err := s.resume(file)
	if result == nil { // the journal stays, and is refused next time if it has been spent
		s.handler = nil
		return s.conclude(nil, refused(errors.Join(err, os.Rename(file.claimed(), file.name))))
	}
	return s.conclude(result, errors.Join(s.keepIfPaused(result, file), os.Remove(file.claimed())))
}

func (f sealedFile) claim() error {
	if _, err := os.Lstat(f.claimed()); err == nil {
		return fmt.Errorf("%s is being resumed, or a process ended while resuming it: see what was done before you remove %s", f.name, f.claimed())
	}
	info, err := os.Stat(f.name)
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a file", f.name)
	} else if err == nil {
		err = os.Rename(f.name, f.claimed())
	}
	if err != nil {
		return fmt.Errorf("cannot read the journal, which is removed once its run ends: %w", err)
	}
	return nil
}

func readJournal(name string, key []byte) (*adjutant.Journal, error) {
	sealed, err := readAtMost(name, maxSealedBytes)
	if err != nil {
		return nil, err
	}
	return adjutant.OpenJournal(sealed, key)
}

// restore starts the session from a journal, if there is one yet.
func (s *session) restore(file sealedFile) error {
	if file.name == "" {
		return nil
	}
	journal, err := readJournal(file.name, file.key)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return file.vacant()
	case err != nil:
		return err
	case journal.Paused():
		return fmt.Errorf("%s holds a paused run: go on with adjutant resume", file.name)
	}
	ctx, stop := interruptible()
	defer stop()
	return s.Restore(ctx, journal)
}

func (s *session) keep(file sealedFile) error {
	journal, err := s.Journal()
	if err != nil {
		return err
	}
	return file.save(journal.Seal)
}

func (s *session) resume(file sealedFile) (*adjutant.Result, error) {
	journal, err := readJournal(file.claimed(), file.key)
	if err != nil {
		return nil, err
	}
	ctx, stop := interruptible()
	defer stop()
	return s.Resume(ctx, journal)
}

func (s *session) keepIfPaused(result *adjutant.Result, file sealedFile) error {
	if result.Status != adjutant.StatusPaused {
		return nil
	}
	err := s.keep(file)
	if err == nil {
		s.handler = nil
		fmt.Fprintln(os.Stderr, "Paused. Go on with the same policy and grants: adjutant resume --answer allow|reject", diag.Escape(file.name))
	}
	return err
}

// refused gives the status of a rejection to a journal or plan that does not hold.
func refused(err error) error {
	if slices.ContainsFunc([]error{
		adjutant.ErrDiverged, adjutant.ErrTampered, adjutant.ErrIncomplete, adjutant.ErrPlanFails, adjutant.ErrSpent, adjutant.ErrNotApplied,
	}, func(refusal error) bool { return errors.Is(err, refusal) }) {
		_ = report(err)
		return exitStatus(exitRejected)
	}
	return err
}

func (f *runFlags) noReview() error {
	if f.Review || f.MaxSeverity != nil {
		return errors.New("--review and --max-severity judge a script before it starts: give them to run or rehearse")
	}
	return nil
}
