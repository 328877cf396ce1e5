package yaml

import (
	"errors"
	"io"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

const (
	// nodeBytes is a parsed node with its share of the parser's own state. Each
	// follows one of nodeMarks.
	nodeBytes = 256
	nodeMarks = ",:-?[{\n"
	// textCopies is how many times the parser may copy a scalar's bytes.
	textCopies = 4
)

// meteredInput pays for the parser's work as it asks for input, which it does a
// few hundred bytes at a time. A limit stops the parser by panicking through it.
type meteredInput struct {
	c    *call
	rest string
}

func (in *meteredInput) Read(p []byte) (int, error) {
	if in.rest == "" {
		return 0, io.EOF
	}
	n, nodes := copy(p, in.rest), 0
	for _, mark := range nodeMarks {
		nodes += strings.Count(in.rest[:n], string(mark))
	}
	in.rest = in.rest[n:]
	in.c.Step(n + 8*nodes)
	in.c.Charge(textCopies*n + nodeBytes*nodes)
	return n, nil
}

// document parses the next one, and gives nil at the end.
func (l *loader) document() *yaml.Node {
	var document yaml.Node
	err := l.decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return nil
	}
	if err != nil {
		l.fail(strings.TrimPrefix(err.Error(), "yaml: "))
	}
	return document.Content[0]
}

var syntaxErrorFields = [...]string{"file", "line", "column", "offset", "problem", "context"}

func (l *loader) fail(problem string) {
	c := l.c
	if anchor, ok := strings.CutPrefix(problem, "unknown anchor '"); ok {
		l.checkAliases()
		c.Raise(anchorNotDefined, "An alias referenced an unknown anchor: %s", strings.TrimSuffix(anchor, "' referenced"))
	}
	line, column, context, message := 1, 1, rt.Nil, problem
	// The parser's errors leave out the column and the context, and are a line
	// short for some faults, so those are read from its state where that is found.
	if state := field(reflect.ValueOf(l.decoder), "parser", "parser"); field(state, "problem").Kind() == reflect.String {
		problem = field(state, "problem").String()
		message = problem
		if during := field(state, "context"); during.Kind() == reflect.String && during.Len() > 0 {
			message, context = problem+" "+during.String(), c.NewString(during.String())
		}
		if y, x := field(state, "context_mark", "line"), field(state, "context_mark", "column"); y.CanInt() && x.CanInt() {
			line, column = int(y.Int())+1, int(x.Int())+1
		}
	}
	name := "<unknown>"
	if !c.IsNil(l.filename) {
		name = c.ToS(l.filename).Text()
	}
	exception := c.NewError(syntaxError, "(%s): %s at line %d column %d", name, message, line, column)
	for i, v := range [...]value{l.filename, rt.Int(line), rt.Int(column), rt.Int(0), c.NewString(problem), context} {
		c.SetIvar(exception, rt.Intern(syntaxErrorFields[i]), v)
	}
	c.RaiseValue(exception)
}

// field follows struct fields by name, giving the zero Value if one is missing.
func field(v reflect.Value, names ...string) reflect.Value {
	for _, name := range names {
		if v = reflect.Indirect(v); v.Kind() != reflect.Struct {
			return reflect.Value{}
		}
		v = v.FieldByName(name)
	}
	return v
}
