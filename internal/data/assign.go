package data

import (
	"fmt"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"time"
)

// Assign stores plain data in a typed Go variable. The error names
// the part that does not fit, starting from path, and never quotes its value.
func Assign(to reflect.Value, data any, path string) error {
	from := reflect.ValueOf(data)
	switch kind := to.Kind(); {
	case data == nil:
		if kind != reflect.Pointer && kind != reflect.Interface && kind != reflect.Slice && kind != reflect.Map {
			return mismatch(to, data, path)
		}
		to.SetZero()
		return nil
	case from.Type().AssignableTo(to.Type()):
		to.Set(from)
		return nil
	case kind == reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		return Assign(to.Elem(), data, path)
	}

	switch data := data.(type) {
	case int64:
		return assignInteger(to, big.NewInt(data), path)
	case *big.Int:
		return assignInteger(to, data, path)
	case []any:
		if to.Kind() == reflect.Slice {
			return assignSlice(to, data, path)
		}
	case map[string]any:
		if to.Kind() == reflect.Struct && to.Type() != reflect.TypeFor[time.Time]() {
			return assignStruct(to, data, path)
		}
		if to.Kind() == reflect.Map && to.Type().Key().Kind() == reflect.String {
			return assignMap(to, data, path)
		}
	default:
		isBytes := from.Kind() == reflect.String && to.Type() == reflect.TypeFor[[]byte]()
		if from.Kind() != reflect.Struct && from.Kind() == to.Kind() && from.CanConvert(to.Type()) || from.CanFloat() && to.CanFloat() || isBytes {
			to.Set(from.Convert(to.Type()))
			return nil
		}
	}
	return mismatch(to, data, path)
}

func assignInteger(to reflect.Value, n *big.Int, path string) error {
	switch {
	case to.CanInt() && n.IsInt64() && !to.OverflowInt(n.Int64()):
		to.SetInt(n.Int64())
	case to.CanUint() && n.IsUint64() && !to.OverflowUint(n.Uint64()):
		to.SetUint(n.Uint64())
	case to.CanInt() || to.CanUint():
		return fmt.Errorf("%s is out of range for %s", path, to.Kind())
	case to.CanFloat():
		f, _ := n.Float64()
		to.SetFloat(f)
	case to.Type() == reflect.TypeFor[big.Int]():
		to.Set(reflect.ValueOf(n).Elem())
	default:
		return mismatch(to, n, path)
	}
	return nil
}

func assignSlice(to reflect.Value, data []any, path string) error {
	to.Set(reflect.MakeSlice(to.Type(), len(data), len(data)))
	for i, element := range data {
		if err := Assign(to.Index(i), element, fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return err
		}
	}
	return nil
}

func assignMap(to reflect.Value, data map[string]any, path string) error {
	to.Set(reflect.MakeMapWithSize(to.Type(), len(data)))
	for _, key := range slices.Sorted(maps.Keys(data)) {
		value := reflect.New(to.Type().Elem()).Elem()
		if err := Assign(value, data[key], fmt.Sprintf("%s[%q]", path, key)); err != nil {
			return err
		}
		to.SetMapIndex(reflect.ValueOf(key).Convert(to.Type().Key()), value)
	}
	return nil
}

func assignStruct(to reflect.Value, data map[string]any, path string) error {
	fields := Fields(to.Type())
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = FieldName(field)
	}
	for _, key := range slices.Sorted(maps.Keys(data)) {
		i := slices.Index(names, key)
		if i < 0 {
			return fmt.Errorf("%s has the unknown key %q: the keys are %s", path, key, strings.Join(names, ", "))
		}
		field, err := to.FieldByIndexErr(fields[i].Index)
		if err == nil {
			err = Assign(field, data[key], strings.TrimPrefix(path+"."+key, "."))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func mismatch(to reflect.Value, data any, path string) error {
	return fmt.Errorf("%s must be %s, not %s", path, RubyName(to.Type()), RubyName(reflect.TypeOf(data)))
}

// RubyName names the class that stands for a Go type in a script.
func RubyName(t reflect.Type) string {
	if t == nil {
		return "nil"
	}
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Pointer:
		return RubyName(t.Elem())
	case zero.CanInt() || zero.CanUint() || t == reflect.TypeFor[big.Int]():
		return "an Integer"
	case zero.CanFloat():
		return "a Float"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.String || t == reflect.TypeFor[[]byte]():
		return "a String"
	case t.Kind() == reflect.Slice:
		return "an Array"
	case t == reflect.TypeFor[time.Time]():
		return "a Time"
	case t.Kind() == reflect.Map || t.Kind() == reflect.Struct:
		return "a Hash"
	}
	return "a " + t.String()
}
