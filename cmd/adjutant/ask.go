package main

import (
	"context"
	"fmt"
	"os"
	"os/user"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/syntax/diag"
)

// asker puts the policy's questions to the person at the terminal.
type asker struct {
	flush func() error
	// sources holds scripts' text by file name. A question that was cancelled may
	// still be reading it when the next script starts.
	sources sync.Map
}

func (a *asker) decide(ctx context.Context, r ifc.Request) ifc.Decision {
	_ = a.flush() // so that the question comes after what was printed
	text, full, choices := r.Text(a.source), r.FullText(a.source), r.Choices()
	fmt.Fprint(os.Stderr, "\n"+text)
	decision := ifc.Decision{By: "terminal"}
	if who, err := user.Current(); err == nil {
		decision.By = who.Username
	}
	keys := map[string]string{"once": "y", "script": "r", "conversation": "a", "tool": "c", "folder": "f"}
	var menu strings.Builder
	var offered []string
	for _, choice := range choices {
		offered = append(offered, keys[choice.Name])
		fmt.Fprintf(&menu, "[%s] %s\n", keys[choice.Name], diag.Escape(choice.Covers))
	}
	if full != text {
		offered = append(offered, "v")
		menu.WriteString("[v] View every argument in full first\n")
	}
	question := menu.String() + "Allow it? [" + strings.Join(offered, "/") + "/n] "
	answer := a.read(ctx, question)
	for answer == "v" {
		answer = a.read(ctx, full+question)
	}
	for _, choice := range choices {
		if answer == keys[choice.Name] || answer == "yes" && choice.Name == "once" {
			choice.Decision.By = decision.By
			return choice.Decision
		}
	}
	return decision
}

// postpone shows a question, and leaves it for adjutant resume.
func (a *asker) postpone(_ context.Context, r ifc.Request) ifc.Decision {
	_ = a.flush()
	if r.Confidential && !isTerminal(os.Stderr) { // the script's author may be reading
		fmt.Fprintln(os.Stderr, "\nA call needs approval. Resume on a terminal to see it.")
	} else {
		fmt.Fprint(os.Stderr, "\n"+r.FullText(a.source))
	}
	return ifc.Decision{Answer: ifc.Later, By: "--on-ask later"}
}

// allowUnread is --on-ask allow. It releases no text that was made from a secret, since
// nobody has read it.
func allowUnread(_ context.Context, r ifc.Request) ifc.Decision {
	return r.Unread(ifc.Decision{Answer: ifc.Once, By: "--on-ask allow"})
}

// firstThen has first, if there is one, answer the first ask, and rest the others.
func firstThen(first, rest ifc.DecideFunc) ifc.DecideFunc {
	var asked atomic.Bool
	return func(ctx context.Context, r ifc.Request) ifc.Decision {
		if first != nil && !asked.Swap(true) {
			return first(ctx, r)
		}
		return rest(ctx, r)
	}
}

func (a *asker) source(file string) string {
	source, _ := a.sources.Load(file)
	text, _ := source.(string)
	return text
}

func (a *asker) confirm(ctx context.Context, question string) bool {
	answer := a.read(ctx, "\n"+question+" [y]es, [n]o: ")
	return answer == "y" || answer == "yes"
}

// read takes one line, a byte at a time so that the rest stays for the script.
// It gives nothing at the end of the input, or once ctx has ended.
func (a *asker) read(ctx context.Context, prompt string) string {
	fmt.Fprint(os.Stderr, prompt)
	answer := make(chan string, 1)
	go func() {
		var line []byte
		for b := make([]byte, 1); len(line) < 256; line = append(line, b[0]) {
			if n, _ := os.Stdin.Read(b); n == 0 || b[0] == '\n' {
				break
			}
		}
		answer <- strings.ToLower(strings.TrimSpace(string(line)))
	}()
	select {
	case text := <-answer:
		return text
	case <-ctx.Done():
		return ""
	}
}
