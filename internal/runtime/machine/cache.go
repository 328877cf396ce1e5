package machine

import (
	"slices"

	bc "github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// How a call whose cache hits is made. Dispatch finishes the usual case of those
// up to routeProc.
const (
	routeGeneral = iota
	routeScript  // a method that takes the arguments as they lie
	routeReader
	routeWriter
	routeProc      // Proc#call
	routeQuick     // routeNative, with a quick form to try first
	routeNative    // a native that needs no check but of its arity, which has passed
	routeBlock     // routeScript with a literal block
	routeOptional  // a method that takes them so once the optional ones are filled
	routeNew       // Class#new, with an initialize that routeScript could take
	routeNewNative // Class#new, with one that routeNative could
	routeRecord    // the new of a Struct or a Data, given each member in order
)

// maxSiteClasses is how many classes one site remembers.
const maxSiteClasses = 12

var symInitialize = rt.Intern("initialize")

// cached is the site's entry for class, or nil.
func (m *machine) cached(site *rt.Site, class *rt.Class) *rt.Site {
	for site != nil && (site.Class != class || site.Epoch != m.MethodEpoch) {
		site = site.Other
	}
	return site
}

// sendCached is the short way to call an unlabelled receiver with positional
// arguments, which follow the first register of w.
//
//go:noinline
func (m *machine) sendCached(f *rt.Frame, entry *rt.Site, self rt.Value, w rt.Window) *instr {
	pc, argc := f.PC, int(entry.Positional)
	var block *rt.Proc
	if pc.Op == bc.SendBlock {
		block = f.LiteralBlock(f.Code.Children[entry.Spec.Block])
	}
	switch entry.Route {
	case routeQuick:
		return m.sendQuickly(f, entry, self, w)
	case routeNative:
		m.Fuel--
		return m.finish(f, m.CallUsual(entry.Method, self, w, argc, block))
	case routeReader:
		if slot := self.RawPlainSlot(&entry.Ivar); slot != nil {
			return m.finish(f, *slot)
		}
	case routeScript, routeBlock, routeOptional:
		if code := entry.Code; w.Fits(code.Size) {
			for i := argc; entry.Route == routeOptional && i < code.Func.Params.Count(); i++ {
				*w.At(uint16(1 + i)) = rt.Missing
			}
			w.At(0).RawSet(self)
			return m.push(code, w, block, 0)
		}
	case routeNew:
		if w.Fits(entry.Code.Size) {
			*w.At(0) = m.RawNewObject(self.RawClass()).Value()
			return m.push(entry.Code, w, block, rt.FrameConstructor)
		}
	case routeRecord:
		m.Fuel--
		return m.finish(f, m.RawNewRecord(self.RawClass(), entry.Record, w.Slice(1, len(entry.Record.Fields))))
	case routeNewNative:
		m.Fuel--
		object := m.RawNewObject(self.RawClass()).Value()
		*w.At(0) = object
		if v := m.CallUsual(entry.Initialize, object, w, argc, block); v.IsUnwinding() {
			return m.finish(f, v)
		}
		return m.finish(f, object)
	}
	*w.At(0) = self
	return m.apply(f, entry.Method, entry, &call{Window: w, argc: argc, keywords: entry.Keywords, block: block})
}

// sendQuickly is sendCached for routeQuick.
//
//go:noinline
func (m *machine) sendQuickly(f *rt.Frame, entry *rt.Site, self rt.Value, w rt.Window) *instr {
	m.Fuel--
	if args := rt.Args(w.Slice(1, int(entry.Positional))); args.RawUnlabelled() {
		if v := entry.Method.Native.Quick(&m.Interp, self, args); !v.IsMissing() {
			*f.At(f.PC.A) = v
			return rt.Step(f.PC, 1)
		}
	}
	return m.finish(f, m.CallUsual(entry.Method, self, w, int(entry.Positional), nil))
}

// sendLabelled is a Send or SendBlock whose cache has hit for a labelled receiver.
//
//go:noinline
func (m *machine) sendLabelled(f *rt.Frame, entry *rt.Site, self rt.Value) *instr {
	pc, argc := f.PC, int(entry.Positional)
	if entry.Route != routeQuick && entry.Route != routeNative {
		return m.send(f, pc)
	}
	w := f.Advance(int(pc.B))
	var block *rt.Proc
	if pc.Op == bc.SendBlock {
		block = f.LiteralBlock(f.Code.Children[entry.Spec.Block])
	}
	m.Fuel--
	return m.finish(f, m.CallNative(entry.Method, self, w.Slice(1, argc), false, block, w.Advance(1+argc), 0))
}

// remember enters a method in the site's cache.
func (m *machine) remember(site *rt.Site, class *rt.Class, method *rt.Method, c *call) *rt.Site {
	entry := site
	for n := 1; entry.Epoch == m.MethodEpoch && n < maxSiteClasses; n++ {
		if entry.Other == nil {
			entry.Other = &rt.Site{Positional: site.Positional, Keywords: site.Keywords, Spec: site.Spec}
		}
		entry = entry.Other
	}
	entry.Class, entry.Method, entry.Epoch = class, method, m.MethodEpoch
	entry.Route, entry.Code, entry.Initialize, entry.Ivar = routeGeneral, nil, nil, rt.IvarCache{Name: method.Ivar}
	argc, hasBlock := int(site.Positional), site.Spec.Block >= 0
	switch entry.Record = m.recordOf(site, method, c); {
	case entry.Record != nil:
		entry.Route = routeRecord
	case m.takes(method, site):
		entry.Route, entry.Code = routeScript, method.Code
		if hasBlock {
			entry.Route = routeBlock
		}
	case len(site.Keywords) > 0:
		if initialize := m.initializerOf(class, method); m.takes(initialize, site) {
			entry.Route, entry.Code = routeNew, initialize.Code
		}
	case method.Kind == rt.MethodScript:
		if p := &method.Code.Func.Params; isPositional(p) && p.Required <= argc && argc <= p.Required+p.Optional {
			entry.Route, entry.Code = routeOptional, method.Code
		}
	case method.Kind == rt.MethodReader && argc == 0:
		entry.Route = routeReader
	case method.Kind == rt.MethodWriter && argc == 1:
		entry.Route = routeWriter
	case !method.IsUsual(argc, hasBlock) || method.Native.Intrinsic == rt.IntrinsicSend:
	case method.Native.Intrinsic == rt.IntrinsicCall:
		entry.Route = routeProc
	case method.Native.Intrinsic == rt.IntrinsicNew && !class.Attached().RawIs(rt.KindClass):
	case !makesObjects(class, method):
		entry.Route = routeNative
		if method.Native.Quick != nil && !hasBlock {
			entry.Route = routeQuick
		}
	default:
		if initialize := m.initializerOf(class, method); m.takes(initialize, site) {
			entry.Route, entry.Code = routeNew, initialize.Code
		} else if initialize != nil && initialize.IsUsual(argc, hasBlock) {
			entry.Route, entry.Initialize = routeNewNative, initialize
		}
	}
	return entry
}

// recordOf returns how the call makes a Struct or a Data, or nil if it does not or a method has to run.
func (m *machine) recordOf(site *rt.Site, method *rt.Method, c *call) *rt.Record {
	self := c.self()
	if !self.RawIs(rt.KindClass) || !self.RawUnlabelled() || self.RawClass().IsShared() || site.Spec.Block >= 0 {
		return nil
	}
	vm := m.PushCall(nil, nil, c.free())
	record := m.Builtins.Record(vm, self.RawClass(), method, int(site.Positional), site.Keywords)
	if vm.Finish(rt.Nil, rt.Nil); vm.Total() != 0 {
		return nil
	}
	return record
}

// makesObjects reports whether method is Class#new, and meta the singleton class
// of one whose instances are plain objects.
func makesObjects(meta *rt.Class, method *rt.Method) bool {
	return method.Native != nil && method.Native.Intrinsic == rt.IntrinsicNew && meta.Attached().RawIs(rt.KindClass) && meta.Attached().RawClass().RawPlain()
}

// initializerOf returns the initialize that method goes on to if it makes objects, or nil.
func (m *machine) initializerOf(meta *rt.Class, method *rt.Method) *rt.Method {
	if !makesObjects(meta, method) {
		return nil
	}
	return m.FindMethod(meta.Attached().RawClass(), symInitialize)
}

// takes reports whether method is script code whose parameters are exactly the
// site's positional arguments, and then its keywords in their order.
func (m *machine) takes(method *rt.Method, site *rt.Site) bool {
	if method == nil || method.Kind != rt.MethodScript {
		return false
	}
	code := m.linked(method.Code)
	p := &code.Func.Params
	return isFixed(p) && p.Required+p.Optional == int(site.Positional) && slices.Equal(code.Keywords, site.Keywords)
}

// isFixed reports whether each parameter takes one argument, as it is.
func isFixed(p *bc.Params) bool {
	return !p.Rest && p.Post == 0 && !p.KeywordRest && p.Block == p.OwnBlock
}

func isPositional(p *bc.Params) bool { return isFixed(p) && len(p.Keywords) == 0 }
