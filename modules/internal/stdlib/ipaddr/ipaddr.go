// Package ipaddr is Ruby's ipaddr library: IPv4 and IPv6 addresses and networks.
package ipaddr

import (
	_ "embed"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stdlib/platform"
)

//go:embed ipaddr.rb
var source string

//go:embed resolv.rb
var resolvSource string

// Resolv is the part of resolv with which scripts validate addresses.
var Resolv = &rt.Library{Names: []string{"resolv"}, Source: resolvSource}

// Library is ipaddr.
var Library = &rt.Library{Names: []string{"ipaddr"}, Needs: []*rt.Library{platform.Socket}, Source: source}
