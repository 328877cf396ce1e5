package fs

import (
	"io/fs"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/vm/effect"
)

// specialModes lists the bits above the permissions, from 0o1000 up.
var specialModes = [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid}

func modeOfBits(bits int) fs.FileMode {
	mode := fs.FileMode(bits & anyoneMay)
	for i, special := range specialModes {
		if bits&(0o1000<<i) != 0 {
			mode |= special
		}
	}
	return mode
}

// modeOf reads the number that chmod is given.
func modeOf(c *rt.Call, v rt.Value) fs.FileMode {
	v = c.Integer(v)
	return permissionsOf(c, v, 0) | modeOfBits(c.Int(v))
}

// setMode carries out a chmod. No script can make a program that runs as its owner or group.
func setMode(d disk.Disk, c *rt.Call, where string, target disk.Path, mode fs.FileMode) {
	if mode != mode.Perm() && !c.FirstRelease() && (mode&fs.ModeSetuid != 0 || !d.Stat(where, target).Mode.IsDir()) {
		disk.Raise(c, &effect.Error{Code: effect.EPERM, Detail: "only a folder can be made sticky or setgid, and nothing setuid"}, where, target.Given)
	}
	d.Do(where, target, effect.FileOp{Op: effect.Chmod, Mode: mode})
}

// parseChmod reads a number, or clauses such as "u+x,go=r".
func parseChmod(c *rt.Call, v rt.Value) func(fs.FileMode) fs.FileMode {
	if c.Kind(v) != rt.KindString {
		mode := modeOf(c, v)
		return func(fs.FileMode) fs.FileMode { return mode }
	}
	text := c.Str(v)
	if _, ok := applyChmod(text, 0); !ok {
		c.Raise(rt.ArgumentError, "invalid file mode: %s", text)
	}
	return func(old fs.FileMode) fs.FileMode {
		c.Step(len(text))
		bits, _ := applyChmod(text, old)
		return modeOfBits(bits)
	}
}

func applyChmod(text string, old fs.FileMode) (bits int, ok bool) {
	const everyone = 0o7777
	if bits = int(old.Perm()); old.IsDir() {
		bits = unixMode(old) & everyone
	}
	for clause := range strings.SplitSeq(text, ",") {
		var who int
		var operator rune
		before := bits
		for _, letter := range clause {
			class := strings.IndexRune("ugoa", letter)
			if class >= 0 && operator == 0 {
				who |= [...]int{0o4700, 0o2070, 0o1007, everyone}[class]
				continue
			}
			if who == 0 {
				who = everyone
			}
			var named int
			switch i := strings.IndexRune("rwxXst", letter); {
			case letter == '=':
				operator, bits = '+', bits&^who
			case letter == '+' || letter == '-':
				operator = letter
			case class >= 0 && letter != 'a':
				named = before >> (6 - 3*class) & 7 * 0o111
			case i < 0 || operator == 0:
				return 0, false
			case letter != 'X' || old.IsDir() || old&0o111 != 0:
				named = [...]int{0o444, 0o222, 0o111, 0o111, 0o6000, 0o1000}[i]
			}
			if bits |= who & named; operator == '-' {
				bits &^= who & named
			}
		}
		if operator == 0 {
			return 0, false
		}
	}
	return bits, true
}
