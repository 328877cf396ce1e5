package walker

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/risk"
)

const popen = "IO.popen"

// startsProgram reports whether a native is system or one of its kin.
func startsProgram(n *Native) bool { return !n.Opaque && n.Profile.Has(risk.ExecutesCode) }

// awaitsProgram reports whether a call is Open3.popen3 or the like, with a block after
// which the program has surely been started.
func (a *analysis) awaitsProgram(n *ast.Call, def *object) bool {
	c := def.code
	return strings.HasPrefix(n.Name, "popen") && n.Block != nil && c.scope.source.library && !c.scope.source.made &&
		a.world.Require("open3") != nil && c.scope.source.program == a.world.Require("open3").Source && !a.mayJump(n.Block.Body)
}

// command returns the arguments that follow the environment and come before the keywords.
func command(n *ast.Call, in *args) (nodes []ast.Node, values []value) {
	values = in.pos[:len(in.pos)-choose(in.hasKeywords && !in.spread, 1, 0)]
	nodes = n.Args[:len(values)]
	if len(values) > 0 && isHash(values[0]) {
		return nodes[1:], values[1:]
	}
	return nodes, values
}

// ungrantedProgram returns the error of a call that starts a program which is not granted.
func (a *analysis) ungrantedProgram(n *ast.Call, call string, in *args) *mistake {
	nodes, values := command(n, in)
	if len(values) == 0 {
		return nil
	}
	first := values[0]
	// A lone argument is a command line. What follows it may be no word, but options or a mode.
	mayBeLine := len(values) == 1 || call == popen || !values[1].flat()
	mayBeName := call != popen && (len(values) > 1 || in.spread)
	var texts []string
	if list, ok := nodes[0].(*ast.Array); ok && len(list.Elements) > 0 {
		if name, ok := list.Elements[0].(*ast.String); ok {
			texts, mayBeLine, mayBeName = []string{name.Value}, false, true
		}
	} else if first.bits&^isNil == 0 && first.flat() {
		texts = a.names(first)
	}
	var flags []string
	for _, text := range texts {
		var flag string
		if mayBeName {
			if flag = a.lackingName(text); flag == "" {
				return nil
			}
		}
		if mayBeLine {
			flag = a.lackingForLine(text)
		}
		flags = append(flags, flag)
	}
	m := lacking(call, flags)
	if m != nil {
		// A folder for chdir: is looked for first, and arguments may be too long.
		m.instead = choose(in.mayHaveKeyword("chdir"), "SystemCallError", "Errno::E2BIG")
	}
	return m
}

// lackingName returns the grant that a program lacks. An empty name asks for none.
func (a *analysis) lackingName(pattern string) string {
	if strings.Trim(pattern, wildcard) == "" {
		return ""
	}
	return a.judge.LackingProgram(choose(isPattern(pattern), "", pattern))
}

// lackingForLine returns the grant that a command line lacks. The line starts either
// its first word or a shell, and where that is in doubt both must be refused.
func (a *analysis) lackingForLine(pattern string) string {
	line := strings.TrimLeft(pattern, " \t\n")
	plain := line
	if end := strings.IndexAny(line, `'"\`+wildcard); end >= 0 {
		plain = line[:end]
	}
	shell := a.judge.LackingProgram("sh")
	redirects := plain == line && strings.Contains(line, ">") && !strings.Contains(line, "/dev/null") && !strings.Contains(line, "2>&1")
	if shell == "" || redirects || strings.ContainsAny(plain, "|;<(*?$`") || strings.Contains(plain, "&&") {
		return shell
	}
	rest := strings.TrimLeftFunc(line, isNameCharacter)
	switch word := line[:len(line)-len(rest)]; {
	case word != "" && (rest == "" || rest[0] == ' '):
		return a.judge.LackingProgram(word)
	case strings.IndexFunc(strings.TrimLeft(line, `'"`), isNameCharacter) == 0 && !strings.HasPrefix(line, "2"): // not 2>&1
		return a.judge.LackingProgram("")
	}
	return ""
}

func isNameCharacter(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("_-+./", r)
}

// leftOutOption returns the error of starting a program in a way that is left out, or nil.
func (a *analysis) leftOutOption(n *ast.Call, native *Native, in *args) *mistake {
	// An argument that may be a hash may be the environment, and then what follows is no mode.
	_, values := command(n, in)
	if native.Name == popen && len(values) == 2 && !in.spread && every(values[0].from(kindBox), func(o *object) bool { return o.shape == arrayShape }) &&
		a.spellsOnly(values[1], func(mode string) bool { return strings.ContainsAny(mode, "wa+") }) {
		return leftOut("writing to IO.popen", "pass stdin_data: to Open3.capture2")
	}
	if in.openKeywords {
		return nil
	}
	otherThan := func(allowed ...string) func(string) bool {
		return func(pattern string) bool {
			return !slices.ContainsFunc(allowed, func(text string) bool { return matches(pattern, text) })
		}
	}
	for i, k := range in.keywords {
		switch {
		case k.name != "out" && k.name != "err" && k.name != "in":
		case slices.ContainsFunc(in.keywords[i+1:], func(later keyword) bool { return later.name == k.name }):
		case a.spellsOnly(k.value, otherThan("/dev/null", "close", "out", "1", "err", "2")):
			return leftOut("redirecting a program to a path", "pass an open File, or write what Open3.capture3 returns")
		}
	}
	return nil
}

// spellsOnly reports whether v is surely a string or symbol whose pattern passes a test.
func (a *analysis) spellsOnly(v value, test func(pattern string) bool) bool {
	return v.bits == 0 && len(v.objs) > 0 && v.flat() && every(a.names(v), test)
}

func leftOut(feature, instead string) *mistake {
	m := newMistake(rt.NotImplementedError, "excluded-feature", feature+" is not available here")
	m.Hint = instead
	return m
}
