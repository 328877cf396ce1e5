package fs

import (
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/vm/effect"
)

// testLetters gives the method of File that each command of Kernel#test stands for.
var testLetters = map[byte]string{
	'b': "blockdev?", 'c': "chardev?", 'd': "directory?", 'e': "exist?", 'f': "file?", 'g': "setgid?",
	'G': "grpowned?", 'k': "sticky?", 'l': "symlink?", 'o': "owned?", 'O': "owned?", 'p': "pipe?",
	'r': "readable?", 'R': "readable_real?", 's': "size?", 'S': "socket?", 'u': "setuid?",
	'w': "writable?", 'W': "writable_real?", 'x': "executable?", 'X': "executable_real?", 'z': "zero?",
	'A': "atime", 'M': "mtime", 'C': "ctime", '-': "identical?",
}

// defineTestCommand declares Kernel#test. Questions holds the functions of File's methods, by name.
func defineTestCommand(b *rt.Builder, questions map[string]rt.Func) {
	b.Kernel().Def("test(command, path, other = nil) -> data", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		var letter byte
		if c.IsInteger(args[0]) {
			letter = byte(c.Int(args[0]))
		} else if text := c.Str(args[0]); text != "" {
			letter = text[0]
		}
		order, expected := strings.IndexByte("<=>", letter), 2
		if order >= 0 || letter == '-' {
			expected = 3
		} else if testLetters[letter] == "" {
			c.Raise(rt.ArgumentError, "unknown command %q", letter)
		}
		if len(args) != expected {
			c.Raise(rt.ArgumentError, "wrong number of arguments (given %d, expected %d)", len(args), expected)
		}
		if order < 0 {
			return questions[testLetters[letter]](c, self, args[1:])
		}
		var infos []effect.Info
		note := fileTest{ask: func(i effect.Info) rt.Value {
			infos = append(infos, i)
			return rt.Nil
		}, inside: true}
		note.onPath(c, self, args[1:])
		note.onPath(c, self, args[2:])
		return rt.Bool(len(infos) == 2 && infos[0].ModTime.Compare(infos[1].ModTime) == order-1)
	}).Risk(reads).ActsOn(ifc.File, 1)
}
