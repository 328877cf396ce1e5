package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// completeCommand is how a shell asks for candidates: it gives the words so far,
// the last of which may be empty.
const completeCommand = "__complete"

// Each script falls back to file names when it is given no candidate.
var completionScripts = map[string]string{
	"bash": `_FUNCTION() {
  local IFS=$'\n'
  COMPREPLY=($("$1" __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _FUNCTION PROGRAM
`,
	"zsh": `#compdef PROGRAM
_FUNCTION() {
  local -a candidates
  candidates=(${(f)"$("$words[1]" __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#candidates )); then compadd -a candidates; else _files; fi
}
compdef _FUNCTION PROGRAM
`,
	"fish": `function _FUNCTION
    set -l words (commandline -opc)
    set -l last (commandline -ct)
    $words[1] __complete $words[2..] "$last" 2>/dev/null | string match -r '.+'
end
complete -c PROGRAM -f -n '_FUNCTION >/dev/null' -a '(_FUNCTION)'
`,
}

// Completion is the command that prints a shell's completion script.
type Completion struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

// Help gives the examples.
func (*Completion) Help() string {
	return `Examples, for the shell's start-up file:

	source <(adjutant completion bash)
	source <(adjutant completion zsh)
	adjutant completion fish | source`
}

// Run prints the script.
func (c *Completion) Run(k *kong.Context) error {
	name := k.Model.Name
	_, err := strings.NewReplacer("PROGRAM", name, "FUNCTION", strings.ReplaceAll(name, "-", "_")).WriteString(k.Stdout, completionScripts[c.Shell])
	return err
}

// Parse reads the process's arguments. If they are a shell's request for candidates, it
// answers that and exits.
func Parse(grammar any, name, description string) (*kong.Context, error) {
	parser := kong.Must(grammar, kong.Name(name), kong.Description(description), kong.Vars{"version": name + " " + Version()})
	if len(os.Args) > 2 && os.Args[1] == completeCommand {
		for _, candidate := range candidates(parser.Model.Node, os.Args[2:]) {
			fmt.Println(candidate)
		}
		os.Exit(0)
	}
	command, err := parser.Parse(os.Args[1:])
	if err != nil {
		return nil, fmt.Errorf("%w (%s --help lists the commands and flags)", err, name)
	}
	return command, nil
}

func candidates(node *kong.Node, words []string) []string {
	var awaited *kong.Value
	for _, word := range words[:len(words)-1] {
		named := slices.IndexFunc(node.Children, func(child *kong.Node) bool { return child.Name == word })
		switch {
		case awaited != nil && word == "=": // as bash splits --flag=value
		case awaited != nil:
			awaited = nil
		case named >= 0:
			node = node.Children[named]
		default:
			if flag := flagsOf(node)[word]; flag != nil && !flag.IsBool() {
				awaited = flag.Value
			}
		}
	}
	last := words[len(words)-1]
	var all []string
	switch {
	case awaited != nil:
		all = awaited.EnumSlice()
	case strings.HasPrefix(last, "-"):
		for name := range flagsOf(node) {
			all = append(all, name)
		}
	case len(node.Positional) > 0:
		all = node.Positional[0].EnumSlice()
	default:
		for _, child := range node.Children {
			all = append(all, child.Name)
		}
	}
	slices.Sort(all)
	return slices.DeleteFunc(all, func(candidate string) bool { return candidate == "" || !strings.HasPrefix(candidate, last) })
}

// flagsOf gives the flags that can follow a command, by every spelling.
func flagsOf(node *kong.Node) map[string]*kong.Flag {
	if node.DefaultCmd != nil {
		node = node.DefaultCmd
	}
	flags := map[string]*kong.Flag{}
	for _, flag := range slices.Concat(node.AllFlags(true)...) {
		flags["--"+flag.Name] = flag
		if flag.Short != 0 {
			flags["-"+string(flag.Short)] = flag
		}
	}
	return flags
}
