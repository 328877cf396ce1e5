package rules

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/adjutant/adjutant/risk"
)

// maxConditionCost bounds one evaluation of a condition, in CEL's units of
// about one operation, because a script chooses the size of the arguments.
const maxConditionCost = 100_000

// A Condition is a compiled CEL expression: the `when` of a rule, or a
// guard's invariant or rebuilt argument.
type Condition struct {
	Text    string
	program cel.Program
}

// A dialect is the variables that one sort of expression may use.
type dialect struct {
	names   string
	boolean bool
	env     func() (*cel.Env, error)
}

func newDialect(names string, boolean bool) dialect {
	return dialect{names, boolean, sync.OnceValues(func() (*cel.Env, error) {
		options := []cel.EnvOption{cel.CustomTypeAdapter(adapter{}), cel.CrossTypeNumericComparisons(true)}
		for name := range strings.SplitSeq(strings.Replace(names, " and", ",", 1), ", ") {
			t := cel.MapType(cel.StringType, cel.DynType)
			switch name {
			case "call", "subject":
				t = cel.StringType
			case "tags", "violations", "destinations", "readers":
				t = cel.ListType(cel.StringType)
			}
			options = append(options, cel.Variable(name, t))
		}
		return cel.NewEnv(options...)
	})}
}

// The compilers of each sort of expression.
var (
	CompileCondition = newDialect("call, args, subject, tags, destinations and readers", true).compile
	CompileInvariant = newDialect("call, args, labels, facts and violations", true).compile
	CompileRebuild   = newDialect("facts", false).compile
)

func (d dialect) compile(text string) (*Condition, error) {
	env, err := d.env()
	if err != nil {
		return nil, err
	}
	tree, issues := env.Compile(text)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		return nil, fmt.Errorf("invalid CEL at character %d: %s; a condition may use %s", first.Location.Column()+1, first.Message, d.names)
	}
	if result := tree.OutputType(); d.boolean && !result.IsAssignableType(cel.BoolType) {
		return nil, fmt.Errorf("the condition gives %s: it must give true or false", result)
	}
	program, err := env.Program(tree, cel.CostLimit(maxConditionCost), cel.EvalOptions(cel.OptOptimize))
	if err != nil {
		return nil, fmt.Errorf("invalid CEL: %w", err)
	}
	return &Condition{text, program}, nil
}

// Evaluate returns the expression's value as plain Go data.
func (c *Condition) Evaluate(variables map[string]any) (any, error) {
	result, _, err := c.program.Eval(variables)
	if err != nil {
		return nil, err
	}
	return plainData(result), nil
}

func plainData(v ref.Val) any {
	switch v := v.(type) {
	case types.Null:
		return nil
	case traits.Mapper:
		entries := map[string]any{}
		for keys := v.Iterator(); keys.HasNext() == types.True; {
			key := keys.Next()
			entries[fmt.Sprint(key.Value())] = plainData(v.Get(key))
		}
		return entries
	case traits.Lister:
		list := []any{}
		for items := v.Iterator(); items.HasNext() == types.True; {
			list = append(list, plainData(items.Next()))
		}
		return list
	}
	return v.Value()
}

// holds evaluates the condition. Its error may quote the arguments.
func (c *Condition) holds(e *Effect, readers func() []string) (bool, error) {
	result, err := c.Evaluate(map[string]any{
		"call": e.Call, "subject": e.Subject, "tags": tagStrings(e.Tags), "destinations": e.Audience.addresses(),
		"args": func() any { return e.Args() }, "readers": func() any { return readers() },
	})
	if err != nil {
		return false, err
	}
	holds, ok := result.(bool)
	if !ok {
		return false, errors.New("the result is not true or false")
	}
	return holds, nil
}

// An adapter turns Go data into CEL values as a condition reaches it. It makes
// NaN an error: since NaN compares false with everything, it would otherwise
// slip under any rule such as "args.amount > 1000".
type adapter struct{}

func (a adapter) NativeToValue(value any) ref.Val {
	switch v := value.(type) {
	case float64:
		if math.IsNaN(v) {
			return types.NewErr("an argument is NaN")
		}
	case map[string]any:
		return types.NewStringInterfaceMap(a, v)
	case map[any]any, map[string]float64:
		return types.NewDynamicMap(a, v)
	case []any, []float64:
		return types.NewDynamicList(a, v)
	}
	return types.DefaultTypeAdapter.NativeToValue(value)
}

func tagStrings(tags []risk.Tag) []string {
	names := make([]string, len(tags))
	for i, tag := range tags {
		names[i] = string(tag)
	}
	return names
}
