package store

import (
	"context"
	"database/sql"
	"sync"
)

// statements runs SQLite's queries, and prepares each only once. They are not cancelled: they
// are short, and SQLite would roll back a whole group for one that was interrupted.
type statements struct {
	on interface {
		PrepareContext(context.Context, string) (*sql.Stmt, error)
		ExecContext(context.Context, string, ...any) (sql.Result, error)
	}
	prepared sync.Map
}

func (s *statements) prepare(query string) (*sql.Stmt, error) {
	if known, ok := s.prepared.Load(query); ok {
		return known.(*sql.Stmt), nil
	}
	fresh, err := s.on.PrepareContext(context.Background(), query)
	if err != nil {
		return nil, err
	}
	known, raced := s.prepared.LoadOrStore(query, fresh)
	if raced {
		err = fresh.Close()
	}
	return known.(*sql.Stmt), err
}

func (s *statements) exec(_ context.Context, query string, parameters args) error {
	statement, err := s.prepare(query)
	if err == nil {
		_, err = statement.Exec(parameters...)
	}
	return err
}

func (s *statements) script(ctx context.Context, text string) error {
	_, err := s.on.ExecContext(context.WithoutCancel(ctx), text)
	return err
}

func (s *statements) each(_ context.Context, query string, parameters, targets args, visit func() error) error {
	statement, err := s.prepare(query)
	if err != nil {
		return err
	}
	rows, err := statement.Query(parameters...)
	if err != nil {
		return err
	}
	defer rows.Close()
	return visitRows(rows, targets, visit)
}
