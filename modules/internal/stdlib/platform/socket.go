package platform

import (
	"cmp"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// Socket is the part of socket that reaches no network: the machine's name, and the
// constants and errors that other libraries use. TCPSocket and its like are not
// defined, so that a script can test for them.
var Socket = &rt.Library{Names: []string{"socket"}, Define: defineSocket}

var (
	// SocketError is what a failure to reach a host raises.
	SocketError = rt.NewClass(rt.ObjectClass, "SocketError", rt.StandardError)
	// ResolutionError is the kind of it for a name that is not found.
	ResolutionError = rt.NewClass(socketClass, "ResolutionError", SocketError)

	socketClass = rt.NewClass(rt.ObjectClass, "Socket", rt.ObjectClass)
)

func defineSocket(b *rt.Builder) {
	b.Class(SocketError)
	class := b.Class(socketClass).Allocator(rt.NoAllocator)
	b.Class(ResolutionError)
	class.Const("AF_UNSPEC", rt.Int(0))
	class.Const("AF_INET", rt.Int(2))
	class.Const("AF_INET6", rt.Int(10))
	class.Static().Def("gethostname() -> String", func(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value {
		return c.NewString(cmp.Or(c.Effects().Process().Host, "localhost"))
	})
	b.Exclude(rt.Exclusion{
		Owner: socketClass, Methods: "new, tcp, unix, pair, getaddrinfo, getnameinfo, getifaddrs, ip_address_list",
		Instead: "the network is reached only by HTTP: use net/http or open-uri",
	})
}
