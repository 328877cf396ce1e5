package store

import (
	"context"
	"errors"
	"fmt"
	"os"
)

// BackUp writes a consistent copy of a SQLite database to a new file, while it is in use.
// It changes nothing, so it needs no key and takes any version of the schema.
func BackUp(ctx context.Context, o Options, path string) (err error) {
	if o.URL != "" {
		return errors.New("this command copies a SQLite database: back up PostgreSQL with pg_dump")
	}
	d, err := openSQLite(ctx, o.Dir, false)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, d.close()) }()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return fmt.Errorf("cannot make the backup: %w", err)
	}
	if err := errors.Join(d.writer.exec(ctx, `VACUUM INTO $1`, args{path}), file.Sync(), file.Close()); err != nil {
		return errors.Join(fmt.Errorf("cannot make the backup: %w", err), os.Remove(path))
	}
	return nil
}

func (d *sqlite) checkRoom() error {
	file, err := os.CreateTemp(d.dir, "probe")
	if err != nil {
		return err
	}
	_, err = file.Write(make([]byte, 64<<10))
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}

// reclaim shrinks the file, and empties the write-ahead log, which holds earlier copies of pages.
func (d *sqlite) reclaim(ctx context.Context) error {
	if err := d.wait(ctx, writing); err != nil {
		return err
	}
	defer d.yield()
	d.endGroup(ctx, nil)

	const incremental = 2
	var mode, blocked, free int
	t := &tx{ctx: ctx, querier: d.writer}
	err := t.scan(`PRAGMA auto_vacuum`, nil, &mode)
	if err == nil && mode != incremental { // the mode changes only when the whole file is rewritten, which is done once
		err = d.writer.script(ctx, `PRAGMA temp_store = FILE; PRAGMA auto_vacuum = INCREMENTAL; VACUUM; PRAGMA temp_store = MEMORY`)
	}
	if err == nil { // 100 MB at most, since every write waits for it
		err = t.each(`PRAGMA incremental_vacuum(25000)`, nil, nil, func() error { return nil })
	}
	if err == nil {
		err = errors.Join(t.scan(`PRAGMA wal_checkpoint(TRUNCATE)`, nil, &blocked, new(int), new(int)), t.scan(`PRAGMA freelist_count`, nil, &free))
	}
	if d.retryable(err) || err == nil && blocked+free > 0 {
		return ErrBusy
	}
	return err
}
