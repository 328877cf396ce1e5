// Command agent-loop is a whole agent: the guide is the model's prompt, each of
// its replies is one script, and what the script did goes back to it.
//
//	go run ./samples/agent-loop -url http://localhost:8080/v1 -model NAME \
//		-servers servers.json -policy policy.json "Summarise my notes"
//
// The endpoint is any that speaks chat completions. CHAT_API_KEY, if set, is its key.
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"strings"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/modules/mcp"
)

// maxTurns stops a model that never finishes.
const maxTurns = 20

const instructions = `
## This conversation

To act, reply with one script in a fenced block marked ruby. You will be told what it
did. When the task is done, reply with the answer and no such block.
`

const notRun = "Your reply was cut off, or held more than one script, so nothing ran. Send a shorter one, with at most one script."

func main() {
	a := agent{chat: chat{key: os.Getenv("CHAT_API_KEY")}, decide: askOnTerminal(bufio.NewScanner(os.Stdin)), log: os.Stderr}
	flag.StringVar(&a.url, "url", "", "the endpoint, up to /chat/completions")
	flag.StringVar(&a.model, "model", "", "the model's name")
	flag.StringVar(&a.servers, "servers", "", "a file of MCP servers")
	flag.StringVar(&a.policy, "policy", "", "a policy, in place of the standard one")
	flag.Parse()
	if a.url == "" || a.model == "" || flag.NArg() == 0 {
		fmt.Fprintln(os.Stderr, "usage: agent-loop -url URL -model NAME [-servers FILE] [-policy FILE] TASK")
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	answer, err := a.work(ctx, strings.Join(flag.Args(), " "))
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, printable(err.Error()))
		os.Exit(1)
	}
	fmt.Println(printable(answer))
}

type agent struct {
	chat
	servers, policy string
	decide          ifc.DecideFunc
	log             io.Writer
}

func (a agent) work(ctx context.Context, task string) (answer string, err error) {
	policy, configs, err := a.load()
	if err != nil {
		return "", err
	}
	servers, err := mcp.Start(configs, mcp.Options{Stderr: a.log})
	if err != nil {
		return "", err
	}
	defer servers.Close()
	world := effects.OS(effects.Options{Env: map[string]string{}}) // which keeps the keys from scripts
	defer world.Close()
	in, err := adjutant.New(adjutant.Config{
		Policy: policy, Decide: a.decide, Effects: world, Value: adjutant.ValueAsText, Limits: ifc.Limits{MaxOutput: 64 << 10},
	})
	if err != nil {
		return "", err
	}
	defer in.Close()
	tools := servers.Bind(in, policy)
	if err := tools.Prepare(ctx, ""); err != nil {
		return "", err
	}
	guide, err := in.Guide()
	if err != nil {
		return "", err
	}

	messages := []message{{"system", guide + instructions}, {"user", task}}
	for turn := 1; turn <= maxTurns; turn++ {
		reply, err := a.complete(ctx, messages)
		if err != nil && !errors.Is(err, errCutOff) {
			return "", err
		}
		scripts, closed := scriptsIn(reply)
		// Half of a script can be valid Ruby, and do harm that the whole would not.
		if err != nil || !closed || len(scripts) > 1 {
			fmt.Fprintln(a.log, notRun)
			messages = append(messages, message{"assistant", reply}, message{"user", notRun})
			continue
		}
		if len(scripts) == 0 {
			return reply, nil
		}
		script := scripts[0]
		if err := tools.Prepare(ctx, script); err != nil {
			return "", err
		}
		result, err := in.Eval(ctx, fmt.Sprintf("turn%d.rb", turn), script)
		if result == nil { // a script's own failure is in the result
			return "", err
		}
		fmt.Fprintln(a.log, printable(script+"\n"+feedback(result)))
		messages = append(messages, message{"assistant", reply}, message{"user", feedback(result)})
	}
	return "", errors.New("the model did not finish")
}

func (a agent) load() (policy *ifc.Policy, configs []mcp.Config, err error) {
	policy = ifc.Standard()
	if a.policy != "" {
		policy, err = ifc.LoadPolicy(a.policy)
	}
	if err != nil || a.servers == "" {
		return policy, nil, err
	}
	if configs, err = mcp.LoadConfig(a.servers); err != nil {
		return nil, nil, err
	}
	private := []string{a.servers}
	for _, config := range configs {
		if config.EnvFile != "" {
			private = append(private, config.EnvFile)
		}
	}
	policy, err = policy.WithProtected(ifc.NoAccess, private...)
	return policy, configs, err
}

var openingFence = regexp.MustCompile("(?i)(```+) *(ruby|rb)$")

// scriptsIn returns the fenced blocks of Ruby in a reply, and whether the last one was closed.
func scriptsIn(reply string) (scripts []string, closed bool) {
	fence := ""
	for line := range strings.Lines(strings.ReplaceAll(reply, "\r\n", "\n")) {
		switch trimmed := strings.TrimSpace(line); {
		case fence != "" && strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, "`") == "":
			fence = ""
		case fence != "":
			scripts[len(scripts)-1] += line
		case openingFence.MatchString(trimmed):
			fence, scripts = openingFence.FindStringSubmatch(trimmed)[1], append(scripts, "")
		}
	}
	return scripts, fence == ""
}

// feedback lists the calls after a failure, so that the repair does not repeat them.
func feedback(r *adjutant.Result) string {
	text := r.Stdout + r.Stderr
	switch {
	case r.Error != nil:
		text += "\n" + r.Error.Markdown()
		for _, d := range r.Decisions {
			text += fmt.Sprintf("\n%s %s was %s.", d.Call, d.Subject, d.Outcome)
		}
		return text
	case r.Withheld:
		return text + "=> (withheld by the policy)"
	}
	return fmt.Sprint(text, "=> ", r.Value)
}

func askOnTerminal(answers *bufio.Scanner) ifc.DecideFunc {
	return func(_ context.Context, r ifc.Request) ifc.Decision {
		var args map[string]any
		if r.Args != nil {
			args = r.Args()
		}
		fmt.Fprintf(os.Stderr, "%s asks about %s with %q. Allow it? [y/N] ", r.Rule, r.Call, fmt.Sprint(args))
		if answers.Scan() && strings.EqualFold(strings.TrimSpace(answers.Text()), "y") {
			return ifc.Decision{Answer: ifc.Once, By: "terminal"}
		}
		return ifc.Decision{By: "terminal"}
	}
}

// printable keeps a model's or a tool's text from controlling the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' && r != '\n' && r != '\t' || 0x7f <= r && r < 0xa0 {
			return '\uFFFD'
		}
		return r
	}, text)
}
