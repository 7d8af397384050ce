package api

import (
	"cmp"
	"errors"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/save"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

func init() {
	register(200, "Saves", "A save is an object on the server whose properties are stored. Changes are written by themselves, and no frame waits for the store.",
		func(t *bind.Topic) {
			declareSaveGame(t)
			declareSaveSlots(t)
			declarePlayerSaves(t)
		})
}

var (
	// A game reads the properties of its own subclass, which the editor cannot know.
	saveType    = bind.Object[*save.Game](save.GameClass).As("any")
	savedValues = bind.Lua.As("table<string, any>")
	saveProblem = bind.String.Optional().Named("problem")
)

func declareSaveGame(t *bind.Topic) {
	game := bind.Class[*save.Game](t, save.GameClass, "The base of every save. All the properties of a subclass are stored; none may be a `Ref`, or replicate.")
	game.Setting("Version", "The number of the data's shape. Raise it when an edit needs `Migrate`. A save with a higher one is refused, and left as it is.")
	game.Setting("SaveName", "The name that its records are stored under; by default the class's. Set it to the old name when you rename the class.")
	game.Setting("AutosaveInterval", "The seconds between two looks for changes to store. With 0 they are stored only by `Save` and when it closes.")
	game.Setting("Exclusive", "Keeps it open in one room at a time, on any host. A load asks the room that has it, and waits for that room's last changes.")
	game.Field("Slot", "The slot that it was loaded from; empty for a temporary save.", bind.Fn0(bind.String, (*save.Game).Slot))
	game.Method("Exists", "Tells whether it has been stored: false for a new player's.", bind.Fn0(bind.Bool, (*save.Game).Exists))
	game.Method("IsTemporary", "Tells whether it is never stored: a guest's, or the stand-in for one that failed to load.", bind.Fn0(bind.Bool, (*save.Game).IsTemporary))
	game.Method("IsWritable", "Tells whether it takes changes now. An `Exclusive` save does not once it has left this room, "+
		"or while the store has been away for too long to be sure that it has not. A change is then an error.", bind.Fn0(bind.Bool, (*save.Game).IsWritable))
	game.Method("Save", "Starts to store the changes now, and does not wait.", bind.Try0(func(g *save.Game) error { return g.Save(nil) }))
	game.Method("SaveAndWait", "Inside a task: stores the changes, and returns true once they would survive a crash. It waits for as long as the store is away.",
		waitsFor("SaveAndWait", (*save.Game).Save)).Returns(bind.Bool.Named("ok"), saveProblem).
		Example(`if pc.SaveGame:SaveAndWait() then pc:ShowReceipt() end`)
	game.Method("Refresh", "Inside a task: takes what other rooms and servers have stored since the load.",
		waitsFor("Refresh", (*save.Game).Refresh)).Returns(bind.Bool.Named("ok"), saveProblem)
	game.Method("Delete", "Gives every property its default, and removes the record from the store.", bind.Try0(func(g *save.Game) error { return g.Delete(nil) }))
	game.Method("Close", "Undoes one `Load`. After the last, the changes are stored and the object ends.", bind.Try0((*save.Game).Close))

	game.Hook("OnLoaded", "It has its stored values, or the defaults if it is new.")
	game.Hook("OnLeaseLost", "Another room wants this `Exclusive` save, or has taken it. What this method changes is handed over, if that is still possible. "+
		"Afterwards the object takes no changes, and only needs its `Close`.", bind.String.Named("problem"))
	game.Hook("Migrate", "Turns the data of one version into that of the next, and returns it. It runs once for each version that the data is behind.",
		savedValues.Named("data"), bind.Int.Named("version")).Returns(savedValues).
		Example("function Progress:Migrate(data, version)\n  if version == 1 then data.Coins = data.Gold * 100 end\n  return data\nend")
	game.Hook("OnConflict", "Another room or server stored this save first, and `self` now has those values. `mine` is what this room had, and `base` what it started from. "+
		"What this method changes is stored; without it, this room's changes are dropped with a warning.",
		savedValues.Named("mine"), savedValues.Named("base")).
		Example("function Progress:OnConflict(mine, base)\n  self.Coins = self.Coins + mine.Coins - base.Coins\nend")
}

func declareSaveSlots(t *bind.Topic) {
	saves := bind.Class[*save.Subsystem](t, save.SubsystemClass, "Loads saves. It always runs on the server, and never on a client.")
	saves.Method("Load", "Inside a task: returns the save in a slot, or nil and the problem. A slot that was never stored gives the defaults, "+
		"and one that is open in this room gives the same object.",
		bind.Do3(bind.Context, bind.Subclass(save.GameClass).Named("class"), bind.String.Named("slot"), loadSave)).
		Returns(saveType.Named("save"), saveProblem).
		Example(`local records = assert(GetSubsystem(SaveGameSubsystem):Load("waves.server.records", "all"))`)
	saves.Method("SaveTogether", "Inside a task: stores all the saves or none, and returns as `SaveAndWait` does. After a failure each is back to its stored values. "+
		"Make the changes in `change`, which cannot wait: if it raises an error, or returns false and a problem, they are undone.",
		bind.Do3(bind.Context, bind.List(saveType).Named("saves"), bind.Function.Optional().As("fun(): boolean?, string?").Named("change"), saveTogether)).
		Returns(bind.Bool.Named("ok"), saveProblem).
		Example(`local ok, problem = GetSubsystem(SaveGameSubsystem):SaveTogether({ ann, bob }, function()
  if ann.Coins < 10 then return false, "Ann cannot pay" end
  ann.Coins, bob.Coins = ann.Coins - 10, bob.Coins + 10
end)`)
}

func declarePlayerSaves(t *bind.Topic) {
	player := bind.Object[*gameplay.PlayerController](gameplay.PlayerControllerClass).Named("controller")
	mode := bind.Class[*gameplay.GameMode](t, gameplay.GameModeClass, "")
	mode.Setting("PlayerSaveClass", "The save that each player has. It is loaded after `PostLogin` and before the pawn spawns, and stored after `Logout`.")
	mode.Hook("OnPlayerSaveLoaded", "The player's save has come. It runs in each world, before `HandleStartingNewPlayer`.", player, saveType.Named("save"))
	mode.Hook("OnPlayerSaveFailed", "The player's save could not be loaded, and stays as it is. The default kicks the player; "+
		"an override that does not lets it play with a temporary save.", player, bind.String.Named("problem"))
	mode.Hook("OnPlayerSaveLost", "The player's `Exclusive` save is going to a newer login, or has been taken. The default kicks the player, "+
		"and what `Logout` changes is handed over. After an override that does not, the player has a temporary save.", player, bind.String.Named("problem"))
	bind.Class[*gameplay.Controller](t, gameplay.ControllerClass, "").
		Field("SaveGame", "The player's instance of the GameMode's `PlayerSaveClass`. It is nil until that has loaded, on a client, and for a bot.",
			bind.Fn0(saveType, (*gameplay.Controller).SaveGame))
	bind.Class[*gameplay.PlayerController](t, gameplay.PlayerControllerClass, "").
		Field("SaveSlot", "The slot of the player's saves, with which `Load` gives it one of another class. It is empty for a guest, and on a client.",
			bind.Fn0(bind.String, (*gameplay.PlayerController).SaveSlot))
}

// awaitStore starts a request, and suspends the running task until its answer. Resume reports false if the task has ended.
func awaitStore(c bind.Call, name string, start func(resume func(results ...any) bool) error) {
	c.VM.CheckTask(c.L, name)
	var waiting *engine.Handle
	var wake func(results []any)
	c.Check(start(func(results ...any) bool {
		if !waiting.IsActive() {
			return false
		}
		wake(results)
		return true
	}))
	c.Suspend(c.L, name, func(owner *engine.Object, task engine.Method) *engine.Handle {
		wake = func(results []any) { owner.Invoke(name, task, results...) }
		waiting = owner.Own(func() {})
		return waiting
	})
}

func waitsFor(name string, request func(*save.Game, func(error)) error) bind.Body[*save.Game] {
	return bind.Do1(bind.Context, func(g *save.Game, c bind.Call) {
		awaitStore(c, name, func(resume func(...any) bool) error {
			return request(g, resumeWithOutcome(resume))
		})
	})
}

func resumeWithOutcome(resume func(...any) bool) func(error) {
	return func(err error) {
		if err != nil {
			resume(false, err.Error())
		} else {
			resume(true)
		}
	}
}

func saveTogether(saves *save.Subsystem, c bind.Call, games []*save.Game, fn machine.Function) {
	var change func() error
	var raised error
	if fn.Lua() != nil {
		change = func() error {
			var results []lua.LValue
			results, raised = c.VM.Call(fn.Lua())
			return cmp.Or(raised, refusalIn(results))
		}
	}
	awaitStore(c, "SaveTogether", func(resume func(...any) bool) error {
		err := saves.SaveTogether(games, change, resumeWithOutcome(resume))
		if raised != nil {
			lua51.Throw(c.L, raised)
		}
		return err
	})
}

// refusalIn takes `return false`, and `return nil, problem`, as a refusal. A function that returns nothing has agreed.
func refusalIn(results []lua.LValue) error {
	switch {
	case len(results) > 1 && lua.LVIsFalse(results[0]) && results[1] != lua.LNil:
		return errors.New(results[1].String())
	case len(results) > 0 && results[0] == lua.LFalse:
		return errors.New("SaveTogether's function returned false")
	}
	return nil
}

func loadSave(saves *save.Subsystem, c bind.Call, class *engine.Class, slot string) {
	awaitStore(c, "Load", func(resume func(...any) bool) error {
		return saves.Load(class, slot, func(g *save.Game, err error) {
			if err != nil {
				resume(nil, err.Error())
			} else if !resume(g.Self()) {
				_ = g.Close() // this load is still open
			}
		})
	})
}
