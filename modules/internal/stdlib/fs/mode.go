package fs

import (
	"io/fs"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// File's open flags, with Linux's values on every system.
const (
	flagWriteOnly = 0x1
	flagReadWrite = 0x2
	flagCreate    = 0x40
	flagExclusive = 0x80
	flagTruncate  = 0x200
	flagAppend    = 0x400
	flagNoFollow  = 0x20000
)

// mode is how a stream is opened.
type mode struct {
	read, write bool
	noFollow    bool
	flags       effect.WriteFlags
	permissions fs.FileMode
	encoding    encoding
}

// changes reports whether opening can change the file, even if nothing is written.
func (m mode) changes() bool { return m.write || m.flags&(effect.Create|effect.Replace) != 0 }

// parseAccess reads the part of a mode before any colon, such as "rb+".
func parseAccess(access string) (m mode, ok bool) {
	if access == "" {
		return m, false
	}
	switch access[0] {
	case 'r':
		m.read = true
	case 'w':
		m.write, m.flags = true, effect.Create|effect.Replace
	case 'a':
		m.write, m.flags = true, effect.Create|effect.Append
	default:
		return m, false
	}
	for _, letter := range access[1:] {
		switch {
		case letter == '+':
			m.read, m.write = true, true
		case letter == 'b':
			m.encoding.binmode = true
		case letter == 't':
			m.encoding.universalNewline = true
		case letter == 'x' && access[0] == 'w':
			m.flags |= effect.Exclusive
		default:
			return m, false
		}
	}
	return m, !m.encoding.binmode || !m.encoding.universalNewline
}

func (m *mode) addFlags(bits int) {
	if bits&(flagWriteOnly|flagReadWrite) != 0 {
		m.read, m.write = bits&flagReadWrite != 0, true
	}
	m.noFollow = m.noFollow || bits&flagNoFollow != 0
	for bit, flag := range map[int]effect.WriteFlags{
		flagCreate: effect.Create, flagExclusive: effect.Exclusive, flagTruncate: effect.Replace, flagAppend: effect.Append,
	} {
		if bits&bit != 0 {
			m.flags |= flag
		}
	}
}

// parseMode reads a mode, given as a string, flags or nil, and the call's
// keywords. Fallback is the mode when none is given.
func parseMode(c *rt.Call, given rt.Value, fallback string) mode {
	if keyword, ok := option(c, "mode"); ok {
		if !c.IsNil(given) {
			c.Raise(rt.ArgumentError, "mode specified twice")
		}
		given = keyword
	}
	m := mode{read: true}
	if c.IsInteger(given) {
		m.addFlags(c.Int(given))
	} else {
		text := fallback
		if !c.IsNil(given) {
			text = c.Str(given)
		}
		access, spec, hasSpec := strings.Cut(text, ":")
		var ok bool
		if m, ok = parseAccess(access); !ok {
			c.Raise(rt.ArgumentError, "invalid access mode %s", text)
		}
		if hasSpec {
			m.encoding.parse(c, spec)
		}
	}
	if flags, ok := option(c, "flags"); ok {
		m.addFlags(c.Int(flags))
	}
	m.encoding.parseOptions(c)
	if m.encoding.binmode = m.encoding.binmode || c.Flag("binmode", false); m.encoding.binmode && m.encoding.external == "" {
		m.encoding.external = binaryName
	}
	m.permissions = permissionsOption(c, "perm", 0o666)
	return m
}

func permissionsOf(c *rt.Call, v rt.Value, fallback int) fs.FileMode {
	bits := intOr(c, v, fallback)
	if c.MayBeLabelled(v) {
		c.Decide() // which later calls on the file fail
	}
	return fs.FileMode(bits & int(fs.ModePerm))
}

func permissionsOption(c *rt.Call, name string, fallback int) fs.FileMode {
	v, _ := c.Keyword(name)
	return permissionsOf(c, v, fallback)
}

// narrowByMode gives the profile of an open whose mode is the argument at
// position, if the source shows it.
func narrowByMode(position int) func([]any, map[string]any) risk.Profile {
	return func(args []any, keywords map[string]any) risk.Profile {
		given, ok := keywords["mode"]
		if position < len(args) {
			given = args[position]
		} else if !ok {
			given = "r"
		}
		text, _ := given.(string)
		access, _, _ := strings.Cut(text, ":")
		m, known := parseAccess(access)
		_, hasFlags := keywords["flags"]
		switch {
		case !known || hasFlags || m.read && m.write:
			return copies
		case m.write:
			return writes
		}
		return reads
	}
}
