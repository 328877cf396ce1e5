package script

import (
	"path"
	"strings"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/subject"
)

// pathOf works out the usual ways in which a file names another from its own place,
// such as File.expand_path("../lib", __dir__). It is only a guess at what the run will
// do: a file that it gets wrong is one that the walker has not seen.
func (c *collector) pathOf(from *Program, n ast.Node) (text string, known bool) {
	all := func(nodes []ast.Node) (parts []string, known bool) {
		for _, n := range nodes {
			part, known := c.pathOf(from, n)
			if !known {
				return nil, false
			}
			parts = append(parts, part)
		}
		return parts, true
	}
	absolute := func(name string) string { return subject.From(c.handler.Process().Dir, name) }
	switch n := n.(type) {
	case *ast.String:
		return n.Value, true
	case *ast.Seq:
		if len(n.Stmts) == 1 {
			return c.pathOf(from, n.Stmts[0])
		}
	case *ast.Interpolation:
		parts, known := all(n.Parts)
		return strings.Join(parts, ""), known
	case *ast.Local:
		if value := firstValue(from.Tree, n.Name); value != nil && !c.inLocal {
			c.inLocal = true
			defer func() { c.inLocal = false }()
			return c.pathOf(from, value)
		}
	case *ast.Call:
		class, _ := n.Receiver.(*ast.Const)
		ofFile := class != nil && class.Name == "File"
		args, known := all(n.Args)
		switch {
		case !known:
		case n.Receiver == nil && n.Name == "__dir__":
			return path.Dir(absolute(from.Name())), true
		case len(args) == 0:
		case n.Name == "+":
			left, known := c.pathOf(from, n.Receiver)
			return left + args[0], known
		case ofFile && n.Name == "join":
			return strings.Join(args, "/"), true
		case ofFile && n.Name == "dirname" && len(args) == 1:
			return path.Dir(args[0]), true
		case ofFile && n.Name == "expand_path":
			return path.Clean(subject.From(absolute(append(args, ".")[1]), args[0])), true
		}
	}
	return "", false
}

// firstValue returns what the first top-level statement that assigns a local gives it, or nil.
func firstValue(tree *ast.Program, name string) ast.Node {
	if body, ok := tree.Body.(*ast.Seq); ok {
		for _, statement := range body.Stmts[:min(len(body.Stmts), openingStatements)] {
			if assign, ok := statement.(*ast.Assign); ok {
				if local, ok := assign.Target.(*ast.Local); ok && local.Name == name {
					return assign.Value
				}
			}
		}
	}
	return nil
}

// openingStatements is how far into a file its folders are usually named.
const openingStatements = 50

// leadingText returns the literal start of a computed string.
func leadingText(n ast.Node) string {
	switch n := n.(type) {
	case *ast.String:
		return n.Value
	case *ast.Interpolation:
		if len(n.Parts) > 0 {
			return leadingText(n.Parts[0])
		}
	case *ast.Call:
		if n.Name == "+" {
			return leadingText(n.Receiver)
		}
	}
	return ""
}
