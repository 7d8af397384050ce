//go:build unix

package savestore

import (
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/internal/storage"
	"github.com/gamehost/gamehost/internal/testpostgres"
	"github.com/gamehost/gamehost/runtime/save"
)

// anyStore is an empty store of any of the three sorts.
type anyStore struct {
	database
	storage.Store
	// read returns a record's data.
	read func(storage.Key) string
	// pass makes the store's clock seem later.
	pass func(time.Duration)
}

func onAll(t *testing.T, test func(s anyStore)) {
	t.Run("memory", func(t *testing.T) {
		memory, now := new(storage.Memory), time.Now()
		memory.SetClock(func() time.Time { return now })
		read := func(key storage.Key) string {
			found, _ := memory.Read(key)
			return string(found.Data)
		}
		test(anyStore{database{T: t}, memory, read, func(d time.Duration) { now = now.Add(d) }})
	})
	onBoth(t, func(db database) { test(db.asAnyStore()) })
}

func (db database) asAnyStore() anyStore {
	store := db.open()
	store.rangeSize = 8
	read := func(key storage.Key) string {
		found, err := store.Load(db.Context(), save.Key(key))
		db.must(err)
		return string(found.Data)
	}
	pass := func(d time.Duration) {
		db.exec(store.db, fmt.Sprintf(`UPDATE gamehost_hosts SET expires_at = expires_at - %d;
			UPDATE gamehost_claims SET expires_at = expires_at - %[1]d, deadline = CASE WHEN deadline = 0 THEN 0 ELSE deadline - %[1]d END;
			UPDATE gamehost_receipts SET made_at = made_at - %[1]d`, d.Milliseconds()))
	}
	return anyStore{db, store, read, pass}
}

// The time is long, so that the real time that a test takes does not matter.
const leaseTime = time.Hour

var annKey, bobKey = storage.Key{Name: "Profile", Slot: "ann"}, storage.Key{Name: "Profile", Slot: "bob"}

// expectClaim claims Ann's save for a host, whose lease has the same number.
func (s anyStore) expectClaim(host storage.ID, want bool) {
	s.Helper()
	granted, err := s.Claim(s.Context(), annKey, storage.Claim{Lease: host, Host: host, LeaseTime: leaseTime})
	if s.must(err); granted != want {
		s.Fatalf("host %d was granted the lease: %v", host, granted)
	}
}

func (s anyStore) expectRenewal(host storage.ID, want string) {
	s.Helper()
	claims, err := s.Renew(s.Context(), host, leaseTime)
	s.must(err)
	got := "none"
	if len(claims) == 1 && claims[0].Key == annKey && claims[0].Lease == host {
		got = map[bool]string{false: "kept", true: "wanted"}[claims[0].IsWanted]
	}
	if got != want || len(claims) > 1 {
		s.Fatalf("host %d has %v, want %s", host, claims, want)
	}
}

func write(key storage.Key, lease storage.ID, old int64, data string) storage.Write {
	return storage.Write{Key: key, Lease: lease, Old: old, Record: storage.Record{Revision: old + 1, Version: 1, Data: []byte(data)}}
}

func (s anyStore) expectCommit(want error, receipt storage.ID, writes ...storage.Write) {
	s.Helper()
	if err := s.Commit(s.Context(), receipt, writes); !errors.Is(err, want) {
		s.Fatalf("got %v, want %v", err, want)
	}
}

func (s anyStore) expectData(ann, bob string) {
	s.Helper()
	if s.read(annKey) != ann || s.read(bobKey) != bob {
		s.Fatalf("the store holds %q and %q, want %q and %q", s.read(annKey), s.read(bobKey), ann, bob)
	}
}

func TestALeaseIsHandedOverInTheOrderOfAsking(t *testing.T) {
	onAll(t, func(s anyStore) {
		s.expectClaim(1, true)
		s.expectClaim(1, true)
		s.expectRenewal(1, "kept")
		s.expectClaim(2, false)
		s.expectClaim(3, false)
		s.expectRenewal(1, "wanted")
		s.expectCommit(storage.ErrLeaseLost, 0, write(annKey, 2, 0, "early"))
		s.expectCommit(nil, 0, write(annKey, 1, 0, "last"))
		s.must(s.Release(s.Context(), annKey, 1))
		s.expectCommit(storage.ErrLeaseLost, 0, write(annKey, 1, 1, "late"))
		s.expectClaim(3, false)
		s.expectClaim(2, true)
		s.expectClaim(3, false)
		s.expectRenewal(2, "wanted")
		s.must(s.Release(s.Context(), annKey, 3))
		s.expectRenewal(2, "kept")
		s.expectData("last", "")
	})
}

func TestADeadHostsLeaseRunsOutAndItCannotWriteLate(t *testing.T) {
	onAll(t, func(s anyStore) {
		s.expectClaim(1, true)
		s.pass(leaseTime * 3 / 4)
		s.expectRenewal(1, "kept")
		s.pass(leaseTime * 3 / 4)
		s.expectClaim(2, false)
		s.expectClaim(2, false)
		s.pass(leaseTime / 2)
		s.expectClaim(2, true)
		s.expectCommit(storage.ErrLeaseLost, 0, write(annKey, 1, 0, "late"))
		s.expectRenewal(1, "none")
		s.must(s.Release(s.Context(), annKey, 1))
		s.expectRenewal(2, "kept")
		s.expectData("", "")
	})
}

func TestAnExpiredLeaseThatNobodyWantedIsKept(t *testing.T) {
	onAll(t, func(s anyStore) {
		s.expectClaim(1, true)
		s.pass(5 * leaseTime)
		s.expectCommit(nil, 0, write(annKey, 1, 0, "after the outage"))
		s.expectRenewal(1, "kept")
	})
}

func TestAHostThatRenewsAndNeverLetsGoLosesTheLeaseAtItsDeadline(t *testing.T) {
	onAll(t, func(s anyStore) {
		s.expectClaim(1, true)
		s.expectClaim(2, false)
		s.pass(leaseTime * 3 / 4)
		s.expectRenewal(1, "wanted")
		s.expectClaim(2, false)
		s.pass(leaseTime / 2)
		s.expectRenewal(1, "wanted")
		s.expectClaim(2, true)
	})
}

func TestACommitIsWholeAndHappensOnce(t *testing.T) {
	onAll(t, func(s anyStore) {
		s.expectCommit(nil, 7, write(annKey, 0, 0, "sword"), write(bobKey, 0, 0, "gold"))
		s.expectCommit(storage.ErrConflict, 8, write(annKey, 0, 1, "gold"), write(bobKey, 0, 5, "sword"))
		s.expectCommit(storage.ErrLeaseLost, 8, write(annKey, 0, 1, "gold"), write(bobKey, 9, 1, "sword"))
		s.expectData("sword", "gold")
		s.expectCommit(nil, 8, write(annKey, 0, 1, "gold"), write(bobKey, 0, 1, "sword"))
		s.expectCommit(nil, 7, write(annKey, 0, 0, "sword"), write(bobKey, 0, 0, "gold"))
		s.expectData("gold", "sword")
		s.expectCommit(nil, 0, storage.Write{Key: annKey, Old: 2})
		s.expectCommit(nil, 0, storage.Write{Key: annKey})
		s.expectCommit(storage.ErrConflict, 0, storage.Write{Key: bobKey})
		s.expectData("", "sword")
	})
}

func TestWhatDeadHostsLeftIsRemoved(t *testing.T) {
	onBoth(t, func(db database) {
		s := db.asAnyStore()
		store := s.Store.(*Store)
		s.expectClaim(1, true)
		s.expectClaim(2, false)
		s.expectRenewal(1, "wanted")
		s.expectCommit(nil, 7, write(annKey, 1, 0, "kept"))
		s.pass(tidyAge + 2*leaseTime)
		s.expectRenewal(2, "kept")
		s.expectCommit(nil, 8, write(bobKey, 0, 0, "kept"))
		db.must(store.tidy(db.Context()))
		var left string
		db.must(store.db.QueryRow(`SELECT (SELECT SUM(host) FROM gamehost_hosts) || ' ' || (SELECT SUM(lease) FROM gamehost_claims)
			|| ' ' || (SELECT SUM(receipt) FROM gamehost_receipts)`).Scan(&left))
		if left != "2 2 8" {
			db.Errorf("the host, the claim and the receipt that are left add up to %s", left)
		}
		s.expectClaim(2, true)
	})
}

func TestHostsThatRaceNeverHoldALeaseAtOnce(t *testing.T) {
	race := func(db database) {
		var holders atomic.Int32
		var running sync.WaitGroup
		for host := range storage.ID(3) {
			store := db.open()
			running.Go(func() {
				for range 5 {
					claim := storage.Claim{Lease: storage.NewID(), Host: host + 1, LeaseTime: leaseTime}
					// SQLite may answer that it is busy, which the queue tries again.
					for granted := false; !granted && db.Context().Err() == nil; time.Sleep(time.Millisecond) {
						granted, _ = store.Claim(db.Context(), annKey, claim)
					}
					if holders.Add(1) > 1 {
						db.Error("two hosts hold the lease")
					}
					time.Sleep(2 * time.Millisecond)
					holders.Add(-1)
					for store.Release(db.Context(), annKey, claim.Lease) != nil {
						time.Sleep(time.Millisecond)
					}
				}
			})
		}
		running.Wait()
	}
	onBoth(t, race)
	t.Run("pgbouncer", func(t *testing.T) {
		direct := database{t, config.SaveStore(testpostgres.NewDatabase(t))}
		direct.exec(direct.open().db, `DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET default_transaction_isolation = ''repeatable read''', current_database()); END $$`)
		race(database{t, config.SaveStore(testpostgres.BehindPgBouncer(t, string(direct.at)))})
	})
}

func TestAHostThatStallsInATransactionDoesNotKeepItsLocks(t *testing.T) {
	db := database{t, config.SaveStore(testpostgres.NewDatabase(t))}
	other := db.asAnyStore()
	err := db.open().write(t.Context(), []lockID{saveLock(annKey)}, func(tx *sql.Tx) error {
		db.must(swapIn(t.Context(), tx, save.Key(annKey), 0, record(1, "late")))
		other.expectClaim(2, true)
		return nil
	})
	if err == nil {
		t.Error("the stalled host could still commit")
	}
	other.expectData("", "")
}
