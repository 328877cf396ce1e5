package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant"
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
		err = renderAssessment(os.Stdout, assessment, needs)
	}
	if fault := tooSevere(assessment, c.MaxSeverity); err == nil && fault != nil {
		fmt.Fprint(os.Stderr, fault.Text(useColor(os.Stderr)))
		return exitStatus(exitRejected)
	}
	return err
}

// tooSevere is the refusal of an assessment that is worse than most, which may be nil.
func tooSevere(assessment *risk.Assessment, most *risk.Severity) *adjutant.Error {
	worst := assessment.Worst()
	if most == nil || worst == nil || worst.Severity <= *most {
		return nil
	}
	fault := refusal("max-severity", assessment.File,
		fmt.Sprintf("%s has severity %s, above --max-severity %s", worst.Call, worst.Severity, strings.ToLower(most.String())))
	fault.Line, fault.Column = worst.Line, worst.Column
	return fault
}

// renderAssessment writes an assessment, and what it asks of the grants, for a person.
func renderAssessment(w io.Writer, assessment *risk.Assessment, needs adjutant.Needs) error {
	out := bufio.NewWriter(w)
	fmt.Fprint(out, assessment.Tree())
	if len(needs.Grants) > 0 {
		fmt.Fprint(out, "\nGrants it may need:\n")
	}
	for _, grant := range needs.Grants {
		switch {
		case grant.Name == "":
			fmt.Fprintf(out, "  %s for a name that the script computes\n", grant.Flag)
		case grant.Held:
			fmt.Fprintf(out, "  %s %s (held)\n", grant.Flag, shellWord(grant.Name))
		default:
			fmt.Fprintf(out, "  %s %s\n", grant.Flag, shellWord(grant.Name))
		}
	}
	if len(needs.Denied) > 0 {
		fmt.Fprint(out, "\nCertain to be denied by the present grants:\n")
	}
	for _, i := range needs.Denied {
		f := assessment.Findings[i]
		fmt.Fprintf(out, "  %s at line %d\n", f.Call, f.Line)
	}
	return out.Flush()
}

// shellWord quotes a name from a script, which a person may paste into a shell.
func shellWord(name string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:"
	if strings.Trim(name, plain) == "" {
		return name
	}
	escaped := strconv.Quote(name)
	escaped = strings.ReplaceAll(escaped[1:len(escaped)-1], `\"`, `"`)
	return "'" + strings.ReplaceAll(escaped, "'", `'\''`) + "'"
}
