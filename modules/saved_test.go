package modules

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A payload is of no use unless something reads it, which names its type.
func TestEveryPayloadTypeSaysHowItIsSaved(t *testing.T) {
	used, declared := map[string]string{}, map[string]bool{}
	files := token.NewFileSet()
	require.NoError(t, filepath.WalkDir("..", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "testdata") {
			return err
		}
		file, err := parser.ParseFile(files, name, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		ast.Inspect(file, func(n ast.Node) bool {
			if instance, ok := n.(*ast.IndexExpr); ok {
				switch function, payload := qualified(name, instance.X), qualified(name, instance.Index); function {
				case "rt.Read", "rt.As", "rt.Write", "rt.State":
					used[payload] = files.Position(n.Pos()).String()
				case "rt.Saved", "rt.NotSaved":
					declared[payload] = true
				}
			}
			return true
		})
		return nil
	}))
	require.Greater(t, len(used), 40)
	for payload, at := range used {
		if !strings.HasSuffix(payload, ".T") {
			assert.True(t, declared[payload], "%s: declare %s with rt.Saved or rt.NotSaved, as docs/natives.md says", at, payload)
		}
	}
}

// qualified returns a name in a file as package.Name.
func qualified(file string, name ast.Expr) string {
	switch name := name.(type) {
	case *ast.Ident:
		return path.Base(path.Dir(filepath.ToSlash(file))) + "." + name.Name
	case *ast.SelectorExpr:
		if pkg, ok := name.X.(*ast.Ident); ok {
			return pkg.Name + "." + name.Sel.Name
		}
	}
	return ""
}
