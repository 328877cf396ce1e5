package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/risk"
)

// Draft gives the standard policy with a profile for each tool, taken from the
// servers' annotations, and notes for the person who reviews it. It trusts no
// server, so a tool that appears later is unprofiled. So are those of a server
// that cannot list them. It fails if none can.
func (s *Servers) Draft(ctx context.Context) (policy []byte, notes []string, err error) {
	if err := s.set().Settle(ctx, ""); err != nil {
		return nil, nil, err
	}
	var entries []string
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
			entry, err := json.Marshal(struct {
				Tool string `json:"tool"`
				risk.Profile
			}{one.Name + "/" + d.Name, profileOf(d, ifc.ToolSettings{Trusted: true})})
			if err != nil {
				return nil, nil, err
			}
			entries = append(entries, "\n    "+string(entry))
		}
		notes = append(notes, fmt.Sprintf("%s has %d tools: by its own word, %d only read and %d may destroy data. Check their profiles against what they do.",
			one.Name, len(tools), reading, destroying))
	}
	if len(failures) > 0 && len(failures) == len(s.set().Servers()) {
		return nil, nil, errors.Join(failures...)
	}
	standard := strings.TrimRight(strings.TrimSuffix(strings.TrimSpace(ifc.StandardText()), "}"), "\r\n")
	return []byte(standard + ",\n  \"tools\": [" + strings.Join(entries, ",") + "\n  ]\n}\n"), notes, nil
}
