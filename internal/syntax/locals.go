package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// indexAbove is the number of locals past which a map beats a linear search.
const indexAbove = 16

// Locals is the set of local variables in one scope.
type Locals struct {
	// Outer is the scope around a block, and nil for any other scope.
	Outer *Locals
	Names []string // in order of declaration
	index map[string]bool
}

// Has reports whether this very scope declares name.
func (s *Locals) Has(name string) bool {
	if s.index != nil {
		return s.index[name]
	}
	return slices.Contains(s.Names, name)
}

// Find returns the innermost scope that declares name, or nil.
func (s *Locals) Find(name string) *Locals {
	for s != nil && !s.Has(name) {
		s = s.Outer
	}
	return s
}

// Add declares name in this scope, hiding any outer local of that name.
func (s *Locals) Add(name string) {
	if s.Has(name) {
		return
	}
	s.Names = append(s.Names, name)
	if s.index != nil {
		s.index[name] = true
	} else if len(s.Names) > indexAbove {
		s.index = make(map[string]bool)
		for _, n := range s.Names {
			s.index[n] = true
		}
	}
}

// Assign declares name in this scope unless it is already visible.
func (s *Locals) Assign(name string) {
	if s.Find(name) == nil {
		s.Add(name)
	}
}

// IsNameByte reports whether c can be part of an identifier.
func IsNameByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c >= utf8.RuneSelf
}

// IsConstName reports whether an identifier starts as a constant does.
func IsConstName(name string) bool {
	r, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(r) || unicode.IsTitle(r)
}

// IsLocalName reports whether name is spelled as a local variable is.
func IsLocalName(name string) bool {
	for i := range len(name) {
		if !IsNameByte(name[i]) {
			return false
		}
	}
	return name != "" && (name[0] < '0' || name[0] > '9') && !IsConstName(name)
}

// NumberedParam returns n for the names _1 to _9, and otherwise 0.
func NumberedParam(name string) int {
	if len(name) == 2 && name[0] == '_' && name[1] >= '1' && name[1] <= '9' {
		return int(name[1] - '0')
	}
	return 0
}

// CaptureLocals returns the named groups of a regexp that =~ assigns to locals.
func CaptureLocals(source, flags string) []string {
	var names Locals
	extended := strings.Contains(flags, "x")
	classes := 0
	skipTo := func(i int, stop byte) int {
		for i < len(source) && source[i] != stop {
			i++
		}
		return i
	}
	for i := 0; i < len(source); i++ {
		switch rest := source[i:]; {
		case rest[0] == '\\':
			i++
		case rest[0] == '[':
			classes++
		case classes > 0:
			if rest[0] == ']' {
				classes--
			}
		case rest[0] == '#' && extended:
			i = skipTo(i, '\n')
		case strings.HasPrefix(rest, "(?#"):
			i = skipTo(i, ')')
		case strings.HasPrefix(rest, "(?<"), strings.HasPrefix(rest, "(?'"):
			end := 3
			for end < len(rest) && IsNameByte(rest[end]) {
				end++
			}
			if end < len(rest) && (rest[end] == '>' || rest[end] == '\'') && IsLocalName(rest[3:end]) {
				names.Add(rest[3:end])
			}
		}
	}
	return names.Names
}
