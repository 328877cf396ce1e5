package process

import (
	"maps"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/syntax/diag"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/modules/internal/localzone"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

var (
	envClass = rt.NewSingleton("ENV", rt.ObjectClass)

	changesEnv = risk.Profile{Tags: []risk.Tag{risk.ModifiesEnvironment}, Severity: risk.Warning}
)

// A setting is a variable as the script left it.
type setting struct {
	value string
	set   bool
}

// environment is the script's own changes. The gate keeps their labels.
type environment struct {
	changed map[string]setting
	// hidden lists the variables that the author has been told are not granted.
	hidden []string
}

func environmentOf(c *rt.Call) *environment { return rt.Read[environment](c, rt.State[environment](c)) }

func variable(name string) ifc.Subject { return ifc.Subject{Kind: ifc.Env, Name: name} }

func granted(c *rt.Call, name string) bool {
	return c.Interp().Gate.Policy().Granted("", variable(name))
}

// lookup reads a variable without taking its value's label.
func lookup(c *rt.Call, name string) (string, bool) {
	c.AddLabel(c.Interp().Gate.Existence(variable(name)))
	if s, changed := environmentOf(c).changed[name]; changed {
		return s.value, s.set
	}
	if !granted(c, name) {
		return "", false
	}
	value, set := c.Effects().Process().Env[name]
	return value, set
}

// visibleNames lists the variables that are set, in order.
func visibleNames(c *rt.Call) []string {
	c.AddLabel(c.Interp().Gate.Existence(variable("")))
	names := slices.AppendSeq(slices.Collect(maps.Keys(c.Effects().Process().Env)), maps.Keys(environmentOf(c).changed))
	c.Step(len(names))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		_, set := lookup(c, name)
		return !set
	})
}

// get labels the value's content, so that asking whether it is set decides nothing.
func get(c *rt.Call, name string) rt.Value {
	value, set := lookup(c, name)
	if !set {
		return rt.Nil
	}
	return c.Fresh(func(c *rt.Call) rt.Value {
		text := c.Freeze(c.NewString(value))
		c.Carry(labelOf(c, name, value))
		return text
	})
}

// read is get for a variable that a script has named.
func read(c *rt.Call, name string) rt.Value {
	mentionHidden(c, name)
	return get(c, name)
}

// maxHidden is how many variables the author is told of.
const maxHidden = 5

// mentionHidden tells the author, once, why a variable reads as unset. It does so whether
// or not the host has one of that name, which is not the script's to know.
func mentionHidden(c *rt.Call, name string) {
	e, caller := environmentOf(c), c.Caller()
	if _, changed := e.changed[name]; changed || granted(c, name) || c.Total() != 0 || caller == nil || caller.Code.Library ||
		len(e.hidden) == maxHidden || slices.Contains(e.hidden, name) || len(name) > 100 {
		return
	}
	e.hidden = append(e.hidden, name)
	c.Emit(effect.Stderr, "adjutant: "+diag.Escape(name+" reads as unset, because it is not granted: reading it needs --allow-env "+name)+"\n")
}

// labelOf returns the label of a variable that is set. A value that the script set is not
// looked at, since whether it resembles a secret would tell about the data it was made from.
func labelOf(c *rt.Call, name, value string) gate.Label {
	if _, changed := environmentOf(c).changed[name]; changed {
		return c.LabelOf(variable(name))
	}
	l, err := c.Interp().Gate.Variable(name, value, c.Interp().Site())
	c.CheckGate(err)
	return l
}

// IsSet reports whether a script can see a variable.
func IsSet(c *rt.Call, name string) bool {
	_, set := lookup(c, name)
	return set
}

// Inherited returns the value of a variable, or "", and its label. The value stays sealed.
func Inherited(c *rt.Call, name string) (string, gate.Label) {
	value, set := lookup(c, name)
	if !set {
		return "", 0
	}
	return value, labelOf(c, name, value)
}

// Inherit sets a variable as if the script had started with it. That is no risky call,
// since only a file that the script may read chooses the value.
func Inherit(c *rt.Call, name, value string, label gate.Label) {
	in := c.Interp()
	in.Gate.NoteName(variable(name), c.Total(), in.Site())
	store(c, name, setting{value, true}, label)
}

func store(c *rt.Call, name string, s setting, label gate.Label) {
	c.Charge(len(name) + len(s.value))
	c.CheckGate(c.Interp().Gate.NoteWrite(variable(name), label))
	e := environmentOf(c)
	if e.changed == nil {
		e.changed = map[string]setting{}
	}
	e.changed[name] = s
}

func envText(c *rt.Call, v rt.Value, what string) string {
	text := c.Str(v)
	if strings.IndexByte(text, 0) >= 0 {
		c.Raise(rt.ArgumentError, "bad environment variable %s: contains null byte", what)
	}
	return text
}

// valueText returns the text of a variable's value, and the label of any secret in it,
// which stays sealed. The time zone is worked out from its text, so that one is opened.
func valueText(c *rt.Call, name string, v rt.Value) (string, gate.Label) {
	if text, isSealed := c.SealedText(v); isSealed && name != "TZ" {
		c.Charge(text.Size())
		return string(text.Bytes()), text.Label(c)
	}
	return envText(c, v, "value"), 0
}

func checkName(c *rt.Call, name string) {
	if name == "" || strings.Contains(name, "=") {
		disk.RaiseCode(c, effect.EINVAL, "", "setenv("+name+")")
	}
}

// set changes one variable, under a call of its own so that it takes no other's label.
func set(c *rt.Call, key, value rt.Value) {
	decided := c.Total()
	c.Fresh(func(c *rt.Call) rt.Value {
		c.AddLabel(decided)
		name, s := envText(c, key, "name"), setting{set: !c.IsNil(value)}
		named := c.Total()
		var carried gate.Label
		if s.set {
			s.value, carried = valueText(c, name, value)
			checkName(c, name)
		}
		in, subject := c.Interp(), variable(name)
		verdict := c.Authorize(func() map[string]any { return map[string]any{"name": name} },
			gate.Effect{Subject: subject, SubjectLabel: named, Data: []gate.Argument{{Label: carried}}})
		in.Gate.NoteName(subject, named, in.Site())
		store(c, name, s, in.Labels.Join(c.Total(), carried))
		localzone.NoteVariable(c, name, named, s.value, s.set)
		c.Done(verdict, nil)
		return rt.Nil
	})
}

func snapshot(c *rt.Call) *rt.Hash {
	all := c.NewHash(0)
	for _, name := range visibleNames(c) {
		all.Set(c, c.Freeze(c.NewString(name)), get(c, name))
	}
	return all
}

func defineEnv(b *rt.Builder) {
	b.Class(rt.ObjectClass).LazyConst("ENV", envClass, func(c *rt.Call) rt.Value { return c.NewObject(envClass) })
	env := b.Class(envClass).Include(rt.EnumerableModule)
	env.Def("[](name) -> String", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value { return read(c, envText(c, args[0], "name")) })
	env.Def("fetch(name, default = nil, &block)", envFetch).Once().Yields("String")
	env.Def("key?, has_key?, include?, member?(name)", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		_, isSet := lookup(c, envText(c, args[0], "name"))
		return rt.Bool(isSet)
	})
	env.Def("to_hash -> data", func(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value { return snapshot(c).Value() })
	env.Def("to_s -> String", func(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value { return c.NewString("ENV") })
	env.Def("rehash -> nil", func(*rt.Call, rt.Value, rt.Args) rt.Value { return rt.Nil })
	env.Def("freeze -> nil", func(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value { return c.Raise(rt.TypeError, "ENV cannot be frozen") })
	env.Def("dup, clone(**options) -> nil", func(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value {
		return c.Raise(rt.TypeError, "Cannot %s ENV, use ENV.to_h to get a copy of ENV as a hash", c.Method().Original)
	})

	env.Def("[]=, store(name, value) -> String", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		set(c, args[0], args[1])
		return args[1]
	}).Does(rt.Mutates).Risk(changesEnv).ActsOn(ifc.Env, 0)
	env.Def("delete(name, &block)", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		name := c.String(args[0]).Value()
		old := get(c, envText(c, name, "name"))
		set(c, name, rt.Nil)
		if c.IsNil(old) && c.HasBlock() {
			return c.Yield(name)
		}
		return old
	}).Risk(changesEnv).ActsOn(ifc.Env, 0).Once().Yields("String")

	// The rest are Hash's methods, on a copy.
	for name := range strings.FieldsSeq("to_h to_a keys values values_at slice except assoc rassoc key value? has_value? invert size length empty? inspect") {
		env.Def(name+"(*args, &block) -> data | block", throughHash(name, false)).Yields("String")
	}
	for name := range strings.FieldsSeq("each each_pair each_key each_value select filter reject") {
		env.Def(name+"(&block) -> data | self", throughHash(name, false)).Enumerates(nil).Yields("data")
	}
	for name := range strings.FieldsSeq("update merge! replace clear shift") {
		env.Def(name+"(*args, &block) -> data | self", throughHash(name, true)).Risk(changesEnv).Yields("String")
	}
	for name := range strings.FieldsSeq("delete_if keep_if reject! select! filter!") {
		env.Def(name+"(&block) -> self", throughHash(name, true)).Risk(changesEnv).Enumerates(nil).Yields("String")
	}
}

func throughHash(name string, changes bool) rt.Func {
	method := rt.Intern(name)
	return func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		before := snapshot(c)
		after := c.Copy(before.Value())
		result := c.SendWith(after, method, c.Forward(args))
		if changes {
			apply(c, before, c.Hash(after))
		}
		if name != "to_h" && c.Identical(result, after) {
			return self
		}
		return result
	}
}

func apply(c *rt.Call, before, after *rt.Hash) {
	for key, value := range after.All {
		if old, _ := before.Get(c, key); !c.Identical(old, value) {
			set(c, key, value)
		}
	}
	for key := range before.All {
		if _, kept := after.Get(c, key); !kept {
			set(c, key, rt.Nil)
		}
	}
}

func envFetch(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	name := envText(c, args[0], "name")
	switch value := get(c, name); {
	case !c.IsNil(value):
		return value
	case c.HasBlock():
		mentionHidden(c, name)
		return c.Yield(args[0])
	case len(args) > 1:
		mentionHidden(c, name)
		return args[1]
	}
	exception := c.NewError(rt.KeyError, `key not found: "%s"`, name)
	c.SetIvar(exception, rt.FieldKey, args[0])
	c.SetIvar(exception, rt.FieldReceiver, self)
	if !granted(c, name) {
		rt.Write[rt.Exception](c, exception).Hint = "a variable that is not granted reads as unset: grant it with --allow-env"
	}
	return c.RaiseValue(exception)
}

// childEnvironment is what a program inherits: the few variables that programs
// need to work at all, and those the script can see. A sensitive one of the
// host's, or a sealed one, goes only if the script passes it, so that the gate judges it.
func childEnvironment(c *rt.Call) map[string]string {
	env, host := map[string]string{}, c.Effects().Process().Env
	g := c.Interp().Gate
	for _, name := range append([]string{"PATH", "HOME", "LANG", "LC_ALL", "TZ", "SystemRoot"}, visibleNames(c)...) {
		s, changed := environmentOf(c).changed[name]
		if value, isSet := host[name]; !changed && isSet && g.IsPlain(name, value) {
			env[name] = value
		} else if s.set && g.Sealed(c.LabelOf(variable(name))) == 0 {
			c.Source(variable(name))
			env[name] = s.value
		}
	}
	return env
}
