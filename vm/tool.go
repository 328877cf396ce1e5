package vm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// Tool makes a function of a plain Go one, such as
//
//	func(ctx context.Context, city string, days int) (Forecast, error)
//
// The context, the result and the error are each optional. The other parameters
// are those of signature, positional then keyword, and one left out is zero. If
// signature is only a name and fn takes one struct, its fields are the keywords,
// required unless they are pointers or tagged omitempty.
//
// The call goes through the effect handler, and the result is labelled with the
// kind ifc.Tool and the tool's name. A fault in fn's type is reported when the
// module is registered.
func Tool(signature, doc string, profile risk.Profile, fn any) Function {
	t := &goTool{fn: reflect.ValueOf(fn)}
	signature, err := t.plan(signature)
	return Function{Signature: signature, Doc: doc, Profile: profile, Run: t.run, isTool: true, types: t.describe(), check: t.checkLiterals, malformed: err}
}

// A goTool is the Go function behind a [Tool].
type goTool struct {
	fn         reflect.Value
	name       string
	names      []string // of the parameters, positional first
	positional int
	// hasContext and hasError describe fn, and inStruct says that its one other
	// parameter holds the keywords.
	hasContext, hasError, inStruct bool
	parameters                     []reflect.Type
	result                         reflect.Type
}

// plan reads fn's type, and returns the whole signature.
func (t *goTool) plan(signature string) (string, error) {
	if t.fn.Kind() != reflect.Func || t.fn.IsNil() || t.fn.Type().IsVariadic() {
		return signature, errors.New("a tool must be a Go function with a fixed number of parameters")
	}
	t.parameters = slices.Collect(t.fn.Type().Ins())
	t.hasContext = len(t.parameters) > 0 && t.parameters[0] == reflect.TypeFor[context.Context]()
	if t.hasContext {
		t.parameters = t.parameters[1:]
	}
	results := slices.Collect(t.fn.Type().Outs())
	t.hasError = len(results) > 0 && results[len(results)-1] == reflect.TypeFor[error]()
	if t.hasError {
		results = results[:len(results)-1]
	}
	if len(results) > 1 {
		return signature, errors.New("a tool returns at most one value and an error")
	} else if len(results) == 1 {
		t.result = results[0]
	}

	t.inStruct = !strings.Contains(signature, "(") && len(t.parameters) == 1 && t.parameters[0].Kind() == reflect.Struct
	if t.inStruct {
		signature += "(" + strings.Join(keywordsOf(t.parameters[0]), ", ") + ")"
	}
	names, parsed, err := rt.ParseSignature(signature)
	if err != nil {
		return signature, nil // registration reports it
	}
	t.name, t.names, t.positional = names[0], slices.Clone(parsed.Positional), len(parsed.Positional)
	for _, k := range parsed.Keywords {
		t.names = append(t.names, k.Name)
	}
	if parsed.Max == rt.Many || parsed.AnyKeyword || !t.inStruct && len(t.names) != len(t.parameters) {
		return signature, fmt.Errorf("the signature must name the Go function's %d parameters, with no splat", len(t.parameters))
	}
	return signature, nil
}

// describe says what the tool takes and returns, in Ruby's terms.
func (t *goTool) describe() string {
	types := t.parameters
	if t.inStruct {
		types = nil
		for _, field := range data.Fields(t.parameters[0]) {
			types = append(types, field.Type)
		}
	}
	var arguments, sentences []string
	for i, name := range t.names[:min(len(t.names), len(types))] {
		arguments = append(arguments, name+": "+data.Describe(types[i]))
	}
	if arguments != nil {
		sentences = append(sentences, "Takes `"+strings.Join(arguments, ", ")+"`.")
	}
	if t.result != nil {
		sentences = append(sentences, "Returns `"+data.Describe(t.result)+"`.")
	}
	return strings.Join(sentences, " ")
}

func keywordsOf(t reflect.Type) (keywords []string) {
	for _, field := range data.Fields(t) {
		keyword := data.FieldName(field) + ":"
		if tag := field.Tag.Get("json"); field.Type.Kind() == reflect.Pointer || strings.Contains(tag, ",omit") {
			keyword += " nil"
		}
		keywords = append(keywords, keyword)
	}
	return keywords
}

func (t *goTool) run(c *Call) (any, error) {
	inputs, named, err := t.decode(c)
	if err != nil {
		return nil, err
	}
	call := effect.ToolCall{Name: t.name}
	if call.Arguments, err = json.Marshal(named); err != nil {
		return nil, &Error{Class: "ArgumentError", Message: "an argument cannot be passed to a tool: " + err.Error()}
	}
	if err := c.Source(ifc.Subject{Kind: ifc.Tool, Name: t.name}); err != nil {
		return nil, err
	}
	var result any
	invoked := false
	invoke := func(ctx context.Context) (json.RawMessage, error) {
		if t.hasContext {
			inputs = slices.Insert(inputs, 0, reflect.ValueOf(ctx))
		}
		outputs := t.fn.Call(inputs)
		invoked = true
		if t.hasError && !outputs[len(outputs)-1].IsNil() {
			return nil, outputs[len(outputs)-1].Interface().(error)
		}
		if t.result != nil {
			result = outputs[0].Interface()
		}
		return json.Marshal(result)
	}
	if c.simulating { // a handler might forward the call to the real tool
		_, err := invoke(c.Context())
		return result, err
	}
	handler := c.Effects()
	work := Slow(func(ctx context.Context) (any, error) {
		recorded, err := handler.Tool(ctx, call, invoke)
		if err != nil || invoked || t.result == nil {
			return result, err
		}
		answer := reflect.New(t.result) // the handler answered in the tool's place
		return answer.Interface(), json.Unmarshal(recorded, answer.Interface())
	})
	if c.function.Concurrent {
		return work, nil
	}
	return work(c.Context())
}

// checkLiterals returns the error that decoding a call's literal arguments is sure to raise.
func (t *goTool) checkLiterals(args []any, keywords map[string]any) error {
	for i, name := range t.names {
		v, given := keywords[name]
		if i < t.positional {
			if i >= len(args) {
				continue // it may be a hash of keywords
			}
			v, given = args[i], true
		}
		if _, unknown := v.(rt.Unknown); unknown || !given {
			continue
		}
		if err := data.Assign(reflect.New(t.typeOf(i)).Elem(), v, name); err != nil {
			return rt.WrongType{Err: err}
		}
	}
	return nil
}

func (t *goTool) typeOf(parameter int) reflect.Type {
	if t.inStruct {
		return data.Fields(t.parameters[0])[parameter].Type
	}
	return t.parameters[parameter]
}

// decode returns fn's inputs, and the arguments that were given by name.
func (t *goTool) decode(c *Call) (inputs []reflect.Value, named map[string]any, err error) {
	for _, parameter := range t.parameters {
		inputs = append(inputs, reflect.New(parameter).Elem())
	}
	named = map[string]any{}
	for i, name := range t.names {
		v, given := c.Keyword(name)
		if i < t.positional {
			v, given = c.Arg(i), i < len(c.args)
		}
		if !given {
			continue
		}
		var target reflect.Value
		if t.inStruct {
			target = inputs[0].FieldByIndex(data.Fields(t.parameters[0])[i].Index)
		} else {
			target = inputs[i]
		}
		if err := c.decode(v, target.Addr().Interface(), name); err != nil {
			return nil, nil, err
		}
		named[name] = target.Interface()
	}
	return inputs, named, nil
}
