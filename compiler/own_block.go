package compiler

import (
	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
)

// A method's &block parameter that is never assigned is the method's own block. It
// can be tested, called and passed on without a Proc being made of it.

// ownBlock returns the register of such a parameter, or 0.
func (s *scope) ownBlock() int {
	if s.allShared {
		return 0
	}
	return s.blockParam
}

// isOwnBlock reports whether n reads such a parameter.
func (f *function) isOwnBlock(n ast.Node) bool {
	local, ok := n.(*ast.Local)
	if !ok {
		return false
	}
	owner, register := f.scope.resolve(local.Pos, local.Name)
	return register == owner.ownBlock()
}

// callsOwnBlock reports whether n is block.call, with no block of its own.
func (f *function) callsOwnBlock(n *ast.Call) bool {
	return n.Name == "call" && !n.SafeNav && n.Block == nil && n.BlockPass == nil && f.isOwnBlock(n.Receiver)
}

func (f *function) callOwnBlock(n *ast.Call, dst int) {
	window := f.base(dst)
	site := bytecode.Site{Name: n.Name, Called: true}
	f.arguments(&site, &n.Arguments)
	f.emitCall(bytecode.Yield, dst, window, site)
}
