package fs

import (
	"fmt"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/vm/effect"
)

// announce prints a FileUtils call as the shell would have it.
func announce(c *rt.Call, shell string, args rt.Args) {
	line := c.NewBuffer(0)
	line.Append(c, withSwitches(c, shell))
	for _, v := range args {
		appendWords(c, line, v, "%o")
	}
	line.Append(c, "\n")
	c.Print(effect.Stdout, line.Text())
}

// withSwitches adds to a command what the call's keywords stand for.
func withSwitches(c *rt.Call, shell string) string {
	line := c.NewBuffer(0)
	line.Append(c, shell)
	for _, letter := range [...][2]string{{"force", "f"}, {"preserve", "p"}, {"parents", "p"}, {"relative", "r"}, {"nocreate", "c"}} {
		if !c.Flag(letter[0], false) {
			continue
		}
		if !strings.Contains(shell, " -") || shell == "install -c" {
			line.Append(c, " -")
		}
		line.Append(c, letter[1])
	}
	if c.Flag("remove_destination", false) {
		line.Append(c, " --remove-destination")
	}
	if mode, given := option(c, "mode"); given {
		line.Append(c, " -m")
		appendWords(c, line, mode, "%03o")
	}
	if mtime, given := option(c, "mtime"); given {
		line.Append(c, " -t "+c.Str(c.Send(mtime, rt.Intern("strftime"), c.NewString("%Y%m%d%H%M.%S"))))
	}
	return line.Text()
}

// appendWords adds paths, or a mode in the format given.
func appendWords(c *rt.Call, line *rt.String, v rt.Value, modeFormat string) {
	if c.IsInteger(v) {
		line.Append(c, " "+fmt.Sprintf(modeFormat, c.Int(v)))
		return
	}
	for _, text := range textsOf(c, v) {
		line.Append(c, " "+text)
	}
}
