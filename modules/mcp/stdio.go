package mcp

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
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

// A child is the connection to a server on stdio. Unlike the SDK's, it passes
// over the banners that servers print, and says how the process ended.
type child struct {
	process *exec.Cmd
	stdin   io.WriteCloser
	stdout  *os.File
	lines   *bufio.Scanner
	exited  chan struct{}
	writing sync.Mutex
	closing sync.Once
}

func startChild(c Config, stderr io.Writer) (_ *child, err error) {
	ch := &child{process: exec.Command(c.Command, c.Args...), exited: make(chan struct{})}
	ch.process.Dir, ch.process.Stderr, ch.process.WaitDelay, ch.process.Env = c.Dir, stderr, exitPatience, []string{}
	for _, name := range inheritedVariables {
		if value, ok := os.LookupEnv(name); ok {
			ch.process.Env = append(ch.process.Env, name+"="+value)
		}
	}
	for name, value := range c.Env {
		ch.process.Env = append(ch.process.Env, name+"="+value)
	}
	// With StdoutPipe, Wait would close the pipe on the child's last words.
	stdout, childEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childEnd.Close()
	ch.stdout, ch.process.Stdout, ch.lines = stdout, childEnd, bufio.NewScanner(stdout)
	ch.lines.Buffer(make([]byte, 64<<10), maxMessageBytes)
	if ch.stdin, err = ch.process.StdinPipe(); err == nil {
		err = ch.process.Start()
	}
	if err != nil {
		return nil, errors.Join(err, stdout.Close())
	}
	go func() {
		_ = ch.process.Wait() // ProcessState tells
		close(ch.exited)
		// A process that the child started may hold the pipe open.
		_ = stdout.SetReadDeadline(time.Now().Add(exitPatience))
	}()
	return ch, nil
}

func (ch *child) Read(context.Context) (jsonrpc.Message, error) {
	for ch.lines.Scan() {
		if message, err := jsonrpc.DecodeMessage([]byte(ch.lines.Text())); err == nil {
			return message, nil
		}
	}
	if errors.Is(ch.lines.Err(), bufio.ErrTooLong) {
		return nil, errTooLarge
	}
	return nil, ch.explain(errors.New("it closed its output"))
}

func (ch *child) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	ch.writing.Lock()
	defer ch.writing.Unlock()
	if _, err = ch.stdin.Write(append(line, '\n')); err != nil {
		return ch.explain(err)
	}
	return nil
}

// explain gives the end of the process as the cause of err, if it has ended.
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

func (ch *child) Close() (err error) {
	ch.closing.Do(func() {
		_ = ch.stdin.Close() // Wait may have closed it
		if !ch.leaves() && (ch.process.Process.Signal(syscall.SIGTERM) != nil || !ch.leaves()) {
			err = ch.process.Process.Kill()
			ch.leaves()
		}
		err = cmp.Or(ch.stdout.Close(), err)
	})
	return err
}

func (*child) SessionID() string { return "" }
