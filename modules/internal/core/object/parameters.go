package object

import (
	"cmp"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// parameter is one entry of Method#parameters.
type parameter struct{ kind, name string }

func codeParameters(code *rt.Code, strict bool) (list []parameter) {
	p, names := &code.Func.Params, code.Func.Locals
	take := func(kind string, count int) {
		for _, name := range names[:count] {
			if strings.HasPrefix(name, "%") { // hidden
				name = ""
			}
			list = append(list, parameter{kind, name})
		}
		names = names[count:]
	}
	required := "req"
	if !strict {
		required = "opt"
	}
	take(required, p.Required)
	take("opt", p.Optional)
	if p.Rest {
		take("rest", 1)
	}
	take(required, p.Post)
	for _, kind := range [...]string{"keyreq", "key"} {
		for _, k := range p.Keywords {
			if k.Required == (kind == "keyreq") {
				list = append(list, parameter{kind, k.Name})
			}
		}
	}
	names = names[len(p.Keywords):]
	if p.KeywordRest {
		take("keyrest", 1)
	} else if code.MarksKeywords {
		list = append(list, parameter{"keyrest", "**"})
	}
	if p.NoKeywords {
		list = append(list, parameter{kind: "nokey"})
	}
	if p.Block {
		take("block", 1)
	}
	return list
}

// arityParameters is all that can be said of something written in Go.
func arityParameters(arity int) []parameter {
	if arity >= 0 {
		return slices.Repeat([]parameter{{kind: "req"}}, arity)
	}
	return append(arityParameters(-arity-1), parameter{kind: "rest"})
}

func procParameters(c *call, p *rt.Proc, strict bool) []parameter {
	if m := procMethod(c, p); m != nil {
		return methodParameters(m.method)
	}
	if p.Code != nil {
		return codeParameters(p.Code, strict)
	}
	return arityParameters(p.Arity())
}

// methodCode is the script code behind m, or nil.
func methodCode(m *rt.Method) *rt.Code {
	if m.Kind == rt.MethodProc {
		return m.Proc.Code
	}
	return m.Code
}

func methodParameters(m *rt.Method) []parameter {
	if code := methodCode(m); code != nil {
		return codeParameters(code, true)
	}
	return arityParameters(methodArity(m))
}

func methodArity(m *rt.Method) int {
	switch m.Kind {
	case rt.MethodScript:
		return m.Code.ArityOf(true)
	case rt.MethodNative:
		return m.Native.Arity()
	case rt.MethodProc:
		return m.Proc.Arity()
	case rt.MethodWriter:
		return 1
	}
	return 0
}

// argumentRange counts the arguments that a list takes, with keywords as one.
func argumentRange(list []parameter) (least, most int) {
	needsKeywords, takesKeywords := 0, 0
	for _, p := range list {
		switch p.kind {
		case "req":
			least, most = least+1, most+1
		case "opt":
			most++
		case "rest":
			most += rt.Many
		case "keyreq":
			needsKeywords, takesKeywords = 1, 1
		case "key", "keyrest":
			takesKeywords = 1
		}
	}
	return least + needsKeywords, most + takesKeywords
}

func parameterArray(c *call, list []parameter) value {
	return arrayOf(c, list, func(p parameter) value {
		if p.name == "" {
			return c.ArrayOf(rt.Intern(p.kind).Value())
		}
		return c.ArrayOf(rt.Intern(p.kind).Value(), c.NewSymbol(p.name).Value())
	})
}

// signature writes a list as Method#inspect shows it.
func signature(list []parameter) string {
	words := make([]string, len(list))
	for i, p := range list {
		switch p.kind {
		case "req":
			words[i] = cmp.Or(p.name, "_")
		case "opt":
			words[i] = p.name + "=..."
		case "keyreq":
			words[i] = p.name + ":"
		case "key":
			words[i] = p.name + ": ..."
		case "rest":
			words[i] = "*" + strings.TrimPrefix(p.name, "*")
		case "keyrest":
			words[i] = "**" + strings.TrimPrefix(p.name, "**")
		case "block":
			words[i] = "&" + strings.TrimPrefix(p.name, "&")
		case "nokey":
			words[i] = "**nil"
		}
	}
	return "(" + strings.Replace(strings.Join(words, ", "), "*, **, &", "...", 1) + ")"
}
