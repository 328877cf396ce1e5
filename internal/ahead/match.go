package ahead

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
)

// A plan is the calls that one look found.
type plan struct {
	calls    []*call
	decision ifc.Decision
	// results holds the real results that the placeholders stand for, as they arrive.
	results map[string]any
}

func newPlan() *plan { return &plan{results: map[string]any{}} }

// A call is one that was foreseen, or a real one to compare with those.
type call struct {
	name string
	args any
	// reach lists its subjects and destinations, and the origins of data that args may not show.
	reach   []string
	request ifc.Request
	// placeholder names its result, and target is as in [Tool].
	placeholder, target string
	// asked says that it needs an answer, claimed that a real call has had that answer,
	// and done that a real call has given its result.
	asked, claimed, done bool
}

func callOf(r ifc.Request) *call {
	args := r.Args()
	c := &call{name: r.Call, args: normal(args), request: r, asked: true}
	shown, _ := c.args.(map[string]any)
	c.request.Args = func() map[string]any { return shown }
	if len(r.Matches) == 0 { // as it is once it has been saved
		c.request.Matches = nil
	}
	for _, s := range r.Subjects {
		c.reach = append(c.reach, s.String())
	}
	for _, d := range r.Destinations {
		c.reach = append(c.reach, d.Address)
	}
	for _, m := range r.Matches {
		if m.Via == ifc.ViaData && r.Subject.Kind != ifc.Tool { // Args leaves out what a copy or an open file gets
			c.reach = append(c.reach, "from "+m.Subject().String())
		}
	}
	slices.Sort(c.reach)
	c.reach = slices.Compact(c.reach)
	return c
}

// normal returns a copy of v that holds only what JSON does.
func normal(v any) (plain any) {
	_ = data.Decode(data.JSON(v), &plain) // it is JSON
	return plain
}

func (c *call) text() string { return string(data.JSON(c.args)) }

func (c *call) size() int { return len(c.text()) }

func (c *call) same(other *call) bool {
	return c.name == other.name && reflect.DeepEqual(c.args, other.args)
}

func eachScalar(v any, visit func(string)) {
	data.Map(v, func(leaf any) any {
		visit(fmt.Sprint(leaf))
		return leaf
	})
}

// covers reports whether an answer about a foreseen call is one about a real call.
func (p *plan) covers(foreseen, real *call) bool {
	return foreseen.asked && slices.Equal(foreseen.reach, real.reach) && p.matches(foreseen, real)
}

func (p *plan) matches(foreseen, real *call) bool {
	return foreseen.name == real.name && p.fits(foreseen.args, real.args)
}

// fits reports whether a real value is a foreseen one, with the real results for its placeholders.
func (p *plan) fits(foreseen, real any) bool {
	switch foreseen := foreseen.(type) {
	case []any:
		list, ok := real.([]any)
		return ok && slices.EqualFunc(foreseen, list, p.fits)
	case map[string]any:
		object, ok := real.(map[string]any)
		return ok && maps.EqualFunc(foreseen, object, p.fits)
	case string:
		return foreseen == real || Mentions(foreseen) && p.fillsTo(foreseen, real)
	}
	return foreseen == real
}

func (p *plan) fillsTo(text string, real any) bool {
	if written().FindString(text) == text {
		if v, arrived := p.resolve(text); arrived && reflect.DeepEqual(v, real) {
			return true
		}
	}
	whole := true
	filled := written().ReplaceAllStringFunc(text, func(placeholder string) string {
		v, arrived := p.resolve(placeholder)
		whole = whole && arrived
		if v == nil {
			return ""
		}
		return fmt.Sprint(v)
	})
	return whole && filled == real
}
