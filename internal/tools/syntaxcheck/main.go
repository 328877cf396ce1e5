// Syntaxcheck compares the parser with CRuby on folders of Ruby files.
//
//	go run ./internal/tools/syntaxcheck [-deletions N] [-seed N] FOLDER...
//
// It checks that the parser accepts just the files that the ruby on PATH does,
// and builds the same trees. With -deletions it checks instead N variants of
// each file, each without one token. It prints each disagreement, and fails if
// there is any.
package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/internal/syntax/sexp"
	"github.com/adjutant/adjutant/parser"
)

var (
	//go:embed tree.rb
	treeScript string
	//go:embed oracle.rb
	oracleScript string
)

// sample is a file without the bytes from From up to To.
type sample struct {
	File     string
	From, To int
	Refusal  string // CRuby's error, or empty if it accepts the sample
	Tree     string // CRuby's tree
}

func main() {
	deletions := flag.Int("deletions", 0, "variants of each file to compare with CRuby")
	seed := flag.Int("seed", 1, "seed for choosing the tokens to delete")
	flag.Parse()
	if err := run(flag.Args(), *deletions, *seed); err != nil {
		fmt.Fprintln(os.Stderr, "syntaxcheck:", err)
		os.Exit(1)
	}
}

func run(folders []string, deletions, seed int) error {
	files, err := rubyFiles(folders)
	if err != nil {
		return err
	}
	if len(files) == 0 {
		return fmt.Errorf("nothing to check: name a folder that holds .rb files")
	}
	samples, err := askRuby(files, deletions, seed)
	if err != nil {
		return err
	}
	agreed := 0
	for _, s := range samples {
		ok, err := s.check()
		if err != nil {
			return err
		}
		if ok {
			agreed++
		}
	}
	fmt.Printf("agreed on %d of %d (%.2f%%)\n", agreed, len(samples), 100*float64(agreed)/float64(len(samples)))
	if agreed < len(samples) {
		return fmt.Errorf("%d disagreements", len(samples)-agreed)
	}
	return nil
}

func rubyFiles(folders []string) (files []string, err error) {
	for _, folder := range folders {
		err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && strings.HasSuffix(path, ".rb") {
				files = append(files, path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func askRuby(files []string, deletions, seed int) (samples []sample, err error) {
	names, err := json.Marshal(files)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command("ruby", "-W0", "-e", treeScript+oracleScript, "--", strconv.Itoa(deletions), strconv.Itoa(seed))
	cmd.Stdin, cmd.Stderr = bytes.NewReader(names), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("running ruby, which must be CRuby 4.0: %w", err)
	}
	for line := range bytes.Lines(out) {
		var s sample
		if err := json.Unmarshal(line, &s); err != nil {
			return nil, err
		}
		samples = append(samples, s)
	}
	return samples, nil
}

// check reports whether the parser agrees with CRuby, and prints how if not.
func (s sample) check() (bool, error) {
	src, err := os.ReadFile(s.File)
	if err != nil {
		return false, err
	}
	before, after := string(src[:s.From]), string(src[s.To:])
	program, err := parser.Parse(s.File, []byte(before+after))
	switch {
	case err != nil && s.Refusal != "":
		return true, nil
	case err == nil && s.Refusal == "":
		tree := sexp.Program(program)
		if tree == s.Tree {
			return true, nil
		}
		fmt.Printf("%s: the trees differ\n%s", s.File, difference(tree, s.Tree))
	case err == nil:
		fmt.Printf("%s: accepted, but CRuby says %q\n", s.File, s.Refusal)
	default:
		fmt.Printf("refused: %q\n", err)
	}
	if s.To > s.From {
		rest, _, _ := strings.Cut(after, "\n")
		fmt.Printf("  line %d: %q\n", strings.Count(before, "\n")+1,
			before[strings.LastIndexByte(before, '\n')+1:]+"«"+string(src[s.From:s.To])+"»"+rest)
	}
	return false, nil
}

// difference shows two trees around the first place where they differ.
func difference(ours, theirs string) string {
	const context = 70
	i := 0
	for i < len(ours) && i < len(theirs) && ours[i] == theirs[i] {
		i++
	}
	around := func(s string) string { return s[max(i-context, 0):min(i+context, len(s))] }
	return fmt.Sprintf("  here:  %s\n  CRuby: %s\n", around(ours), around(theirs))
}
