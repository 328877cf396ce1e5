package rt

import (
	"strings"
	"sync"
	"sync/atomic"
	"unique"
	"unsafe"
)

// Symbol is an interned name: two are equal exactly when their pointers are.
// Symbols are immutable and collected when unused, so interpreters learn
// nothing of one another through them.
type Symbol struct {
	Header
	name string
}

// builtinSymbols holds the names interned before [Boot] finished. It is
// cheaper to fill than the collected table, and read without a lock afterwards.
var builtinSymbols struct {
	sync.Mutex
	sealed atomic.Bool
	byName map[string]*Symbol
}

// Intern gives the symbol for a name that is written in Go source or was
// already charged for. A name from a script goes through [Call.NewSymbol].
func Intern(name string) *Symbol {
	t := &builtinSymbols
	if !t.sealed.Load() {
		if s := internBuiltin(name); s != nil {
			return s
		}
	}
	if s := t.byName[name]; s != nil {
		return s
	}
	handle := unique.Make(Symbol{symbolHeader(0), name})
	// A handle is a pointer to the canonical copy, which keeps it interned.
	return *(**Symbol)(unsafe.Pointer(&handle))
}

const flagBuiltinSymbol = flagKind1

func symbolHeader(flags uint8) Header {
	return Header{class: &symbolClass, kind: KindSymbol, flags: flagFrozen | flagShared | flags}
}

func internBuiltin(name string) *Symbol {
	t := &builtinSymbols
	t.Lock()
	defer t.Unlock()
	if t.sealed.Load() {
		return nil
	}
	if t.byName == nil {
		t.byName = make(map[string]*Symbol, 2048)
	}
	s := t.byName[name]
	if s == nil {
		s = &Symbol{symbolHeader(flagBuiltinSymbol), strings.Clone(name)}
		t.byName[s.name] = s
	}
	return s
}

func sealSymbols() {
	builtinSymbols.Lock()
	defer builtinSymbols.Unlock()
	builtinSymbols.sealed.Store(true)
}

// String is the symbol's name.
func (s *Symbol) String() string { return s.name }

// symbolCost is a collected symbol's share of the table, besides its name.
const symbolCost = 160

// NewSymbol gives the symbol for a name computed at run time.
func (c *Call) NewSymbol(name string) *Symbol {
	c.in.charge(symbolCost + len(name))
	return Intern(name)
}

// The names that the runtime itself calls.
var (
	symCaseEqual      = Intern("===")
	symCompare        = Intern("<=>")
	symConstAdded     = Intern("const_added")
	symConstMissing   = Intern("const_missing")
	symEach           = Intern("each")
	symEql            = Intern("eql?")
	symEqual          = Intern("==")
	symGreater        = Intern(">")
	symHash           = Intern("hash")
	symInherited      = Intern("inherited")
	symInspect        = Intern("inspect")
	symLess           = Intern("<")
	symMethodMissing  = Intern("method_missing")
	symNew            = Intern("new")
	symRespondTo      = Intern("respond_to?")
	symRespondMissing = Intern("respond_to_missing?")
	symToAry          = Intern("to_ary")
	symToF            = Intern("to_f")
	symToHash         = Intern("to_hash")
	symToInt          = Intern("to_int")
	symToProc         = Intern("to_proc")
	symToS            = Intern("to_s")
	symToStr          = Intern("to_str")
	symWrite          = Intern("write")
)
