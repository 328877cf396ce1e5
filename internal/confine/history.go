//go:build unix

package confine

import (
	"io"

	"github.com/adjutant/adjutant/internal/confine/history"
	"github.com/adjutant/adjutant/vm/effect"
)

// newGuard returns what holds the committed versions of files to the policy on the files themselves.
func (r *rules) newGuard() *history.Guard {
	return &history.Guard{Refuses: func(path string, content io.ReaderAt) bool {
		return r.bounds.File != nil && r.bounds.File(path, effect.Reading, content).Refusal != ""
	}}
}

// refusalOf words a finding. It is empty for none.
func refusalOf(path string, found history.Finding) string {
	if found.Why == "" {
		return ""
	}
	return "reading " + path + " is refused: " + found.Why
}
