package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/ifc/audit"
	"github.com/adjutant/adjutant/internal/approval"
	"github.com/adjutant/adjutant/internal/review"
	"github.com/adjutant/adjutant/internal/userdir"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/risk"
)

// runFlags are those of every command that runs scripts.
type runFlags struct {
	policyFlags
	limitFlags
	OnAsk       string         `help:"What to do when the policy asks: prompt, allow, reject, or later with a journal. Default: prompt on a terminal, else reject." enum:",prompt,allow,reject,later" default:"" placeholder:"HOW"`
	MaxSeverity *risk.Severity `help:"Refuse, before it runs, a script that could do worse than info, warning or error." placeholder:"SEVERITY"`
	Review      bool           `help:"Show the assessment, and ask before anything runs."`
	Audit       string         `help:"Append every decision to this signed log." placeholder:"LOG" and:"audit"`
	AuditKey    string         `help:"The key that signs the log, from adjutant audit keygen." placeholder:"KEY" and:"audit"`
	Proxy       *url.URL       `help:"Send the script's requests through this proxy." placeholder:"URL"`
	JSON        bool           `help:"Print one report in place of the script's output."`

	// private lists the files that no script may touch.
	private []string
	// recovers says that the command itself deals with what a dead process has left.
	recovers bool
}

// session is one interpreter on the real machine, as the flags describe it.
type session struct {
	*adjutant.Interpreter
	flags   *runFlags
	policy  *ifc.Policy
	stdout  *bufferedOutput
	asker   *asker
	closers []io.Closer
	// handler is set to nil to leave the temporary folder for a resumed run.
	handler *effects.Real
}

// configure adds the flags' policy, limits and audit log to config. The caller
// closes the files that it returns.
func (f *runFlags) configure(config *adjutant.Config) (files []io.Closer, err error) {
	config.LoadPath = f.LoadPath
	if config.Policy, err = f.load(); err != nil {
		return nil, err
	}
	if f.OnAsk == "later" && !config.Journal {
		return nil, errors.New("--on-ask later needs a journal: use adjutant run --journal FILE")
	}
	if config.Policy, err = config.Policy.WithProtected(ifc.NoAccess, append(userdir.All(), f.private...)...); err != nil {
		return nil, err
	}
	if f.Audit != "" {
		var log *audit.Log
		if log, config.Policy, err = audit.Attach(config.Policy, f.Audit, f.AuditKey); err != nil {
			return nil, err
		}
		if earlier := log.Replaces(); earlier != nil {
			fmt.Fprintf(os.Stderr, "adjutant: the audit log %q had %d entries, and is gone. A new one begins, and records that.\n", f.Audit, earlier.Seq)
		}
		config.Audit, files = log, append(files, log)
	}
	if err := approval.Mark(); err != nil {
		return nil, fmt.Errorf("cannot keep the programs that scripts run from adjutant approvals: %w", err)
	}
	if !f.recovers {
		recoverFiles()
	}
	config.Limits = f.limits()
	tuneCollector(maxMemory(config))
	preferHugePages(maxMemory(config))
	return files, nil
}

func maxMemory(config *adjutant.Config) int64 {
	return cmp.Or(config.Limits.MaxMemory, config.Policy.Limits().MaxMemory, adjutant.DefaultLimits().MaxMemory)
}

// proxy returns what chooses the proxy for a script's requests, or nil if there is none.
func (f *runFlags) proxy() (func(*url.URL) (*url.URL, error), error) {
	switch {
	case f.Proxy == nil:
		return nil, nil
	case f.Proxy.Host == "":
		return nil, errors.New("--proxy needs a URL such as http://proxy.example:3128")
	}
	return func(*url.URL) (*url.URL, error) { return f.Proxy, nil }, nil
}

// open starts a session. Config brings what the flags do not say.
func (f *runFlags) open(config adjutant.Config) (s *session, err error) {
	s = &session{flags: f, stdout: &bufferedOutput{w: bufio.NewWriterSize(os.Stdout, 32<<10), eager: isTerminal(os.Stdout)}}
	s.asker = &asker{flush: s.stdout.Flush}
	if s.closers, err = f.configure(&config); err != nil {
		return nil, err
	}
	options := effects.Options{Stdin: flushingInput{s.stdout}}
	if !f.JSON {
		options.Stdout, options.Stderr = s.stdout, flushingErrors{s.stdout}
	}
	if options.Proxy, err = f.proxy(); err != nil {
		return nil, errors.Join(err, s.close())
	}
	handler := effects.OS(options)
	s.policy = config.Policy
	s.handler, config.Effects = handler, handler
	config.LookAhead = config.Decide == nil && s.prompts()
	if config.LookAhead && !config.Journal {
		config.MaxRecord = maxAheadRecord
	}
	config.Decide = firstThen(config.Decide, s.decider())
	if s.Interpreter, err = newInterpreter(config); err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

// maxAheadRecord bounds what a run records only for looking ahead. Past it, each call asks by itself.
const maxAheadRecord = 8 << 20

// prompts reports whether asks are put to a person at the terminal.
func (s *session) prompts() bool {
	return s.flags.OnAsk == "prompt" || s.flags.OnAsk == "" && isTerminal(os.Stdin) && isTerminal(os.Stderr)
}

func (s *session) decider() ifc.DecideFunc {
	switch how := s.flags.OnAsk; {
	case how == "allow":
		return allowUnread
	case how == "later":
		return s.asker.postpone
	case s.prompts():
		return s.asker.decide
	}
	return answerAlways(ifc.Decision{By: "--on-ask reject"})
}

func (s *session) close() error {
	errs := []error{s.stdout.Flush()}
	if s.handler != nil {
		errs = append(errs, s.handler.Close())
	}
	for _, closer := range s.closers {
		errs = append(errs, closer.Close())
	}
	return errors.Join(errs...)
}

func interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
}

// evaluate compiles, reviews and runs a script, until it ends or is interrupted.
func (s *session) evaluate(name, source string) (*adjutant.Result, error) {
	defer s.stdout.Flush()
	ctx, stop := interruptible()
	defer stop()
	program, result, err := s.prepare(ctx, name, source)
	if result != nil || err != nil {
		return result, err
	}
	result, err = s.Run(ctx, program)
	if result != nil {
		err = nil // it is in the result
	}
	return result, err
}

// prepare compiles and reviews a script. It returns a result if the script may not start.
func (s *session) prepare(ctx context.Context, name, source string) (*adjutant.Program, *adjutant.Result, error) {
	s.asker.sources.Store(name, source)
	rules := review.Rules{MaxSeverity: s.flags.MaxSeverity}
	if s.flags.Review {
		rules.Confirm = func(ctx context.Context, page string) bool {
			fmt.Fprint(os.Stderr, page)
			return s.flags.OnAsk == "allow" || s.flags.OnAsk != "reject" && s.asker.confirm(ctx, "Run it?")
		}
	}
	return rules.Prepare(ctx, s.Interpreter, name, source)
}

// bufferedOutput is standard output, written at once only on a terminal.
type bufferedOutput struct {
	mu    sync.Mutex
	w     *bufio.Writer
	eager bool
}

func (o *bufferedOutput) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	n, err := o.w.Write(p)
	if o.eager && err == nil {
		err = o.w.Flush()
	}
	return n, err
}

func (o *bufferedOutput) Flush() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.w.Flush()
}

// flushingErrors and flushingInput keep the other streams in step with the output.
type (
	flushingErrors struct{ stdout *bufferedOutput }
	flushingInput  struct{ stdout *bufferedOutput }
)

func (e flushingErrors) Write(p []byte) (int, error) {
	_ = e.stdout.Flush() // its failure shows on the next write to it
	return os.Stderr.Write(p)
}

func (i flushingInput) Read(p []byte) (int, error) {
	_ = i.stdout.Flush()
	return os.Stdin.Read(p)
}
