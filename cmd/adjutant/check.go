package main

import (
	"fmt"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/internal/syntax/diag"
)

type checkCommand struct {
	policyFlags
	JSON     bool     `help:"Print one line of JSON for each script."`
	Bytecode bool     `help:"Print the compiled instructions too."`
	Scripts  []string `arg:"" name:"script" help:"The scripts, or - for standard input."`
}

// checkReport is one line of check --json. Error is the first of Errors.
type checkReport struct {
	File     string            `json:"file"`
	OK       bool              `json:"ok"`
	Error    *adjutant.Error   `json:"error"`
	Errors   []*adjutant.Error `json:"errors"`
	Bytecode string            `json:"bytecode,omitempty"`
}

func (c *checkCommand) Help() string {
	return `Examples:

	adjutant check job.rb
	adjutant check --json scripts/*.rb`
}

func (c *checkCommand) Run() error { return c.eachScript(c.Scripts, c.JSON, c.check) }

func (c *checkCommand) check(in *adjutant.Interpreter, program *adjutant.Program) error {
	faults, err := in.Check(program)
	if err != nil {
		return err
	}
	if len(faults) > 0 {
		return printFaults(program.Name(), c.JSON, faults...)
	}
	result := checkReport{File: program.Name(), OK: true, Errors: []*adjutant.Error{}}
	if c.Bytecode {
		result.Bytecode = program.Disassemble()
	}
	if c.JSON {
		return printJSONLine(result)
	}
	_, err = fmt.Printf("%s%s: ok\n", result.Bytecode, diag.Escape(result.File))
	return err
}
