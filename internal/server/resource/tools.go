package resource

import "slices"

// Tools is the part of a grant that lists MCP tools. An entry is "SERVER/TOOL", "SERVER/*" or "*".
type Tools []string

// Cover reports whether the list has an entry for a tool.
func (t Tools) Cover(server, tool string) bool {
	return slices.ContainsFunc(t, func(entry string) bool { return entry == "*" || entry == server+"/*" || entry == server+"/"+tool })
}
