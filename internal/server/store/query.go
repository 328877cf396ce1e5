package store

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/internal/data"
)

// pageBytes is the size past which a page takes no further row.
const pageBytes = 8 << 20

// A tx runs queries, inside a transaction or each by itself.
type tx struct {
	ctx     context.Context
	querier querier
	// begun is nil outside a transaction.
	begun transaction
	store *Store
}

// args are a query's parameters.
type args []any

// add appends a parameter, and returns its placeholder.
func (a *args) add(parameter any) string {
	*a = append(*a, parameter)
	return "$" + strconv.Itoa(len(*a))
}

func (t *tx) exec(query string, parameters ...any) error {
	return t.begun.exec(t.ctx, query, parameters)
}

// insertRows adds rows to a table that is written with its columns, as in "events (run, seq, body)".
func (t *tx) insertRows(table string, rows []args) error {
	const rowsPerStatement = 12 // each count of rows is a statement to prepare
	for some := range slices.Chunk(rows, rowsPerStatement) {
		var parameters args
		tuples := make([]string, len(some))
		for i, row := range some {
			places := make([]string, len(row))
			for j, value := range row {
				places[j] = parameters.add(value)
			}
			tuples[i] = "(" + strings.Join(places, ", ") + ")"
		}
		if err := t.exec(`INSERT INTO `+table+` VALUES `+strings.Join(tuples, ", "), parameters...); err != nil {
			return err
		}
	}
	return nil
}

// execAll runs several statements that take the same parameters.
func (t *tx) execAll(parameters args, queries ...string) error {
	for _, query := range queries {
		if err := t.exec(query, parameters...); err != nil {
			return err
		}
	}
	return nil
}

// each scans every row into the same targets, and calls visit after each. Visit must make no query.
func (t *tx) each(query string, parameters, targets args, visit func() error) error {
	return t.querier.each(t.ctx, query, parameters, targets, visit)
}

// scan reads one row, or fails with ErrNotFound.
func (t *tx) scan(query string, parameters args, targets ...any) error {
	found := false
	err := t.each(query, parameters, targets, func() error {
		found = true
		return nil
	})
	if err == nil && !found {
		return ErrNotFound
	}
	return err
}

// texts reads one column of text.
func (t *tx) texts(query string, parameters ...any) (all []string, err error) {
	var text string
	err = t.each(query, parameters, args{&text}, func() error {
		all = append(all, text)
		return nil
	})
	return all, err
}

// list reads one column of JSON. The result is never nil.
func list[T any](t *tx, query string, parameters ...any) ([]T, error) {
	all := []T{}
	var body []byte
	err := t.each(query, parameters, args{&body}, func() error {
		all = append(all, *new(T))
		return data.Decode(body, &all[len(all)-1])
	})
	return all, err
}

// Page is part of a list.
type Page[T any] struct {
	Items []T
	// Next is where the following page starts. It is empty if this page is the last.
	Next string
}

// errFull stops the reading of rows.
var errFull = errors.New("the page is full")

// page reads up to limit rows of JSON, or fewer if they are large. If there are more,
// its Next is what after returns for the last one.
func page[T any](t *tx, limit int64, after func(*T) string, query string, parameters ...any) (Page[T], error) {
	p, room, all := Page[T]{Items: []T{}}, pageBytes, args(parameters)
	query += " LIMIT " + all.add(limit+1)
	var body []byte
	err := t.each(query, all, args{&body}, func() error {
		if n := len(p.Items); int64(n) == limit || room <= 0 {
			p.Next = after(&p.Items[n-1])
			return errFull
		}
		room -= len(body)
		p.Items = append(p.Items, *new(T))
		return data.Decode(body, &p.Items[len(p.Items)-1])
	})
	if errors.Is(err, errFull) {
		err = nil
	}
	return p, err
}

func decimal(n int64) string { return strconv.FormatInt(n, 10) }

// stored is a column of JSON, to scan into.
type stored struct{ target any }

func (s stored) Scan(column any) error {
	if text, ok := column.(string); ok {
		column = []byte(text)
	}
	body, _ := column.([]byte)
	return data.Decode(body, s.target)
}

// encode makes a column of JSON. All that is stored came from JSON, or is plain.
func encode(v any) string {
	body, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(body)
}

// rows are what either database returns for a query.
type rows interface {
	Next() bool
	Scan(...any) error
	Err() error
}

func visitRows(r rows, targets args, visit func() error) error {
	for r.Next() {
		if err := r.Scan(targets...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return r.Err()
}
