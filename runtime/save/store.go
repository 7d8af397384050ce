// Package save keeps a game's data from one run to the next. A Game is an object whose properties are
// stored; the Subsystem of a room loads and writes those through a Queue, which all rooms share,
// so that no frame waits for the Store behind it. docs/saves.md gives the rules and the formats.
package save

import (
	"context"
	"errors"
	"fmt"

	"github.com/gamehost/gamehost/internal/storage"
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
// Exclusive saves, SaveTogether and leaderboards need more than this, which only gamehost's own stores have.
type Store interface {
	// Load returns the zero Record if there is none.
	Load(ctx context.Context, key Key) (Record, error)
	// Swap replaces the record, if its revision is still old, and otherwise returns ErrConflict.
	// The zero Record deletes. It is atomic, and returns nil only once the change would survive a crash.
	Swap(ctx context.Context, key Key, old Revision, record Record) error
}

var (
	// ErrConflict says that a record is no longer the one that the writer read.
	ErrConflict = storage.ErrConflict
	// ErrUnusable is wrapped by the error of a Store that waiting will not mend. A load then fails at once.
	ErrUnusable = errors.New("the save store cannot be used")
)

// Memory is a Store that lasts as long as it is kept. The zero Memory is empty.
type Memory struct{ all storage.Memory }

// Load implements Store.
func (m *Memory) Load(_ context.Context, key Key) (Record, error) {
	r, err := m.all.Read(storage.Key(key))
	return Record{Revision(r.Revision), r.Version, r.Data}, err
}

// Swap implements Store.
func (m *Memory) Swap(ctx context.Context, key Key, old Revision, record Record) error {
	return m.all.Commit(ctx, 0, []storage.Write{writeOf(key, old, record)})
}

// SetAway makes every call fail, or work again, for a test of an outage.
func (m *Memory) SetAway(isAway bool) { m.all.SetAway(isAway) }

func writeOf(key Key, old Revision, r Record) storage.Write {
	return storage.Write{Key: storage.Key(key), Old: int64(old), Record: storage.Record{Revision: int64(r.Revision), Version: r.Version, Data: r.Data}}
}

// extensionOf returns what a store can do beyond Load and Swap, or nil. A Memory does not have those methods
// itself, or a Store that embeds one would gain them, and they would pass by its own Swap.
func extensionOf(store Store) storage.Store {
	if memory, isMemory := store.(*Memory); isMemory {
		return &memory.all
	}
	extended, _ := store.(storage.Store)
	return extended
}
