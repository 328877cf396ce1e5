package envfile

import (
	"maps"
	"path"
	"slices"

	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// MaxBytes is far more than an environment can hold.
const MaxBytes = 1 << 20

// usualNames are tried in turn. Listing a folder would tie a plan to all that is in it.
var usualNames = [...]string{".env", ".env.local", ".env.development", ".env.production"}

// Known returns the host's variables, and those of the usual files that the script may read,
// whether or not it has loaded them. They have no labels, so the script must not get them.
func Known(c *rt.Call) (variables []Variable) {
	process, d := c.Effects().Process(), disk.Of(c)
	for _, name := range slices.Sorted(maps.Keys(process.Env)) {
		variables = append(variables, Variable{Name: name, Value: process.Env[name]})
	}
	var files []string
	for _, place := range append([]string{process.Dir}, c.Interp().Gate.Policy().Grants().Read...) {
		if rules.IsDotenv(place) {
			files = append(files, place)
			continue
		}
		for _, name := range usualNames {
			files = append(files, path.Join(place, name))
		}
	}
	slices.Sort(files)
	// A reference could name a variable that is not granted, and a reply then confirm a guess at it.
	outside := func(string) (string, gate.Label) { return "", 0 }
	for _, file := range slices.Compact(files) {
		p, err := d.TryResolve(file, true)
		if err != nil || !d.Granted(p, risk.ReadsFiles) {
			continue
		}
		read, _ := d.Try(effect.FileOp{Op: effect.Read, Path: p.Name, Size: MaxBytes}) // most of them do not exist
		c.Step(len(read.Data) / 16)
		variables = append(variables, Parse(string(read.Data), outside, c.Interp().Labels.Join)...)
	}
	return variables
}
