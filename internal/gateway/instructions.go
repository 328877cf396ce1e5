package gateway

import (
	"fmt"
	"strings"
)

// maxInstructionBytes is within the 2 KB at which Claude Code cuts instructions and
// tools' descriptions.
const maxInstructionBytes = 1900

const scriptsGuide = `Call run_ruby with a Ruby script to get what it printed and its last value. Variables and methods last from one call to the next. ` +
	`Do as much as you can in one script, and print only what you need: a long reply is cut. ` +
	`Risky calls pass a policy, which may refuse them or ask the user. ruby_guide lists the libraries and what is granted.`

const toolsGuide = `

Each MCP server is a module, and its tools are the methods. Find their signatures with search_tools, and call them with keywords, ` +
	`as in Filesystem.read_text_file(path: "a.txt"). A ? marks a keyword that may be left out. ` +
	`A result is plain data whose keys are strings, or the tool's text, which JSON.parse may read. MCP.content(result) returns all its blocks. ` +
	`Return or print an image's Hash to see the image. A failure raises MCP::ToolError or MCP::ServerError.

The modules: `

// instructions names as many of the modules as fit.
func (g *gateway) instructions() string {
	servers := g.Servers.Servers()
	if len(servers) == 0 {
		return scriptsGuide
	}
	const rest = "and %d more, which search_tools lists"
	var names []string
	room := maxInstructionBytes - len(scriptsGuide+toolsGuide+rest) - len(", 10000.")
	for i, one := range servers {
		room -= len(one.Module + ", ")
		if room < 0 {
			names = append(names, fmt.Sprintf(rest, len(servers)-i))
			break
		}
		names = append(names, one.Module)
	}
	return scriptsGuide + toolsGuide + strings.Join(names, ", ") + "."
}
