// Package envfile reads .env files.
package envfile

import (
	"regexp"
	"strings"
	"sync"

	"github.com/adjutant/adjutant/internal/gate"
)

// A Variable is one assignment of a file.
type Variable struct {
	Name, Value string
	// Label is that of the variables from elsewhere that the value was made from.
	Label gate.Label
}

var (
	// assignment matches a line, or several if a value's quotes span them. It also matches
	// a key that stands unquoted in the file, so that no line of it is taken for a name.
	assignment = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^[ \t]*(?:export[ \t]+)?([A-Za-z_][\w.]*)(?:[ \t]*=[ \t]*|:[ \t]+)` +
			`('(?:\\'|[^'])*'|"(?:\\"|[^"])*"|-----BEGIN (?s:.*?)-----END [^\n]*|[^#\n]*)[ \t]*(?:#.*)?$|^-----BEGIN (?s:.*?)-----END `)
	})
	reference = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\\.|\$\{\w+\}|\$\w+`)
	})
)

// maxValueBytes stops values that are each made of several copies of the one before.
const maxValueBytes = 128 << 10

// Parse returns a file's variables in order, each with its last value. It runs no command
// that a value names. Outside returns a variable that the file does not set.
func Parse(text string, outside func(name string) (string, gate.Label), join func(a, b gate.Label) gate.Label) (variables []Variable) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\uFEFF"))
	places, total := map[string]int{}, 0
	for _, match := range assignment().FindAllStringSubmatch(text, -1) {
		v := Variable{Name: match[1], Value: strings.TrimSpace(match[2])}
		if v.Name == "" || isBase64Ending(v) {
			continue
		}
		quote := byte(0)
		if n := len(v.Value); n >= 2 && v.Value[0] == v.Value[n-1] && (v.Value[0] == '"' || v.Value[0] == '\'') {
			quote, v.Value = v.Value[0], v.Value[1:n-1]
		}
		if quote != '\'' {
			v.Value = reference().ReplaceAllStringFunc(v.Value, func(found string) string {
				if found[0] == '\\' {
					return unescape(found, quote)
				}
				name := strings.Trim(found, "${}")
				value, label := outside(name)
				if i, isOwn := places[name]; isOwn {
					value, label = variables[i].Value, variables[i].Label
				}
				v.Label = join(v.Label, label)
				total += len(value)
				if total > maxValueBytes {
					return found
				}
				return value
			})
		}
		if i, isSet := places[v.Name]; isSet {
			variables[i] = v
		} else {
			places[v.Name], variables = len(variables), append(variables, v)
		}
	}
	return variables
}

// isBase64Ending reports whether a line is more likely a secret that ends in padding than
// a name with no value.
func isBase64Ending(v Variable) bool {
	return strings.Trim(v.Value, "=") == "" && v.Name != strings.ToUpper(v.Name) && len(v.Name) >= 16 && !strings.Contains(v.Name, "_")
}

func unescape(pair string, quote byte) string {
	switch {
	case quote == '"' && pair == `\n`:
		return "\n"
	case quote == '"' && pair == `\r`:
		return "\r"
	}
	return pair[1:]
}
