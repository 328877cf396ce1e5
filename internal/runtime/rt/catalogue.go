package rt

import (
	"reflect"
	"strconv"
)

// catalogue names the things that belong to a process, such as natives and shared
// classes, so that a snapshot can refer to them in another.
type catalogue struct {
	names  map[any]string // by a thing's pointer
	things map[string]any
}

func (k *catalogue) add(name string, identity, thing any) {
	if k.names == nil {
		k.names, k.things = map[any]string{}, map[string]any{}
	}
	for n, plain := 2, name; k.things[name] != nil; n++ {
		name = plain + " " + strconv.Itoa(n)
	}
	k.things[name] = thing
	if k.names[identity] == "" {
		k.names[identity] = name
	}
}

func addFunc[F any](k *catalogue, name string, fn F) {
	if v := reflect.ValueOf(&fn).Elem(); !v.IsNil() {
		k.add(name, funcIdentity(v), fn)
	}
}

// catalogue lists what a declared library has made.
func (l *Library) catalogue() *catalogue {
	l.catalogued.Do(func() {
		k := &l.contents
		for _, class := range l.classes {
			k.add("class "+class.name, class, class)
			addFunc(k, "allocator of "+class.name, class.allocate)
			for _, constant := range class.constants {
				addFunc(k, "constant "+class.name+"::"+constant.Name.name, constant.make)
			}
		}
		for _, n := range l.natives {
			k.add(n.Name, n, n)
			addFunc(k, "size of "+n.Name, n.Size)
		}
		for _, x := range l.extensions {
			if x.Constant != nil {
				addFunc(k, "constant "+x.Class.name+"::"+x.Constant.Name.name, x.Constant.make)
			}
		}
		for name, g := range l.globals {
			k.add(name.name, g, g)
		}
	})
	return &l.contents
}

func (l *Library) name() string {
	if len(l.Names) == 0 {
		return ""
	}
	return l.Names[0]
}

// nameOf returns the library and the name of a thing, or no name if it has none.
// It looks in the likely library, which may be nil, and then in those that are loaded.
func (in *Interp) nameOf(identity any, likely *Library) (library, name string) {
	if name := savedFuncs.names[identity]; name != "" {
		return "", name
	}
	for _, l := range append([]*Library{likely, &coreLibrary}, in.loaded...) {
		if l != nil && l.catalogue().names[identity] != "" {
			return l.name(), l.catalogue().names[identity]
		}
	}
	return "", ""
}

// thingNamed is the reverse of nameOf. It finds a thing that has moved to another
// library too, and returns nil for one that is gone.
func (in *Interp) thingNamed(library *Library, name string) any {
	if library != nil {
		library.Declare()
	} else if thing := savedFuncs.things[name]; thing != nil {
		return thing
	}
	for _, l := range append([]*Library{library, &coreLibrary}, in.loaded...) {
		if l != nil && l.catalogue().things[name] != nil {
			return l.catalogue().things[name]
		}
	}
	return nil
}
