package api

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/adjutant/adjutant/internal/server/store"
)

// usualLimit is the length of a page, unless the request gives one up to mostLimit.
const usualLimit, mostLimit = 100, 1000

// These methods read a request's query. Each keeps a bad parameter's refusal in fault.

func (r *request) parameter(name string) string {
	r.parameters = append(r.parameters, name)
	return r.query.Get(name)
}

func (r *request) number(name string, usual, least, most int64) int64 {
	text := r.parameter(name)
	if text == "" {
		return usual
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < least || n > most {
		r.fault = store.Refuse(store.Invalid, "%s must be a whole number from %d to %d", name, least, most)
	}
	return n
}

// version reads a version or an event's number.
func (r *request) version(name string, usual int64) int64 {
	return r.number(name, usual, 0, math.MaxInt64)
}

func (r *request) name(parameter string) string {
	text := r.parameter(parameter)
	if text != "" && !store.IsName(text) {
		r.fault = store.Refuse(store.Invalid, "%s is not well formed", parameter)
	}
	return text
}

// choice reads a parameter that is empty or one of a few words.
func choice[T ~string](r *request, name string, known ...T) T {
	word := T(r.parameter(name))
	if word != "" && !slices.Contains(known, word) {
		r.fault = store.Refuse(store.Invalid, "%s must be one of %q", name, known)
	}
	return word
}

func (r *request) time(name string) time.Time {
	text := strings.ReplaceAll(r.parameter(name), " ", "+") // a zone's plus sign arrives as a space unless it was escaped
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			return t
		}
	}
	if text != "" {
		r.fault = store.Refuse(store.Invalid, "%s must be a time such as 2030-01-31T09:00:00Z, or a day in UTC such as 2030-01-31", name)
	}
	return time.Time{}
}

func (r *request) wait() time.Duration {
	return time.Duration(r.number("wait", 0, 0, int64(maxWait/time.Second))) * time.Second
}

func (r *request) limit() int64 { return r.number("limit", usualLimit, 1, mostLimit) }

// limitOrAll is limit for a list that has a bound of its own.
func (r *request) limitOrAll() int64 { return r.number("limit", math.MaxInt32, 1, mostLimit) }

// checkFilters returns the fault, if any. It also refuses a parameter that has not been read or is
// given twice, since a filter that was ignored would make a wrong list look right.
func (r *request) checkFilters() error {
	for _, name := range slices.Sorted(maps.Keys(r.query)) {
		if !slices.Contains(r.parameters, name) {
			return store.Refuse(store.Invalid, "there is no filter named %.64q: this list takes %s", name, strings.Join(r.parameters, ", "))
		} else if len(r.query[name]) > 1 {
			return store.Refuse(store.Invalid, "%s is given more than once, and takes one value", name)
		}
	}
	return r.fault
}

// paged is the answer for a page of a list. It has "next" unless the page is the last.
func paged[T any](name string, p store.Page[T]) map[string]any {
	answer := map[string]any{name: p.Items}
	if p.Next != "" {
		answer["next"] = p.Next
	}
	return answer
}
