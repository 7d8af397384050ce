package save

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/gamehost/gamehost/runtime/engine"
)

// MaxOpen bounds the saves that one room has loaded and not closed.
const MaxOpen = 10_000

// endingWait is how long a room that ends stays for its last writes, in case one needs OnConflict.
// The Queue keeps those that take longer.
const endingWait = 2 * time.Second

// Subsystem loads and stores the saves of one room.
type Subsystem struct {
	engine.Subsystem
	queue *Queue
	inbox *inbox
	open  map[identity]*Game
	// awaited has the requests whose outcomes have not been taken, oldest first; due holds answers that needed no request.
	awaited   map[Key][]awaitedRequest
	due       []func()
	isPolling bool
	// replayed is what a replay takes the store to hold.
	replayed map[Key]Record
	// leased holds the saves whose leases this room has.
	leased map[*Game]struct{}
	// awaitedScores has the requests to leaderboards by their numbers, which boardRequests counts.
	awaitedScores map[int]awaitedScores
	boardRequests int
	// lastTurn has the engine's time and the queue's, as they were at this room's last turn on a deterministic queue.
	lastTurn struct {
		engineTime float64
		queueTime  int64
	}
	isEnding bool
}

type identity struct {
	class *engine.Class
	slot  string
}

// SubsystemClass is SaveGameSubsystem.
var SubsystemClass = engine.MustClass(engine.ClassSpec{
	Name: "SaveGameSubsystem", Parent: engine.EngineSubsystemClass, New: func() engine.Instance { return new(Subsystem) },
	Always: map[string]engine.Method{"Deinitialize": engine.Notify((*Subsystem).end)},
})

// Attach gives a server's engine its Subsystem. Call it before any other subsystem starts: it then ends
// last, and stores what Logout, EndPlay and Deinitialize have changed.
func Attach(e *engine.Engine, queue *Queue) *Subsystem {
	e.AddSubsystems([]*engine.Class{SubsystemClass})
	s := Of(e)
	s.queue, s.inbox, s.open = queue, newInbox(), map[identity]*Game{}
	s.awaited, s.replayed = map[Key][]awaitedRequest{}, map[Key]Record{}
	s.leased, s.awaitedScores = map[*Game]struct{}{}, map[int]awaitedScores{}
	return s
}

// Of returns the engine's Subsystem, or nil if it has none, as on a client.
func Of(e *engine.Engine) *Subsystem {
	found, _ := e.Subsystem(SubsystemClass) // it depends on none, so there is no cycle
	s, _ := engine.As[*Subsystem](found)
	return s
}

// OpenCount counts the saves that are loaded or loading, without the temporary ones.
func (s *Subsystem) OpenCount() int { return len(s.open) }

func checkKeyPart(text string) error {
	if text == "" || len(text) > MaxKeyBytes || !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return fmt.Errorf("expected 1 to %d bytes of UTF-8 text with no control characters, got %.60q", MaxKeyBytes, text)
	}
	return nil
}

// Load starts to load a slot, and later gives done the save, or why there is none. A slot that was never
// written gives the class's defaults, and one that this room has open gives the same object.
// Each save that done gets needs a Close. Load's own error says why it could not start.
func (s *Subsystem) Load(class *engine.Class, slot string, done func(*Game, error)) error {
	if err := checkKeyPart(slot); err != nil {
		return fmt.Errorf("the slot's name: %w", err)
	}
	g := s.open[identity{class, slot}]
	if g == nil {
		var err error
		if g, err = s.openSlot(class, slot); err != nil {
			return err
		}
	}
	g.users++
	deliver := func(err error) {
		if err == nil && g.lost != nil {
			// It was handed over while this load waited, which now takes its own turn.
			g.release()
			if err := s.Load(class, slot, done); err != nil {
				done(nil, err)
			}
		} else if err = cmp.Or(err, g.misfit); err != nil {
			g.release()
			done(nil, err)
		} else {
			done(g, nil)
		}
	}
	if g.isLoaded {
		s.later(deliver, nil)
		g.followExclusive()
		return nil
	}
	if g.IsExclusive() && g.lease == nil && g.look == nil {
		if err := s.requireExtended("exclusive saves"); err != nil {
			s.later(deliver, fmt.Errorf("the save %s could not be loaded: %w", g.key, err))
			return nil
		}
		g.startClaim()
	}
	g.startLook(deliver)
	return nil
}

func keyOf(class *engine.Class, slot string) Key {
	return Key{cmp.Or(class.SettingValue(nameSetting).(string), class.Name()), slot}
}

func (s *Subsystem) openSlot(class *engine.Class, slot string) (*Game, error) {
	if len(s.open) >= MaxOpen {
		return nil, fmt.Errorf("this room has %d saves open; call Close on those that it is done with", MaxOpen)
	}
	g, err := s.newGame(class)
	if err != nil {
		return nil, err
	}
	g.key = keyOf(class, slot)
	g.cursor = &cursor{key: g.key}
	s.open[identity{class, slot}] = g
	g.SetChangeCheck(g.checkChange)
	g.Own(func() {
		g.abandonLook()
		g.dropLease()
		s.forget(g)
	})
	return g, nil
}

// forget has the next Load of the save's slot make a new object.
func (s *Subsystem) forget(g *Game) {
	if id := (identity{g.Class(), g.key.Slot}); s.open[id] == g {
		delete(s.open, id)
	}
}

// Temporary makes a save with the class's defaults that is never stored. It needs a Close.
func (s *Subsystem) Temporary(class *engine.Class) (*Game, error) {
	g, err := s.newGame(class)
	if err != nil {
		return nil, err
	}
	g.users = 1
	return g, g.finishLoad(nil)
}

func (s *Subsystem) newGame(class *engine.Class) (*Game, error) {
	if s.queue == nil {
		return nil, errors.New("saves are for the server alone, whose SaveGameSubsystem always runs; do not list or extend it")
	}
	if err := CheckClass(class); err != nil {
		return nil, err
	}
	instance, life, err := s.Engine().NewObject(class, &s.Object, nil)
	if err != nil {
		return nil, err
	}
	g, _ := engine.As[*Game](instance)
	g.saves, g.life = s, life
	return g, nil
}

func (s *Subsystem) later(done func(error), err error) {
	if done != nil {
		s.due = append(s.due, func() { done(err) })
		s.keepPolling()
	}
}

// keepPolling costs an idle room nothing.
func (s *Subsystem) keepPolling() {
	if s.isPolling || len(s.awaited)+len(s.due)+len(s.leased)+len(s.awaitedScores) == 0 {
		return
	}
	s.isPolling = true
	s.Engine().NextFrame(func() {
		s.poll()
		s.isPolling = false
		s.keepPolling()
	})
}

func (s *Subsystem) poll() {
	due := s.due
	s.due = nil
	s.takeTurn()
	for _, result := range s.takeOutcomes() {
		result.game.receive(result)
		if result.group != nil {
			result.group.answerMember(result)
		}
	}
	s.hearOfScores()
	for _, f := range due {
		f()
	}
	if !s.isEnding {
		s.hearOfLeases()
	}
}

func (s *Subsystem) end() {
	if s.queue == nil {
		return
	}
	s.isEnding = true
	for _, g := range slices.SortedFunc(maps.Values(s.open), func(a, b *Game) int { return cmp.Compare(a.Serial(), b.Serial()) }) {
		g.abandonLook()
		g.autosave()
	}
	s.awaitLastWrites()
	s.inbox.close()
	s.poll()
}

func (s *Subsystem) awaitLastWrites() {
	deadline := time.NewTimer(endingWait)
	defer deadline.Stop()
	for s.isWriting() && s.awaitOutcome(deadline.C) {
		s.poll()
	}
}

func (s *Subsystem) isWriting() bool {
	for _, g := range s.open {
		if g.answered < g.written {
			return true
		}
	}
	return false
}
