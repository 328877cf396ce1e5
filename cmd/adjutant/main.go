// Command adjutant runs, assesses and checks Ruby scripts under a policy.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/cmd/internal/cli"
	"github.com/adjutant/adjutant/internal/syntax/diag"
)

// The exit statuses, besides a script's own.
const (
	exitError       = 1
	exitUsage       = 2
	exitSyntax      = 3
	exitRejected    = 4
	exitLimit       = 5
	exitPaused      = 6
	exitInterrupted = 130
)

const description = `Run the Ruby that a model writes, safely.

Examples:

	adjutant run -e 'puts 6 * 7'
	adjutant assess job.rb
	adjutant run --allow-read data --allow-write out job.rb`

// runOnly is all of the grammar that adjutant run needs. Building the rest would be
// a large part of a short script's time.
type runOnly struct {
	Run     runCommand       `cmd:"" help:"Run a script."`
	Version kong.VersionFlag `help:"Print the version."`
}

type commands struct {
	runOnly
	Resume    resumeCommand    `cmd:"" help:"Go on with a run that paused at an ask."`
	Rehearse  rehearseCommand  `cmd:"" help:"Show what a script would do, changing nothing."`
	Apply     applyCommand     `cmd:"" help:"Do exactly what a rehearsal planned."`
	Undo      undoCommand      `cmd:"" help:"Put back the files that apply changed."`
	Assess    assessCommand    `cmd:"" help:"List the risky calls that scripts could make, without running them."`
	Check     checkCommand     `cmd:"" help:"Compile scripts, and name the errors that they are certain to meet."`
	Repl      replCommand      `cmd:"" help:"Run lines of Ruby in one interpreter."`
	MCP       mcpCommand       `cmd:"" name:"mcp" help:"Be an MCP server whose scripts call the tools of other servers."`
	Approvals approvalsCommand `cmd:"" help:"Answer the asks of a gateway whose client cannot ask."`
	Guide     guideCommand     `cmd:"" help:"Print a page for a model's prompt."`
	Policy    policyCommand    `cmd:"" help:"Write, check and explain policies."`
	Audit     auditCommand     `cmd:"" help:"Make keys for audit logs, and read them."`

	Completion cli.Completion `cmd:"" help:"Print a shell's completion script."`
}

// exitStatus ends the process with a status, once the reason has been printed.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	var grammar any = new(commands)
	if len(os.Args) > 1 && os.Args[1] == "run" {
		grammar = new(runOnly)
		tuneCollector(adjutant.DefaultLimits().MaxMemory) // so that none runs during start-up
	}
	command, err := cli.Parse(grammar, "adjutant", description)
	if err == nil {
		err = command.Run()
	}
	os.Exit(int(report(err)))
}

// report prints an error that has not been printed yet, and gives the status for it.
func report(err error) (status exitStatus) {
	if err != nil && !errors.As(err, &status) {
		fmt.Fprintln(os.Stderr, "adjutant:", diag.Escape(strings.TrimPrefix(err.Error(), "adjutant: ")))
		return exitUsage
	}
	return status
}

func printJSONLine(v any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func useColor(w io.Writer) bool { return isTerminal(w) && os.Getenv("NO_COLOR") == "" }
