package rules

import (
	"runtime"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/adjutant/adjutant/internal/subject"
)

// A Target is a subject or origin, spelled once for matching against many patterns.
type Target struct {
	Kind Kind
	Name string
	Port string // of a Host
	// Content is what a look inside a file or a variable found.
	Content Content
}

// TargetOf returns the target that a subject or an origin names.
func TargetOf(kind Kind, name string) Target {
	t := Target{Kind: kind, Name: name}
	switch {
	case kind == File, kind == Program && subject.IsAbsolute(name):
		t.Name = subject.Key(name)
		return t
	case kind == Host:
		t.Name, t.Port = subject.SplitHost(name)
	case kind == Env && runtime.GOOS == "windows":
		t.Name = strings.ToUpper(name)
	}
	t.Name = norm.NFC.String(t.Name)
	return t
}

// Party returns who is behind a target: the tools of one server are one party.
func (t Target) Party() Target {
	t.Content = Unseen
	if t.Kind == Tool {
		t.Name, _, _ = strings.Cut(t.Name, "/")
	}
	return t
}
