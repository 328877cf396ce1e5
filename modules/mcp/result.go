package mcp

import (
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/toolcall"
	"github.com/adjutant/adjutant/internal/upstream"
)

// receive turns a server's reply into the call's result. One that repeats a credential
// is a secret, and is not changed.
func (t *tool) receive(c *toolcall.Call, reply upstream.Reply) toolcall.Result {
	result := toolcall.Result{JSON: reply.Value, Beside: reply.Content}
	result.Origins = t.secretsIn(c, reply.Value, reply.Content)
	if reply.Secret {
		result.Origins = append(result.Origins, ifc.Provenance{Kind: ifc.Tool, Origin: t.origin().Name + "#credential", Sensitivity: ifc.High})
	} else if len(result.Origins) == 0 && t.IsLearning() && mayLearnFrom(c) {
		t.Learn(reply)
	}
	return result
}

// mayLearnFrom reports whether a search may show the shape of this call's result. The
// shape of a file is not the tool's, and once a secret has been read, even whether the
// call was made could tell of it.
func mayLearnFrom(c *toolcall.Call) bool {
	in := c.Interp()
	return !slices.ContainsFunc(c.Subjects, func(s toolcall.Subject) bool { return s.Kind == ifc.File }) &&
		!slices.ContainsFunc(append(c.Reaching(), in.Labels.Provenances(in.EverRead())...), func(p ifc.Provenance) bool { return p.Sensitivity == ifc.High })
}

// content is MCP.content. A result with nothing beside it is its own content
// or, if it is structured, came with its own JSON as text.
func content(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	result := args[0]
	if blocks, ok := toolcall.Beside(c, result); ok {
		return blocks
	}
	switch {
	case c.Kind(result) == rt.KindArray:
		return result
	case c.Kind(result) == rt.KindHash && !slices.ContainsFunc(upstream.BlockKeys, func(key string) bool {
		block, _ := c.Hash(result).Get(c, c.NewString(key))
		return !c.IsNil(block)
	}):
		return c.ArrayOf(c.Send(result, rt.Intern("to_json")))
	case c.IsNil(result):
		return c.ArrayOf()
	}
	return c.ArrayOf(result)
}
