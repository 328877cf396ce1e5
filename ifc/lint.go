package ifc

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/adjutant/adjutant/internal/gate/rules"
)

// Warning is something in a valid policy that is probably a mistake.
type Warning struct {
	Line    int    `json:"line"`
	Entry   string `json:"entry"` // its id, or its table and index
	Message string `json:"message"`
}

func (w Warning) String() string { return fmt.Sprintf("line %d: %s %s", w.Line, w.Entry, w.Message) }

// Lint lists, by line, entries that can never match and priorities that can
// tie. Each of the first is certain, though not all are found; a tie is
// reported unless the two patterns plainly cannot meet.
func (p *Policy) Lint() []Warning {
	var warnings []Warning
	p.set().Lint(func(at rules.Place, message string) { warnings = append(warnings, Warning{at.Line, at.Name, message}) })
	slices.SortStableFunc(warnings, func(a, b Warning) int { return cmp.Compare(a.Line, b.Line) })
	return warnings
}
