package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/adjutant/adjutant/internal/server/resource"
)

// OracleReport compares an owner's resources with what their receipts add up to.
type OracleReport struct {
	Agrees      bool         `json:"agrees"`
	Resources   int          `json:"resources"`
	Receipts    int64        `json:"receipts"`
	Differences []Difference `json:"differences"`
}

// Difference is one thing that the receipts do not account for.
type Difference struct {
	Resource string `json:"resource"`
	Message  string `json:"message"`
}

// Oracle rebuilds every resource from its receipts. It also checks that each run's
// change was in its grant, and came before that grant's end.
func (s *Store) Oracle(ctx context.Context, owner string) (*OracleReport, error) {
	report := &OracleReport{Differences: []Difference{}}
	var names []string
	var name string
	err := s.read(ctx).each(`SELECT name FROM resources WHERE owner = $1 UNION SELECT resource FROM receipts WHERE owner = $1 ORDER BY 1`,
		args{owner}, args{&name}, func() error {
			names = append(names, name)
			return nil
		})
	for _, name := range names {
		if err == nil {
			err = s.snapshot(ctx, func(t *tx) error { return report.rebuild(t, owner, name) })
		}
	}
	report.Resources, report.Agrees = len(names), len(report.Differences) == 0
	return report, err
}

func (o *OracleReport) rebuild(t *tx, owner, name string) error {
	differs := func(format string, a ...any) {
		const most = 1000
		if len(o.Differences) < most {
			o.Differences = append(o.Differences, Difference{name, fmt.Sprintf(format, a...)})
		}
	}
	var document map[string]any
	version := int64(-1)
	for more := true; more; {
		receipts, err := page[Receipt](t, `SELECT body FROM receipts WHERE owner = $1 AND resource = $2 AND version > $3 ORDER BY version LIMIT 200`, owner, name, version)
		if err != nil {
			return err
		}
		more = len(receipts) > 0 && receipts[len(receipts)-1].Version > version
		for _, r := range receipts {
			if r.Version != version+1 {
				differs("there is no receipt for version %d", version+1)
			}
			if fault, err := t.unauthorised(owner, r); err != nil {
				return err
			} else if fault != "" {
				differs("version %d was made by %s, %s", r.Version, r.Run, fault)
			}
			document, version, o.Receipts = r.Effect.Apply(document, r.Arguments), r.Version, o.Receipts+1
		}
	}
	switch actual, err := t.resource(owner, name, ""); {
	case errors.Is(err, ErrNotFound):
		differs("it has receipts, but is missing")
	case err != nil:
		return err
	case actual.Version != version:
		differs("it is at version %d, and its receipts end at %d", actual.Version, version)
	case encode(actual.Document) != encode(document):
		differs("its document is not the one that its receipts lead to")
	}
	return nil
}

// unauthorised says what is wrong with the run behind a receipt, if anything.
func (t *tx) unauthorised(owner string, r Receipt) (string, error) {
	if r.Run == "" {
		return "", nil
	}
	switch run, err := t.run(owner, r.Run, ""); {
	case errors.Is(err, ErrNotFound):
		return "which is not one of the owner's runs", nil
	case err != nil:
		return "", err
	case resource.Find(run.Grant.Resources, r.Resource, r.Action) == nil:
		return "whose grant does not list " + r.Action, nil
	case run.Private.EndEvent != 0 && r.Event >= run.Private.EndEvent:
		return "after its grant had ended", nil
	}
	return "", nil
}
