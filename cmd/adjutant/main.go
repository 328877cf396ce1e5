// Command adjutant runs, assesses and checks Ruby scripts under a policy.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/alecthomas/kong"
	"golang.org/x/term"
)

// The exit statuses, besides a script's own.
const (
	exitError       = 1
	exitUsage       = 2
	exitSyntax      = 3
	exitRejected    = 4
	exitLimit       = 5
	exitInterrupted = 130
)

type commands struct {
	Run    runCommand    `cmd:"" help:"Run a script."`
	Assess assessCommand `cmd:"" help:"List the risky calls that scripts could make, without running them."`
}

// exitStatus ends the process with a status, once the reason has been printed.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	cli := kong.Must(new(commands), kong.Name("adjutant"), kong.Description("Run the Ruby that a model writes, safely."))
	command, err := cli.Parse(os.Args[1:])
	if err == nil {
		err = command.Run()
	}
	if status := exitStatus(0); errors.As(err, &status) {
		os.Exit(int(status))
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "adjutant:", err)
		os.Exit(exitUsage)
	}
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func useColor(w io.Writer) bool { return isTerminal(w) && os.Getenv("NO_COLOR") == "" }
