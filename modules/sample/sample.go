// Package sample is a module of simulated tools for the samples, and an example
// of writing one. Its functions touch nothing and need no grant.
package sample

import (
	"fmt"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm"
)

// Module gives what require "sample" loads.
func Module() vm.Module {
	path := []vm.Subject{{Kind: ifc.File, Parameter: "path"}}
	host := []vm.Subject{{Kind: ifc.Host, Parameter: "url"}}
	deletes := risk.Profile{Tags: []risk.Tag{risk.DeletesFiles}, Reversible: risk.No, Severity: risk.Error}
	return vm.Module{Name: "sample", Doc: "Simulated tools that touch nothing.", Functions: []vm.Function{
		{Signature: "puts_args(*args)", Doc: "Prints its arguments on one line.", Run: putsArgs},
		{Signature: "times(n, &block)", Doc: "Calls the block with 0 up to n - 1.", Run: times},
		{Signature: "configure(timeout: 30)", Doc: "Returns the timeout.", Run: configure},
		{Signature: "read_input -> String", Doc: "Returns a line of input, or nil at its end.", Run: readInput},
		{
			Signature: "read_file(path) -> String", Doc: "Pretends to read a file.",
			Profile: risk.Profile{Tags: []risk.Tag{risk.ReadsFiles}},
			ActsOn:  path, Simulated: true, Run: fetch("contents of "),
		},
		{
			Signature: "fetch_url(url) -> String", Doc: "Pretends to fetch a URL.",
			Profile: risk.Profile{Tags: []risk.Tag{risk.NetworkEgress}},
			ActsOn:  host, Simulated: true, Run: fetch("response from "),
		},
		{
			Signature: "post_data(url, data)", Doc: "Prints what it would send.",
			Profile: risk.Profile{Tags: []risk.Tag{risk.NetworkEgress}, Reversible: risk.No, Severity: risk.Warning},
			ActsOn:  host, Simulated: true, Run: postData,
		},
		{
			Signature: "delete_file(path, reason: nil)", Doc: "Prints what it would delete.",
			Profile: deletes, ActsOn: path, Simulated: true, Run: deleteFile,
		},
		{
			Signature: "remove_path(path:)", Doc: "Prints what it would delete.",
			Profile: deletes, ActsOn: path, Simulated: true, Run: removePath,
		},
	}}
}

// texts gives each value's to_s.
func texts(c *vm.Call, values ...vm.Value) ([]string, error) {
	list := make([]string, len(values))
	for i, v := range values {
		text, err := c.Send(v, "to_s")
		if err == nil {
			err = c.Decode(text, &list[i])
		}
		if err != nil {
			return nil, err
		}
	}
	return list, nil
}

func printf(c *vm.Call, format string, values ...vm.Value) (any, error) {
	list, err := texts(c, values...)
	if err != nil {
		return nil, err
	}
	args := make([]any, len(list))
	for i, text := range list {
		args[i] = text
	}
	return nil, c.Print(fmt.Sprintf(format, args...) + "\n")
}

func putsArgs(c *vm.Call) (any, error) {
	return printf(c, strings.TrimSpace(strings.Repeat("%s ", len(c.Args()))), c.Args()...)
}

func times(c *vm.Call) (any, error) {
	var n int
	if err := c.Decode(c.Arg(0), &n); err != nil {
		return nil, err
	}
	for i := range n {
		if _, err := c.Yield(i); err != nil {
			return nil, err
		}
	}
	return n, nil
}

func configure(c *vm.Call) (any, error) {
	if timeout, given := c.Keyword("timeout"); given {
		return timeout, nil
	}
	return 30, nil
}

// maxLine bounds a line of input.
const maxLine = 64 << 10

func readInput(c *vm.Call) (any, error) {
	if err := c.Source(ifc.Subject{Kind: ifc.UserInput, Name: "stdin"}); err != nil {
		return nil, err
	}
	var line []byte
	for len(line) < maxLine {
		next, err := c.Effects().Read(c.Context(), 1)
		if err != nil || len(next) == 0 && len(line) == 0 {
			return nil, err
		}
		if len(next) == 0 || next[0] == '\n' {
			break
		}
		line = append(line, next...)
	}
	return strings.TrimSuffix(string(line), "\r"), nil
}

// fetch answers with prefix and its argument, labelled by the subject that names.
func fetch(prefix string) func(*vm.Call) (any, error) {
	return func(c *vm.Call) (any, error) {
		var name string
		if err := c.Decode(c.Arg(0), &name); err != nil {
			return nil, err
		}
		return prefix + name, c.Source(c.Subjects()[0])
	}
}

func postData(c *vm.Call) (any, error) {
	return printf(c, "would send to %s: %s", c.Arg(0), c.Arg(1))
}

func deleteFile(c *vm.Call) (any, error) {
	if reason, given := c.Keyword("reason"); given {
		return printf(c, "would delete %s (%s)", c.Arg(0), reason)
	}
	return printf(c, "would delete %s", c.Arg(0))
}

func removePath(c *vm.Call) (any, error) {
	path, _ := c.Keyword("path")
	return printf(c, "would delete %s", path)
}
