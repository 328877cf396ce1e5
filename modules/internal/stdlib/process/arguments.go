package process

import (
	"path"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/disk"
)

// files returns the files that the arguments name, and their labels. So `cat .env`
// is judged as a secret going in, where a program that found it would be refused it.
func (i *invocation) files(c *rt.Call, d disk.Disk) (paths []string, l gate.Label) {
	words := i.command.Args
	if i.shell {
		words = strings.FieldsFunc(words[1], func(r rune) bool { return strings.ContainsRune(" \t\n<>|;&()'\"", r) })
	}
	confined := !c.Interp().Gate.Policy().Unconfined(i.command.Program) && unconfinableOf(c).why == "" && !c.FirstRelease()
	if confined {
		words = withoutPatterns(append([]string{i.command.Program}, words...))[1:]
	}
	for _, word := range words {
		if !strings.HasPrefix(word, "/") {
			word = i.command.Dir + "/" + word
		}
		p, err := d.TryResolve(word, true)
		if err != nil {
			continue
		}
		carried := d.Carried(p)
		if c.Interp().Gate.Barred(carried) {
			if _, exists := d.Probe(p); !exists && (d.Visible(p) || confined && !rules.IsReadByName(p.Name)) { // a word such as API_KEY
				continue
			}
			paths = append(paths, p.Name)
		}
		l = c.Interp().Labels.Join(l, carried)
	}
	return paths, l
}

// patternOptions are followed by a pattern in tar, zip, grep, find and rsync.
var patternOptions = []string{"--exclude", "--exclude-dir", "--include", "-x", "-e", "--regexp", "-name", "-iname", "-path", "-ipath", "--glob"}

// withoutPatterns returns a command line without the words that only select or exclude, as in
// `tar c --exclude .env .`. A wrong guess is safe, since a confined program is refused a secret file that it was not given.
func withoutPatterns(words []string) (rest []string) {
	wantsPattern, excludes := false, false
	for n, word := range words {
		switch isOption := strings.HasPrefix(word, "-"); {
		case n > 0 && slices.Contains(patternOptions, words[n-1]):
			wantsPattern = wantsPattern && words[n-1] != "-e" && words[n-1] != "--regexp"
		case !isOption && (wantsPattern || excludes):
			wantsPattern = false
		default:
			rest = append(rest, word)
			wantsPattern = wantsPattern || slices.Contains([]string{"grep", "egrep", "fgrep", "rg"}, path.Base(word))
			excludes = word == "-x" && path.Base(words[0]) == "zip" // it takes a list
		}
	}
	return rest
}
