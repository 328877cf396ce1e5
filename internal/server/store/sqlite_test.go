package store

import (
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTransactionsThatShareACommitEachKeepTheirOwnOutcome(t *testing.T) {
	ctx := t.Context()
	s, err := Open(ctx, Options{Dir: t.TempDir(), Migrate: true})
	require.NoError(t, err)
	defer s.Close()

	var all sync.WaitGroup
	for i := range 200 {
		all.Go(func() {
			name := fmt.Sprint("setting", i)
			err := s.transact(ctx, name, []purpose{writing, writing, beating}[i%3], func(t *tx) error {
				err := t.set(name, "kept")
				switch i % 20 {
				case 3, 10:
					return errors.Join(err, Refuse(Conflict, "changed its mind"))
				case 7: // as SQLite does when the disk is full
					return errors.Join(err, t.exec(`ROLLBACK`), errors.New("lost"))
				}
				return err
			})
			value, reading := s.read(ctx).setting(name)
			assert.NoError(t, reading)
			assert.Equal(t, err == nil, value == "kept", "%s: %v", name, err)
		})
	}
	all.Wait()
	assert.NoError(t, s.CheckHealth(ctx))
}
