// Package save keeps a game's data from one run to the next. A Game is an object whose properties are
// stored; the Subsystem of a room loads and writes those through a Queue, which all rooms share,
// so that no frame waits for the Store behind it. docs/saves.md gives the rules and the formats.
package save

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

// Limits on what is stored.
const (
	// MaxKeyBytes bounds each half of a Key.
	MaxKeyBytes = 512
	// MaxDataBytes bounds the Data of a Record.
	MaxDataBytes = 1 << 20
)

// Key names a record: Name is the sort of save, and Slot says whose or which.
// Both are UTF-8 with no control characters.
type Key struct{ Name, Slot string }

func (k Key) String() string { return fmt.Sprintf("%s %q", k.Name, k.Slot) }

// Revision identifies one write. It is random and not a count, so that a writer who missed the answer
// knows its own write, and so that none comes back after a deletion. Zero stands for no record.
type Revision int64

// Record is one stored save. The zero Record is the absence of one.
type Record struct {
	Revision Revision
	// Version is the game's own number for the shape of Data.
	Version int
	// Data is a JSON object. Nobody changes its bytes.
	Data []byte
}

// Store is the whole boundary between saves and a database. Many goroutines call it at once.
// A call that fails with any error but the two below is made again.
type Store interface {
	// Load returns the zero Record if there is none.
	Load(ctx context.Context, key Key) (Record, error)
	// Swap replaces the record, if its revision is still old, and otherwise returns ErrConflict.
	// The zero Record deletes. It is atomic, and returns nil only once the change would survive a crash.
	Swap(ctx context.Context, key Key, old Revision, record Record) error
}

var (
	// ErrConflict says that a record is no longer the one that the writer read.
	ErrConflict = errors.New("another server or room changed the save")
	// ErrUnusable is wrapped by the error of a Store that waiting will not mend. A load then fails at once.
	ErrUnusable = errors.New("the save store cannot be used")
)

// Memory is a Store that lasts as long as it is kept. The zero Memory is empty.
type Memory struct {
	mu      sync.Mutex
	records map[Key]Record
}

// Load implements Store.
func (m *Memory) Load(_ context.Context, key Key) (Record, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.records[key], nil
}

// Swap implements Store.
func (m *Memory) Swap(_ context.Context, key Key, old Revision, record Record) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.records[key].Revision != old:
		return ErrConflict
	case record.Revision == 0:
		delete(m.records, key)
	case m.records == nil:
		m.records = map[Key]Record{key: record}
	default:
		m.records[key] = record
	}
	return nil
}
