package risk

import (
	"fmt"
	"strings"
)

func nameOf[T ~uint8](names []string, v T) string {
	if int(v) < len(names) {
		return names[v]
	}
	return fmt.Sprintf("invalid(%d)", v)
}

func parseName[T ~uint8](what string, names []string, text []byte, into *T) error {
	for i, name := range names {
		if strings.EqualFold(name, string(text)) {
			*into = T(i)
			return nil
		}
	}
	return fmt.Errorf("unknown %s %q: use one of %s", what, text, strings.Join(names, ", "))
}
