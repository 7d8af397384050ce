package save

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

const (
	versionSetting   = "Version"
	nameSetting      = "SaveName"
	intervalSetting  = "AutosaveInterval"
	exclusiveSetting = "Exclusive"
	maxVersion       = 100_000
)

// GameClass is SaveGame, the base of every save.
var GameClass = engine.MustClass(engine.ClassSpec{
	Name: "SaveGame", Parent: engine.ObjectClass, New: func() engine.Instance { return new(Game) },
	Settings: []engine.Setting{
		{Name: versionSetting, Default: 1, Check: func(value any) (any, error) {
			v, err := (&schema.Type{Kind: schema.KindInt, Range: &schema.Range{Min: 1, Max: maxVersion}}).Check(engine.ValueOf(value))
			return v.Int(), err
		}},
		{Name: nameSetting, Default: "", Check: func(value any) (any, error) {
			v, err := (&schema.Type{Kind: schema.KindString, Accept: checkKeyPart}).Check(engine.ValueOf(value))
			return v.Text(), err
		}},
		engine.NumberSetting(intervalSetting, 5),
		engine.BoolSetting(exclusiveSetting, false),
	},
})

// Game is a save: an object whose properties are stored. A Subsystem makes it.
// The callbacks that its methods take run at the start of a frame, or at shutdown, and may be nil.
type Game struct {
	engine.Object
	saves *Subsystem
	life  *engine.Handle
	timer *engine.Handle
	// key is zero, and cursor nil, for a temporary save.
	key    Key
	cursor *cursor
	// users counts the loads that have not been released; reserved, those that Close cannot release.
	users, reserved int

	isLoaded bool
	version  int
	// undeclared holds the stored values that the class has no property for, which are written back as they came.
	undeclared []schema.Entry
	// stored is what the store was last known to hold, and sent what it will hold after the writes under way.
	// With no Revision they hold the defaults.
	stored, sent Record
	// misfit says why the save is not written: the class does not take the values in unapplied.
	misfit    error
	unapplied snapshot
	// whenSuspended holds the values as they were when misfit was set.
	whenSuspended Record
	// unstored says why the latest changes could not be written. They are lost if the save ends meanwhile.
	unstored error

	// written numbers the writes, and answered is the last that the store has answered.
	written, answered int
	writeWaiters      []writeWaiter
	lookWaiters       []func(error)
	look              *request
	lookDeadline      *engine.Handle

	exclusivity
	// lastInGroup is the number of its latest write by SaveTogether, and groupsWaiting counts those with no answer.
	lastInGroup, groupsWaiting int
	// isBeingChanged is set while SaveTogether's function runs.
	isBeingChanged bool
}

var errTemporary = errors.New("the save is temporary, and is never stored")

type writeWaiter struct {
	serial int
	done   func(error)
}

// Slot returns the slot that the save was loaded from, or "" for a temporary one.
func (g *Game) Slot() string { return g.key.Slot }

// IsTemporary reports whether the save is never stored.
func (g *Game) IsTemporary() bool { return g.cursor == nil }

// Exists reports whether the store is known to hold this save.
func (g *Game) Exists() bool { return g.stored.Revision != 0 }

// Save starts to store the values as they are now. Done gets nil once they are safe, however long the
// store is away, or why they never will be. Save's own error says why it could not start.
func (g *Game) Save(done func(error)) error {
	if g.isSealed && done != nil {
		g.saves.later(done, g.lost)
		return nil
	}
	if err := g.write(true); err != nil {
		return err
	}
	g.awaitWrites(done)
	return nil
}

// Delete gives every property its default, and starts to remove the record.
func (g *Game) Delete(done func(error)) error {
	if err := cmp.Or(g.checkUsable(), g.checkChange()); err != nil {
		return err
	}
	if err := g.apply(snapshot{}); err != nil {
		return err
	}
	if g.IsTemporary() {
		g.sent = g.current(0)
	} else {
		g.unstored = nil
		g.send(g.current(0), Record{})
	}
	g.awaitWrites(done)
	return nil
}

// Refresh takes what other servers have stored since the load.
func (g *Game) Refresh(done func(error)) error {
	if g.isSealed && done != nil {
		g.saves.later(done, g.lost)
		return nil
	}
	if err := g.checkUsable(); err != nil {
		return err
	}
	if g.IsTemporary() {
		g.saves.later(done, nil)
	} else {
		g.startLook(done)
	}
	return nil
}

// Close undoes one Load. After the last, the changes are stored and then the object ends.
func (g *Game) Close() error {
	if g.users <= g.reserved {
		return fmt.Errorf("%s has no Load left to close; a player's save closes when the player leaves", g.Name())
	}
	g.release()
	return nil
}

// Reserve takes over one Load, which only the returned function then undoes.
func (g *Game) Reserve() (release func()) {
	g.reserved++
	return func() {
		g.reserved--
		g.release()
	}
}

func (g *Game) release() {
	if g.users--; g.users == 0 && g.IsValid() {
		g.autosave()
		g.endIfUnused()
	}
}

func (g *Game) checkUsable() error {
	if !g.isLoaded {
		return fmt.Errorf("%s has not been loaded; get a save from the SaveGameSubsystem's Load, or through the GameMode's PlayerSaveClass", g.Name())
	}
	if g.isBeingChanged {
		return fmt.Errorf("the save %s: %w", g.key, errInsideChange)
	}
	if g.isSealed {
		return g.lost
	}
	return g.misfit
}

// current is for values that are known to encode, or that will be refused when they are next written.
func (g *Game) current(revision Revision) Record {
	data, _ := encode(g.values())
	return Record{revision, g.version, data}
}

func (r Record) hasSameContent(other Record) bool {
	return r.Version == other.Version && bytes.Equal(r.Data, other.Data)
}

// write sends the values if they have changed; with create, also if they are the defaults and there is no record.
func (g *Game) write(create bool) error {
	if err := g.checkUsable(); err != nil {
		return err
	}
	data, err := encode(g.values())
	if g.IsTemporary() {
		// Nothing is stored, but a SaveTogether that fails goes back to these values.
		if err == nil {
			g.sent = Record{0, g.version, data}
		}
		return nil
	}
	if err != nil {
		g.refuse(err)
		return fmt.Errorf("the save %s cannot be stored: %w", g.key, err)
	}
	g.unstored = nil
	if record := (Record{newRevision(), g.version, data}); !record.hasSameContent(g.sent) || create && g.sent.Revision == 0 {
		g.send(record, record)
	}
	return nil
}

func (g *Game) send(held, record Record) {
	g.written++
	g.sent = held
	g.saves.add(&request{cursor: g.cursor, isWrite: true, record: record, serial: g.written, game: g, lease: g.heldLease()})
}

func (g *Game) heldLease() *lease {
	if g.hasLease {
		return g.lease
	}
	return nil
}

func (g *Game) autosave() {
	if g.misfit != nil {
		g.refuseSuspendedChanges()
	}
	if g.checkUsable() != nil {
		return
	}
	if err := g.write(false); err != nil {
		g.Engine().Report(&g.Object, "Save", err)
	}
}

func (g *Game) startAutosave() {
	g.timer.Cancel()
	if interval := g.Class().SettingValue(intervalSetting).(float64); interval > 0 && !g.isSealed {
		g.timer = g.Every(max(interval, engine.MinTimerInterval), engine.Notify((*Game).autosave))
	}
}

func (g *Game) awaitWrites(done func(error)) {
	if g.IsTemporary() {
		g.saves.later(done, errTemporary)
	} else if g.answered == g.written {
		g.saves.later(done, nil)
	} else if done != nil {
		g.writeWaiters = append(g.writeWaiters, writeWaiter{g.written, done})
	}
}

func (g *Game) startLook(done func(error)) {
	if done != nil {
		g.lookWaiters = append(g.lookWaiters, done)
	}
	if g.look != nil {
		return
	}
	g.look = &request{cursor: g.cursor, game: g}
	if !g.hasLease {
		g.look.lease = g.lease
	}
	g.saves.add(g.look)
	g.startLookDeadline()
}

func (g *Game) startLookDeadline() {
	g.lookDeadline = g.After(g.saves.queue.config.LoadTimeout.Seconds(), engine.Notify(func(g *Game) {
		// That wait has an end, since the holder has a deadline of its own.
		if g.isQueuedForLease() {
			g.startLookDeadline()
			return
		}
		g.failLook(g.saves.whyStuck())
		g.followExclusive()
		g.endIfUnused()
	}))
}

// failLook also gives up an open save whose class has become exclusive, if the look was the claim for its lease.
func (g *Game) failLook(err error) {
	if g.isLoaded && g.look != nil && g.look.lease != nil && g.IsExclusive() {
		g.letGo(fmt.Errorf("it has become exclusive, and its lease could not be claimed: %w", err))
	}
	g.finishLook(err)
}

func (g *Game) abandonLook() {
	if g.look != nil {
		g.saves.queue.withdraw(g.look)
		g.lookDeadline.Cancel()
		g.look = nil
	}
}

func (g *Game) finishLook(err error) {
	g.abandonLook()
	waiters := g.lookWaiters
	g.lookWaiters = nil
	if err != nil {
		err = fmt.Errorf("the save %s could not be loaded: %w", g.key, err)
	}
	if !g.isLoaded {
		g.life.Cancel()
	}
	for _, done := range waiters {
		done(err)
	}
}

func (g *Game) finishWrites(upTo int, err error) {
	g.answered = upTo
	waiters := g.writeWaiters
	due := slices.IndexFunc(waiters, func(w writeWaiter) bool { return w.serial > upTo })
	if due < 0 {
		due = len(waiters)
	}
	g.writeWaiters = slices.Clone(waiters[due:])
	for _, w := range waiters[:due] {
		w.done(err)
	}
}

func (g *Game) endIfUnused() {
	if g.users <= 0 && g.answered == g.written && g.IsValid() && (g.look == nil || !g.isLoaded) {
		g.life.Cancel()
	}
}
