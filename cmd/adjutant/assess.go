package main

import (
	"fmt"
	"os"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/internal/review"
	"github.com/adjutant/adjutant/risk"
)

type assessCommand struct {
	policyFlags
	JSON        bool           `help:"Print one line of JSON for each script."`
	MaxSeverity *risk.Severity `help:"Exit with status 4 if a finding is worse than info, warning or error." placeholder:"SEVERITY"`
	Scripts     []string       `arg:"" name:"script" help:"The scripts, or - for standard input."`
}

// Run assesses every script, and ends with the status of the first that fails.
func (c *assessCommand) Help() string {
	return `Examples:

	adjutant assess job.rb
	adjutant assess --json --max-severity warning scripts/*.rb`
}

func (c *assessCommand) Run() error {
	return c.eachScript(c.Scripts, c.JSON, c.assess)
}

func (c *assessCommand) assess(in *adjutant.Interpreter, program *adjutant.Program) error {
	assessment := in.Assess(program)
	needs, err := in.Needs(assessment)
	if err != nil {
		return err
	}
	if c.JSON {
		err = printJSONLine(struct {
			*risk.Assessment
			adjutant.Needs
		}{assessment, needs})
	} else {
		_, err = fmt.Print(review.Page(assessment, needs))
	}
	if fault := review.TooSevere(assessment, c.MaxSeverity); err == nil && fault != nil {
		fmt.Fprint(os.Stderr, fault.Text(useColor(os.Stderr)))
		return exitStatus(exitRejected)
	}
	return err
}
