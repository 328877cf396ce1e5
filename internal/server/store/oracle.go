package store

import (
	"context"
	"errors"
	"fmt"
	"math"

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
	names, err := s.read(ctx).texts(`SELECT name FROM resources WHERE owner = $1 UNION SELECT resource FROM receipts WHERE owner = $1 ORDER BY 1`, owner)
	for i := 0; err == nil && i < len(names); i++ {
		err = s.transact(ctx, owner, reading, func(t *tx) error { return report.rebuild(t, owner, names[i]) })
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
	err := t.eachReceipt(owner, name, math.MaxInt64, func(r *Receipt) error {
		if r.Version != version+1 {
			differs("there is no receipt for version %d", version+1)
		}
		fault, err := t.unauthorised(owner, r)
		if fault != "" {
			differs("version %d was made by %s, %s", r.Version, r.Run, fault)
		}
		document, version, o.Receipts = r.Effect.Apply(document, r.Arguments), r.Version, o.Receipts+1
		return err
	})
	if err != nil {
		return err
	}
	switch actual, err := t.resource(owner, name, ""); {
	case errors.Is(err, ErrNotFound) && version < 0: // it was removed after the names were read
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
func (t *tx) unauthorised(owner string, r *Receipt) (string, error) {
	if r.Run == "" {
		return "", nil
	}
	switch grant, err := t.grantOf(owner, r.Run); {
	case errors.Is(err, ErrNotFound):
		return "which is not one of the owner's runs", nil
	case err != nil:
		return "", err
	case resource.Find(grant.Resources, r.Resource, r.Action) == nil:
		return "whose grant does not list " + r.Action, nil
	case grant.EndEvent != 0 && r.Event >= grant.EndEvent:
		return "after its grant had ended", nil
	}
	return "", nil
}

// grantOf returns a run's grant, even if the run has been erased.
func (t *tx) grantOf(owner, id string) (grant pastGrant, err error) {
	r, err := t.run(owner, id, "")
	if errors.Is(err, ErrNotFound) {
		err = t.scan(`SELECT body FROM past_grants WHERE run = $1 AND owner = $2`, args{id, owner}, stored{&grant})
		return grant, err
	}
	return pastGrant{r.Grant.Resources, r.Private.EndEvent}, err
}
