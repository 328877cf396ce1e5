package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/risk"
)

type assessCommand struct {
	policyFlags
	JSON        bool           `help:"Print one line of JSON for each script."`
	MaxSeverity *risk.Severity `help:"Exit with status 4 if a finding is worse than info, warning or error." placeholder:"SEVERITY"`
	Scripts     []string       `arg:"" name:"script" help:"The scripts, or - for standard input."`
}

// Run assesses every script, and ends with the status of the first that fails.
func (c *assessCommand) Run() error {
	policy, err := c.load()
	if err != nil {
		return err
	}
	handler := effects.OS(effects.Options{})
	defer handler.Close()
	in, err := adjutant.New(adjutant.Config{
		Policy: policy, Effects: handler,
		Decide: func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} },
	})
	if err != nil {
		return err
	}
	var first exitStatus
	for i, script := range c.Scripts {
		if i > 0 && !c.JSON {
			fmt.Println()
		}
		status, err := c.assess(in, script)
		if err != nil {
			fmt.Fprintln(os.Stderr, "adjutant:", err)
			status = exitUsage
		}
		if first == 0 {
			first = status
		}
	}
	return first
}

func (c *assessCommand) assess(in *adjutant.Interpreter, script string) (exitStatus, error) {
	source := os.Stdin
	if script != "-" {
		file, err := os.Open(script)
		if err != nil {
			return 0, err
		}
		defer file.Close()
		source = file
	}
	program, err := in.CompileReader(script, source)
	if fault := (*adjutant.Error)(nil); errors.As(err, &fault) {
		if c.JSON {
			return exitSyntax, printJSONLine(map[string]any{"file": script, "error": fault})
		}
		fmt.Fprint(os.Stderr, fault.Text(useColor(os.Stderr)))
		return exitSyntax, nil
	} else if err != nil {
		return 0, err
	}
	assessment := in.Assess(program)
	needs, err := in.Needs(assessment)
	if err != nil {
		return 0, err
	}
	if c.JSON {
		err = printJSONLine(struct {
			*risk.Assessment
			adjutant.Needs
		}{assessment, needs})
	} else {
		err = renderAssessment(os.Stdout, assessment, needs)
	}
	if worst := assessment.Worst(); err == nil && c.MaxSeverity != nil && worst != nil && worst.Severity > *c.MaxSeverity {
		fmt.Fprintf(os.Stderr, "adjutant: %q: %s at line %d has severity %s, above --max-severity %s\n",
			script, worst.Call, worst.Line, worst.Severity, strings.ToLower(c.MaxSeverity.String()))
		return exitRejected, nil
	}
	return 0, err
}

func printJSONLine(v any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

// renderAssessment writes an assessment, and what it asks of the grants, for a person.
func renderAssessment(w io.Writer, assessment *risk.Assessment, needs adjutant.Needs) error {
	out := bufio.NewWriter(w)
	out.WriteString(assessment.Tree())
	if len(needs.Grants) > 0 {
		out.WriteString("\nGrants it may need:\n")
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
		out.WriteString("\nCertain to be denied by the present grants:\n")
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
