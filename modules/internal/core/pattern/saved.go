package pattern

import (
	"github.com/adjutant/adjutant/internal/runtime/regexp"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// What snapshots keep of this package.
func init() {
	rt.Saved[regexpObject]("Regexp")
	rt.Saved[matchData]("MatchData", "inline")
	rt.Saved[settings]("Regexp.timeout")
	rt.Saved[scratch]("regexp scratch space", "*")
	rt.SavedAs(func(re *regexp.Regexp) (savedProgram, error) {
		return savedProgram{re.Source(), re.Flags()}, nil
	}, func(saved savedProgram) (regexp.Regexp, error) {
		re, err := regexp.Compile(saved.Source, saved.Flags)
		if err != nil {
			return regexp.Regexp{}, err
		}
		return *re, nil
	})
}

type savedProgram struct {
	Source string
	Flags  regexp.Flags
}
