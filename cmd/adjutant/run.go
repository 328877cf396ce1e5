package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/adjutant/adjutant"
)

type runCommand struct {
	runFlags
	keyFlag
	Journal string `help:"Where to keep the run if it pauses, which --on-ask later makes it do." placeholder:"FILE"`
	scriptArgs
}

// scriptArgs name a script and its arguments.
type scriptArgs struct {
	Eval   *string  `short:"e" help:"Run this code instead of a file." placeholder:"CODE"`
	Script []string `arg:"" optional:"" passthrough:"partial" help:"The script, or - for standard input, and its arguments."`
}

func (r *runCommand) Help() string {
	return `Examples:

	adjutant run -e 'puts 6 * 7'
	adjutant run --allow-read data --allow-write out report.rb 2026
	adjutant run --policy policy.yaml --review --timeout 5s job.rb`
}

func (r *runCommand) Run() error {
	name, source, args, err := r.script()
	if err != nil {
		return err
	}
	file, err := r.sealed(r.Journal, &r.runFlags)
	if err == nil {
		err = file.vacant()
	}
	if err != nil {
		return err
	}
	config := r.config(args)
	config.Journal = r.Journal != ""
	s, err := r.open(config)
	if err != nil {
		return err
	}
	result, err := s.evaluate(name, source)
	if err == nil {
		err = s.keepIfPaused(result, file)
	}
	return s.conclude(result, err)
}

func (f *runFlags) config(args []string) adjutant.Config {
	if f.JSON {
		return adjutant.Config{Args: args, Value: adjutant.ValueAsGo}
	}
	return adjutant.Config{Args: args, Value: adjutant.ValueDropped, BriefResults: true}
}

// conclude ends the session, and reports how its one evaluation went.
func (s *session) conclude(result *adjutant.Result, err error) error {
	if result != nil && errors.Is(err, result.Error) {
		err = nil
	}
	if err = errors.Join(err, s.close()); err != nil {
		return err
	}
	if err := printResult(result, s.flags.JSON); err != nil {
		return err
	}
	return statusOf(result)
}

func (r *scriptArgs) script() (name, source string, args []string, err error) {
	if args = r.Script; len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	switch {
	case r.Eval != nil:
		return "-e", *r.Eval, args, nil
	case len(args) == 0:
		return "", "", nil, errors.New("name a script, or give code with -e")
	}
	source, err = readScript(args[0])
	return args[0], source, args[1:], err
}

// printResult prints the report, or else the error if there is one to explain.
func printResult(result *adjutant.Result, asJSON bool) error {
	if asJSON {
		return result.WriteJSON(os.Stdout)
	}
	if result.Error != nil && result.Error.Code != "exit" && result.Status != adjutant.StatusPaused {
		fmt.Fprint(os.Stderr, result.Error.Text(useColor(os.Stderr)))
	}
	return nil
}

func statusOf(result *adjutant.Result) exitStatus {
	if result.ExitCode != 0 {
		return exitStatus(result.ExitCode)
	}
	if result.Error != nil && result.Error.Code == "gate-failure" { // the policy or the audit log, not the script
		return exitUsage
	}
	return map[adjutant.Status]exitStatus{
		adjutant.StatusError: exitError, adjutant.StatusSyntaxError: exitSyntax, adjutant.StatusRejected: exitRejected,
		adjutant.StatusLimit: exitLimit, adjutant.StatusCancelled: exitInterrupted, adjutant.StatusPaused: exitPaused,
	}[result.Status]
}
