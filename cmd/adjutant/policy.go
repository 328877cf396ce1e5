package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/ifc/audit"
	"github.com/adjutant/adjutant/internal/hostmodule"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/internal/syntax/diag"
	"github.com/adjutant/adjutant/modules"
	"github.com/adjutant/adjutant/modules/sample"
	"github.com/adjutant/adjutant/risk"
)

type policyCommand struct {
	Init    policyInit    `cmd:"" help:"Write the standard policy, or draft one."`
	Check   policyCheck   `cmd:"" help:"Validate policies, and list rules that can never match and priorities that can tie."`
	Explain policyExplain `cmd:"" help:"Say which rule decides a call."`
	Schema  policySchema  `cmd:"" help:"Print the JSON Schema of a policy."`
}

type policyInit struct {
	File    string `arg:"" optional:"" help:"A new file to write. Without it, standard output."`
	From    string `help:"Draft the narrowest policy that allows what this audit log shows." placeholder:"LOG" xor:"source"`
	Servers string `help:"Add a profile for each tool of these MCP servers, drafted from its annotations." placeholder:"FILE" xor:"source"`
}

func (c *policyInit) Help() string {
	return `Examples:

	adjutant policy init > policy.json
	adjutant policy init --from audit.log
	adjutant policy init --servers servers.json`
}

func (c *policyInit) Run() error {
	text, notes, err := c.draft()
	if err != nil {
		return err
	}
	for _, note := range notes {
		fmt.Fprintln(os.Stderr, "note:", diag.Escape(note))
	}
	if c.File == "" {
		_, err = os.Stdout.Write(text)
		return err
	}
	file, err := os.OpenFile(c.File, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	if _, err := file.Write(text); err != nil {
		file.Close()
		return err
	}
	return file.Close()
}

func (c *policyInit) draft() (text []byte, notes []string, err error) {
	switch {
	case c.Servers != "":
		return draftForServers(c.Servers)
	case c.From == "":
		return []byte(ifc.StandardText()), nil, nil
	}
	log, err := os.Open(c.From)
	if err != nil {
		return nil, nil, err
	}
	defer log.Close()
	return audit.Draft(log)
}

type policyCheck struct {
	Strict bool     `help:"Fail on a warning too."`
	Files  []string `arg:"" name:"policy" help:"The policy files."`
}

func (c *policyCheck) Help() string {
	return `Example:

	adjutant policy check policy.yaml`
}

func (c *policyCheck) Run() error {
	var status exitStatus
	for _, file := range c.Files {
		policy, err := ifc.LoadPolicy(file)
		if err != nil {
			status = report(err)
			continue
		}
		warnings := policy.Lint()
		for _, warning := range warnings {
			fmt.Println(diag.Escape(fmt.Sprintf("%s: warning: %s", file, warning)))
		}
		if len(warnings) == 0 {
			fmt.Println(diag.Escape(file) + ": ok")
		} else if c.Strict {
			status = exitUsage
		}
	}
	return status
}

type policyExplain struct {
	policyFlags
	Call     string     `arg:"" help:"The call, such as File.write."`
	Tag      []risk.Tag `help:"Its tags. A built-in call has its own already."`
	Subject  string     `help:"What it acts on, such as file:out/a.txt or host:example.com." placeholder:"KIND:NAME"`
	Data     []string   `help:"An origin of its arguments, such as env:API_TOKEN." placeholder:"KIND:NAME" sep:"none"`
	Control  []string   `help:"An origin that decided that it is reached." placeholder:"KIND:NAME" sep:"none"`
	Argument string     `help:"The argument that holds the data." placeholder:"NAME"`
	Args     string     `help:"The arguments that a rule's condition sees, as a JSON object." placeholder:"JSON"`
	JSON     bool       `help:"Print the answer as JSON."`
}

func (c *policyExplain) Help() string {
	return `Example:

	adjutant policy explain File.write --allow-write out --subject file:out/a.txt --data file:.env`
}

func (c *policyExplain) Run() error {
	policy, err := c.load()
	if err != nil {
		return err
	}
	question, err := c.question(policy)
	if err != nil {
		return err
	}
	explanation, err := policy.Explain(question)
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSONLine(explanation)
	}
	_, err = fmt.Print(explanation)
	return err
}

func (c *policyExplain) question(policy *ifc.Policy) (q ifc.Question, err error) {
	q = ifc.Question{Call: c.Call, Profile: risk.Profile{Tags: c.Tag}, Argument: c.Argument}
	if len(c.Tag) == 0 {
		if q.Profile, err = profileOf(c.Call); err != nil {
			return q, err
		}
	}
	if c.Args != "" {
		if err := json.Unmarshal([]byte(c.Args), &q.Args); err != nil {
			return q, fmt.Errorf("--args is not a JSON object: %w", err)
		}
	}
	if c.Subject != "" {
		if q.Subject, err = parseSubject(policy, c.Subject); err != nil {
			return q, err
		}
	}
	if q.Data, err = parseSubjects(policy, c.Data); err == nil {
		q.Control, err = parseSubjects(policy, c.Control)
	}
	return q, err
}

// parseSubject reads KIND:NAME. As at the gate, a link counts under its own name if
// that is more sensitive than its target's.
func parseSubject(policy *ifc.Policy, text string) (ifc.Subject, error) {
	target, err := ifc.ParseSubject(text)
	if err != nil || target.Kind != ifc.File {
		return target, err
	}
	_, name, _ := strings.Cut(text, ":")
	written := ifc.Subject{Kind: ifc.File}
	if written.Name, err = subject.Absolute(name, ""); err != nil {
		return target, err
	}
	own, _ := policy.Sensitivity(written) // a tie counts as High, and Explain reports it
	if other, _ := policy.Sensitivity(target); own > other {
		return written, nil
	}
	return target, nil
}

func parseSubjects(policy *ifc.Policy, texts []string) ([]ifc.Subject, error) {
	subjects := make([]ifc.Subject, len(texts))
	for i, text := range texts {
		var err error
		if subjects[i], err = parseSubject(policy, text); err != nil {
			return nil, err
		}
	}
	return subjects, nil
}

// profileOf finds the profile of a built-in or sample call.
func profileOf(call string) (risk.Profile, error) {
	modules.Core()
	samples, err := hostmodule.Library(sample.Module())
	if err != nil {
		return risk.Profile{}, err
	}
	var risky []string
	for _, library := range append(new(modules.Registry).All(), rt.Core(), samples) {
		library.Declare()
		for _, native := range library.Natives() {
			if native.Profile != nil && native.Name == call {
				return *native.Profile, nil
			} else if native.Profile != nil {
				risky = append(risky, native.Name)
			}
		}
	}
	if nearest := diag.Nearest(call, risky); nearest != "" {
		return risk.Profile{}, fmt.Errorf("%q is not a risky built-in call: did you mean %s? For a tool, give its --tag", call, nearest)
	}
	return risk.Profile{}, fmt.Errorf("%q is not a risky built-in call: give its --tag", call)
}

type policySchema struct{}

func (policySchema) Help() string {
	return `Example:

	adjutant policy schema > policy.schema.json`
}

func (policySchema) Run() error {
	_, err := os.Stdout.Write(ifc.Schema())
	return err
}
