package walker

import (
	"slices"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/risk"
)

// ungranted returns the error of a call that the grants are sure to refuse, or nil.
func (a *analysis) ungranted(n *ast.Call, native *Native, recv value, in *args) *mistake {
	switch {
	case native.Name == envFetch:
		return a.hiddenVariable(n, in)
	case !native.Profile.Risky() || len(native.Subjects) == 0:
		return nil
	case startsProgram(native):
		return a.ungrantedProgram(n, native.Name, in)
	case !native.Opaque && native.Profile.Has(risk.NetworkEgress):
		if m := a.ungrantedServer(n, native, recv, in); m != nil {
			return m
		}
	}
	if in.spread || in.openKeywords {
		return nil
	}
	message := a.denial(native, in)
	if message == "" {
		return nil
	}
	m := newMistake(rt.GrantDeniedError, "grant-denied", message)
	if s := native.Subjects; native.Opaque || len(s) > 1 || s[0].Rest || s[0].Kind != "File" {
		m.instead = "Exception" // another subject may fail first, in any way
	}
	return m
}

// denial returns the message with which the grants are sure to refuse a call, or "".
func (a *analysis) denial(n *Native, in *args) string {
	if in.mayHaveKeyword("noop") {
		return ""
	}
	f := newFinding(n, "", ast.Pos{})
	f.Profile = n.Profile
	if n.Narrow != nil {
		f.Profile = n.Narrow(a.shown(in))
	}
	for i, s := range n.Subjects {
		f.patterns[i] = addSubjects(nil, a.subjectPatterns(s, in))
	}
	f.showSubjects()
	return a.judge.Denied(&f.Finding, a.holds(&a.heap.moved, marked))
}

// lacking returns the error of a call that needs one of the flags, or nil if one is empty.
func lacking(call string, flags []string) *mistake {
	if len(flags) == 0 || slices.Contains(flags, "") {
		return nil
	}
	slices.Sort(flags)
	return newMistake(rt.GrantDeniedError, "grant-denied", call+" is not granted: run with "+strings.Join(slices.Compact(flags), " "))
}

func (a *analysis) ungrantedServer(n *ast.Call, native *Native, recv value, in *args) *mistake {
	var flags []string
	servers := a.serversOf(n, native, recv, in)
	for _, s := range servers {
		flags = append(flags, a.judge.LackingHost(s.host, s.port))
	}
	m := lacking(native.Name, flags)
	if m != nil {
		m.instead = "SocketError" // for a name or port that cannot be one
	}
	return m
}

const envFetch = "ENV.fetch"

// hiddenVariable returns the error of fetching a variable that reads as unset.
func (a *analysis) hiddenVariable(n *ast.Call, in *args) *mistake {
	name, set := a.spelling(in.at(0)), a.read(&a.heap.setVariables)
	if !in.exactly(1) || n.Block != nil || n.BlockPass != nil || isPattern(name) || a.mayHaveMissedCode() ||
		slices.ContainsFunc(a.names(set), func(pattern string) bool { return strings.EqualFold(pattern, name) || matches(pattern, name) }) {
		return nil
	}
	flag := a.judge.LackingVariable(name)
	if flag == "" {
		return nil
	}
	m := newMistake(rt.KeyError, "key", "key not found: "+strconv.Quote(name))
	m.Hint, m.guardable = "a variable that is not granted reads as unset: run with "+flag, true
	return m
}

// noteVariables records which variables of the environment a native may set.
func (a *analysis) noteVariables(n *Native, in *args) {
	switch {
	case n.Name == "ENV.[]=" && !in.spread:
		a.store(&a.heap.setVariables, a.symbol(a.spelling(in.at(0))))
	case n.Profile.Has(risk.ModifiesEnvironment), strings.HasPrefix(n.Name, "Dotenv"):
		a.store(&a.heap.setVariables, textValue)
	}
}
