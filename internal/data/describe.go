package data

import (
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"time"
)

// maxDescribedDepth keeps the description of a large type short enough for a prompt.
const maxDescribedDepth = 4

// Describe says what a script sees of a Go type, such as {"days" => Array<Integer>}.
func Describe(t reflect.Type) string { return describe(t, nil) }

func describe(t reflect.Type, inside []reflect.Type) string {
	if len(inside) > 2*maxDescribedDepth {
		return "any"
	}
	switch kind := t.Kind(); {
	case kind == reflect.Pointer && t != reflect.TypeFor[*big.Int]():
		return describe(t.Elem(), append(inside, t)) + " | nil"
	case kind == reflect.Interface:
		return "any"
	case kind == reflect.Bool:
		return "true | false"
	case kind == reflect.Array, kind == reflect.Slice && t.Elem().Kind() != reflect.Uint8:
		return "Array<" + describe(t.Elem(), append(inside, t)) + ">"
	case kind == reflect.Map:
		return "Hash<" + describe(t.Key(), append(inside, t)) + ", " + describe(t.Elem(), append(inside, t)) + ">"
	case kind == reflect.Struct && t != reflect.TypeFor[time.Time]() && t != reflect.TypeFor[big.Int]():
		if slices.Contains(inside, t) || len(inside) > maxDescribedDepth {
			return "Hash"
		}
		var fields []string
		for _, field := range Fields(t) {
			fields = append(fields, fmt.Sprintf("%q => %s", FieldName(field), describe(field.Type, append(inside, t))))
		}
		return "{" + strings.Join(fields, ", ") + "}"
	case kind == reflect.Slice:
		return "String"
	}
	_, class, _ := strings.Cut(RubyName(t), " ")
	return class
}
