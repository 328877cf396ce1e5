package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/upstream"
	"github.com/adjutant/adjutant/internal/upstream/rank"
	"github.com/adjutant/adjutant/internal/userdir"
	"github.com/adjutant/adjutant/parser"
)

const (
	functionVersion = 1
	// These keep reading every function, as a search does, quick.
	maxFunctions        = 500
	maxFunctionBytes    = 64 << 10
	maxDescriptionBytes = 800
	// A search shows this many functions, or the second number if it is for their module.
	maxFoundFunctions  = 3
	maxListedFunctions = 30
)

var functionName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,63}$`)

// A function is a saved method, as its file holds it.
type function struct {
	Version     int    `json:"version"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Code        string `json:"code"`
	// Origins are those of all that the model had been shown when it wrote the function.
	// They pass to each conversation that reads or calls it.
	Origins []ifc.Provenance `json:"origins"`
}

// savedModule returns the name of the module that holds the functions.
func (g *gateway) savedModule() string {
	name := "Saved"
	for slices.ContainsFunc(g.Servers.Servers(), func(s *upstream.Server) bool { return s.Module == name }) {
		name += "Functions"
	}
	return name
}

// asScript returns the script that defines a function, with its lines numbered as written.
func (g *gateway) asScript(f function) (name, source string) {
	return "saved/" + f.Name + ".rb", "module " + g.savedModule() + "; extend self; " + f.Code + "\nend; nil"
}

// check returns why a function cannot be saved or defined. It must be one def and
// nothing else, so that defining it does nothing.
func (f function) check() error {
	switch {
	case !functionName.MatchString(f.Name) || upstream.IsReserved(f.Name):
		return errors.New("give the function a name of lower-case letters, digits and _ that Ruby's modules do not already have")
	case len(f.Code) > maxFunctionBytes || len(f.Description) > maxDescriptionBytes:
		return fmt.Errorf("a function's code may be %d KiB, and its description %d bytes", maxFunctionBytes>>10, maxDescriptionBytes)
	case f.Code == "":
		return nil
	}
	program, err := parser.Parse(f.Name+".rb", []byte(f.Code))
	if err != nil {
		return err
	}
	body := program.Body
	if all, ok := body.(*ast.Seq); ok && len(all.Stmts) == 1 {
		body = all.Stmts[0]
	}
	if def, ok := body.(*ast.Def); !ok || def.Singleton != nil || def.Name != f.Name || program.Data != nil {
		return fmt.Errorf("the code must be `def %s … end` and nothing else: put any require inside it, and save each helper by itself", f.Name)
	}
	return nil
}

// functions returns all that can be read, in the order of their names.
func (g *gateway) functions() (all []function) {
	if g.Functions == "" {
		return nil
	}
	entries, _ := os.ReadDir(g.Functions) // there is no folder before the first is saved
	for _, entry := range entries {
		var f function
		text, err := os.ReadFile(filepath.Join(g.Functions, entry.Name()))
		if err == nil && json.Unmarshal(text, &f) == nil && f.Version == functionVersion && entry.Name() == f.Name+".json" {
			all = append(all, f)
		}
	}
	return all
}

func (c *conversation) saveFunction(_ context.Context, given arguments) (*sdk.CallToolResult, error) {
	f := function{Version: functionVersion, Name: given.Name, Description: given.Description, Code: strings.TrimSpace(given.Code)}
	if err := f.check(); err != nil {
		return nil, err
	}
	file := filepath.Join(c.Functions, f.Name+".json")
	if f.Code == "" {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		return textResult("No function is saved as "+f.Name+" now.", false), nil
	}
	if _, err := c.Compile(c.asScript(f)); err != nil {
		return nil, err
	}
	c.mu.Lock()
	f.Origins = slices.Concat(c.Shown(), c.seen)
	c.mu.Unlock()
	if slices.ContainsFunc(f.Origins, func(p ifc.Provenance) bool { return p.Sensitivity == ifc.High }) {
		return nil, errors.New("this conversation has opened a secret, so what it writes cannot be kept for others")
	}
	if others := slices.DeleteFunc(c.functions(), func(other function) bool { return other.Name == f.Name }); len(others) >= maxFunctions {
		return nil, fmt.Errorf("%d functions are saved, which is the most: remove one", maxFunctions)
	}
	text, err := json.MarshalIndent(f, "", "  ")
	if err == nil {
		err = userdir.WriteFile(file, text)
	}
	return textResult("Saved. Scripts call it as "+c.savedModule()+"."+f.Name+".", false), err
}

// functionsIn returns the functions that a script names, and those that they name in turn.
func (g *gateway) functionsIn(code string) (named []function) {
	if !upstream.Mentions(code, g.savedModule()) {
		return nil
	}
	rest := g.functions()
	for sources := []string{code}; len(sources) > 0; sources = sources[1:] {
		rest = slices.DeleteFunc(rest, func(f function) bool {
			if !strings.Contains(sources[0], f.Name) || !upstream.Mentions(sources[0], f.Name) {
				return false
			}
			named, sources = append(named, f), append(sources, f.Code)
			return true
		})
	}
	return named
}

// define gives the interpreter the functions that it lacks. The script that calls one
// is then assessed with its body, as with any method that an earlier script defined.
func (c *conversation) define(ctx context.Context, functions []function) error {
	for _, f := range functions {
		if c.defined[f.Name] == f.Code {
			continue
		}
		if err := f.check(); err != nil {
			return fmt.Errorf("the saved function %s is damaged: %w", f.Name, err)
		}
		name, source := c.asScript(f)
		c.sources.Store(name, source)
		if _, err := c.Eval(ctx, name, source); err != nil {
			return err
		}
		c.defined[f.Name] = f.Code
	}
	return nil
}

// searchFunctions describes the functions that match a query. One that it names is shown whole.
func (c *conversation) searchFunctions(query string) string {
	all, module := c.functions(), c.savedModule()
	query = strings.TrimSpace(query)
	if len(all) == 0 {
		return ""
	}
	if query == "" {
		return fmt.Sprintf("%s has %d saved functions: search for %[1]s to list them.\n", module, len(all))
	}
	var found []function
	named := slices.IndexFunc(all, func(f function) bool { return f.Name == strings.TrimPrefix(query, module+".") })
	switch {
	case query == module:
		found = all[:min(len(all), maxListedFunctions)]
	case named >= 0:
		f := all[named]
		c.saw(f.Origins...)
		return fmt.Sprintf("%s.%s\n  # %s\n%s\n", module, f.Name, upstream.Clip(f.Description, maxDescriptionBytes), c.outputs.abridge(f.Code, maxReplyBytes))
	default:
		documents := make([]*rank.Document, len(all))
		for i, f := range all {
			documents[i] = rank.NewDocument(rank.Field{Text: f.Name, Weight: 3}, rank.Field{Text: f.Description, Weight: 1})
		}
		best, _ := rank.Best(documents, upstream.Clip(query, maxDescriptionBytes), maxFoundFunctions)
		for _, i := range best {
			found = append(found, all[i])
		}
	}
	var page strings.Builder
	for _, f := range found {
		c.saw(f.Origins...)
		_, head, _ := strings.Cut(f.Code, "def "+f.Name)
		head, _, _ = strings.Cut(head, "\n")
		fmt.Fprintf(&page, "%s.%s%s\n  # %s\n", module, f.Name, upstream.Clip(head, maxDescriptionBytes/4), upstream.Clip(f.Description, maxDescriptionBytes))
	}
	return page.String()
}
