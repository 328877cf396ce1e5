package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
)

type runCommand struct {
	policyFlags
	limitFlags
	Eval   *string  `short:"e" help:"Run this code instead of a file." placeholder:"CODE"`
	JSON   bool     `help:"Print one report in place of the script's output."`
	Script []string `arg:"" optional:"" passthrough:"partial" help:"The script, or - for standard input, and its arguments."`
}

func (r *runCommand) Run() error {
	if r.Eval == nil && len(r.Script) == 0 {
		return errors.New("name a script, or give code with -e")
	}
	policy, err := r.load()
	if err != nil {
		return err
	}
	stdout := bufio.NewWriter(os.Stdout)
	defer stdout.Flush()
	options := effects.Options{Stdin: os.Stdin, Stdout: stdout, Stderr: os.Stderr}
	config := adjutant.Config{Policy: policy, Limits: r.limits(), Args: r.Script, Value: adjutant.ValueDropped}
	config.Decide = func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} }
	if r.JSON {
		options.Stdout, options.Stderr, config.Value = nil, nil, adjutant.ValueAsGo
	}
	if r.Eval == nil {
		config.Args = r.Script[1:]
	}
	handler := effects.OS(options)
	defer handler.Close()
	config.Effects = handler
	in, err := adjutant.New(config)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	result, err := r.evaluate(ctx, in)
	switch {
	case result == nil:
		return err
	case r.JSON:
		if err := json.NewEncoder(stdout).Encode(result); err != nil {
			return err
		}
	case result.Error != nil && result.Error.Code != "exit":
		stdout.Flush()
		fmt.Fprint(os.Stderr, result.Error.Text(useColor(os.Stderr)))
	}
	return statusOf(result)
}

func (r *runCommand) evaluate(ctx context.Context, in *adjutant.Interpreter) (*adjutant.Result, error) {
	if r.Eval != nil {
		return in.Eval(ctx, "-e", *r.Eval)
	}
	if r.Script[0] == "-" {
		return in.EvalReader(ctx, "-", os.Stdin)
	}
	file, err := os.Open(r.Script[0])
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return in.EvalReader(ctx, r.Script[0], file)
}

func statusOf(result *adjutant.Result) exitStatus {
	if result.ExitCode != 0 {
		return exitStatus(result.ExitCode)
	}
	return map[adjutant.Status]exitStatus{
		adjutant.StatusError: exitError, adjutant.StatusSyntaxError: exitSyntax, adjutant.StatusRejected: exitRejected,
		adjutant.StatusLimit: exitLimit, adjutant.StatusCancelled: exitInterrupted,
	}[result.Status]
}
