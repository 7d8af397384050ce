//go:build !js

package scripting

import (
	"errors"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/save"
	"github.com/gamehost/gamehost/scripting/internal/bind"
)

// RigSave is one of the Saves of Test.Start.
type RigSave struct {
	// Class is the name of a save class, or of its module.
	Class string
	// Player is a name that Join will be given. It stands in for the Slot.
	Player, Slot string
	// Version is the class's if it is 0.
	Version int
	Values  map[string]any
}

var storedSaveType = bind.Convert(bind.Struct("TestSave",
	bind.Required("Class", bind.String, "The name of the save's class, or of its module.", func(s *RigSave) *string { return &s.Class }),
	bind.Field("Player", bind.String, "The `Name` of the `Join` whose save it is.", func(s *RigSave) *string { return &s.Player }),
	bind.Field("Slot", bind.String, "In place of `Player`.", func(s *RigSave) *string { return &s.Slot }),
	bind.Field("Version", bind.Int, "That of the values, for a test of `Migrate`; by default the class's.", func(s *RigSave) *int { return &s.Version }),
	bind.Field("Values", bind.Dict(bind.Data), "The stored properties. The others get their defaults.", func(s *RigSave) *map[string]any { return &s.Values })),
	func(_ bind.Call, s RigSave) (RigSave, error) {
		if (s.Player == "") == (s.Slot == "") {
			return s, errors.New("a stored save needs either a Player or a Slot")
		}
		return s, nil
	})

var dateType = bind.NewType("string|integer", func(c bind.Call, value lua.LValue) (time.Time, error) {
	if seconds, err := bind.Int.Read(c, value); err == nil && seconds >= 0 && seconds < 1<<33 {
		return time.Unix(int64(seconds), 0).UTC(), nil
	}
	for _, layout := range []string{time.DateOnly, "2006-01-02 15:04", time.DateTime, time.RFC3339} {
		if date, err := time.Parse(layout, value.String()); err == nil && date.Unix() >= 0 && date.Unix() < 1<<33 {
			return date.UTC(), nil
		}
	}
	return time.Time{}, bind.Expected(`a date from 1970 to 2241, such as "2030-06-30" or "2030-06-30 23:59:50", or a number from os.time`, value)
}, nil)

// testStore is the store that the games of one test share.
type testStore struct {
	memory save.Memory
	queue  *save.Queue
}

// testStore returns that of the running test.
func (h *specHost) testStore() *testStore {
	if h.store == nil {
		h.store = new(testStore)
		h.store.queue = save.NewQueue(save.QueueConfig{Store: &h.store.memory, Deterministic: true})
		h.runner.Cleanup(func() error {
			h.store = nil
			return nil
		})
	}
	return h.store
}

func declareTestStore(test bind.Namespace) {
	test.Function("SetStoreAway", "Takes the test's store of saves and leaderboards away, as in an outage, or brings it back.",
		bind.Do1(bind.Bool.Named("isAway"), func(c bind.Call, isAway bool) { c.Host.(*specHost).testStore().memory.SetAway(isAway) }))
}
