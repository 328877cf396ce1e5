package marshal

import (
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/core/numeric"
)

// A form is how CRuby writes the instances of a built-in class that here keep
// their state in Go. It has one of the three pairs of functions.
type form struct {
	// As a plain object, whose fields have these names.
	names      []string
	toFields   func(c *call, v value) fields
	fromFields func(c *call, blank value, list fields)
	// As an array, such as marshal_dump returns.
	toParts   func(c *call, v value) value
	fromParts func(c *call, class *rt.Class, parts *rt.Array) value
	// As bytes, such as _dump returns.
	toBytes   func(c *call, v value) (string, fields)
	fromBytes func(c *call, class *rt.Class, text string, list fields) value
}

// formOf returns the form of a class, which is zero if it has none. Classes are
// known by name, so that their libraries need not be loaded.
func formOf(class *rt.Class) form {
	for k := builtinAncestor(class); k != nil && k != rt.ObjectClass; k = k.Superclass() {
		switch k.Name() {
		case "Exception":
			return form{toFields: exceptionFields, fromFields: restoreException}
		case "Range":
			return form{toFields: rangeFields, fromFields: restoreRange}
		case "Set":
			return form{names: []string{"@hash"}, toFields: setFields, fromFields: restoreSet}
		case "Time":
			return form{toBytes: timeBytes, fromBytes: restoreTime}
		case "Encoding":
			return form{toBytes: encodingBytes, fromBytes: restoreEncoding}
		case "Rational":
			return byParts(restoreRational, "numerator", "denominator")
		case "Complex":
			return byParts(restoreComplex, "real", "imaginary")
		case "Gem::Version":
			return byParts(func(c *call, class *rt.Class, parts *rt.Array) value { return c.New(class, parts.At(0)) }, "version")
		case "Pathname":
			return byReaders(restorePathname, "@path", "to_path")
		case "CSV::Row":
			return byReaders(restoreRow, "@header_row", "header_row?", "@row", "to_a")
		case "CSV::Table":
			return form{names: []string{"@table", "@headers", "@mode"}, toFields: tableFields, fromFields: restoreTable}
		case "URI::Generic":
			return byReaders(restoreURI, "@scheme", "scheme", "@user", "user", "@password", "password", "@host", "host",
				"@port", "port", "@path", "path", "@query", "query", "@opaque", "opaque", "@fragment", "fragment")
		}
	}
	return form{}
}

// byParts is the form of an array of what some methods return.
func byParts(restore func(*call, *rt.Class, *rt.Array) value, readers ...string) form {
	return form{fromParts: restore, toParts: func(c *call, v value) value {
		parts := c.NewArray(len(readers))
		for _, reader := range readers {
			parts.Push(c, send(c, v, reader))
		}
		return parts.Value()
	}}
}

// byReaders is the form of a plain object. Pairs lists the name of each field,
// and then that of the method which returns it.
func byReaders(restore func(*call, value, fields), pairs ...string) form {
	f := form{fromFields: restore}
	for pair := range slices.Chunk(pairs, 2) {
		f.names = append(f.names, pair[0])
	}
	f.toFields = func(c *call, v value) (list fields) {
		for pair := range slices.Chunk(pairs, 2) {
			list = append(list, field{pair[0], send(c, v, pair[1])})
		}
		return list
	}
	return f
}

// initializeAs runs the initialize of the built-in class, and never a subclass's.
func initializeAs(c *call, blank value, call rt.Invocation) {
	c.Invoke(c.NeedMethod(builtinAncestor(c.ClassOf(blank)), rt.Intern("initialize")), blank, call)
}

func initialize(c *call, blank value, args ...value) {
	initializeAs(c, blank, rt.Invocation{Args: args})
}

// exceptionDetails lists the hidden instance variables of exceptions that are kept.
var exceptionDetails = []string{"name", "receiver", "key", "errno", "status", "result"}

func exceptionFields(c *call, v value) fields {
	e := rt.Read[rt.Exception](c, v)
	list := fields{{"mesg", e.Message}, {"bt", send(c, v, "backtrace")}}
	for _, name := range exceptionDetails {
		// CRuby leaves out the receiver of a NameError, which may be anything.
		if detail, ok := c.Ivar(v, rt.Intern(name)); ok && (name != "receiver" || !c.IsA(v, rt.NameError)) {
			list = append(list, field{name, detail})
		}
	}
	if !c.IsNil(e.Cause) {
		list = append(list, field{"cause", e.Cause})
	}
	return list
}

func restoreException(c *call, blank value, list fields) {
	e := rt.Write[rt.Exception](c, blank)
	e.Message = list.get("mesg")
	if cause := list.get("cause"); c.IsA(cause, rt.ExceptionClass) && !causedBy(c, cause, blank) {
		e.Cause, e.CauseSet = cause, true
	}
	if backtrace := list.get("bt"); c.Kind(backtrace) == rt.KindArray {
		send(c, blank, "set_backtrace", backtrace)
	}
	for _, f := range list {
		isNumber := f.name == "errno" || f.name == "status"
		if slices.Contains(exceptionDetails, f.name) && (!isNumber || c.Kind(f.value) == rt.KindInt) {
			c.SetIvar(blank, rt.Intern(f.name), f.value)
		}
	}
}

// causedBy reports whether root is exception or among its causes.
func causedBy(c *call, exception, root value) bool {
	for ; !c.IsNil(exception); exception = rt.Read[rt.Exception](c, exception).Cause {
		c.Step(1)
		if c.Identical(exception, root) {
			return true
		}
	}
	return false
}

func rangeFields(c *call, v value) fields {
	r := c.Range(v)
	return fields{{"excl", rt.Bool(r.Exclusive)}, {"begin", r.Begin}, {"end", r.End}}
}

func restoreRange(c *call, blank value, list fields) {
	initialize(c, blank, list.get("begin"), list.get("end"), list.get("excl"))
}

func setFields(c *call, v value) fields {
	table := c.NewHash(0)
	if c.Truthy(send(c, v, "compare_by_identity?")) {
		table.CompareByIdentity(c)
	}
	table.SetDefault(rt.False, nil)
	c.Each(v, func(element value) bool {
		table.Set(c, element, rt.True)
		return true
	})
	return fields{{"@hash", table.Value()}}
}

func restoreSet(c *call, blank value, list fields) {
	table := c.Hash(list.get("@hash"))
	if table.ByIdentity() {
		send(c, blank, "compare_by_identity")
	}
	for element := range table.All {
		send(c, blank, "add", element)
	}
}

func encodingBytes(c *call, v value) (string, fields) {
	return c.Str(send(c, v, "name")), fields{{"E", rt.False}}
}

func restoreEncoding(c *call, class *rt.Class, name string, _ fields) value {
	return send(c, class.Value(), "find", c.NewString(name))
}

func restoreRational(c *call, _ *rt.Class, parts *rt.Array) value {
	if parts.Len() != 2 {
		c.Raise(rt.ArgumentError, "marshaled rational must have an array whose length is 2 but %d", parts.Len())
	}
	num, den := c.Integer(parts.At(0)), c.Integer(parts.At(1))
	if c.Equal(den, rt.Int(0)) {
		c.Raise(rt.ZeroDivisionError, "divided by 0")
	}
	return numeric.NewRational(c, num, den)
}

func restoreComplex(c *call, class *rt.Class, parts *rt.Array) value {
	if parts.Len() != 2 {
		c.Raise(rt.ArgumentError, "marshaled complex must have an array whose length is 2 but %d", parts.Len())
	}
	return send(c, class.Value(), "rectangular", parts.At(0), parts.At(1))
}

func restorePathname(c *call, blank value, list fields) { initialize(c, blank, list.get("@path")) }

func restoreRow(c *call, blank value, list fields) {
	pairs := list.get("@row")
	headers, values := c.NewArray(0), c.NewArray(0)
	for i := 0; i < c.Array(pairs).Len(); i++ {
		pair := c.Array(c.Array(pairs).At(i))
		headers.Push(c, pair.At(0))
		values.Push(c, pair.At(1))
	}
	initialize(c, blank, headers.Value(), values.Value(), list.get("@header_row"))
}

func tableFields(c *call, v value) fields {
	rows := c.NewArray(0)
	c.Each(send(c, v, "by_row"), func(row value) bool {
		rows.Push(c, row)
		return true
	})
	return fields{{"@table", rows.Value()}, {"@headers", send(c, v, "headers")}, {"@mode", send(c, v, "mode")}}
}

func restoreTable(c *call, blank value, list fields) {
	options := c.NewHash(1)
	options.Set(c, rt.Intern("headers").Value(), list.get("@headers"))
	initializeAs(c, blank, rt.Invocation{Args: rt.Args{list.get("@table"), options.Value()}, Keywords: true})
	if mode := c.ToS(list.get("@mode")).Text(); mode == "row" || mode == "col" {
		send(c, blank, "by_"+mode+"!")
	}
}

func restoreURI(c *call, blank value, list fields) {
	userinfo := list.get("@user")
	if password := list.get("@password"); !c.IsNil(password) {
		userinfo = c.NewString(c.Str(userinfo) + ":" + c.Str(password))
	}
	initialize(c, blank, list.get("@scheme"), userinfo, list.get("@host"), list.get("@port"), rt.Nil,
		list.get("@path"), list.get("@opaque"), list.get("@query"), list.get("@fragment"))
}
