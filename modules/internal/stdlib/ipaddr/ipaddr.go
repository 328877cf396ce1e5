// Package ipaddr is Ruby's ipaddr library: IPv4 and IPv6 addresses and networks.
package ipaddr

import (
	_ "embed"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stdlib/platform"
)

//go:embed ipaddr.rb
var source string

// Library is ipaddr.
var Library = &rt.Library{Names: []string{"ipaddr"}, Needs: []*rt.Library{platform.Socket}, Source: source}
