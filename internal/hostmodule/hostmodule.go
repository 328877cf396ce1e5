// Package hostmodule converts between the modules that hosts register and the
// runtime's libraries, which hosts cannot name.
package hostmodule

import (
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/vm"
)

// Library checks a module and declares it.
func Library(m vm.Module) (*rt.Library, error) { return m.Runtime.Declare(m) }

// Of returns the module that registers a library which is declared already.
func Of(l *rt.Library) vm.Module {
	m := vm.Module{Name: l.Names[0]}
	m.Runtime.Library = l
	return m
}
