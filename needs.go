package adjutant

import (
	"github.com/adjutant/adjutant/internal/walker/needs"
	"github.com/adjutant/adjutant/risk"
)

// Needs is what an assessed script asks of an interpreter's grants.
type Needs struct {
	// Grants lists those that would let every finding through.
	Grants []NeededGrant `json:"grants"`
	// Denied lists the findings that the present grants are certain to refuse,
	// by their place in the assessment.
	Denied []int `json:"denied"`
}

// NeededGrant is one grant that a script may need.
type NeededGrant struct {
	// Flag is the command-line flag, such as "--allow-read".
	Flag string `json:"flag"`
	// Name is the path, host, variable or program, as the script names it. It is
	// empty where the source does not show one.
	Name string `json:"name,omitempty"`
	// Held says that the present grants surely cover it.
	Held bool `json:"held"`
}

// Needs compares an assessment with the interpreter's grants. It looks at no
// file's content, but does follow links in the paths that the script names.
func (in *Interpreter) Needs(assessment *risk.Assessment) (Needs, error) {
	if err := in.acquire(); err != nil {
		return Needs{}, err
	}
	defer in.release()
	found := needs.Find(assessment, in.rt.Gate.Policy(), in.rt.Effects)
	grants := make([]NeededGrant, len(found.Grants))
	for i, grant := range found.Grants {
		grants[i] = NeededGrant(grant)
	}
	return Needs{Grants: grants, Denied: found.Denied}, nil
}
