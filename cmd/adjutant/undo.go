package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/internal/syntax/diag"
	"github.com/adjutant/adjutant/modules/effects"
)

type undoCommand struct{ applyCommand }

func (u *undoCommand) Help() string {
	return "Give the flags that apply had. Nothing is done if one of the files has changed since."
}

func (u *undoCommand) Run() error {
	u.recovers = true
	s, plan, err := u.openPlan()
	if err != nil {
		return err
	}
	undone, err := s.Undo(plan)
	if err = errors.Join(refused(err), s.close()); err != nil {
		return err
	}
	if u.JSON {
		return printJSONLine(undone)
	}
	tellUndone("The files that "+undone.Script+" changed are as they were.", undone)
	return nil
}

// recoverFiles finishes what a process that died has left, before a script can see it.
func recoverFiles() {
	all, err := adjutant.Recover(adjutant.Config{Effects: effects.OS(effects.Options{})})
	for _, undone := range all {
		tellUndone("An earlier process died while running "+undone.Script+". The files that it changed are as they were.", undone)
	}
	if err != nil {
		_ = report(err)
	}
}

func tellUndone(text string, undone adjutant.Undone) {
	if len(undone.Calls) > 0 {
		text += " These calls cannot be undone: " + strings.Join(undone.Calls, ", ") + "."
	}
	if undone.Found != "" {
		text += " Some files may have been edited since, and copies of those are in " + undone.Found + "."
	}
	fmt.Fprintln(os.Stderr, diag.Escape(text))
}
