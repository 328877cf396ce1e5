package effects

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
)

// Only the predicate is tested here: nothing is dialled.
func TestWhichAddressesArePublic(t *testing.T) {
	for _, addr := range []string{
		"127.0.0.1", "0.0.0.0", "0.1.2.3", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1",
		"224.0.0.1", "255.255.255.255", "::", "::1", "fe80::1%eth0", "fd00::1", "::ffff:10.0.0.1", "::10.0.0.1",
		"64:ff9b::a00:1", "2002:a00:1::",
	} {
		assert.False(t, isPublic(netip.MustParseAddr(addr)), addr)
	}
	for _, addr := range []string{"203.0.113.7", "::ffff:203.0.113.7", "2001:db8::1", "64:ff9b::cb00:7107"} {
		assert.True(t, isPublic(netip.MustParseAddr(addr)), addr)
	}
}
