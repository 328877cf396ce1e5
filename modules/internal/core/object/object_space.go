package object

import "github.com/adjutant/adjutant/internal/runtime/rt"

// The collector is the host's, and a script never sees it run. So a weak map
// keeps all its entries, and finalizers run when the script ends.

var (
	objectSpaceModule = rt.NewModule(rt.ObjectClass, "ObjectSpace")
	weakMapClass      = rt.NewClass(objectSpaceModule, "WeakMap", rt.ObjectClass)
	weakKeyMapClass   = rt.NewClass(objectSpaceModule, "WeakKeyMap", rt.ObjectClass)

	fieldEntries = rt.Intern("entries")
)

// finalizers holds, by identity, an array of the finalizers of each object.
type finalizers struct{ byObject value }

func defineObjectSpace(b *rt.Builder) {
	space := b.Class(objectSpaceModule).Functions()
	space.Def("garbage_collect(**options)", returns(rt.Nil))
	space.Def("each_object(kind = nil, &block) -> Integer", eachObject).Enumerates(nil)
	space.Def("define_finalizer(object, finalizer = nil, &block) -> Array", defineFinalizer)
	space.Def("undefine_finalizer(object)", func(c *call, _ value, args arguments) value {
		if list, ok := finalizerTable(c).Delete(c, args[0]); ok {
			c.MutArray(list).Clear()
		}
		return args[0]
	})

	weak, weakKeys := b.Class(weakMapClass).Include(rt.EnumerableModule), b.Class(weakKeyMapClass)
	for _, d := range [...]rt.Definer{weak, weakKeys} {
		for _, declaration := range [...]string{"[](key)", "[]=(key, value)", "key?(key)", "delete(key, &block)"} {
			d.Def(declaration, toEntries)
		}
	}
	weakKeys.Def("clear() -> self", toEntries)
	for _, declaration := range [...]string{
		"include?, member?(key)", "size, length() -> Integer", "keys() -> Array", "values() -> Array",
		"each, each_pair(&block) -> self", "each_key(&block) -> self", "each_value(&block) -> self",
	} {
		weak.Def(declaration, toEntries)
	}
}

// toEntries passes a weak map's method on to the hash that holds its entries.
func toEntries(c *call, self value, args arguments) value {
	entries, ok := c.Ivar(self, fieldEntries)
	if !ok {
		h := c.NewHash(0)
		if c.IsA(self, weakMapClass) {
			h.CompareByIdentity(c)
		}
		entries = h.Value()
		c.SetIvar(self, fieldEntries, entries)
	}
	result := c.SendWith(entries, c.Method().Original, c.Forward(args))
	if c.Method().Native.Returns == "self" {
		return self
	}
	return result
}

// eachObject lists classes, which is what scripts mostly ask of it.
func eachObject(c *call, _ value, args arguments) value {
	if c.Kind(args.At(0)) != rt.KindClass || !c.Interp().Inherits(c.Class(args[0]), rt.ClassClass) {
		c.RaiseExcluded("ObjectSpace.each_object of anything but classes", "keep your own list of the objects")
	}
	classes, count := c.NewArray(0), 0
	classes.Push(c, rt.BasicObjectClass.Value())
	subclasses := c.NeedMethod(rt.ClassClass, rt.Intern("subclasses"))
	for i := 0; i < classes.Len(); i++ {
		classes.Append(c, c.Array(c.Invoke(subclasses, classes.At(i), rt.Invocation{})).Values()...)
	}
	for i := classes.Len() - 1; i >= 0; i-- {
		if c.IsA(classes.At(i), c.Class(args[0])) {
			c.Yield(classes.At(i))
			count++
		}
	}
	return rt.Int(count)
}

func finalizerTable(c *call) *rt.Hash {
	all := rt.Write[finalizers](c, rt.State[finalizers](c))
	if c.IsNil(all.byObject) {
		h := c.NewHash(0)
		h.CompareByIdentity(c)
		all.byObject = h.Value()
	}
	return c.MutHash(all.byObject)
}

func defineFinalizer(c *call, _ value, args arguments) value {
	if c.IsFrozen(args[0]) {
		c.RaiseFrozen(args[0])
	}
	finalizer := args.At(1)
	if len(args) < 2 {
		finalizer = needBlock(c, "tried to create Proc object without a block").Value()
	}
	if !c.RespondTo(finalizer, symCall, true) {
		c.Raise(rt.ArgumentError, "wrong type argument %s (should be callable)", c.ClassOf(finalizer))
	}
	list, ok := finalizerTable(c).Get(c, args[0])
	if !ok {
		list = c.ArrayOf()
		finalizerTable(c).Set(c, args[0], list)
		c.AtExit(c.NewHoldingProc(0, false, runFinalizers, list, c.Send(args[0], rt.Intern("__id__"))))
	}
	c.MutArray(list).Unshift(c, finalizer)
	return c.ArrayOf(rt.Int(0), finalizer)
}

// runFinalizers is a proc that holds an object's finalizers, the latest first, and its id.
func runFinalizers(c *call, held []value, _ arguments) value {
	for c.Array(held[0]).Len() > 0 {
		c.Send(c.MutArray(held[0]).Pop(), symCall, held[1])
	}
	return rt.Nil
}
