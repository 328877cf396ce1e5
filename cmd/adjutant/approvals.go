package main

import (
	"errors"
	"os"

	"github.com/adjutant/adjutant/internal/approval"
)

type approvalsCommand struct{}

func (*approvalsCommand) Help() string {
	return `It shows the questions of all your gateways whose clients cannot ask, and the whole
of any question that a client shows cut short. Leave it running in a terminal of its own.

Example:

	adjutant approvals`
}

func (*approvalsCommand) Run() error {
	if !isTerminal(os.Stdin) || !isTerminal(os.Stdout) {
		return errors.New("adjutant approvals is for a person, and needs a terminal")
	}
	ctx, stop := interruptible()
	defer stop()
	return approval.Attend(ctx, os.Stdin, os.Stdout)
}
