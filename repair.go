package adjutant

import (
	"context"
	"strings"
)

// repair sees to it that an evaluation which has failed does not spoil the next, and
// says in its result what that has cost. It returns what [Interpreter.Run] does.
func (in *Interpreter) repair(ctx context.Context, result *Result) (*Result, error) {
	var note string
	switch e := result.Error; {
	case result.Status == StatusPaused:
	case in.rt.Gate.Unreleased() && in.conversation != nil:
		// If it cannot be undone, the gate holds every later result, as it does without a journal.
		if in.conversation.Undo(ctx) == nil {
			note = "Variables and definitions are as they were before this script."
		}
	case e != nil && e.Code == "memory-limit":
		note = in.makeRoom(ctx, result.Withheld)
	}
	if e := result.Error; e != nil && note != "" {
		e.Hint = strings.TrimSpace(e.Hint + " " + note)
	}
	return result, result.err()
}

// maxCleared bounds the variables that are cleared one by one, since each costs a walk of the heap.
const maxCleared = 8

// makeRoom frees what filled the memory, by the least drastic means that is enough, and
// returns what the script's author must be told. Which variables those were can
// depend on what is withheld.
func (in *Interpreter) makeRoom(ctx context.Context, withheld bool) string {
	limit := in.limits.MaxMemory
	var cleared []string
	room := in.rt.HasRoom(limit)
	for !room && len(cleared) < maxCleared {
		i := in.rt.ClearLargestLocal(limit)
		if i < 0 {
			break
		}
		cleared, room = append(cleared, in.locals[i]), in.rt.HasRoom(limit)
	}
	var notes []string
	if !room && in.conversation != nil && in.conversation.Undo(ctx) == nil {
		notes, room = []string{"To make room, variables and definitions are as they were before this script."}, in.rt.HasRoom(limit)
	} else if len(cleared) > 0 {
		notes = []string{"To make room, these variables were set to nil: " + strings.Join(cleared, ", ") + "."}
	}
	in.rt.Cramped = !room
	switch {
	case withheld:
		return "To make room, variables may have been set to nil or back to how they were."
	case !room:
		notes = append(notes, "Memory is still nearly full: set the variables that you no longer need to nil.")
	}
	return strings.Join(notes, " ")
}
