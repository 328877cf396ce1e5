package ifc

import (
	"errors"
	"fmt"
	"math"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/adjutant/adjutant/risk"
)

// maxConditionCost bounds one evaluation of a condition, in CEL's units of
// about one operation, because a script chooses the size of the arguments.
const maxConditionCost = 100_000

// A condition is the compiled `when` of an action rule.
type condition struct {
	text    string
	program cel.Program
}

var conditionEnv = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(
		cel.Variable("call", cel.StringType),
		cel.Variable("args", cel.MapType(cel.StringType, cel.DynType)),
		cel.Variable("subject", cel.StringType),
		cel.Variable("tags", cel.ListType(cel.StringType)),
		cel.CustomTypeAdapter(adapter{}),
		cel.CrossTypeNumericComparisons(true),
	)
})

func compileCondition(text string) (*condition, error) {
	env, err := conditionEnv()
	if err != nil {
		return nil, err
	}
	tree, issues := env.Compile(text)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		return nil, fmt.Errorf("invalid CEL at character %d: %s; a condition may use call, args, subject and tags",
			first.Location.Column()+1, first.Message)
	}
	if result := tree.OutputType(); !result.IsAssignableType(cel.BoolType) {
		return nil, fmt.Errorf("the condition gives %s: it must give true or false", result)
	}
	program, err := env.Program(tree, cel.CostLimit(maxConditionCost), cel.EvalOptions(cel.OptOptimize))
	if err != nil {
		return nil, fmt.Errorf("invalid CEL: %w", err)
	}
	return &condition{text, program}, nil
}

// holds evaluates the condition. Its error may quote the arguments.
func (c *condition) holds(call string, args func() map[string]any, subject string, tags []risk.Tag) (bool, error) {
	result, _, err := c.program.Eval(map[string]any{
		"call": call, "subject": subject, "tags": tagStrings(tags),
		"args": func() any { return args() },
	})
	if err != nil {
		return false, err
	}
	holds, ok := result.Value().(bool)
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
