package savestore

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/gamehost/gamehost/internal/storage"
)

// Package storage has the rules of leases. This file only keeps each save's queue of claims in rows.
// A host renews one row of gamehost_hosts, however many claims it has.

// Claim implements storage.Store.
func (s *Store) Claim(ctx context.Context, key storage.Key, claim storage.Claim) (granted bool, err error) {
	err = s.changeClaims(ctx, key, func(tx *sql.Tx, queue storage.Claims) (storage.Claims, error) {
		var now int64
		err := tx.QueryRowContext(ctx, `SELECT `+s.dialect.nowMillis()).Scan(&now)
		queue = queue.Join(claim, now)
		granted = queue.Index(claim.Lease) == 0
		return queue, err
	})
	return granted && err == nil, err
}

// Release implements storage.Store.
func (s *Store) Release(ctx context.Context, key storage.Key, lease storage.ID) error {
	return s.changeClaims(ctx, key, func(_ *sql.Tx, queue storage.Claims) (storage.Claims, error) { return queue.Leave(lease), nil })
}

func (s *Store) changeClaims(ctx context.Context, key storage.Key, change func(*sql.Tx, storage.Claims) (storage.Claims, error)) error {
	return s.write(ctx, []lockID{saveLock(key)}, func(tx *sql.Tx) error {
		before, err := readClaims(ctx, tx, key)
		if err != nil {
			return err
		}
		after, err := change(tx, before)
		if err != nil || slices.Equal(before, after) {
			return err
		}
		return writeClaims(ctx, tx, key, after)
	})
}

func readClaims(ctx context.Context, tx *sql.Tx, key storage.Key) (storage.Claims, error) {
	return queryAll(ctx, tx, func(c *storage.Claim) []any { return []any{&c.Lease, &c.Host, &c.LeaseTime, &c.Deadline, &c.ExpiresAt} }, `
		SELECT c.lease, c.host, c.lease_time * 1000000, c.deadline, CASE WHEN h.expires_at > c.expires_at THEN h.expires_at ELSE c.expires_at END
		FROM gamehost_claims c LEFT JOIN gamehost_hosts h ON h.host = c.host
		WHERE c.name = $1 AND c.slot = $2 ORDER BY c.place`, key.Name, key.Slot)
}

func writeClaims(ctx context.Context, tx *sql.Tx, key storage.Key, queue storage.Claims) error {
	if _, err := tx.ExecContext(ctx, `DELETE FROM gamehost_claims WHERE name = $1 AND slot = $2`, key.Name, key.Slot); err != nil {
		return err
	}
	for place, c := range queue {
		_, err := tx.ExecContext(ctx, `INSERT INTO gamehost_claims (name, slot, place, lease, host, lease_time, deadline, expires_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`, key.Name, key.Slot, place, int64(c.Lease), int64(c.Host), c.LeaseTime.Milliseconds(), c.Deadline, c.ExpiresAt)
		if err != nil {
			return err
		}
	}
	return nil
}

// Renew implements storage.Store. The list is read only after the renewal is committed. So a host that takes
// a lease as expired has set its deadline before the list, or else sees the renewal.
func (s *Store) Renew(ctx context.Context, host storage.ID, leaseTime time.Duration) (claims []storage.ClaimStatus, err error) {
	err = s.write(ctx, nil, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO gamehost_hosts (host, expires_at) VALUES ($1, `+s.dialect.nowMillis()+` + $2)
			ON CONFLICT (host) DO UPDATE SET expires_at = excluded.expires_at`, int64(host), leaseTime.Milliseconds())
		return err
	})
	if err != nil {
		return nil, err
	}
	err = s.read(ctx, func(tx *sql.Tx) (err error) {
		claims, err = queryAll(ctx, tx, func(c *storage.ClaimStatus) []any { return []any{&c.Key.Name, &c.Key.Slot, &c.Lease, &c.IsWanted} },
			`SELECT name, slot, lease, deadline <> 0 FROM gamehost_claims WHERE host = $1`, int64(host))
		return err
	})
	return claims, err
}
