package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/risk"
)

// Draft gives the standard policy with a profile for each tool, taken from the
// servers' annotations, and notes for the person who reviews it. It trusts no
// server, so a tool that appears later is unprofiled. It fails if a server cannot
// list its tools.
func (s *Servers) Draft(ctx context.Context) (policy []byte, notes []string, err error) {
	if err := s.settle(ctx, func(*server) bool { return true }); err != nil {
		return nil, nil, err
	}
	var entries []string
	for _, one := range s.list {
		tools, failure := one.state()
		if failure != nil {
			return nil, nil, fmt.Errorf(`%w; mend it, or set "disabled": true to leave it out`, failure)
		}
		reading, destroying := 0, 0
		for _, d := range tools {
			if strings.Contains(d.Name, "*") {
				notes = append(notes, fmt.Sprintf("%s/%s is left unprofiled, since a policy cannot name it", one.Name, d.Name))
				continue
			}
			if d.hints().readOnly {
				reading++
			} else if d.hints().destructive {
				destroying++
			}
			entry, err := json.Marshal(struct {
				Tool string `json:"tool"`
				risk.Profile
			}{one.Name + "/" + d.Name, d.profile(ifc.ToolSettings{Trusted: true})})
			if err != nil {
				return nil, nil, err
			}
			entries = append(entries, "\n    "+string(entry))
		}
		notes = append(notes, fmt.Sprintf("%s has %d tools: by its own word, %d only read and %d may destroy data. Check their profiles against what they do.",
			one.Name, len(tools), reading, destroying))
	}
	standard := strings.TrimRight(strings.TrimSuffix(strings.TrimSpace(ifc.StandardText()), "}"), "\r\n")
	return []byte(standard + ",\n  \"tools\": [" + strings.Join(entries, ",") + "\n  ]\n}\n"), notes, nil
}
