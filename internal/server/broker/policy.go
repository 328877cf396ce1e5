package broker

import (
	"fmt"
	"slices"
	"strings"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/server/store"
	"github.com/adjutant/adjutant/internal/server/worker"
)

// maxPolicyBytes is less than the library's limit, since each call over HTTP reads the policy.
const maxPolicyBytes = 256 << 10

// DefaultPolicy is the standard policy, with the workspace granted.
func DefaultPolicy() string {
	workspace := []string{"."}
	document := ifc.Document{Extends: ifc.ExtendsStandard, Grants: ifc.Grants{Read: workspace, Write: workspace, Delete: workspace}}
	return string(document.JSON())
}

// CheckPolicy refuses a policy that a run could not load, and otherwise returns its warnings.
func (b *Broker) CheckPolicy(text string) ([]string, error) {
	if len(text) > maxPolicyBytes {
		return nil, store.Refuse(store.TooLarge, "a policy can be at most %d KiB: replace lists of names with globs", maxPolicyBytes>>10)
	}
	policy, err := worker.ParsePolicy(text, nil)
	if err != nil {
		return nil, store.Refuse(store.Invalid, "%v", err)
	}
	return b.warnings(policy), nil
}

// PolicyWarnings returns the warnings of a policy that is stored.
func (b *Broker) PolicyWarnings(text string) []string {
	policy, err := worker.ParsePolicy(text, nil)
	if err != nil {
		return []string{fmt.Sprintf("The policy does not load: %v.", err)}
	}
	return b.warnings(policy)
}

// warnings returns a sentence for each thing that a policy asks for and this server does not give.
func (b *Broker) warnings(policy *ifc.Policy) (warnings []string) {
	warn := func(applies bool, format string, a ...any) {
		if applies {
			warnings = append(warnings, fmt.Sprintf(format, a...))
		}
	}
	asked, most, grants := policy.Limits(), b.options.Ceiling, policy.Grants()
	const limit = "It asks for a %s of %v, and the server gives at most %v (%s)."
	warn(asked.Timeout > most.Timeout, limit, "timeout", asked.Timeout, most.Timeout, "--timeout")
	warn(asked.MaxMemory > most.MaxMemory, limit, "max_memory", mebibytes(asked.MaxMemory), mebibytes(most.MaxMemory), "--max-memory")
	warn(asked.MaxOutput > most.MaxOutput, limit, "max_output", mebibytes(asked.MaxOutput), mebibytes(most.MaxOutput), "--max-output")
	warn(asked.MaxCalls > most.MaxCalls, limit, "max_calls", asked.MaxCalls, most.MaxCalls, "--max-calls")
	depth := adjutant.DefaultLimits().MaxDepth
	warn(asked.MaxDepth > depth, limit, "max_depth", asked.MaxDepth, depth, "no flag raises it")
	for _, host := range grants.Net {
		warn(!b.network.covers(host), "It grants the host %s, which the server's operator has not allowed in full (--allow-net).", host)
	}
	unbound := slices.ContainsFunc(grants.Env, func(name string) bool { // a secret's name is also a key of a .env file
		return !slices.ContainsFunc(grants.Secrets, func(binding string) bool { return strings.HasPrefix(binding, name+"=") })
	})
	warn(unbound, "It grants variables, and the server gives scripts only those under secrets. Put them in a .env file of the workspace.")
	warn(len(grants.Run) > 0, "It grants programs, and the server runs none.")
	return warnings
}

func mebibytes(n int64) string { return fmt.Sprintf("%.6g MiB", float64(n)/(1<<20)) }
