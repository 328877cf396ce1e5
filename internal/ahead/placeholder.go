package ahead

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/lazy"
)

// A placeholder is written as a call's name and number and the steps that the script took
// from its result, as in ‹Tracker.create_issue#1["state"].upcase›. The steps are taken again on the
// real result. If that gives anything but what the script then sends, the call asks again,
// as it does for a script that types a placeholder.

const stepSyntax = `\[("(?:[^"\\‹›]|\\[^‹›])*"|-?\d+)\]|\.match\(/((?:[^/\\‹›]|\\[^‹›])*)/([im]*)\)|\.([a-z_]+)`

var (
	step    = lazy.Regexp(stepSyntax)
	written = lazy.Regexp(`‹([^‹›\[\]#]+#\d+)((?:` + stepSyntax + `)*)›`)
)

// Key returns the step that indexes a result.
func Key(key any) string { return "[" + string(data.JSON(key)) + "]" }

// Match returns the step that matches a regular expression, given as Ruby inspects it.
func Match(pattern string) string { return ".match(" + pattern + ")" }

// Write returns the text of a part of a result. It reports false for steps that cannot be taken again.
func Write(placeholder, steps string) (string, bool) {
	text := "‹" + placeholder + steps + "›"
	return text, written().FindString(text) == text
}

// Mentions reports whether a text depends on a result that has not been had.
func Mentions(text string) bool { return strings.ContainsAny(text, "‹›") }

// methods are the steps that take no argument. Each returns nil for a value that it does not suit.
var methods = map[string]func(any) any{
	"upcase": onText(strings.ToUpper), "downcase": onText(strings.ToLower), "strip": onText(strings.TrimSpace),
	"capitalize": onText(func(text string) string {
		letters := []rune(text)
		first := min(len(letters), 1)
		return strings.ToUpper(string(letters[:first])) + strings.ToLower(string(letters[first:]))
	}),
	"first": func(v any) any { return element(v, 0) },
	"last":  func(v any) any { return element(v, -1) },
	"to_i": func(v any) any {
		text, isText := v.(string)
		if !isText {
			return v
		}
		if n, err := strconv.Atoi(text); err == nil {
			return normal(n)
		}
		return nil
	},
}

// Methods lists the methods that a placeholder has, besides indexing and matching.
func Methods() []string { return slices.Sorted(maps.Keys(methods)) }

func onText(change func(string) string) func(any) any {
	return func(v any) any {
		if text, isText := v.(string); isText {
			return change(text)
		}
		return nil
	}
}

func element(v any, index int) any {
	if list, _ := parsed(v).([]any); index >= -len(list) && index < len(list) {
		return list[(index+len(list))%len(list)]
	}
	return nil
}

// parsed returns what is in JSON that came as text, since the script must have parsed it to index it.
func parsed(v any) any {
	if text, isText := v.(string); isText && data.Decode([]byte(text), &v) != nil {
		return nil
	}
	return v
}

// groups returns what a pattern and each of its groups match in v.
func groups(v any, pattern, flags string) (found []any) {
	text, _ := v.(string)
	if re, err := regexp.Compile("(?m" + strings.ReplaceAll(flags, "m", "s") + ")" + pattern); err == nil {
		for _, group := range re.FindStringSubmatch(text) {
			found = append(found, group)
		}
	}
	return found
}

// resolve returns what a written placeholder stands for, if that has arrived.
func (p *plan) resolve(text string) (any, bool) {
	parts := written().FindStringSubmatch(text)
	v, arrived := p.results[parts[1]]
	for _, s := range step().FindAllStringSubmatch(parts[2], -1) {
		key, pattern, flags, method := s[1], s[2], s[3], s[4]
		var name string
		switch index, err := strconv.Atoi(key); {
		case v == nil, method != "" && methods[method] == nil:
			return nil, false
		case method != "":
			v = methods[method](v)
		case key == "":
			v = groups(v, pattern, flags)
		case err == nil:
			v = element(v, index)
		default:
			object, isObject := parsed(v).(map[string]any)
			arrived = arrived && isObject && json.Unmarshal([]byte(key), &name) == nil
			v = object[name]
		}
	}
	return v, arrived
}
