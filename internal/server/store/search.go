package store

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/adjutant/adjutant/internal/server/resource"
)

// A search reads searchChunk runs at a time, and ends its page once it has read maxSearched runs or maxSearchedBytes of scripts.
const (
	searchChunk      = 200
	maxSearched      = 20_000
	maxSearchedBytes = 64 << 20
)

// RunFilter picks runs. A field that is not set matches every run.
type RunFilter struct {
	Agent   string
	Status  Status
	Verdict Verdict
	// Since is the first moment at which a run can have started, and Until is past the last.
	Since, Until time.Time
	// Text is looked for in a run's id, agent's name, granted resources and script, ignoring case.
	Text string
}

// where returns the condition for an owner's runs that come before an id.
func (f RunFilter) where(owner, before string) (condition string, parameters args) {
	condition = `r.owner = ` + parameters.add(owner) + ` AND r.id < ` + parameters.add(cmp.Or(before, pastEveryID))
	and := func(set bool, test string, parameter any) {
		if set {
			condition += ` AND ` + test + parameters.add(parameter)
		}
	}
	and(f.Agent != "", `r.agent = `, f.Agent)
	and(f.Status != "", `r.status = `, string(f.Status))
	and(f.Verdict != "", `r.verdict = `, string(f.Verdict))
	and(!f.Since.IsZero(), `r.created >= `, f.Since.UnixMicro())
	and(!f.Until.IsZero(), `r.created < `, f.Until.UnixMicro())
	return condition + ` ORDER BY r.id DESC`, parameters
}

// Runs lists an owner's runs that come before an id, newest first. The page of a search for text may be empty and not the last.
func (s *Store) Runs(ctx context.Context, owner string, f RunFilter, before string, limit int64) (Page[Run], error) {
	if f.Text != "" {
		return s.search(ctx, owner, f, before, limit)
	}
	condition, parameters := f.where(owner, before)
	return page(s.read(ctx), limit, func(r *Run) string { return r.ID }, `SELECT r.body FROM runs r WHERE `+condition, parameters...)
}

func (s *Store) search(ctx context.Context, owner string, f RunFilter, before string, limit int64) (Page[Run], error) {
	found, text := Page[Run]{Items: []Run{}, Next: before}, strings.ToLower(f.Text)
	holds := func(field string) bool { return strings.Contains(strings.ToLower(field), text) }
	for searched, room := 0, maxSearchedBytes; searched < maxSearched; searched += searchChunk {
		condition, parameters := f.where(owner, found.Next)
		query := `SELECT r.body, a.data FROM runs r LEFT JOIN attachments a ON a.parent = r.id AND a.name = '` + codeName + `' WHERE ` + condition + ` LIMIT ` + decimal(searchChunk)
		var r Run
		var code []byte
		read := 0
		err := s.read(ctx).each(query, parameters, args{stored{&r}, &code}, func() error {
			matches := holds(r.ID) || holds(r.AgentName) || holds(string(code)) ||
				slices.ContainsFunc(r.Grant.Resources, func(g resource.Granted) bool { return holds(g.Name) })
			if matches && int64(len(found.Items)) == limit || room <= 0 {
				return errFull
			} else if matches {
				found.Items = append(found.Items, r)
			}
			found.Next, read, room, r = r.ID, read+1, room-len(code), Run{}
			return nil
		})
		if errors.Is(err, errFull) {
			break
		} else if err != nil || read < searchChunk {
			return Page[Run]{Items: found.Items}, err
		}
	}
	return found, nil
}
