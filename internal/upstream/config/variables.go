package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/adjutant/adjutant/internal/subject"
)

// reference leaves a bare $NAME alone, since passwords and shell commands hold those.
// A default may hold references of its own.
var reference = regexp.MustCompile(`\$\{(?:\$\{[^}]*\}|[^}])*\}`)

var notInVariableName = regexp.MustCompile(`[^A-Z0-9]`)

// expand replaces each ${…} in text.
func (f *file) expand(text string) (_ string, err error) {
	if f.literal {
		return text, nil
	}
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		value, fault := f.variable(match[2 : len(match)-1])
		err = cmp.Or(err, fault)
		return value
	}), err
}

func (f *file) variable(name string) (string, error) {
	switch name {
	case "workspaceFolder", "workspaceRoot", "cwd":
		return f.workspace, nil
	case "workspaceFolderBasename":
		return filepath.Base(f.workspace), nil
	case "userHome":
		return os.UserHomeDir()
	case "pathSeparator", "/":
		return string(filepath.Separator), nil
	}
	if id, ok := strings.CutPrefix(name, "input:"); ok {
		return f.input(id)
	}
	name, fallback, hasFallback := strings.Cut(strings.TrimPrefix(name, "env:"), ":-")
	value, set := os.LookupEnv(name)
	switch {
	case value == "" && hasFallback:
		return f.expand(fallback)
	case set:
		return value, nil
	case name == "CLAUDE_PROJECT_DIR":
		return f.workspace, nil
	}
	return "", fmt.Errorf("the variable %s is not set: set it, or write ${%[1]s:-default}", name)
}

// input returns a value for which VS Code would prompt.
func (f *file) input(id string) (string, error) {
	variable := "ADJUTANT_INPUT_" + notInVariableName.ReplaceAllString(strings.ToUpper(id), "_")
	if value, set := os.LookupEnv(variable); set {
		return value, nil
	}
	for _, section := range []table{f.root, f.section()} {
		inputs, _ := section.get("inputs").([]any)
		for _, input := range inputs {
			if fallback, ok := asTable(input)["default"].(string); ok && asTable(input)["id"] == id {
				return fallback, nil
			}
		}
	}
	return "", fmt.Errorf("it needs the input %q: put that in the variable %s", id, variable)
}

// ExpandHome replaces a leading ~ in a path with the user's home folder.
func ExpandHome(name string) string {
	expanded, _ := subject.ExpandHome(name) // without a home folder it stays as it is
	return expanded
}
