package gameplay

import (
	"fmt"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// The classes of the framework. They refer to each other and their methods to them,
// so they are declared in init; a package that imports this one sees them ready.
var (
	GameModeClass            *engine.Class
	GameStateClass           *engine.Class
	PlayerStateClass         *engine.Class
	PlayerStartClass         *engine.Class
	PawnClass                *engine.Class
	PawnExtensionClass       *engine.Class
	ControllerClass          *engine.Class
	PlayerControllerClass    *engine.Class
	AIControllerClass        *engine.Class
	HUDClass                 *engine.Class
	CameraModeClass          *engine.Class
	PlayerCameraManagerClass *engine.Class
)

func init() {
	declarePawn()
	declarePawnExtension()
	declareController()
	declarePlayerController()
	declarePlayerState()
	declareGameState()
	declareCamera()
	AIControllerClass = engine.MustClass(engine.ClassSpec{
		Name: "AIController", Parent: ControllerClass, Settings: []engine.Setting{engine.BoolSetting("DestroyWithPawn", false)},
	})
	HUDClass = engine.MustClass(engine.ClassSpec{Name: "HUD", Parent: engine.ActorClass})
	PlayerStartClass = engine.MustClass(engine.ClassSpec{
		Name: "PlayerStart", Parent: engine.ActorClass, Values: engine.Values{"Hidden": true, "CollisionEnabled": false},
	})
	declareGameMode()
}

// Classes returns the classes of this package that a game may name or extend.
func Classes() []*engine.Class {
	return []*engine.Class{
		GameModeClass, GameStateClass, PlayerStateClass, PlayerStartClass, PawnClass, PawnExtensionClass,
		ControllerClass, PlayerControllerClass, AIControllerClass, HUDClass, CameraModeClass, PlayerCameraManagerClass,
	}
}

var (
	boolType   = &schema.Type{Kind: schema.KindBool}
	intType    = &schema.Type{Kind: schema.KindInt}
	floatType  = &schema.Type{Kind: schema.KindFloat}
	stringType = &schema.Type{Kind: schema.KindString}
	vectorType = &schema.Type{Kind: schema.KindVector}
	refType    = &schema.Type{Kind: schema.KindRef}
)

const setByEngine = "the engine sets it"

func slot(class *engine.Class, name string) *schema.Property { return class.Layout().Property(name) }

// arg returns an argument of a method call, or nil.
func arg(args []any, i int) any {
	if i < len(args) {
		return args[i]
	}
	return nil
}

// spawn makes an actor whose Go value is a T. It is an error if a hook destroys it at once.
func spawn[T engine.Instance](w *engine.World, spec engine.ActorSpec, prepare func(T)) (made T, err error) {
	a, err := w.SpawnDeferred(spec)
	if err != nil {
		return made, err
	}
	instance, _ := engine.As[T](a)
	if prepare != nil && a.IsValid() {
		prepare(instance)
	}
	if a.IsValid() {
		err = a.FinishSpawning()
	}
	if err == nil && !a.IsValid() {
		err = fmt.Errorf("%s was destroyed in the middle of its spawn", a.Name())
	}
	if err != nil {
		return made, err
	}
	return instance, nil
}

func classSetting(o *engine.Object, name string) *engine.Class {
	class, _ := o.Setting(name).(*engine.Class)
	return class
}
