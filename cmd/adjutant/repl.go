package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/internal/syntax/diag"
	"github.com/adjutant/adjutant/parser"
)

type replCommand struct {
	runFlags
	keyFlag
	Journal string `help:"Save the variables and definitions in this file, and start from those that it has." placeholder:"FILE"`
}

func (r *replCommand) Help() string {
	return "An entry goes on until its constructs are closed. The arrow keys recall earlier lines. End with exit or Ctrl-D."
}

func (r *replCommand) Run() (err error) {
	if r.OnAsk == "later" {
		return errors.New("the repl cannot pause: use adjutant run --on-ask later --journal FILE")
	}
	file, err := r.sealed(r.Journal, &r.runFlags)
	if err != nil {
		return err
	}
	release, err := file.reserve()
	if err != nil {
		return err
	}
	defer release()
	s, err := r.open(adjutant.Config{Value: adjutant.ValueAsText, Journal: r.Journal != ""})
	if err != nil {
		return err
	}
	defer func() {
		if closeErr := s.close(); closeErr != nil {
			err = closeErr
		}
	}()
	if err := s.restore(file); err != nil {
		return refused(err)
	}
	readLine := pipedLines()
	if isTerminal(os.Stdin) && isTerminal(os.Stderr) {
		readLine = editedLines()
	}
	for turn := 1; ; turn++ {
		name := fmt.Sprintf("(repl %d)", turn)
		source, err := readEntry(s, name, readLine)
		if errors.Is(err, io.EOF) && source == "" {
			return nil
		} else if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		result, err := s.evaluate(name, source)
		if err == nil {
			err = r.show(result)
		}
		if err == nil && file.name != "" {
			err = s.keep(file)
		}
		if err != nil {
			return err
		}
		if result.Exited {
			return statusOf(result)
		}
	}
}

func (r *replCommand) show(result *adjutant.Result) error {
	if text, ok := result.Value.(string); ok && !r.JSON {
		_, err := fmt.Println("=>", diag.Escape(text))
		return err
	}
	if result.Withheld && result.Error == nil && !r.JSON {
		fmt.Fprintln(os.Stderr, "(the value is withheld by the policy)")
	}
	return printResult(result, r.JSON)
}

// readEntry reads lines until they are a whole script, or can never become one.
func readEntry(s *session, name string, readLine func(prompt string) (string, error)) (source string, err error) {
	for prompt := ">> "; ; {
		line, err := readLine(prompt)
		if err != nil {
			return source, err
		}
		if source == "" && strings.TrimSpace(line) == "" {
			continue
		}
		source += line + "\n"
		_, err = s.Parse(name, source)
		if fault := (*adjutant.Error)(nil); !errors.As(err, &fault) || !fault.Incomplete {
			return source, nil
		}
		prompt = ".. "
	}
}

func pipedLines() func(string) (string, error) {
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, parser.MaxSourceBytes)
	return func(string) (string, error) {
		if lines.Scan() {
			return lines.Text(), nil
		} else if lines.Err() != nil {
			return "", lines.Err()
		}
		return "", io.EOF
	}
}

// editedLines reads with line editing and history. The terminal is raw only
// meanwhile, so that Ctrl-C interrupts a running script.
func editedLines() func(string) (string, error) {
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, os.Stderr}, "")
	return func(prompt string) (line string, err error) {
		fd := int(os.Stdin.Fd())
		state, err := term.MakeRaw(fd)
		if err != nil {
			return "", err
		}
		if width, height, err := term.GetSize(fd); err == nil && width > 0 {
			_ = editor.SetSize(width, height) // it only redraws the line
		}
		editor.SetPrompt(prompt)
		line, err = editor.ReadLine()
		return line, errors.Join(err, term.Restore(fd, state))
	}
}
