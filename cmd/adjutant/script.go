package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/modules/sample"
	"github.com/adjutant/adjutant/parser"
)

// readScript reads a file, or standard input for "-".
func readScript(name string) (string, error) {
	source := os.Stdin
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return "", fmt.Errorf("cannot read the script: %w", err)
		}
		defer file.Close()
		source = file
	}
	// One byte past the limit is enough for the parser to refuse it.
	text, err := io.ReadAll(io.LimitReader(source, parser.MaxSourceBytes+1))
	if err != nil {
		return "", fmt.Errorf("cannot read the script: %w", err)
	}
	return string(text), nil
}

// newInterpreter makes an interpreter with the command's own module.
func newInterpreter(config adjutant.Config) (*adjutant.Interpreter, error) {
	in, err := adjutant.New(config)
	if err != nil {
		return nil, err
	}
	return in, in.Register(sample.Module())
}

func answerAlways(decision ifc.Decision) ifc.DecideFunc {
	return func(context.Context, ifc.Request) ifc.Decision { return decision }
}

// eachScript compiles every script and looks at it, without running any. It ends
// with the status of the first that fails.
func (f *policyFlags) eachScript(names []string, asJSON bool, look func(*adjutant.Interpreter, *adjutant.Program) error) error {
	policy, err := f.load()
	if err != nil {
		return err
	}
	handler := effects.OS(effects.Options{})
	defer handler.Close()
	in, err := newInterpreter(adjutant.Config{Policy: policy, LoadPath: f.LoadPath, Effects: handler, Decide: answerAlways(ifc.Decision{})})
	if err != nil {
		return err
	}
	var first exitStatus
	for _, name := range names {
		var program *adjutant.Program
		source, err := readScript(name)
		if err == nil {
			program, err = in.Compile(name, source)
		}
		if fault := (*adjutant.Error)(nil); errors.As(err, &fault) {
			err = printFaults(name, asJSON, fault)
		} else if err == nil {
			err = look(in, program)
		}
		if status := report(err); first == 0 {
			first = status
		}
	}
	return first
}

// printFaults reports why a script cannot run as it is.
func printFaults(name string, asJSON bool, faults ...*adjutant.Error) error {
	if asJSON {
		if err := printJSONLine(checkReport{File: name, Error: faults[0], Errors: faults}); err != nil {
			return err
		}
		return exitStatus(exitSyntax)
	}
	for _, fault := range faults {
		fmt.Fprint(os.Stderr, fault.Text(useColor(os.Stderr)))
	}
	return exitStatus(exitSyntax)
}
