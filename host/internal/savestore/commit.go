package savestore

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/gamehost/gamehost/internal/storage"
	"github.com/gamehost/gamehost/runtime/save"
)

var _ storage.Store = (*Store)(nil)

// Commit implements storage.Store.
func (s *Store) Commit(ctx context.Context, receipt storage.ID, writes []storage.Write) error {
	locks := make([]lockID, len(writes))
	for i, w := range writes {
		locks[i] = saveLock(w.Key)
	}
	s.tidyIfDue(ctx)
	return s.write(ctx, locks, func(tx *sql.Tx) error {
		if isNew, err := s.takeReceipt(ctx, tx, receipt); !isNew {
			return err
		}
		for _, w := range writes {
			if err := requireLease(ctx, tx, w); err != nil {
				return err
			}
		}
		for _, w := range writes {
			record := save.Record{Revision: save.Revision(w.Record.Revision), Version: w.Record.Version, Data: w.Record.Data}
			if err := swapIn(ctx, tx, save.Key(w.Key), save.Revision(w.Old), record); err != nil {
				return err
			}
		}
		return nil
	})
}

// requireLease is the fence. The save's lock keeps the lease from changing hands until the transaction ends.
func requireLease(ctx context.Context, tx *sql.Tx, w storage.Write) error {
	if w.Lease == 0 {
		return nil
	}
	var holder storage.ID
	err := tx.QueryRowContext(ctx, `SELECT lease FROM gamehost_claims WHERE name = $1 AND slot = $2 AND place = 0`, w.Key.Name, w.Key.Slot).Scan(&holder)
	if errors.Is(err, sql.ErrNoRows) || err == nil && holder != w.Lease {
		return storage.ErrLeaseLost
	}
	return err
}

// takeReceipt reports whether this is the first transaction with that receipt, or one that has none.
func (s *Store) takeReceipt(ctx context.Context, tx *sql.Tx, receipt storage.ID) (isNew bool, err error) {
	if receipt == 0 {
		return true, nil
	}
	added, err := countRows(tx.ExecContext(ctx,
		`INSERT INTO gamehost_receipts (receipt, made_at) VALUES ($1, `+s.dialect.nowMillis()+`) ON CONFLICT DO NOTHING`, int64(receipt)))
	return added > 0, err
}

const (
	tidyInterval = time.Minute
	// A host that has been silent for this long is taken to be gone for good.
	tidyAge = 24 * time.Hour
)

// tidyIfDue removes old receipts, and what dead hosts have left.
func (s *Store) tidyIfDue(ctx context.Context) {
	last, now := s.tidiedAt.Load(), time.Now()
	if now.Sub(time.Unix(last, 0)) < tidyInterval || !s.tidiedAt.CompareAndSwap(last, now.Unix()) {
		return
	}
	if err := s.tidy(ctx); err != nil {
		// The call that follows meets the same trouble, and reports it.
		s.log.Debug("old receipts and claims could not be removed", "error", err)
	}
}

func (s *Store) tidy(ctx context.Context) error {
	longAgo := s.dialect.nowMillis() + " - $1"
	return s.write(ctx, []lockID{tidyLock}, func(tx *sql.Tx) error {
		for _, statement := range []string{
			// The limit keeps a backlog from outlasting the call's timeout.
			`DELETE FROM gamehost_receipts WHERE receipt IN (SELECT receipt FROM gamehost_receipts WHERE made_at < ` + longAgo + ` LIMIT 50000)`,
			`DELETE FROM gamehost_hosts WHERE expires_at < ` + longAgo,
			`DELETE FROM gamehost_claims WHERE expires_at < ` + longAgo + ` AND host NOT IN (SELECT host FROM gamehost_hosts)`,
		} {
			if _, err := tx.ExecContext(ctx, statement, tidyAge.Milliseconds()); err != nil {
				return err
			}
		}
		return nil
	})
}
