package approval

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/adjutant/adjutant/internal/syntax/diag"
)

// scanInterval is how often a terminal looks for new desks.
const scanInterval = 200 * time.Millisecond

// An event is a message from a desk or, with gone set, the end of the desk.
type event struct {
	message
	desk net.Conn
	gone bool
}

// A terminal puts the questions of all the user's desks to the person, one at a time.
type terminal struct {
	out    io.Writer
	lines  chan string
	events chan event
	// queue holds the open questions. The first is the one on the screen.
	queue []event
}

var errWithdrawn = errors.New("the question was withdrawn")

// Attend answers the user's gateways from a terminal, until ctx or the input ends.
func Attend(ctx context.Context, in io.Reader, out io.Writer) error {
	if err := makeFolder(); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	t := &terminal{out: out, lines: make(chan string), events: make(chan event)}
	go func() {
		defer cancel()
		for lines := bufio.NewScanner(in); lines.Scan(); {
			select {
			case t.lines <- strings.TrimSpace(lines.Text()):
			case <-ctx.Done():
				return
			}
		}
	}()
	go t.scan(ctx)
	t.say("Waiting for questions from adjutant mcp. Press Ctrl-C to stop.\n")
	for {
		err := t.next(ctx)
		if ctx.Err() != nil {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// say writes text that cannot control the terminal.
func (t *terminal) say(text string) {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = diag.Escape(line)
	}
	fmt.Fprint(t.out, strings.Join(lines, "\n"))
}

// next waits for a question, and asks it.
func (t *terminal) next(ctx context.Context) error {
	for len(t.queue) == 0 {
		select {
		case <-t.lines: // what is typed ahead answers nothing
		case e := <-t.events:
			if err := t.note(e); err != nil {
				return err
			}
		case <-ctx.Done():
			return nil
		}
	}
	asked := t.queue[0]
	answer, err := form{asked.Question, t.say, func(prompt string) (string, error) { return t.read(ctx, prompt, &asked) }}.fill()
	if errors.Is(err, errWithdrawn) {
		// An answer that was being typed must not go to the next question.
		_, err = t.read(ctx, "\nThat question is no longer open. Press Enter. ", nil)
		return err
	}
	if err == nil {
		t.queue = t.queue[1:]
		send(asked.desk, message{ID: asked.ID, Answer: &answer})
		t.say(map[bool]string{true: "Sent.\n", false: "Declined.\n"}[answer.Accepted])
	}
	return err
}

// read returns the next line, unless the question that it is for is withdrawn first.
func (t *terminal) read(ctx context.Context, prompt string, asked *event) (string, error) {
	// Lines that were typed before the prompt was shown are not for it.
	const typedAhead = 50 * time.Millisecond
	for drained := false; !drained; {
		select {
		case <-t.lines:
		case <-time.After(typedAhead):
			drained = true
		}
	}
	t.say(prompt)
	for {
		select {
		case line := <-t.lines:
			return line, nil
		case e := <-t.events:
			if err := t.note(e); err != nil {
				return "", err
			}
			if asked != nil && !slices.Contains(t.queue, *asked) {
				return "", errWithdrawn
			}
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

func (t *terminal) note(e event) error {
	switch {
	case e.Refusal != "":
		return errors.New(e.Refusal)
	case e.Question != nil:
		t.queue = append(t.queue, e)
	default:
		t.queue = slices.DeleteFunc(t.queue, func(open event) bool { return open.desk == e.desk && (e.gone || open.ID == e.ID) })
	}
	return nil
}

// scan connects to each desk as it appears.
func (t *terminal) scan(ctx context.Context) {
	folder := Folder()
	connected := map[string]chan struct{}{}
	for ticks := time.Tick(scanInterval); ctx.Err() == nil; <-ticks {
		entries, _ := os.ReadDir(folder) // it is tried again
		for _, entry := range entries {
			if done := connected[entry.Name()]; done != nil {
				select {
				case <-done:
				default:
					continue
				}
			}
			path := filepath.Join(folder, entry.Name())
			desk, err := net.Dial("unix", path)
			if err == nil {
				connected[entry.Name()] = t.follow(ctx, desk)
			} else if info, _ := entry.Info(); errors.Is(err, syscall.ECONNREFUSED) && info != nil && info.Mode()&os.ModeSocket != 0 && time.Since(info.ModTime()) > time.Minute {
				_ = os.Remove(path) // its gateway was killed
			}
		}
	}
}

// follow passes on a desk's messages, and returns a channel that closes when it has gone.
func (t *terminal) follow(ctx context.Context, desk net.Conn) chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer desk.Close()
		defer context.AfterFunc(ctx, func() { _ = desk.Close() })()
		for decoder, gone := json.NewDecoder(desk), false; !gone; {
			e := event{desk: desk}
			gone = decoder.Decode(&e.message) != nil
			if gone {
				e = event{desk: desk, gone: true}
			}
			select {
			case t.events <- e:
			case <-ctx.Done():
				return
			}
		}
	}()
	return done
}
