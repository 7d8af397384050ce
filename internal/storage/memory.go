package storage

import (
	"context"
	"errors"
	"sync"
	"time"
)

// ErrAway is what a Memory answers while a test has taken it away.
var ErrAway = errors.New("the save store is away")

// Memory is a Store that lasts as long as it is kept. The zero Memory is empty.
type Memory struct {
	mu       sync.Mutex
	now      func() time.Time
	isAway   bool
	records  map[Key]Record
	claims   map[Key]Claims
	boards   map[Board]*memoryBoard
	receipts receipts
}

// SetClock has leases follow another clock than the machine's.
func (m *Memory) SetClock(now func() time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.now = now
}

// SetAway makes every call fail, or work again.
func (m *Memory) SetAway(isAway bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.isAway = isAway
}

// use runs one call.
func (m *Memory) use(call func() error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.isAway {
		return ErrAway
	}
	if m.records == nil {
		m.records, m.claims, m.boards = map[Key]Record{}, map[Key]Claims{}, map[Board]*memoryBoard{}
	}
	return call()
}

func (m *Memory) nowMillis() int64 {
	if m.now == nil {
		return time.Now().UnixMilli()
	}
	return m.now().UnixMilli()
}

// Read returns the zero Record if there is none.
func (m *Memory) Read(key Key) (record Record, err error) {
	err = m.use(func() error {
		record = m.records[key]
		return nil
	})
	return record, err
}

// Commit implements Store.
func (m *Memory) Commit(_ context.Context, receipt ID, writes []Write) error {
	return m.use(func() error {
		if m.receipts.has(receipt) {
			return nil
		}
		for _, w := range writes {
			if w.Lease != 0 && m.claims[w.Key].Index(w.Lease) != 0 {
				return ErrLeaseLost
			}
		}
		for _, w := range writes {
			if m.records[w.Key].Revision != w.Old {
				return ErrConflict
			}
		}
		for _, w := range writes {
			if w.Record.Revision == 0 {
				delete(m.records, w.Key)
			} else {
				m.records[w.Key] = w.Record
			}
		}
		m.receipts.add(receipt)
		return nil
	})
}

// Claim implements Store.
func (m *Memory) Claim(_ context.Context, key Key, claim Claim) (granted bool, err error) {
	err = m.use(func() error {
		m.claims[key] = m.claims[key].Join(claim, m.nowMillis())
		granted = m.claims[key].Index(claim.Lease) == 0
		return nil
	})
	return granted, err
}

// Release implements Store.
func (m *Memory) Release(_ context.Context, key Key, lease ID) error {
	return m.use(func() error {
		m.claims[key] = m.claims[key].Leave(lease)
		if len(m.claims[key]) == 0 {
			delete(m.claims, key)
		}
		return nil
	})
}

// Renew implements Store.
func (m *Memory) Renew(_ context.Context, host ID, leaseTime time.Duration) (statuses []ClaimStatus, err error) {
	err = m.use(func() error {
		expiresAt := m.nowMillis() + leaseTime.Milliseconds()
		for key, queue := range m.claims {
			for i, claim := range queue {
				if claim.Host == host {
					queue[i].ExpiresAt = expiresAt
					statuses = append(statuses, ClaimStatus{key, claim.Lease, claim.Deadline != 0})
				}
			}
		}
		return nil
	})
	return statuses, err
}

// receipts remembers at least the latest receiptsKept, so that a long run does not fill the memory.
type receipts struct{ newer, older map[ID]bool }

const receiptsKept = 10_000

func (r *receipts) has(receipt ID) bool { return r.newer[receipt] || r.older[receipt] }

func (r *receipts) add(receipt ID) {
	if r.newer == nil || len(r.newer) >= receiptsKept {
		r.older = r.newer
		r.newer = map[ID]bool{}
	}
	if receipt != 0 {
		r.newer[receipt] = true
	}
}
