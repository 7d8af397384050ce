package api

import (
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/runtime/tags"
	"github.com/gamehost/gamehost/scripting/internal/bind"
)

func init() {
	register(50, "Actors", "Hooks are listed in the order in which they run. Beside them, `OnRep_X(old)` runs on a client when the property "+
		"X arrives with a new value, and `OnChanged_X(old)` runs on every machine; on the authority, at the end of the frame.", func(t *bind.Topic) {
		actor := bind.Class[*engine.Actor](t, engine.ActorClass, "An object that stands in a world. Each of its components is a field, by its name.")
		declareActorState(actor)
		declareActorComponents(actor)
		declareActorNetworking(actor)
		declareActorHooks(actor)
		declareComponent(t)
	})
}

// What other topics use too.
var (
	tagType   = bind.Convert(bind.String, func(_ bind.Call, tag string) (string, error) { return tag, tags.Check(tag) })
	roleType  = bind.Enum[engine.Role]("None", "SimulatedProxy", "AutonomousProxy", "Authority")
	endReason = bind.Choice("Destroyed", "LevelTransition", "RemovedFromWorld", "Quit").Named("reason")
)

func declareActorState(actor *bind.Base[*engine.Actor]) {
	actor.Property("Location", "Where it stands, in metres. Z is up.")
	actor.Property("Rotation", "Which way it faces.")
	actor.Property("Owner", "The actor that it belongs to. The PlayerController at the top of this chain decides which client owns it.")
	actor.Property("Hidden", "Whether it is not shown.")
	actor.Property("CollisionEnabled", "Whether its colliders count.")
	actor.Property("Team", "Its team; 0 is none.")
	actor.Property("AttachParent", "The actor that it follows.")
	actor.Property("RelativeLocation", "Where it stands in its `AttachParent`'s space.")
	actor.Property("RelativeRotation", "Which way it faces in its `AttachParent`'s space.")
	actor.Setting("Tags", "Its tags, on this machine.")
	actor.Setting("LifeSpan", "The seconds from `BeginPlay`, or from setting this, until it is destroyed; 0 is for ever.")

	actor.Method("Destroy", "Ends it before returning. Doing so twice is harmless. A client cannot destroy its copy of a server's actor.",
		bind.Try0((*engine.Actor).Destroy)).IgnoredWhenDestroyed()
	actor.Method("FinishSpawning", "Completes `World:SpawnActorDeferred`.", bind.Try0((*engine.Actor).FinishSpawning))
	actor.Method("HasTag", "Tells whether it has a tag, or one below that: `Enemy.Boss` counts as `Enemy`.",
		bind.Fn1(bind.String.Named("tag"), bind.Bool, (*engine.Actor).HasTag)).Example(`if other:HasTag("Enemy") then other:Destroy() end`)
	actor.Method("AddTag", "Gives it a tag, on this machine.",
		bind.Try1(tagType.Named("tag"), func(a *engine.Actor, tag string) error { return a.SetTag(tag, true) }))
	actor.Method("RemoveTag", "Takes a tag away, on this machine.",
		bind.Try1(tagType.Named("tag"), func(a *engine.Actor, tag string) error { return a.SetTag(tag, false) }))
	actor.Method("AttachTo", "Makes it follow another actor, from where it now stands.", bind.Try1(bind.Actor.Named("parent"), (*engine.Actor).AttachTo))
	actor.Method("Detach", "Leaves it where it stands, by itself.", bind.Try0(func(a *engine.Actor) error { return a.AttachTo(nil) }))
	actor.Method("GetAttachedActors", "Returns the actors that follow it.", bind.Fn0(bind.List(bind.Actor), (*engine.Actor).Attached))
	actor.Method("GetOwnedActors", "Returns the actors whose `Owner` it is.", bind.Fn0(bind.List(bind.Actor), (*engine.Actor).Owned))
}

func declareActorComponents(actor *bind.Base[*engine.Actor]) {
	class, ofClass := bind.SubclassIfHere(engine.ComponentClass), bind.Component.As("Component|any")
	actor.Property("RootComponent", "Its main component.", bind.Component.Optional())
	actor.Method("GetComponent", "Returns its first component of a class or of a subclass of that.",
		bind.Fn1(class.Named("class"), ofClass.Optional(), func(a *engine.Actor, class *engine.Class) *engine.Component {
			if class == nil {
				return nil
			}
			return a.ComponentOfClass(class)
		}))
	actor.Method("GetComponents", "Returns its components of a class, or all of them, in the order in which they were made.",
		bind.Fn1(class.Or(engine.ComponentClass).Named("class"), bind.List(ofClass), func(a *engine.Actor, class *engine.Class) []*engine.Component {
			return slices.DeleteFunc(slices.Clone(a.Components()), func(c *engine.Component) bool { return class == nil || !c.IsA(class) })
		}))
	adding := func(add func(*engine.Actor, engine.ComponentSpec) (*engine.Component, error)) bind.Body[*engine.Actor] {
		return bind.TryFn2(bind.ComponentSpec.Named("class"), bind.String.Optional().Named("name"), ofClass,
			func(a *engine.Actor, spec engine.ComponentSpec, name string) (*engine.Component, error) {
				if spec.Name = name; spec.Class == nil {
					return nil, nil
				}
				return add(a, spec)
			})
	}
	actor.Method("AddComponent", "Adds a component and registers it. With no name it takes its class's. On a client, a class under `server/` gives nil.",
		adding((*engine.Actor).AddComponent)).Example(`self:AddComponent(require("arena.shield"){ Points = 50 }, "Shield")`)
	actor.Method("NewComponent", "Adds a component that waits for its `Register`.", adding((*engine.Actor).NewComponent))
}

func declareActorNetworking(actor *bind.Base[*engine.Actor]) {
	actor.Setting("Replicates", "Whether clients get it. A replicated property or component, or an RPC, implies this.")
	actor.Setting("ReplicateMovement", "Whether `Location` and `Rotation` are sent after the first time.")
	actor.Setting("AlwaysRelevant", "Whether every client gets it, at any distance.")
	actor.Setting("OnlyRelevantToOwner", "Whether only its owner gets it.")
	actor.Setting("NetUseOwnerRelevancy", "Whether a client gets it exactly when it gets its `Owner`.")
	actor.Setting("NetCullDistance", "How near a player's view must be to get it, in metres.")
	actor.Setting("NetUpdateFrequency", "The most updates a second; 0 sends in every frame with a change.")
	actor.Setting("NetPriority", "Its share of a connection that is full.")
	actor.Setting("NetDormancy", "When the server may stop considering it. A write wakes it by itself.",
		bind.Choice("Awake", "Never", "DormantAll", "DormantPartial", "Initial"))

	actor.Method("HasAuthority", "Tells whether this machine decides its state.", bind.Fn0(bind.Bool, (*engine.Actor).HasAuthority))
	actor.Method("GetLocalRole", "Returns this machine's role for it.", bind.Fn0(roleType, (*engine.Actor).LocalRole))
	actor.Method("GetRemoteRole", "Returns the other side's role; on a server, the owning client's.", bind.Fn0(roleType, (*engine.Actor).RemoteRole))
	actor.Method("SetReplicates", "Starts or stops sending it to clients.",
		bind.Try1(bind.Bool.Named("replicates"), func(a *engine.Actor, replicates bool) error { return a.SetSetting("Replicates", replicates) }))
	declarePropertySwitch(actor)
	actor.Method("ForceNetUpdate", "Sends its changes in this frame, whatever its `NetUpdateFrequency`.", bind.Do0((*engine.Actor).ForceNetUpdate))
	actor.Method("FlushNetDormancy", "Has a dormant actor considered once more.", bind.Do0((*engine.Actor).FlushNetDormancy))
	actor.Method("RefreshVisibility", "Has `IsNetRelevantFor` and its `Replicate` functions asked again in this frame.", bind.Do0((*engine.Actor).RefreshVisibility))
	actor.Method("TearOff", "Sends it a last time, and leaves each client's copy to that client.", bind.Try0((*engine.Actor).TearOff))
}

func declarePropertySwitch[S engine.Instance](base *bind.Base[S]) {
	base.Method("SetPropertyReplicates", "Switches the sending of one replicated property off, or on again.",
		bind.Try2(bind.String.Named("name"), bind.Bool.Named("replicates"), func(self S, name string, active bool) error {
			o := self.Base()
			switch p := o.Layout().Property(name); {
			case p == nil:
				return fmt.Errorf("%s has no property %.60q%s", o.Class().Name(), name, suggest.Hint(name, o.Layout().PropertyNames()))
			case p.Replicate == schema.NotReplicated:
				return fmt.Errorf("%s.%s is declared without Replicate, so it is never sent", o.Class().Name(), name)
			default:
				o.SetPropertyActive(p, active)
				return nil
			}
		}))
}

func declareActorHooks(actor *bind.Base[*engine.Actor]) {
	actor.Hook("Construct", "It has its defaults and its components, which are not registered yet.")
	actor.Hook("PostInitProperties", "It has the values of its spawn.")
	actor.Hook("PreRegisterAllComponents", "Its components are about to be registered.")
	actor.Hook("PostActorCreated", "Its components are registered. A deferred spawn pauses after this.")
	actor.Hook("OnConstruction", "The place to build it from its values. It runs again when a reload edits those of a placed actor.")
	actor.Hook("PreInitializeComponents", "Its components are about to be initialised.")
	actor.Hook("PostInitializeComponents", "Its components are initialised.")
	actor.Hook("PostNetInit", "On a client, it has its first replicated values.")
	actor.Hook("BeginPlay", "Play begins for it, once, after its components.")
	actor.Hook("PreReplication", "On the server, it is about to be sent: the place for `SetPropertyReplicates`.")
	actor.Hook("IsNetRelevantFor", "Decides whether a player gets it; nil leaves that to its settings.", bind.Actor.Named("viewer")).Returns(bind.Bool.Optional())
	actor.Hook("TornOff", "On a client, the server has left this copy to it.")
	actor.Hook("EndPlay", "Play ends for it, before its components. It runs only if `BeginPlay` did.", endReason)
	actor.Hook("Destroyed", "The last call that it gets.")
}

func declareComponent(t *bind.Topic) {
	component := bind.Class[*engine.Component](t, engine.ComponentClass, "A part of an actor.")
	component.Setting("KeepOnTravel", "On a PlayerState: the properties whose values go to the component of the same name in the next world.")
	component.Field("Owner", "The actor that it is a part of.", bind.Fn0(bind.Actor, (*engine.Component).Owner))
	component.Property("AttachParent", "The component that it follows; nil if it follows its actor.", bind.Component.Optional())
	component.Property("RelativeLocation", "Where it stands in the space of what it follows.")
	component.Property("RelativeRotation", "Which way it faces in the space of what it follows.")
	component.Setting("Replicates", "Whether clients get it with its actor. A replicated property or an RPC implies this.")
	component.Method("GetWorldLocation", "Returns where it stands in the world.",
		bind.Fn0(bind.Vector, func(c *engine.Component) geom.Vector { return c.Transform().Location }))
	component.Method("GetWorldRotation", "Returns which way it faces in the world.",
		bind.Fn0(bind.Rotator, func(c *engine.Component) geom.Rotator { return c.Transform().Rotation }))
	component.Method("HasAuthority", "Tells whether this machine decides its actor's state.",
		bind.Fn0(bind.Bool, func(c *engine.Component) bool { return c.Owner().HasAuthority() }))
	component.Method("Register", "Brings it into the world, and catches it up with its actor at once.", bind.Do0((*engine.Component).Register))
	component.Method("Unregister", "Stops its ticking and colliding. It keeps its state.", bind.Do0((*engine.Component).Unregister))
	component.Method("IsRegistered", "Tells whether it takes part in the world.", bind.Fn0(bind.Bool, (*engine.Component).IsRegistered))
	component.Method("AttachTo", "Makes it follow another component of its actor.", bind.Try1(bind.Component.Named("parent"), (*engine.Component).AttachTo))
	component.Method("Detach", "Makes it follow its actor.", bind.Try0(func(c *engine.Component) error { return c.AttachTo(nil) }))
	component.Method("Destroy", "Ends it. Doing so twice is harmless.", bind.Try0((*engine.Component).Destroy)).IgnoredWhenDestroyed()
	declarePropertySwitch(component)
	component.Hook("Construct", "It has its values.")
	component.Hook("OnRegister", "It has been registered, after the component that it follows.")
	component.Hook("InitializeComponent", "All of its actor's components exist.")
	component.Hook("BeginPlay", "Play begins for it, before its actor.")
	component.Hook("EndPlay", "Play ends for it.", endReason)
	component.Hook("OnUnregister", "It has been unregistered.")
}
