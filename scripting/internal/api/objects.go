package api

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

func init() {
	register(40, "Objects", "On an object, a capitalised name must have been declared. A lower-case name is free for any value, "+
		"on that machine only, unless it is a declared one in disguise (`health` beside `Health`). "+
		"A callback is a function or a method's name, and gets its owner first.", func(t *bind.Topic) {
		declareObject(t)
		declareTimers(t)
		declareWaiting(t)
		declareEvents(t)
	})
}

// What other topics use too.
var (
	handleKind = bind.NewKind[*engine.Handle]("Handle").InWorld()
	eventKind  = bind.AdoptKind(machine.EventKind, bind.NewType("Event", readEvent, nil)).InWorld()
	callback   = bind.Callback.Named("callback")
	seconds    = bind.Convert(bind.Number, func(_ bind.Call, n float64) (float64, error) {
		if n < 0 {
			return 0, fmt.Errorf("expected seconds that are not negative, got %g", n)
		}
		return n, nil
	}).Named("seconds")
)

func declareObject(t *bind.Topic) {
	t.Function("IsValid", "Tells whether a value is an object that has not been destroyed. Any other use of a destroyed object, "+
		"but for `Name` and `Destroy`, is an error.",
		bind.Fn1(bind.Lua.Named("object"), bind.Bool, func(_ bind.Call, value lua.LValue) bool {
			o, _ := machine.AsObject(value)
			return o != nil
		})).Example(`if IsValid(self.target) then self.target:Destroy() end`)

	object := bind.Class[*engine.Object](t, engine.ObjectClass, "What actors, components and subsystems have in common.")
	object.LastingField("Name", "The name that it was given, or its class's with a number.", bind.String,
		func(handle lua.LValue) lua.LValue { return lua.LString(machine.Describe(handle)) })
	object.Setting("TickGroup", "The part of the frame in which it ticks.", bind.Choice("PrePhysics", "DuringPhysics", "PostPhysics", "PostUpdateWork"))
	object.Setting("TickInterval", "The seconds between two ticks; 0 is every frame.")
	object.Method("GetClass", "Returns its class.", bind.Fn0(bind.Subclass(engine.ObjectClass).As("any"), (*engine.Object).Class))
	object.Method("IsA", "Tells whether it is of a class, or of a subclass of that.",
		bind.Fn1(bind.SubclassIfHere(engine.ObjectClass).Named("class"), bind.Bool, func(o *engine.Object, class *engine.Class) bool {
			return class != nil && o.IsA(class)
		}))
	object.Method("Has", "Tells whether it has a property, a method, an event, a component or a field of that name. "+
		"Members that a built-in class gained after its first release do not count, since a game may use their names to tell its classes apart.",
		bind.Fn2(bind.Context, bind.String.Named("name"), bind.Bool, func(o *engine.Object, c bind.Call, name string) bool { return c.Has(o, name) })).
		Example(`if other:Has("Health") then other.Health = other.Health - 1 end`)
	object.Method("HasBegunPlay", "Tells whether `BeginPlay` has started and `EndPlay` has not.", bind.Fn0(bind.Bool, (*engine.Object).HasBegunPlay))
	object.Method("SetTickEnabled", "Stops or resumes its `Tick`.", bind.Do1(bind.Bool.Named("enabled"), (*engine.Object).SetTickEnabled))
	object.Method("IsTickEnabled", "Tells what `SetTickEnabled` set.", bind.Fn0(bind.Bool, (*engine.Object).IsTickEnabled))
	object.Method("AddTickPrerequisite", "Makes another object tick first whenever both are in one group. A cycle is an error.",
		bind.Try1(bind.AnyObject.Named("other"), (*engine.Object).AddTickPrerequisite))
	object.Method("RemoveTickPrerequisite", "Undoes `AddTickPrerequisite`.",
		bind.Do1(bind.AnyObject.OrDestroyed().Named("other"), (*engine.Object).RemoveTickPrerequisite))
	object.Hook("Tick", "Runs every frame. Only a class that defines it ticks.", bind.Number.Named("dt"))
	object.Hook("OnReload", "Runs after a hot reload in which its class's module, or a parent's, ran again.")
}

func declareTimers(t *bind.Topic) {
	object := bind.Class[*engine.Object](t, engine.ObjectClass, "")
	object.Method("After", "Calls back once, after some game time. Like all that an object starts, the timer ends with it.",
		bind.TryFn2(seconds, callback, handleKind.Type, func(o *engine.Object, delay float64, m engine.Method) (*engine.Handle, error) {
			if err := checkRoomForTimer(o); err != nil {
				return nil, err
			}
			return o.After(delay, m), nil
		})).Example(`self:After(3, "Destroy")`)
	object.Method("Every", "Calls back again and again, without drifting.",
		bind.TryFn2(seconds, callback, handleKind.Type, func(o *engine.Object, interval float64, m engine.Method) (*engine.Handle, error) {
			if interval < engine.MinTimerInterval {
				return nil, fmt.Errorf("Every needs at least %g seconds; for each frame, define Tick", engine.MinTimerInterval)
			}
			if err := checkRoomForTimer(o); err != nil {
				return nil, err
			}
			return o.Every(interval, m), nil
		})).Example(`self.regen = self:Every(1, function(hero) hero.Health = hero.Health + 1 end)`)
	object.Method("NextTick", "Calls back once, in the next frame.",
		bind.TryFn1(callback, handleKind.Type, func(o *engine.Object, m engine.Method) (*engine.Handle, error) {
			if err := checkRoomForTimer(o); err != nil {
				return nil, err
			}
			return o.NextTick(m), nil
		}))
	object.Method("StartTask", "Runs a function that may wait, at once and until it first does. Further arguments are passed to it.",
		bind.Fn3(bind.Context, callback, bind.Rest(bind.Passed), handleKind.Type,
			func(o *engine.Object, c bind.Call, m engine.Method, args []any) *engine.Handle {
				c.Check(c.CheckRoomForTask())
				return c.StartTask(o, m, nil, args...)
			})).
		Example(`self:StartTask(function(door)
  door.Hidden = true
  Wait(2)
  door.Hidden = false
end)`)

	handle := handleKind.In(t, "A timer, a task or a listener of an event.")
	handle.Method("Cancel", "Ends it. Doing so twice is harmless.", bind.Do0((*engine.Handle).Cancel))
	handle.Method("IsActive", "Tells whether it has neither ended nor been cancelled.", bind.Fn0(bind.Bool, (*engine.Handle).IsActive))
}

func declareWaiting(t *bind.Topic) {
	t.Function("Wait", "Pauses the running task for some game time; with 0 or nothing, until the next frame.",
		bind.Do1(bind.Number.Optional().Named("seconds"), func(c bind.Call, delay float64) {
			c.Suspend(c.L, "Wait", func(owner *engine.Object, wake engine.Method) *engine.Handle {
				if delay <= 0 {
					return owner.NextTick(wake)
				}
				return owner.After(delay, wake)
			})
		}))
	t.Function("WaitUntil", "Pauses the running task until a condition, asked now and then once a frame, returns a true value. Returns that value.",
		bind.Fn1(bind.Lua.As(bind.Callback.Type).Named("condition"), bind.Lua, func(c bind.Call, condition lua.LValue) lua.LValue {
			return c.WaitUntil(c.L, condition)
		})).Example(`WaitUntil(function(hero) return hero.Health < 20 end)`)
	// A deadline that is worked out, as in `ends - now`, may have passed already.
	timeout := bind.Convert(bind.Number, func(_ bind.Call, n float64) (float64, error) { return max(n, 0), nil }).Or(machine.NoTimeout)
	t.Function("WaitFor", "Pauses the running task until an event's next broadcast, and returns its arguments. "+
		"If `seconds` of game time pass first, it returns `nil, \"timeout\"`. If the event's object is destroyed first, the task ends.",
		bind.Do2(eventKind.Named("event"), timeout.Named("seconds"), func(c bind.Call, event *machine.Event, limit float64) {
			c.WaitFor(c.L, event, limit)
		})).
		Returns(bind.Lua.Named("...")).Example(`local killer, why = WaitFor(boss.OnDied, 60)
if why == "timeout" then print("the boss got away") end`)
}

func readEvent(_ bind.Call, value lua.LValue) (*machine.Event, error) {
	held, ok := machine.EventKind.Open(value)
	if !ok {
		return nil, bind.Expected("an event", value)
	}
	event := held.(*machine.Event)
	return event, event.CheckSource()
}

func declareEvents(t *bind.Topic) {
	owner := bind.AnyObject.Named("owner")
	event := eventKind.In(t, "Calls its listeners in the order in which they were added, on this machine. A class declares its own under `Events`.")
	event.Method("Add", "Listens until the owner or the event's object ends. Adding a pair twice adds it once.",
		bind.Fn2(owner, callback, handleKind.Type, (*machine.Event).Add)).Example(`boss.OnDied:Add(self, "OpenGate")`)
	event.Method("Remove", "Undoes `Add`.", bind.Do2(owner, callback, (*machine.Event).Remove))
	event.Method("Broadcast", "Calls each listener with its owner and then these arguments. An error ends only that listener's call.",
		bind.Do1(bind.Rest(bind.Passed), func(e *machine.Event, args []any) { e.Broadcast(args...) }))
}

// maxTimers ends a timer that sets two more, before it has filled the memory.
const maxTimers = 500_000

func checkRoomForTimer(o *engine.Object) error {
	if o.Engine().Counts().Timers >= maxTimers {
		return engine.TooManyError{Things: "timers", Limit: maxTimers}
	}
	return nil
}
