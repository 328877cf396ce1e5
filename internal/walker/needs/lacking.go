package needs

import (
	"context"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// LackingHost returns the flag that a request to a server is sure to need and the
// policy does not have, or "". An empty host or port stands for any.
func LackingHost(host, port string, policy *ifc.Policy) string {
	grants := policy.Grants().Net
	if host == "" {
		return unlessAny(grants, "--allow-net HOST")
	}
	name, ports := net.JoinHostPort(host, port), []string{port}
	if port == "" {
		// A grant covers either every port or the one that it names.
		name, ports = host, []string{"80"}
		for _, grant := range grants {
			_, named := subject.SplitHost(grant)
			ports = append(ports, named)
		}
	}
	if slices.ContainsFunc(ports, func(port string) bool {
		return policy.Granted(risk.NetworkEgress, ifc.Subject{Kind: ifc.Host, Name: net.JoinHostPort(host, port)})
	}) {
		return ""
	}
	return "--allow-net " + strconv.Quote(name)
}

// LackingProgram is [LackingHost] for a program. An empty name stands for any.
func LackingProgram(name string, policy *ifc.Policy, handler effect.Handler) string {
	grants := policy.Grants().Run
	if name == "" {
		return unlessAny(grants, "--allow-run PROGRAM")
	}
	judged := name
	if isPath(name) && slices.ContainsFunc(grants, isPath) {
		// A path that the script can change may come to be a link to a granted program.
		if !subject.IsAbsolute(name) || policy.Granted(risk.WritesFiles, ifc.Subject{Kind: ifc.File, Name: name}) {
			return ""
		}
		var err error
		judged, err = subject.Resolve(context.Background(), handler, "", name, true)
		if err != nil || policy.Granted(risk.WritesFiles, ifc.Subject{Kind: ifc.File, Name: judged}) {
			return ""
		}
	}
	if policy.Granted(risk.ExecutesCode, ifc.Subject{Kind: ifc.Program, Name: judged}) {
		return ""
	}
	return "--allow-run " + strconv.Quote(name)
}

// LackingVariable returns the flag that reading a variable needs, or "" if the policy has it.
func LackingVariable(name string, policy *ifc.Policy) string {
	if policy.Granted("", ifc.Subject{Kind: ifc.Env, Name: name}) {
		return ""
	}
	return "--allow-env " + strconv.Quote(name)
}

func isPath(name string) bool { return strings.ContainsAny(name, `/\`) }

func unlessAny(grants []string, flag string) string {
	if len(grants) > 0 {
		return ""
	}
	return flag
}
