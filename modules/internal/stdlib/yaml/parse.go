package yaml

import (
	"cmp"
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"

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
		l.fail(err)
	}
	return document.Content[0]
}

var syntaxErrorFields = [...]string{"file", "line", "column", "offset", "problem", "context"}

func (l *loader) fail(err error) {
	c := l.c
	fault, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		fault = &yaml.LoadError{Message: err.Error()}
	}
	problem := fault.Message
	if anchor, ok := strings.CutPrefix(problem, "unknown anchor '"); ok {
		l.checkAliases()
		c.Raise(anchorNotDefined, "An alias referenced an unknown anchor: %s", strings.TrimSuffix(anchor, "' referenced"))
	}
	// Psych reports where the construct began. It gives no place for a fault in the bytes.
	at := cmp.Or(fault.ContextMark, fault.Mark)
	if fault.Stage == yaml.ReaderStage {
		at = yaml.Mark{}
		problem, _, _ = strings.Cut(problem, " (value: ")
	}
	line, column := max(at.Line, 1), max(at.Column, 1)
	context, message := rt.Nil, problem
	if during := fault.ContextMsg; during != "" {
		if strings.Contains(problem, "escape") || strings.Contains(problem, "hexdecimal") {
			during = "while parsing a quoted scalar" // as libyaml words it
		}
		message, context = problem+" "+during, c.NewString(during)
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
