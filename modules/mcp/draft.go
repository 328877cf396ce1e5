package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/adjutant/adjutant/ifc"
)

// Draft gives the standard policy with a profile for each tool, taken from the
// servers' annotations, and notes for the person who reviews it. It trusts no
// server, so a tool that appears later is unprofiled. So are those of a server
// that cannot list them. It fails if none can.
func (s *Servers) Draft(ctx context.Context) (policy []byte, notes []string, err error) {
	if err := s.set().Settle(ctx, ""); err != nil {
		return nil, nil, err
	}
	doc := ifc.Document{Extends: ifc.ExtendsStandard}
	var failures []error
	for _, one := range s.set().Servers() {
		tools, failure := one.State()
		if failure != nil {
			failures = append(failures, failure)
			notes = append(notes, fmt.Sprintf("%v. It is left unprofiled, so each call of it will ask.", failure))
			continue
		}
		reading, destroying := 0, 0
		for _, d := range tools {
			if strings.Contains(d.Name, "*") {
				notes = append(notes, fmt.Sprintf("%s/%s is left unprofiled, since a policy cannot name it", one.Name, d.Name))
				continue
			}
			if d.Hints.ReadOnly {
				reading++
			} else if d.Hints.Destructive {
				destroying++
			}
			p := profileOf(d, ifc.ToolSettings{Trusted: true})
			doc.Tools = append(doc.Tools, ifc.ToolEntry{Tool: one.Name + "/" + d.Name, Tags: p.Tags, Reversible: p.Reversible, Severity: p.Severity, Note: p.Note})
		}
		notes = append(notes, fmt.Sprintf("%s has %d tools: by its own word, %d only read and %d may destroy data. Check their profiles against what they do.",
			one.Name, len(tools), reading, destroying))
	}
	if len(failures) > 0 && len(failures) == len(s.set().Servers()) {
		return nil, nil, errors.Join(failures...)
	}
	return doc.JSON(), notes, nil
}
