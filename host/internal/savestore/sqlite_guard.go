package savestore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gamehost/gamehost/runtime/save"
)

// On Unix a file can be deleted or replaced while it is open, as by git clean or rsync. SQLite does not
// notice: it goes on committing to a file that has no name, and that vanishes when the host stops.
// So before and after each use, the files at the paths are compared with those that SQLite has open.

// fileSet holds the database, its write-ahead log and that log's index. A missing one is nil.
type fileSet [3]fs.FileInfo

const mainFile = 0

var suffixes = [len(fileSet{})]string{"", "-wal", "-shm"}

var errFilesChanged = errors.New("its files were deleted or replaced while they were in use")

func stat(path string) fs.FileInfo {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	return info
}

func (f *sqliteFile) filesNow() (now fileSet) {
	for i, suffix := range suffixes {
		now[i] = stat(f.path + suffix)
	}
	return now
}

// isIn reports whether each file of the set is still at its path.
func (held fileSet) isIn(now fileSet) bool {
	for i, file := range held {
		if file != nil && !os.SameFile(file, now[i]) {
			return false
		}
	}
	return true
}

func (f *sqliteFile) guard(ctx context.Context, s *Store, use func() error) error {
	select {
	case f.turn <- struct{}{}:
		defer func() { <-f.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	// An interrupted connection is closed, and it may hold the only copy of the saves.
	if err := f.repair(context.WithoutCancel(ctx), s); err != nil {
		return err
	}
	err := use()
	now := f.filesNow()
	switch {
	case !isOpen(s):
		f.held = fileSet{}
	case now[mainFile] == nil || !f.held.isIn(now):
		// The write is tried again after a repair, and then finds its own revision.
		return errFilesChanged
	default:
		f.held = now
	}
	return err
}

func isOpen(s *Store) bool { return s.db.Stats().OpenConnections > 0 }

func (f *sqliteFile) repair(ctx context.Context, s *Store) error {
	now := f.filesNow()
	before, after := f.held[mainFile], now[mainFile]
	switch {
	case !isOpen(s):
		f.held = fileSet{}
		return nil
	case after == nil || before != nil && !os.SameFile(before, after):
		return f.rescueDatabase(ctx, s)
	case !f.held.isIn(now):
		return f.rescueLog(ctx, s)
	case before != nil && (before.Size() != after.Size() || !before.ModTime().Equal(after.ModTime())):
		return checkAfterOutsideWrite(ctx, s, after.Size())
	}
	return nil
}

// rescueDatabase copies the saves out of the open connection. The copy takes the place of
// a deleted file. A file that somebody has put there stays, and the copy is kept beside it.
func (f *sqliteFile) rescueDatabase(ctx context.Context, s *Store) error {
	kept := fmt.Sprintf("%s.before-%s", f.path, time.Now().UTC().Format("20060102-150405.000000"))
	err := os.MkdirAll(filepath.Dir(f.path), 0o755)
	if err == nil {
		_, err = s.db.ExecContext(ctx, `VACUUM INTO $1`, kept)
	}
	if err != nil {
		_ = os.Remove(kept) // it is half written, if it is there at all
		return fmt.Errorf("%w, and no copy could be made: %w", errFilesChanged, err)
	}
	if old := f.held[mainFile]; old != nil {
		_ = os.Chmod(kept, old.Mode()) // some file systems have no modes
	}
	f.disconnect(s)
	if exists, err := f.exists(); exists || err != nil {
		s.log.Warn(s.name + " was replaced while the host ran. The new file is used, and what the old one held is in " + kept)
		return nil
	}
	s.log.Warn(s.name + " was deleted while the host ran, and is put back with every save. To start afresh, stop the host first")
	return os.Rename(kept, f.path)
}

// rescueLog moves the latest writes from the open log into the database.
func (f *sqliteFile) rescueLog(ctx context.Context, s *Store) error {
	var busy, frames, moved int
	if err := s.db.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &frames, &moved); err != nil {
		return fmt.Errorf("%w: %w", errFilesChanged, err)
	}
	if busy != 0 {
		return fmt.Errorf("%w, and another program has it locked", errFilesChanged)
	}
	f.disconnect(s)
	s.log.Warn("the -wal or -shm file of " + s.name + " was deleted or replaced while the host ran. No save was lost")
	return nil
}

// disconnect has the next use open the files that are at the paths then.
func (f *sqliteFile) disconnect(s *Store) {
	// SQLite would apply a log that is left behind to whichever database it finds beside it.
	now := f.filesNow()
	for i := mainFile + 1; i < len(now); i++ {
		if os.SameFile(f.held[i], now[i]) {
			_ = os.Remove(f.path + suffixes[i]) // whoever deleted the others may get there first
		}
	}
	s.db.SetMaxIdleConns(0)
	s.db.SetMaxIdleConns(1)
	s.forgetSetUp()
	f.held = fileSet{}
}

// checkAfterOutsideWrite tells another SQLite program's work, which is fine, from a file that was
// copied over this one, whose pages do not go with those in the log.
func checkAfterOutsideWrite(ctx context.Context, s *Store, fileSize int64) error {
	verdict, check := "", `PRAGMA integrity_check(1)`
	// To check large leaderboards would hold up the store for longer than a lease lasts.
	if fileSize > 16<<20 {
		check = `PRAGMA integrity_check(gamehost_saves)`
	}
	_, err := s.db.ExecContext(ctx, `PRAGMA shrink_memory`) // forgets the cached pages
	if err == nil {
		err = s.db.QueryRowContext(ctx, check).Scan(&verdict)
	}
	if err == nil && verdict != "ok" || s.dialect.isHopeless(err) {
		return fmt.Errorf("%w: it was overwritten while the host had it open; stop the host, delete the -wal and -shm files, and restore a backup", save.ErrUnusable)
	}
	if err == nil {
		// SQLite discards the log of a database that is empty, so the log must not be the only copy.
		_, err = s.db.ExecContext(ctx, `PRAGMA wal_checkpoint(PASSIVE)`)
	}
	return err
}
