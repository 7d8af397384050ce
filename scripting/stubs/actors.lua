---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---An object that stands in a world. Each of its components is a field, by its name.
---@class Actor: Object
---@operator call(table): ClassWithValues
---Where it stands, in metres. Z is up. Replicated.
---@field Location Vector
---Which way it faces. Replicated.
---@field Rotation Rotator
---The actor that it belongs to. The PlayerController at the top of this chain decides which client owns it. Replicated.
---@field Owner Actor?
---Whether it is not shown. Replicated.
---@field Hidden boolean
---Whether its colliders count. Replicated.
---@field CollisionEnabled boolean
---Its team; 0 is none. Replicated.
---@field Team integer
---The actor that it follows. Replicated. Read-only.
---@field AttachParent Actor?
---Where it stands in its `AttachParent`'s space. Replicated.
---@field RelativeLocation Vector
---Which way it faces in its `AttachParent`'s space. Replicated.
---@field RelativeRotation Rotator
---Setting. Its tags, on this machine.
---@field Tags string[]
---Setting. The seconds from `BeginPlay`, or from setting this, until it is destroyed; 0 is for ever. Default: `0`.
---@field LifeSpan number
---Its main component.
---@field RootComponent Component?
---Setting. Whether clients get it. A replicated property or component, or an RPC, implies this. Default: `false`.
---@field Replicates boolean
---Setting. Whether `Location` and `Rotation` are sent after the first time. Default: `true`.
---@field ReplicateMovement boolean
---Setting. Whether every client gets it, at any distance. Default: `false`.
---@field AlwaysRelevant boolean
---Setting. Whether only its owner gets it. Default: `false`.
---@field OnlyRelevantToOwner boolean
---Setting. Whether a client gets it exactly when it gets its `Owner`. Default: `false`.
---@field NetUseOwnerRelevancy boolean
---Setting. How near a player's view must be to get it, in metres. Default: `150`.
---@field NetCullDistance number
---Setting. The most updates a second; 0 sends in every frame with a change. Default: `0`.
---@field NetUpdateFrequency number
---Setting. Its share of a connection that is full. Default: `1`.
---@field NetPriority number
---Setting. When the server may stop considering it. A write wakes it by itself. Default: `"Awake"`.
---@field NetDormancy "Awake"|"Never"|"DormantAll"|"DormantPartial"|"Initial"
---Hook. It has its defaults and its components, which are not registered yet.
---@field Construct fun(self: Actor)
---Hook. It has the values of its spawn.
---@field PostInitProperties fun(self: Actor)
---Hook. Its components are about to be registered.
---@field PreRegisterAllComponents fun(self: Actor)
---Hook. Its components are registered. A deferred spawn pauses after this.
---@field PostActorCreated fun(self: Actor)
---Hook. The place to build it from its values. It runs again when a reload edits those of a placed actor.
---@field OnConstruction fun(self: Actor)
---Hook. Its components are about to be initialised.
---@field PreInitializeComponents fun(self: Actor)
---Hook. Its components are initialised.
---@field PostInitializeComponents fun(self: Actor)
---Hook. On a client, it has its first replicated values.
---@field PostNetInit fun(self: Actor)
---Hook. Play begins for it, once, after its components.
---@field BeginPlay fun(self: Actor)
---Hook. On the server, it is about to be sent: the place for `SetPropertyReplicates`.
---@field PreReplication fun(self: Actor)
---Hook. Decides whether a player gets it; nil leaves that to its settings.
---@field IsNetRelevantFor fun(self: Actor, viewer: Actor): boolean?
---Hook. On a client, the server has left this copy to it.
---@field TornOff fun(self: Actor)
---Hook. Play ends for it, before its components. It runs only if `BeginPlay` did.
---@field EndPlay fun(self: Actor, reason: "Destroyed"|"LevelTransition"|"RemovedFromWorld"|"Quit")
---Hook. The last call that it gets.
---@field Destroyed fun(self: Actor)
Actor = {}

---Ends it before returning. Doing so twice is harmless. A client cannot destroy its copy of a server's actor.
function Actor:Destroy() end

---Completes `World:SpawnActorDeferred`.
function Actor:FinishSpawning() end

---Tells whether it has a tag, or one below that: `Enemy.Boss` counts as `Enemy`.
---```lua
---if other:HasTag("Enemy") then other:Destroy() end
---```
---@param tag string
---@return boolean
function Actor:HasTag(tag) end

---Gives it a tag, on this machine.
---@param tag string
function Actor:AddTag(tag) end

---Takes a tag away, on this machine.
---@param tag string
function Actor:RemoveTag(tag) end

---Makes it follow another actor, from where it now stands.
---@param parent Actor
function Actor:AttachTo(parent) end

---Leaves it where it stands, by itself.
function Actor:Detach() end

---Returns the actors that follow it.
---@return Actor[]
function Actor:GetAttachedActors() end

---Returns the actors whose `Owner` it is.
---@return Actor[]
function Actor:GetOwnedActors() end

---Returns its first component of a class or of a subclass of that.
---@param class Component|string
---@return (Component|any)?
function Actor:GetComponent(class) end

---Returns its components of a class, or all of them, in the order in which they were made.
---@param class? Component|string
---@return (Component|any)[]
function Actor:GetComponents(class) end

---Adds a component and registers it. With no name it takes its class's. On a client, a class under `server/` gives nil.
---```lua
---self:AddComponent(require("arena.shield"){ Points = 50 }, "Shield")
---```
---@param class Component|ClassWithValues|string
---@param name? string
---@return Component|any
function Actor:AddComponent(class, name) end

---Adds a component that waits for its `Register`.
---@param class Component|ClassWithValues|string
---@param name? string
---@return Component|any
function Actor:NewComponent(class, name) end

---Tells whether this machine decides its state.
---@return boolean
function Actor:HasAuthority() end

---Returns this machine's role for it.
---@return "None"|"SimulatedProxy"|"AutonomousProxy"|"Authority"
function Actor:GetLocalRole() end

---Returns the other side's role; on a server, the owning client's.
---@return "None"|"SimulatedProxy"|"AutonomousProxy"|"Authority"
function Actor:GetRemoteRole() end

---Starts or stops sending it to clients.
---@param replicates boolean
function Actor:SetReplicates(replicates) end

---Switches the sending of one replicated property off, or on again.
---@param name string
---@param replicates boolean
function Actor:SetPropertyReplicates(name, replicates) end

---Sends its changes in this frame, whatever its `NetUpdateFrequency`.
function Actor:ForceNetUpdate() end

---Has a dormant actor considered once more.
function Actor:FlushNetDormancy() end

---Has `IsNetRelevantFor` and its `Replicate` functions asked again in this frame.
function Actor:RefreshVisibility() end

---Sends it a last time, and leaves each client's copy to that client.
function Actor:TearOff() end

---A part of an actor.
---@class Component: Object
---@operator call(table): ClassWithValues
---Setting. On a PlayerState: the properties whose values go to the component of the same name in the next world.
---@field KeepOnTravel string[]
---The actor that it is a part of. Read-only.
---@field Owner Actor
---The component that it follows; nil if it follows its actor. Replicated. Read-only.
---@field AttachParent Component?
---Where it stands in the space of what it follows. Replicated.
---@field RelativeLocation Vector
---Which way it faces in the space of what it follows. Replicated.
---@field RelativeRotation Rotator
---Setting. Whether clients get it with its actor. A replicated property or an RPC implies this. Default: `false`.
---@field Replicates boolean
---Hook. It has its values.
---@field Construct fun(self: Component)
---Hook. It has been registered, after the component that it follows.
---@field OnRegister fun(self: Component)
---Hook. All of its actor's components exist.
---@field InitializeComponent fun(self: Component)
---Hook. Play begins for it, before its actor.
---@field BeginPlay fun(self: Component)
---Hook. Play ends for it.
---@field EndPlay fun(self: Component, reason: "Destroyed"|"LevelTransition"|"RemovedFromWorld"|"Quit")
---Hook. It has been unregistered.
---@field OnUnregister fun(self: Component)
Component = {}

---Returns where it stands in the world.
---@return Vector
function Component:GetWorldLocation() end

---Returns which way it faces in the world.
---@return Rotator
function Component:GetWorldRotation() end

---Tells whether this machine decides its actor's state.
---@return boolean
function Component:HasAuthority() end

---Brings it into the world, and catches it up with its actor at once.
function Component:Register() end

---Stops its ticking and colliding. It keeps its state.
function Component:Unregister() end

---Tells whether it takes part in the world.
---@return boolean
function Component:IsRegistered() end

---Makes it follow another component of its actor.
---@param parent Component
function Component:AttachTo(parent) end

---Makes it follow its actor.
function Component:Detach() end

---Ends it. Doing so twice is harmless.
function Component:Destroy() end

---Switches the sending of one replicated property off, or on again.
---@param name string
---@param replicates boolean
function Component:SetPropertyReplicates(name, replicates) end
