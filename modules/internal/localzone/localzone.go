// Package localzone holds a script's local time zone: the host's, until the script sets TZ.
package localzone

import (
	"archive/zip"
	_ "embed" // for the zones
	"io/fs"
	"strings"
	"sync"
	"time"

	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// choice is the zone that TZ names, or nil while the script has not set it.
type choice struct{ zone *time.Location }

// Of is the local zone. It carries the labels of whatever chose it.
func Of(c *rt.Call) *time.Location {
	if zone := rt.Read[choice](c, rt.State[choice](c)).zone; zone != nil {
		return zone
	}
	return c.Effects().Location()
}

// NoteVariable is told of every change to the environment. named is the label of
// the variable's name, which decides whether the zone changes even when it does not.
func NoteVariable(c *rt.Call, name string, named gate.Label, value string, set bool) {
	if name != "TZ" {
		c.Fresh(func(c *rt.Call) rt.Value {
			c.AddLabel(named)
			rt.Write[choice](c, rt.State[choice](c))
			return rt.Nil
		})
		return
	}
	var zone *time.Location
	if set {
		c.Step(stepsToLoad)
		zone = find(strings.TrimPrefix(value, ":"))
	}
	rt.Write[choice](c, rt.State[choice](c)).zone = zone
}

const (
	stepsToLoad = 1000
	// maxName is well above the longest name or rule in use.
	maxName = 100
)

// zoneArchive is the IANA Time Zone Database, which is in the public domain, as Go packs it.
// time.LoadLocation would read the machine's own, behind the effect handler's back.
//
//go:generate cp $GOROOT/lib/time/zoneinfo.zip .
//go:embed zoneinfo.zip
var zoneArchive string

var zones = sync.OnceValue(func() fs.FS {
	archive, _ := zip.NewReader(strings.NewReader(zoneArchive), int64(len(zoneArchive))) // the tests read it
	return archive
})

// find reads a name such as Asia/Tokyo or a POSIX rule such as JST-9. Anything else is UTC.
func find(name string) *time.Location {
	if len(name) > maxName {
		return time.UTC
	}
	if data, err := fs.ReadFile(zones(), name); err == nil {
		if zone, err := time.LoadLocationFromTZData(name, data); err == nil {
			return zone
		}
	}
	// Go reads a rule only as the last line of a zone file: here, one that has just UTC.
	section := "TZif2" + strings.Repeat("\x00", 31) + "\x00\x00\x00\x01\x00\x00\x00\x04" + "\x00\x00\x00\x00\x00\x00UTC\x00"
	zone, err := time.LoadLocationFromTZData(name, []byte(section+section+"\n"+name+"\n"))
	if err != nil {
		return time.UTC
	}
	return zone
}
