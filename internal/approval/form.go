package approval

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A form is a question being asked in lines of text.
type form struct {
	*Question
	say  func(string)
	read func(prompt string) (string, error)
}

// A field is one property of an elicitation's schema.
type field struct {
	Type, Title, Description string
	Default                  any
	Enum, EnumNames          []string
	OneOf, AnyOf             []struct{ Const, Title string }
	Items                    *field
}

var errDeclined = errors.New("the person declined")

func (f form) fill() (Answer, error) {
	if f.Elsewhere {
		f.say("\nYour client is asking this. Here it is in full:\n\n" + f.Full + "\n")
		_, err := f.read("Answer it in the client, and press Enter here. ")
		return Answer{}, err
	}
	f.say("\n" + f.Message + "\n")
	content, err := f.fields()
	if errors.Is(err, errDeclined) {
		return Answer{}, nil
	}
	return Answer{Accepted: err == nil, Content: content}, err
}

func (f form) fields() (map[string]any, error) {
	var schema struct {
		Properties map[string]field
		Required   []string
	}
	_ = json.Unmarshal(f.Schema, &schema) // what does not fit is not asked for
	names, content := slices.Sorted(maps.Keys(schema.Properties)), map[string]any{}
	// In a form that is one choice, as an ask is, choosing is accepting.
	if len(names) == 1 && schema.Properties[names[0]].Type == "string" {
		if values, titles := schema.Properties[names[0]].choices(); values != nil {
			i, err := f.choose(titles)
			return map[string]any{names[0]: values[i]}, err
		}
	}
	if _, err := f.choose([]string{map[bool]string{true: "Yes", false: "Fill in the form"}[len(names) == 0]}); err != nil {
		return nil, err
	}
	for _, name := range names {
		value, err := f.value(name, schema.Properties[name], slices.Contains(schema.Required, name))
		if err != nil {
			return nil, err
		}
		if value != nil {
			content[name] = value
		}
	}
	return content, nil
}

// choose returns the index of one of some titles. There is no default, so that Enter allows nothing.
func (f form) choose(titles []string) (int, error) {
	menu := numbered(titles) + "  n  No\n"
	if f.Full != "" {
		menu += "  f  Show in full what was cut short\n"
	}
	for {
		f.say(menu)
		line, err := f.read("Your choice: ")
		if err != nil {
			return 0, err
		}
		switch n, _ := strconv.Atoi(line); {
		case 1 <= n && n <= len(titles):
			return n - 1, nil
		case strings.EqualFold(line, "n") || strings.EqualFold(line, "no"):
			return 0, errDeclined
		case strings.EqualFold(line, "f") && f.Full != "":
			f.say("\n" + f.Full + "\n")
		}
	}
}

func numbered(titles []string) string {
	var menu strings.Builder
	for i, title := range titles {
		fmt.Fprintf(&menu, "%3d  %s\n", i+1, strings.ReplaceAll(title, "\n", " "))
	}
	return menu.String()
}

func (p field) choices() (values, titles []string) {
	if p.Items != nil {
		return p.Items.choices()
	}
	for _, choice := range slices.Concat(p.OneOf, p.AnyOf) {
		values, titles = append(values, choice.Const), append(titles, cmp.Or(choice.Title, choice.Const))
	}
	for i, value := range p.Enum {
		values, titles = append(values, value), append(titles, value)
		if i < len(p.EnumNames) {
			titles[len(titles)-1] = p.EnumNames[i]
		}
	}
	return values, titles
}

// value asks for one field until it is given one that fits. It returns nil for one that is left out.
func (f form) value(name string, p field, required bool) (any, error) {
	values, titles := p.choices()
	f.say(strings.TrimSuffix(cmp.Or(p.Title, name)+": "+p.Description, ": ") + "\n" + numbered(titles))
	prompt := map[string]string{"boolean": "y or n", "integer": "A whole number", "number": "A number", "array": "Numbers, with spaces between"}[p.Type]
	if prompt == "" {
		prompt = map[bool]string{true: "Its number", false: "Text"}[values != nil]
	}
	if p.Default != nil {
		prompt += fmt.Sprintf(" [%v]", p.Default)
	}
	for {
		line, err := f.read(prompt + ": ")
		if err != nil || line == "" && (p.Default != nil || !required) {
			return p.Default, err
		}
		if value, ok := p.parse(line, values); ok {
			return value, nil
		}
	}
}

func (p field) parse(line string, values []string) (_ any, ok bool) {
	switch {
	case values != nil:
		var chosen []string
		for word := range strings.FieldsSeq(line) {
			n, _ := strconv.Atoi(word)
			if n < 1 || n > len(values) {
				return nil, false
			}
			chosen = append(chosen, values[n-1])
		}
		if p.Type == "array" {
			return chosen, chosen != nil
		}
		return strings.Join(chosen, ""), len(chosen) == 1
	case p.Type == "boolean":
		return line == "y", line == "y" || line == "n"
	case p.Type == "integer":
		n, err := strconv.ParseInt(line, 10, 64)
		return n, err == nil
	case p.Type == "number":
		var n float64
		err := json.Unmarshal([]byte(line), &n)
		return n, err == nil
	}
	return line, line != ""
}
