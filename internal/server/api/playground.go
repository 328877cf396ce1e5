package api

import (
	"github.com/adjutant/adjutant/internal/server/playground"
	"github.com/adjutant/adjutant/internal/server/store"
)

const maxNote = 10_000

func (r *request) note() (string, error) {
	var body struct{ Note string }
	if err := r.decode(&body); err != nil || len(body.Note) <= maxNote {
		return body.Note, err
	}
	return "", store.Refuse(store.TooLarge, "the note can be at most %d bytes", maxNote)
}

func (s *server) playground(r *request) (any, error) {
	return playground.Describe(r.ctx, s.store, r.owner.ID)
}

func (*server) previewPlayground(r *request) (any, error) {
	note, err := r.note()
	if err != nil {
		return nil, err
	}
	return playground.Unguarded(r.ctx, note)
}

func (s *server) runPlayground(r *request) (any, error) {
	wait := r.wait()
	note, err := r.note()
	if err != nil {
		return nil, err
	}
	once, err := r.once(note)
	if err != nil {
		return nil, err
	}
	run, err := playground.Run(r.ctx, s.broker, r.owner.ID, note, once)
	if err != nil {
		return nil, err
	}
	return s.started(r, run, wait), nil
}

func (s *server) resetPlayground(r *request) (any, error) {
	if err := playground.EmptyLedger(r.ctx, s.store, r.owner.ID); err != nil {
		return nil, err
	}
	return s.playground(r)
}
