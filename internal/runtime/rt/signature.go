package rt

import (
	"fmt"
	"strings"
)

// Signature is a native's parameter list.
type Signature struct {
	// Parameters is the list as it was declared, without parentheses.
	Parameters string
	// Positional names the positional parameters. A splat keeps its star.
	Positional []string
	// Min and Max count positional arguments. Max is [Many] after a splat.
	Min, Max int
	Keywords []KeywordParameter
	// TakesKeywords is true when there are Keywords or a double splat. Otherwise
	// keywords arrive as a last positional hash.
	TakesKeywords, AnyKeyword bool
	// Returns names the class of the result, or is empty.
	Returns string
}

// Many is the Max of a signature that takes any number of arguments.
const Many = 1 << 30

// KeywordParameter is one keyword of a [Signature].
type KeywordParameter struct {
	Name     string
	Required bool
}

// ParseSignature reads a declaration such as "fetch(key, default = nil, &block)".
func ParseSignature(declaration string) (names []string, s Signature, err error) {
	head := declaration
	if i := strings.LastIndex(head, " -> "); i > strings.LastIndexByte(head, ')') {
		head, s.Returns = head[:i], head[i+len(" -> "):]
	}
	head, list, opened := strings.Cut(head, "(")
	list, closed := strings.CutSuffix(list, ")")
	if head == "" || opened != closed {
		return nil, s, fmt.Errorf("malformed signature %q: write it as name(parameters)", declaration)
	}
	s.Parameters = list
	for list != "" {
		var parameter string
		parameter, list = cutParameter(list)
		s.add(parameter)
	}
	return strings.Split(head, ", "), s, nil
}

func (s *Signature) add(parameter string) {
	end := strings.IndexAny(parameter, ":=")
	switch {
	case strings.HasPrefix(parameter, "&"):
	case strings.HasPrefix(parameter, "**"):
		s.TakesKeywords, s.AnyKeyword = true, true
	case strings.HasPrefix(parameter, "*"):
		s.Max, s.Positional = Many, append(s.Positional, parameter)
	case end < 0:
		s.Positional = append(s.Positional, parameter)
		s.Min, s.Max = s.Min+1, min(s.Max+1, Many)
	case parameter[end] == '=':
		s.Positional = append(s.Positional, strings.TrimSpace(parameter[:end]))
		s.Max = min(s.Max+1, Many)
	default:
		s.TakesKeywords = true
		s.Keywords = append(s.Keywords, KeywordParameter{parameter[:end], end == len(parameter)-1})
	}
}

// cutParameter splits at the first comma outside quotes and brackets.
func cutParameter(list string) (first, rest string) {
	var quote byte
	depth := 0
	for i := range len(list) {
		switch b := list[i]; {
		case quote != 0:
			if b == quote {
				quote = 0
			}
		case b == '"' || b == '\'':
			quote = b
		case b == '(' || b == '[' || b == '{':
			depth++
		case b == ')' || b == ']' || b == '}':
			depth--
		case b == ',' && depth == 0:
			return strings.TrimSpace(list[:i]), list[i+1:]
		}
	}
	return strings.TrimSpace(list), ""
}

// Arity is what Method#arity says of a native.
func (s *Signature) Arity() int {
	if s.Min == s.Max && !s.TakesKeywords {
		return s.Min
	}
	return -1
}
