package review

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/risk"
)

// Page returns an assessment, and the grants that it needs, as text for a person.
func Page(assessment *risk.Assessment, needs adjutant.Needs) string {
	out := new(strings.Builder)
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
	return out.String()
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
