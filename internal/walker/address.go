package walker

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/lazy"
	"github.com/adjutant/adjutant/internal/subject"
)

// A URI is plain data to the walker, and all HTTP clients are one instance. This file keeps
// beside them which servers they name. Only certain errors rest on that, and no finding does.

// addressField is the field of a URI's box that holds its texts, as symbols.
const addressField = "address"

const clientClass = "Net::HTTP"

// server is where a request goes. A part that the source does not show is empty.
type server struct{ host, port string }

var anyServer = []server{{}}

// A computed part counts only after the end of the host and port, which it could
// otherwise turn into a user's name.
var (
	urlOrigin = lazy.Regexp(`^(https?)://(?:[\w.:%-]*@)?([\w.-]+(?::[1-9]\d{0,4})?)(?:[/?#]|$)`)
	hostName  = lazy.Regexp(`^[\w.-]+$`)
	// sameOrigin matches a reference that can have neither a scheme nor a host.
	sameOrigin = lazy.Regexp(`^(?:/[\w.-]|/$|[\w.-]+(?:[/?#]|$))`)
)

func serverAt(text string) server {
	parts := urlOrigin().FindStringSubmatch(text)
	if parts == nil {
		return server{}
	}
	origin := &url.URL{Scheme: parts[1], Host: parts[2]}
	return server{origin.Hostname(), subject.Port(origin)}
}

// noteURI records the text of a URI that a native has made, which is in made.
func (a *analysis) noteURI(def *object, in *args, made value) {
	texts := textValue
	stays := func(reference value) bool { return sameOrigin().MatchString(a.spelling(reference)) }
	if a.spellsOut(def) && !in.spread && len(in.pos) > 0 && every(in.pos[1:], stays) {
		texts = value{}
		for _, url := range a.urls(in.pos[0]) {
			texts = a.join(texts, a.symbol(url))
		}
	}
	for _, box := range made.only(kindBox) {
		if box = box.find(); !box.crowded {
			a.store(a.entry(&box.fields, addressField), texts)
		}
	}
}

// urls lists the patterns of the strings and URIs in v.
func (a *analysis) urls(v value) []string {
	if v.bits&^isNil != 0 || len(v.objs) == 0 || len(v.from(kindInstance)) > 0 {
		return anySubject
	}
	urls := a.names(v)
	for _, box := range v.only(kindBox) {
		a.read(&box.elems) // which is touched if the box is merged
		texts := box.find().fields.get(addressField)
		if texts == nil || a.mayReaddress() {
			return anySubject
		}
		urls = append(urls, a.names(a.read(texts))...)
	}
	return urls
}

// noteReaddress notes a call of a native that may point a URI or a client at another
// server, or hand out the string that names the server. Any of them may be affected,
// since one URI can be in several boxes.
func (a *analysis) noteReaddress(def *object, in *args) {
	switch def.text {
	case "host=", "hostname=", "port=", "scheme=", "opaque=", "authority", "register_scheme":
	case "merge!", "select":
		// Those of a Hash take other arguments.
		if def.code.form != formData || len(in.pos) == 0 && !in.spread || def.text == "merge!" && isHash(in.at(0)) {
			return
		}
	case "host", "scheme", "address":
		if a.spellsOut(def) && a.onlyLookedAt(a.site) {
			return
		}
	case "instance_variable_get":
	default:
		return
	}
	a.flag(&a.heap.readdressed, marked)
}

func isHash(v value) bool {
	return v.bits == 0 && len(v.objs) > 0 && every(v.objs, func(o *object) bool { return o.shape == hashShape })
}

// onlyLookedAt reports whether the result of a call goes straight to something that
// cannot change it.
func (a *analysis) onlyLookedAt(call ast.Node) bool {
	program := a.scope.source.program
	if a.lookedAt == nil {
		a.lookedAt = map[ast.Node]bool{}
	}
	if a.lookedAt[program] {
		return a.lookedAt[call]
	}
	a.lookedAt[program] = true
	// An unknown node has ended the analysis before now.
	_ = ast.Walk(program, func(n ast.Node) bool {
		a.charge(1)
		var operands []ast.Node
		switch n := n.(type) {
		case *ast.Interpolation:
			operands = n.Parts
		case *ast.Call:
			if class, ok := n.Receiver.(*ast.Const); ok && class.Name == "HTTP" || n.Name == "puts" && n.Receiver == nil {
				operands = n.Args
			} else if n.Name == "==" || n.Name == "!=" {
				operands = []ast.Node{n.Receiver}
			}
		}
		for _, operand := range operands {
			a.lookedAt[operand] = true
		}
		return true
	})
	return a.lookedAt[call]
}

// mayReaddress reports whether some URI or client may name another server than it was made with.
func (a *analysis) mayReaddress() bool {
	if a.holds(&a.heap.readdressed, marked) || a.holds(&a.heap.computed, marked) || a.mayHaveMissedCode() {
		return true
	}
	a.watch(anyField)
	if data := a.dataClass(); len(data.fields.names) > 0 || !a.read(&data.keys).empty() {
		return true
	}
	a.watch(anyMethod)
	a.watch(anyConstant)
	a.needLayout()
	uri := a.world.Require("uri")
	if uri == nil || len(a.patchesOf(uri)) > 0 {
		return true
	}
	return slices.ContainsFunc([]string{clientClass, "URI::Generic", "URI::HTTP", "URI::HTTPS", "URI::Schemes"}, func(name string) bool {
		m := a.classNamed(name).module
		patched := slices.ContainsFunc(m.methods.cells, func(c *cell) bool {
			return !every(c.objs, func(def *object) bool {
				return def.code != nil && def.code.scope != nil && def.code.scope.source.library
			})
		})
		return patched || len(m.constants.names)+len(m.mixins) > 0 || !m.computed.empty() || !m.anyConstants.empty()
	})
}

// mayHaveMissedCode reports whether some library's code was not followed.
func (a *analysis) mayHaveMissedCode() bool { return a.blind || a.holds(&a.heap.hasOutline, marked) }

// noteClient records the server of a client that Net::HTTP.new or start makes.
func (a *analysis) noteClient(def *object, in *args) {
	hosts, ports := textValue, textValue
	call, _ := a.site.(*ast.Call)
	if call != nil && call.Name == choose(def.text == "initialize", "new", def.text) && len(a.active) == 0 && !in.spread && len(in.pos) > 0 && len(in.pos) == len(call.Args) {
		hosts, ports = a.hostsIn(call.Args[0], in.pos[0]), a.portsIn(call, 1)
	}
	a.store(&a.heap.clientHosts, hosts)
	a.store(&a.heap.clientPorts, ports)
}

// hostsIn returns the hosts that an argument may be. V is its value.
func (a *analysis) hostsIn(n ast.Node, v value) value {
	if v.bits&^isNil == 0 && v.flat() && len(v.objs) > 0 {
		return v
	}
	return a.partsOf(n, func(s server) string { return s.host }, "host", "hostname")
}

// portsIn returns the ports that argument i of a call may be, as symbols.
func (a *analysis) portsIn(call *ast.Call, i int) value {
	if i >= len(call.Args) {
		return a.symbol("80")
	}
	if port, ok := call.Args[i].(*ast.Int); ok && port.Big == nil {
		return a.symbol(strconv.FormatInt(port.Value, 10))
	}
	return a.partsOf(call.Args[i], func(s server) string { return s.port }, "port")
}

// partsOf returns, as symbols, what n may be if it calls one of the readers on a URI
// in a variable or constant.
func (a *analysis) partsOf(n ast.Node, part func(server) string, readers ...string) (v value) {
	call, ok := n.(*ast.Call)
	if !ok || call.SafeNav || !slices.Contains(readers, call.Name) || !isName(call.Receiver) {
		return textValue
	}
	uris := a.eval(call.Receiver)
	if len(uris.literals()) > 0 {
		return textValue
	}
	for _, url := range a.urls(uris) {
		text := part(serverAt(url))
		v = a.join(v, choose(text == "", textValue, a.symbol(text)))
	}
	return v
}

// isName reports whether n only reads a variable or constant.
func isName(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.Local, *ast.InstanceVar:
		return true
	case *ast.Const:
		return n.Scope == nil || isName(n.Scope)
	}
	return false
}

// serversOf lists where a request of net/http or open-uri may go.
func (a *analysis) serversOf(n *ast.Call, native *Native, recv value, in *args) (servers []server) {
	if strings.HasPrefix(native.Name, clientClass+"#") {
		hosts := a.read(&a.heap.clientHosts)
		if a.mayReaddress() || !every(recv.objs, func(o *object) bool { return o.kind == kindInstance && o.class.text == clientClass }) {
			return anyServer
		}
		return a.pairs(hosts, a.read(&a.heap.clientPorts))
	}
	if len(in.pos) == 0 || in.spread {
		return anyServer
	}
	for _, url := range a.urls(in.pos[0]) {
		servers = append(servers, serverAt(url))
	}
	if slices.Contains(servers, server{}) && strings.HasPrefix(n.Name, "get") && len(in.pos) > 1 {
		// Unless it is a URL, the first argument is a host and the second a path.
		return a.pairs(a.hostsIn(n.Args[0], in.pos[0]), a.portsIn(n, 2))
	}
	return servers
}

// pairs lists each of the hosts with each of the ports.
func (a *analysis) pairs(hosts, ports value) (servers []server) {
	for _, host := range a.names(hosts) {
		if !hostName().MatchString(host) {
			return anyServer
		}
		for _, port := range a.names(ports) {
			servers = append(servers, server{host, choose(isPattern(port), "", port)})
		}
	}
	return choose(len(servers) == 0, anyServer, servers)
}

// every reports whether every element passes a test.
func every[T any](list []T, test func(T) bool) bool {
	return !slices.ContainsFunc(list, func(element T) bool { return !test(element) })
}
