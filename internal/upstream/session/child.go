package session

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// exitPatience is how long a child has to leave after each way of asking it to.
const exitPatience = 500 * time.Millisecond

// inheritedVariables are what a program needs to run. The rest of the host's
// environment may hold secrets that are no server's business.
var inheritedVariables = []string{
	"PATH", "HOME", "USER", "LOGNAME", "SHELL", "TERM", "LANG", "LC_ALL", "TZ", "TMPDIR",
	"APPDATA", "LOCALAPPDATA", "HOMEDRIVE", "HOMEPATH", "USERNAME", "USERPROFILE", "TEMP", "TMP",
	"SYSTEMDRIVE", "SYSTEMROOT", "PROGRAMFILES", "PROCESSOR_ARCHITECTURE", "PATHEXT", "COMSPEC",
}

// A child is the transport to a server on stdio.
type child struct {
	session *Session
	process *exec.Cmd
	// endFamily ends the child and all that it has started, once.
	endFamily func()
	stdin     io.WriteCloser
	stdout    *os.File
	exited    chan struct{}
	// writing is full while a message is being written.
	writing chan struct{}
	closing sync.Once
}

func startChild(_ context.Context, s *Session) (_ transport, err error) {
	o := s.options
	ch := &child{session: s, process: exec.Command(o.program(), o.Args...), exited: make(chan struct{}), writing: make(chan struct{}, 1)}
	ch.process.Dir, ch.process.WaitDelay, ch.process.Env = o.Dir, exitPatience, []string{}
	log := &log{options: o}
	if o.Stderr != nil {
		ch.process.Stderr = log
	}
	for _, name := range inheritedVariables {
		if value, ok := os.LookupEnv(name); ok {
			ch.process.Env = append(ch.process.Env, name+"="+value)
		}
	}
	for name, value := range o.Env {
		ch.process.Env = append(ch.process.Env, name+"="+value)
	}
	// With StdoutPipe, Wait would close the pipe on the child's last words.
	stdout, childEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childEnd.Close()
	ch.stdout, ch.process.Stdout = stdout, childEnd
	var started *family
	if ch.stdin, err = ch.process.StdinPipe(); err == nil {
		started, err = startFamily(ch.process)
	}
	if err != nil {
		return nil, errors.Join(err, stdout.Close())
	}
	ch.endFamily = sync.OnceFunc(started.end)
	go func() {
		_ = ch.process.Wait() // ProcessState tells
		log.flush(len(log.unfinished))
		close(ch.exited)
		// A process that the child started may hold the pipe open.
		_ = stdout.SetReadDeadline(time.Now().Add(exitPatience))
		ch.endFamily() // now, before another group can be given its number
	}()
	return ch, nil
}

// A log passes on a server's standard error in whole lines, so that no credential is
// cut in two and missed.
type log struct {
	options    *Options
	unfinished []byte
}

func (l *log) Write(p []byte) (int, error) {
	const longestLine = 1 << 20
	l.unfinished = append(l.unfinished, p...)
	if end := bytes.LastIndexByte(p, '\n'); end >= 0 {
		l.flush(len(l.unfinished) - len(p) + end + 1)
	} else if len(l.unfinished) > longestLine {
		l.unfinished = []byte(l.options.Secrets.Redact(string(l.unfinished)))
		l.flush(len(l.unfinished) / 2)
	}
	return len(p), nil
}

func (l *log) flush(n int) {
	if n > 0 {
		_, _ = io.WriteString(l.options.Stderr, l.options.Secrets.Redact(string(l.unfinished[:n]))) // a lost log must not stop the server
		l.unfinished = l.unfinished[n:]
	}
}

// program returns the command as the server's own PATH finds it. If it has none, or
// that finds nothing, the command is left for the host's.
func (o *Options) program() string {
	for name, path := range o.Env {
		if !strings.EqualFold(name, "PATH") || filepath.Base(o.Command) != o.Command {
			continue
		}
		for _, folder := range filepath.SplitList(path) {
			if !filepath.IsAbs(folder) {
				folder, _ = filepath.Abs(filepath.Join(o.Dir, folder)) // without a working directory, nothing is found
			}
			if found, err := exec.LookPath(filepath.Join(folder, o.Command)); err == nil {
				return found
			}
		}
	}
	return o.Command
}

func (ch *child) read() {
	s := ch.session
	for lines := newLineReader(ch.stdout, s.options.maxMessage()); ; {
		switch line, whole, err := lines.next(); {
		case isTooLarge(err):
			s.fail(err)
			return
		case err != nil:
			s.fail(ch.explain(errors.New("it closed its output")))
			return
		case whole:
			s.receive(line, nil)
		default:
			if id, isReply := salvage(line); isReply {
				s.reply(id, nil, nil, tooLarge(lines.limit))
			}
		}
	}
}

func (ch *child) send(ctx context.Context, m *outgoing) error {
	select {
	case ch.writing <- struct{}{}:
		defer func() { <-ch.writing }()
	case <-ctx.Done():
	}
	if ctx.Err() != nil { // a call that was given up must not act later
		return context.Cause(ctx)
	}
	_, err := ch.stdin.Write(m.body)
	if err != nil {
		err = ch.explain(err)
		ch.session.fail(err)
	}
	return err
}

// explain returns the end of the process as the cause of err, if it has ended.
func (ch *child) explain(err error) error {
	if ch.leaves() {
		return fmt.Errorf("its process ended (%s)", ch.process.ProcessState)
	}
	return err
}

func (ch *child) leaves() bool {
	select {
	case <-ch.exited:
		return true
	case <-time.After(exitPatience):
		return false
	}
}

func (ch *child) close() (err error) {
	ch.closing.Do(func() {
		_ = ch.stdin.Close() // Wait may have closed it
		ch.leaves()
		ch.endFamily()
		ch.leaves()
		err = ch.stdout.Close()
	})
	return err
}
