package ast

import "fmt"

// Walk calls visit for n and, whenever visit returns true, for that node's
// children, in source order. It fails on a node it does not know.
func Walk(n Node, visit func(Node) bool) error {
	w := walker{visit: visit}
	w.walk(n)
	return w.err
}

type walker struct {
	visit func(Node) bool
	err   error
}

func (w *walker) walk(nodes ...Node) {
	for _, n := range nodes {
		if n != nil && w.err == nil && w.visit(n) {
			w.children(n)
		}
	}
}

func (w *walker) children(n Node) {
	switch n := n.(type) {
	case *Nil, *Self, *Bool, *Int, *Float, *Rational, *String, *Symbol,
		*Local, *InstanceVar, *ClassVar, *Global, *Redo, *Retry:
	case *Program:
		w.walk(n.Body)
	case *Seq:
		w.walk(n.Stmts...)
	case *Imaginary:
		w.walk(n.Value)
	case *Interpolation:
		w.walk(n.Parts...)
	case *DynamicSymbol:
		w.walk(n.Parts...)
	case *Regexp:
		w.walk(n.Parts...)
	case *Array:
		w.walk(n.Elements...)
	case *Hash:
		for _, p := range n.Pairs {
			w.walk(p.Key, p.Value)
		}
	case *Range:
		w.walk(n.Begin, n.End)
	case *Const:
		w.walk(n.Scope)
	case *Assign:
		w.walk(n.Target, n.Value)
	case *OpAssign:
		w.walk(n.Target, n.Value)
	case *MultiAssign:
		w.walk(n.Targets, n.Value)
	case *Targets:
		w.walk(n.Items...)
	case *MatchAssign:
		w.walk(n.Match)
	case *Defined:
		w.walk(n.Value)
	case *Call:
		w.walk(n.Receiver)
		w.arguments(&n.Arguments)
	case *Splat:
		w.walk(n.Value)
	case *Super:
		w.arguments(&n.Arguments)
	case *Yield:
		w.walk(n.Args...)
	case *Block:
		w.params(&n.Params)
		w.walk(n.Body)
	case *Lambda:
		w.walk(n.Block)
	case *If:
		w.walk(n.Cond, n.Then, n.Else)
	case *And:
		w.walk(n.Left, n.Right)
	case *Or:
		w.walk(n.Left, n.Right)
	case *FlipFlop:
		w.walk(n.Begin, n.End)
	case *While:
		w.walk(n.Cond, n.Body)
	case *For:
		w.walk(n.Target, n.Collection, n.Body)
	case *Case:
		w.walk(n.Subject)
		for _, when := range n.Whens {
			w.walk(when.Values...)
			w.walk(when.Body)
		}
		w.walk(n.Else)
	case *Begin:
		w.walk(n.Body)
		for _, r := range n.Rescues {
			w.walk(r.Classes...)
			w.walk(r.Target, r.Body)
		}
		w.walk(n.Else, n.Ensure)
	case *Return:
		w.walk(n.Value)
	case *Break:
		w.walk(n.Value)
	case *Next:
		w.walk(n.Value)
	case *Def:
		w.walk(n.Singleton)
		w.params(&n.Params)
		w.walk(n.Body)
	case *Class:
		w.walk(n.Path, n.Super, n.Body)
	case *SingletonClass:
		w.walk(n.Target, n.Body)
	case *Module:
		w.walk(n.Path, n.Body)
	case *Alias:
		w.walk(n.New, n.Old)
	case *Undef:
		w.walk(n.Names...)
	case *CaseIn:
		w.walk(n.Subject)
		for _, in := range n.Clauses {
			w.walk(in.Pattern, in.Guard, in.Body)
		}
		w.walk(n.Else)
	case *PatternTest:
		w.walk(n.Value, n.Pattern)
	case *ValuePattern:
		w.walk(n.Value)
	case *BindPattern:
		w.walk(n.Pattern)
	case *AltPattern:
		w.walk(n.Left, n.Right)
	case *ArrayPattern:
		w.walk(n.Const)
		w.walk(n.Before...)
		w.walk(n.After...)
	case *FindPattern:
		w.walk(n.Const)
		w.walk(n.Middle...)
	case *HashPattern:
		w.walk(n.Const)
		for _, p := range n.Pairs {
			w.walk(p.Pattern)
		}
	default:
		w.err = fmt.Errorf("ast: unknown node %T", n)
	}
}

func (w *walker) arguments(a *Arguments) {
	w.walk(a.Args...)
	w.walk(a.BlockPass)
	if a.Block != nil {
		w.walk(a.Block)
	}
}

func (w *walker) params(p *Params) {
	for _, list := range [][]Param{p.Required, p.Optional, p.Post, p.Keywords} {
		for _, param := range list {
			w.walk(param.Default)
			if param.Targets != nil {
				w.walk(param.Targets)
			}
		}
	}
}
