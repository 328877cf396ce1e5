package walker

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/risk"
)

// Assessment is what a host is shown of a program, together with what the gate
// needs in order to hold a run to it.
type Assessment struct {
	*risk.Assessment

	findings []finding
	// outlined holds, by name, the calls of the libraries that were only outlined.
	outlined map[string]risk.Profile
	// texts holds the digests of the texts of eval that have been followed.
	texts     []string
	indexOnce sync.Once
	index     map[callSite][]*finding
}

// finding is a risk.Finding whose subjects are still patterns.
type finding struct {
	risk.Finding
	subjects []Subject
	// patterns lists, for each subject, all that the argument may be.
	patterns [][]string
}

func newFinding(n *Native, file string, pos ast.Pos) finding {
	return finding{
		Finding:  risk.Finding{Call: n.Name, File: file, Line: int(pos.Line), Column: int(pos.Column)},
		subjects: n.Subjects, patterns: make([][]string, len(n.Subjects)),
	}
}

// showSubjects fills in the targets from the patterns.
func (f *finding) showSubjects() {
	for i, s := range f.subjects {
		t := risk.Target{Kind: s.Kind, Simulated: s.Simulated}
		t.Tags = slices.DeleteFunc(slices.Clone(f.Tags), func(tag risk.Tag) bool {
			return len(s.Tags) > 0 && !slices.Contains(s.Tags, tag)
		})
		if slices.Contains(f.patterns[i], wildcard) {
			f.patterns[i] = nil
		}
		for _, pattern := range f.patterns[i] {
			t.Names = append(t.Names, strings.ReplaceAll(pattern, wildcard, "*"))
		}
		f.Subject = ""
		if len(t.Names) == 1 {
			f.Subject = t.Names[0]
		}
		f.Targets = append(f.Targets, t)
	}
}

func summarize(file string, findings []finding) *Assessment {
	as := &risk.Assessment{
		File: file, Findings: make([]risk.Finding, len(findings)),
		Summary: risk.Summary{Tags: []risk.Tag{}, Path: []risk.Step{}},
	}
	total := risk.Profile{Tags: as.Summary.Tags}
	for i := range findings {
		findings[i].showSubjects()
		as.Findings[i] = findings[i].Finding
		total = worse(total, findings[i].Profile)
	}
	if worst := as.Worst(); worst != nil {
		order := risk.Tags()
		slices.SortFunc(total.Tags, func(x, y risk.Tag) int {
			return cmp.Or(cmp.Compare(uint(slices.Index(order, x)), uint(slices.Index(order, y))), cmp.Compare(x, y))
		})
		as.Summary = risk.Summary{
			Tags: total.Tags, Reversible: total.Reversible, Severity: total.Severity, Iterated: worst.Iterated, Path: worst.Path,
		}
	}
	return &Assessment{Assessment: as, findings: findings}
}

// Saw reports whether the assessment covers the calls in a text that was made at run time.
func (as *Assessment) Saw(text string) bool {
	return as.GaveUp != "" || slices.Contains(as.texts, digestOf(text))
}

// Outlines reports whether the assessment covers a call that is made from any line of
// a file on the load path.
func (as *Assessment) Outlines(call string, tags []risk.Tag) bool {
	profile, ok := as.outlined[call]
	return ok && !slices.ContainsFunc(tags, func(tag risk.Tag) bool { return !profile.Has(tag) })
}

type callSite struct {
	call, file string
	line       int
}

// Lists reports whether the assessment covers a call that a run is about to
// make. Given returns what the script passed for an argument that the call acts
// on, before anything was resolved.
func (as *Assessment) Lists(call, file string, line int, tags []risk.Tag, given func(Subject) []string) bool {
	site := func(call, file string, line int) callSite {
		if as.GaveUp != "" {
			return callSite{call: call}
		}
		return callSite{call, file, line}
	}
	as.indexOnce.Do(func() {
		as.index = make(map[callSite][]*finding, len(as.findings))
		for i := range as.findings {
			f := &as.findings[i]
			key := site(f.Call, f.File, f.Line)
			as.index[key] = append(as.index[key], f)
		}
	})
	return slices.ContainsFunc(as.index[site(call, file, line)], func(f *finding) bool {
		return f.covers(tags, given)
	})
}

func (f *finding) covers(tags []risk.Tag, given func(Subject) []string) bool {
	for _, tag := range tags {
		if !f.Has(tag) {
			return false
		}
	}
	for i, patterns := range f.patterns {
		if len(patterns) == 0 {
			continue
		}
		for _, name := range given(f.subjects[i]) {
			if !slices.ContainsFunc(patterns, func(p string) bool { return matches(p, name) }) {
				return false
			}
		}
	}
	return true
}
