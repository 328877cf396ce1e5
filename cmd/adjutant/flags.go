package main

import (
	"slices"
	"time"

	"github.com/adjutant/adjutant/cmd/internal/cli"
	"github.com/adjutant/adjutant/ifc"
)

// policyFlags say what a script may do.
type policyFlags struct {
	Policy      string   `help:"Policy file, JSON or YAML. Without it, the standard policy." placeholder:"FILE"`
	AllowRead   []string `help:"Grant reading a file or folder." placeholder:"PATH" sep:"none"`
	AllowWrite  []string `help:"Grant writing a file or folder." placeholder:"PATH" sep:"none"`
	AllowDelete []string `help:"Grant deleting in a file or folder." placeholder:"PATH" sep:"none"`
	AllowNet    []string `help:"Grant reaching a host." placeholder:"HOST[:PORT]" sep:"none"`
	AllowEnv    []string `help:"Grant reading an environment variable." placeholder:"NAME" sep:"none"`
	AllowRun    []string `help:"Grant running a program." placeholder:"PROGRAM" sep:"none"`
	AllowSecret []string `help:"Let a variable, or a key of a granted .env file, be sent to a host. It grants both." placeholder:"NAME=HOST[:PORT]" sep:"none"`
	LoadPath    []string `short:"I" help:"Look in a folder for what scripts require, and grant reading it." placeholder:"DIR" sep:"none"`
}

func (f *policyFlags) load() (*ifc.Policy, error) {
	policy := ifc.Standard()
	if f.Policy != "" {
		var err error
		if policy, err = ifc.LoadPolicy(f.Policy); err != nil {
			return nil, err
		}
	}
	return policy.WithGrants(ifc.Grants{
		Read: slices.Concat(f.AllowRead, f.LoadPath), Write: f.AllowWrite, Delete: f.AllowDelete, Net: f.AllowNet, Env: f.AllowEnv, Run: f.AllowRun,
		Secrets: f.AllowSecret,
	})
}

// limitFlags bound one evaluation.
type limitFlags struct {
	Timeout   time.Duration `help:"Most time to run for, such as 2s." placeholder:"TIME"`
	MaxMemory cli.Size      `help:"Most live memory, such as 64MiB." placeholder:"SIZE"`
	MaxSteps  int64         `help:"Most loop rounds and calls." placeholder:"N"`
	MaxOutput cli.Size      `help:"Most output, such as 1MiB." placeholder:"SIZE"`
	MaxCalls  int64         `help:"Most risky calls." placeholder:"N"`
}

func (f *limitFlags) limits() ifc.Limits {
	return ifc.Limits{Timeout: f.Timeout, MaxMemory: int64(f.MaxMemory), MaxSteps: f.MaxSteps, MaxOutput: int64(f.MaxOutput), MaxCalls: f.MaxCalls}
}
