package process

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/syntax/diag"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/modules/internal/stdlib/fs"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

const (
	// maxCommandBytes is what common systems take as arguments.
	maxCommandBytes = 2 << 20
	// outputShare is the part of the memory limit that a child's output may take.
	// It is held twice on its way to the script.
	outputShare = 4
	// notFound is the shell's exit status for a program that cannot be run.
	notFound = 127

	commandOptions = "chdir: nil, unsetenv_others: false, close_others: true, pgroup: nil, in: nil"
)

var (
	executes = risk.Profile{Tags: []risk.Tag{risk.ExecutesCode}, Reversible: risk.No, Severity: risk.Error}

	// denied is how programs report EACCES. One that succeeds and does not say this has
	// done without what it was refused.
	denied = []byte("ermission denied")

	symWrite = rt.Intern("write")
	symRead  = rt.Intern("read")
	symFlush = rt.Intern("flush")
)

func defineCommands(b *rt.Builder) {
	kernel := b.Kernel()
	kernel.Def("system(*command, exception: false, out: nil, err: nil, "+commandOptions+") -> Boolean", system).
		Risk(executes).Calls("#write", fs.Diverts)
	kernel.Def("`(command) -> String", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		return c.NewStringBytes(parseInvocation(c, rt.Args{c.String(args[0]).Value()}, true).mustRun(c).Stdout, rt.UTF8)
	}).Risk(executes).Calls(fs.Diverts)
	b.Class(fs.IOClass).Static().Def("popen(*command, err: nil, "+commandOptions+", &block) -> data | block", popen).
		Risk(executes).Calls("#write", fs.Diverts).Once().Yields("data")
}

// A sink is where one of a child's outputs goes. The zero sink is the caller,
// as the result.
type sink struct {
	discard bool
	stream  effect.Stream
	object  rt.Value
}

// An invocation is a command, read from a call's arguments.
type invocation struct {
	command        effect.Command
	given          string // the program as the script named it
	named          gate.Label
	stdout, stderr sink
	merged         bool
	shell          bool
	binary         bool
	secrets        secrets
	// sealedInput is the standard input as a person may see it, if it holds a secret.
	sealedInput string
	// variables names those that the call sets.
	variables []string
}

// payload returns the program's input and variables, for a person who is asked.
func (i *invocation) payload() map[string]any {
	shown := map[string]any{}
	if input := cmp.Or(i.sealedInput, string(i.command.Stdin)); input != "" {
		shown["input"] = input
	}
	for _, name := range i.variables {
		if value, isSet := i.command.Env[name]; isSet {
			shown["env "+name] = value
		}
	}
	return shown
}

func argument(c *rt.Call, v rt.Value) string {
	if c.Kind(v) == rt.KindString && strings.IndexByte(c.Str(v), 0) >= 0 {
		c.Raise(rt.ArgumentError, "string contains null byte")
	}
	return disk.Text(c, v)
}

// parseInvocation reads ([env], command, *args) and the call's keywords.
func parseInvocation(c *rt.Call, args rt.Args, captures bool) *invocation {
	i := &invocation{stderr: sink{stream: effect.Stderr}, binary: c.Flag("binmode", false)}
	if !captures {
		i.stdout.stream = effect.Stdout
	}
	env := rt.Nil
	if len(args) > 0 && c.Kind(args[0]) == rt.KindHash {
		env, args = args[0], args[1:]
	}
	c.CheckArity(len(args), 1, rt.Many)
	i.parseWords(c, args)
	i.parseOptions(c)

	i.command.Env = map[string]string{}
	if !c.Flag("unsetenv_others", false) {
		i.command.Env = childEnvironment(c)
	}
	if !c.IsNil(env) {
		for key, value := range c.Hash(env).All {
			name := envText(c, key, "name")
			checkName(c, name)
			if c.IsNil(value) {
				delete(i.command.Env, name)
				continue
			}
			text, isSealed := i.secrets.hold(c, "env", value, func(command *effect.Command, text []byte) { command.Env[name] = string(text) })
			if !isSealed {
				text = envText(c, value, "value")
			}
			i.command.Env[name], i.variables = text, append(i.variables, name)
		}
	}
	return i
}

func (i *invocation) parseWords(c *rt.Call, args rt.Args) {
	first, isLine := args[0], len(args) == 1
	if c.Kind(first) == rt.KindArray { // [program, argv0] is how to say "no shell"
		isLine = false
		if c.Array(first).Len() != 2 {
			c.Raise(rt.ArgumentError, "wrong first argument")
		}
		first = c.Array(first).At(0)
	}
	words := []string{argument(c, first)}
	i.named = c.Total()
	size := len(words[0])
	for n, v := range args[1:] {
		word, isSealed := i.secrets.hold(c, "arguments", v, func(command *effect.Command, text []byte) { command.Args[n] = string(text) })
		if !isSealed {
			word = argument(c, v)
		}
		words = append(words, word)
		size += len(word) + 1
	}
	if size > maxCommandBytes {
		disk.RaiseCode(c, effect.E2BIG, "", "")
	}
	if isLine {
		split, redirects, ok := splitCommand(words[0])
		if i.shell = !ok; i.shell {
			split, redirects = []string{"sh", "-c", words[0]}, nil
		}
		words = split
		for _, r := range redirects {
			r.apply(i)
		}
	}
	i.given, i.command.Program, i.command.Args = words[0], words[0], words[1:]
}

func (i *invocation) parseOptions(c *rt.Call) {
	if v, _ := c.Keyword("out"); !c.IsNil(v) {
		i.stdout = parseSink(c, v)
	}
	if v, _ := c.Keyword("err"); c.Kind(v) == rt.KindArray { // [:child, :out]
		i.merged = true
	} else if !c.IsNil(v) {
		i.stderr = parseSink(c, v)
	}
	if v, _ := c.Keyword("in"); !c.IsNil(v) && !parseSink(c, v).discard {
		c.RaiseExcluded("the option in:", "pass stdin_data: to Open3.capture3")
	}
	input, _ := c.Keyword("stdin_data")
	i.parseInput(c, input)
	if v, _ := c.Keyword("chdir"); !c.IsNil(v) {
		i.command.Dir = disk.Text(c, v)
	}
}

func (i *invocation) parseInput(c *rt.Call, v rt.Value) {
	masked, isSealed := i.secrets.hold(c, "input", v, func(command *effect.Command, text []byte) { command.Stdin = text })
	i.sealedInput = masked
	if isSealed || c.IsNil(v) {
		return
	}
	if data, isStream := c.TrySend(v, symRead); isStream {
		v = data
	}
	text := c.ToS(v).Text()
	c.Charge(len(text))
	i.command.Stdin = []byte(text)
}

func parseSink(c *rt.Call, v rt.Value) sink {
	if c.Kind(v) != rt.KindString && c.RespondTo(v, symWrite, false) && c.RespondTo(v, symFlush, false) {
		return sink{object: v}
	}
	switch c.ToS(v).Text() {
	case "/dev/null", "close":
		return sink{discard: true}
	case "out", "1":
		return sink{stream: effect.Stdout}
	case "err", "2":
		return sink{stream: effect.Stderr}
	}
	c.RaiseExcluded("redirecting a program to a path", "pass an open File, or write what Open3.capture3 returns")
	return sink{}
}

// deliver gives what is left for the caller.
func (s sink) deliver(c *rt.Call, data []byte) []byte {
	switch {
	case s.discard || len(data) == 0:
	case s.stream != 0:
		fs.EmitForProgram(c, s.stream, string(data))
	case !c.IsNil(s.object):
		c.Send(s.object, symWrite, c.NewStringBytes(data, rt.UTF8))
	default:
		return data
	}
	return nil
}

// run takes the command through the gate, runs it, and sets $?.
func (i *invocation) run(c *rt.Call) (effect.Exit, error) {
	d, command := disk.Of(c), &i.command
	if command.Dir == "" {
		command.Dir = "."
	}
	command.Dir = d.Resolve(command.Dir, true).Name
	if strings.ContainsAny(i.given, `/\`) {
		program := i.given
		if !strings.HasPrefix(program, "/") && !strings.Contains(program, ":") {
			program = command.Dir + "/" + program
		}
		command.Program = d.Resolve(program, true).Name
	}
	if command.Program == "" {
		return effect.Exit{}, &effect.Error{Code: effect.ENOENT}
	}
	command.MergeOutput, command.MaxOutput = i.merged, c.Limits().MaxMemory/outputShare/c.Crowding()
	judged, carried := i.files(c, d)
	if carried != 0 {
		i.secrets.data = append(i.secrets.data, gate.Argument{Label: carried})
	}

	subject, known := ifc.Subject{Kind: ifc.Program, Name: command.Program}, unconfinableOf(c)
	shuffles := c.Interp().Gate.Shuffles()
	exit, err := i.attempt(c, subject, judged)
	if e, ok := errors.AsType[*effect.Error](err); ok && e.Code == effect.NoConfinement && known.why == "" {
		known.why = cmp.Or(e.Detail, "the effect handler cannot do so")
		exit, err = i.attempt(c, subject, judged)
	}
	follow(c, exit, shuffles == c.Interp().Gate.Shuffles())
	if err != nil {
		exit.Status = notFound
	} else {
		c.Source(subject)
	}
	lastStatusOf(c).status = newStatus(c, exit)
	explain := exit.Status != 0 || exit.Signal != 0 || bytes.Contains(exit.Stderr, denied) || i.merged && bytes.Contains(exit.Stdout, denied)
	exit.Stdout, exit.Stderr = i.stdout.deliver(c, exit.Stdout), i.stderr.deliver(c, exit.Stderr)
	if g := c.Interp().Gate; explain && len(exit.Denials) > 0 && !g.Barred(c.Total()) && !g.ControlBarred() {
		for _, denial := range exit.Denials {
			c.Emit(effect.Stderr, "adjutant: "+diag.Escape(i.given+" was refused: "+denial)+"\n")
		}
	}
	return exit, err
}

// attempt takes the command through the gate and runs it. Where the effect handler
// is known not to confine programs, the gate asks.
func (i *invocation) attempt(c *rt.Call, subject ifc.Subject, judged []string) (effect.Exit, error) {
	d, command, e := disk.Of(c), i.command, gate.Effect{Subject: subject, SubjectLabel: i.named, Data: i.secrets.data, Payload: i.payload}
	command.Unconfined = c.Interp().Gate.Policy().Unconfined(command.Program)
	if why := unconfinableOf(c).why; why != "" && !command.Unconfined {
		command.Unconfined, e.Doubt = true, doubt(why)
	}
	verdict := c.Authorize(func() map[string]any {
		args := make([]any, len(command.Args))
		for n, arg := range command.Args {
			args[n] = arg
		}
		return map[string]any{"program": command.Program, "arguments": args, "dir": command.Dir}
	}, e)
	i.secrets.reveal(c, &command, verdict)
	d.Flush()
	if !command.Unconfined {
		command.Bounds = boundsOf(c, d, judged)
	}
	exit, err := rt.Await(c, rt.Slow{Label: c.Total(), Files: rt.RunsProgram}, func(ctx context.Context, h effect.Handler) (effect.Exit, error) {
		return h.Run(ctx, command)
	})
	c.Done(verdict, err)
	c.CheckLive()
	return exit, err
}

func newStatus(c *rt.Call, exit effect.Exit) rt.Value {
	total := c.Total()
	return c.Fresh(func(c *rt.Call) rt.Value {
		c.AddLabel(total)
		return rt.NewData(c, statusClass, status{exit.PID, exit.Status, exit.Signal})
	})
}

func (i *invocation) mustRun(c *rt.Call) effect.Exit {
	exit, err := i.run(c)
	if err != nil {
		disk.Raise(c, err, "", i.given)
	}
	return exit
}

func system(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	i := parseInvocation(c, args, false)
	strict := c.Flag("exception", false)
	exit, err := i.run(c)
	succeeded := exit.Status == 0 && exit.Signal == 0
	switch {
	case err != nil && (strict || effect.CodeOf(err) == effect.TooLarge):
		disk.Raise(c, err, "", i.given)
	case err != nil:
		return rt.Nil
	case strict && !succeeded:
		_, how, _ := strings.Cut(status{code: exit.Status, signal: exit.Signal}.String(), "pid 0 ")
		c.Raise(rt.RuntimeError, "Command failed with %s: %s", how, i.given)
	}
	return rt.Bool(succeeded)
}

// popen runs the program to its end, and then lets the script read its output.
func popen(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	var words rt.Args
	if c.Kind(args.At(0)) == rt.KindHash {
		words, args = args[:1:1], args[1:]
	}
	c.CheckArity(len(args), 1, 2)
	if len(args) == 2 && strings.ContainsAny(c.Str(args[1]), "wa+") {
		c.RaiseExcluded("writing to IO.popen", "pass stdin_data: to Open3.capture2")
	}
	if list, ok := c.AsArray(args[0]); !ok {
		words = append(words, args[0])
	} else if list.Len() == 1 {
		words = append(words, c.ArrayOf(list.At(0), list.At(0)))
	} else {
		words = append(words, list.Values()...)
	}
	output := fs.NewReader(c, c.NewStringBytes(parseInvocation(c, words, true).mustRun(c).Stdout, rt.UTF8))
	if c.HasBlock() {
		return c.Yield(output)
	}
	return output
}
