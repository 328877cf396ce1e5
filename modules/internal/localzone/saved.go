package localzone

import "github.com/adjutant/adjutant/internal/runtime/rt"

// What snapshots keep of this package.
func init() {
	rt.Saved[choice]("TZ")
	rt.SavedAs(func(z *choice) (savedChoice, error) {
		return savedChoice{z.zone != nil, z.zone.String()}, nil
	}, func(saved savedChoice) (choice, error) {
		if !saved.Set {
			return choice{}, nil
		}
		return choice{find(saved.Name)}, nil
	})
}

type savedChoice struct {
	Set  bool
	Name string
}
