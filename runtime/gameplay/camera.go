package gameplay

import (
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/internal/prediction"
	"github.com/gamehost/gamehost/runtime/schema"
)

// View is where a camera stands and how much it sees.
type View struct {
	geom.Transform
	// FieldOfView is in degrees.
	FieldOfView float64
}

func (v View) blend(to View, share float64) View {
	return View{
		geom.Transform{Location: v.Location.Lerp(to.Location, share), Rotation: v.Rotation.Lerp(to.Rotation, share)},
		v.FieldOfView + (to.FieldOfView-v.FieldOfView)*share,
	}
}

// PlayerCameraManager blends a stack of camera modes into a local player's view, which is its own
// Location, Rotation and FieldOfView. The wanted mode is the last one pushed, or else that of the
// viewed pawn's data; it fades in over its BlendTime, above those that came before.
type PlayerCameraManager struct {
	engine.Actor
	pushed []*engine.Class
	// stack has the bottom layer first.
	stack []cameraLayer
	// stayInMap and fillWindow are those of the modes, blended.
	stayInMap, fillWindow float64
}

type cameraLayer struct {
	mode   *engine.Object
	life   *engine.Handle
	weight float64
}

const maxCameraModes = 32

var modeLocation, modeRotation, modeFieldOfView, modeOffset, modeBlendTime, modeStayInMap, modeFillWindow, managerFieldOfView *schema.Property

func declareCamera() {
	fieldOfView := &schema.Type{Kind: schema.KindFloat, Default: schema.Float(90), Range: &schema.Range{Min: 1, Max: 179}}
	CameraModeClass = engine.MustClass(engine.ClassSpec{
		Name: "CameraMode", Parent: engine.ObjectClass,
		Properties: []schema.Property{
			{Name: "Location", Type: vectorType},
			{Name: "Rotation", Type: &schema.Type{Kind: schema.KindRotator}},
			{Name: "FieldOfView", Type: fieldOfView},
			{Name: "Offset", Type: vectorType},
			{Name: "BlendTime", Type: &schema.Type{Kind: schema.KindFloat, Default: schema.Float(0.25), Range: &schema.Range{Min: 0, Max: 3600}}},
			{Name: "StayInMap", Type: &schema.Type{Kind: schema.KindBool}},
			{Name: "FillWindow", Type: &schema.Type{Kind: schema.KindBool}},
		},
		Methods: map[string]engine.Method{
			"UpdateView": engine.Func(func(mode *engine.Object, args []any) (any, error) {
				target, ok := engine.As[*engine.Actor](arg(args, 0))
				if !ok {
					return nil, fmt.Errorf("UpdateView takes the viewed actor, got %s", engine.ValueOf(arg(args, 0)))
				}
				return nil, mode.Write(modeLocation, schema.Vector(target.Location().Add(mode.Read(modeOffset).Vector())))
			}),
		},
	})
	PlayerCameraManagerClass = engine.MustClass(engine.ClassSpec{
		Name: "PlayerCameraManager", Parent: engine.ActorClass, New: func() engine.Instance { return new(PlayerCameraManager) },
		Values:     engine.Values{"Hidden": true, "CollisionEnabled": false},
		Properties: []schema.Property{{Name: "FieldOfView", Type: fieldOfView, ReadOnly: "set it on a camera mode"}},
	})
	c := CameraModeClass
	modeLocation, modeRotation, modeFieldOfView = slot(c, "Location"), slot(c, "Rotation"), slot(c, "FieldOfView")
	modeOffset, modeBlendTime = slot(c, "Offset"), slot(c, "BlendTime")
	modeStayInMap, modeFillWindow = slot(c, "StayInMap"), slot(c, "FillWindow")
	managerFieldOfView = slot(PlayerCameraManagerClass, "FieldOfView")
}

// Push makes a mode the wanted one until it is popped.
func (m *PlayerCameraManager) Push(mode *engine.Class) error {
	if err := mode.Require(CameraModeClass); err != nil {
		return err
	}
	if m.Pop(mode); len(m.pushed) == maxCameraModes {
		return fmt.Errorf("a camera may have %d modes pushed", maxCameraModes)
	}
	m.pushed = append(m.pushed, mode)
	return nil
}

// Pop undoes Push. The mode need not be the last one pushed.
func (m *PlayerCameraManager) Pop(mode *engine.Class) {
	m.pushed = slices.DeleteFunc(m.pushed, func(other *engine.Class) bool { return other == mode })
}

// Mode returns the instance of the wanted mode, or nil before the first frame with something to view.
func (m *PlayerCameraManager) Mode() *engine.Object {
	if len(m.stack) == 0 {
		return nil
	}
	return m.stack[len(m.stack)-1].mode
}

// View returns the blended view.
func (m *PlayerCameraManager) View() View {
	return View{m.Transform(), m.Read(managerFieldOfView).Float()}
}

// Framing returns the StayInMap and the FillWindow of the modes, blended from 0 for false to 1 for true.
// A camera that has had nothing to view yet stands at the origin, which is a map's corner, so it stays in the map.
func (m *PlayerCameraManager) Framing() (stayInMap, fillWindow float64) {
	if len(m.stack) == 0 {
		return 1, 0
	}
	return m.stayInMap, m.fillWindow
}

func blendFlag(from float64, to schema.Value, share float64) float64 {
	if to.Bool() {
		return from + (1-from)*share
	}
	return from * (1 - share)
}

func (g *Game) runCameras(dt float64) {
	for _, pc := range g.LocalControllers() {
		if camera, target := pc.Camera(), pc.ViewTarget(); camera != nil && target != nil {
			putBack := prediction.Show(pc.World())
			camera.update(target, dt)
			putBack()
		}
	}
}

func (m *PlayerCameraManager) wantedMode(target *engine.Actor) *engine.Class {
	m.pushed = slices.DeleteFunc(m.pushed, (*engine.Class).IsRemoved)
	if len(m.pushed) > 0 {
		return m.pushed[len(m.pushed)-1]
	}
	if pawn, ok := engine.As[*Pawn](target); ok && pawn.data != nil && pawn.data.CameraMode != nil && !pawn.data.CameraMode.IsRemoved() {
		return pawn.data.CameraMode
	}
	return CameraModeClass
}

func (m *PlayerCameraManager) update(target *engine.Actor, dt float64) {
	if wanted := m.wantedMode(target); m.Mode() == nil || m.Mode().Class() != wanted {
		if len(m.stack) == maxCameraModes {
			m.dropBelow(1)
		}
		mode, life, err := m.Engine().NewObject(wanted, &m.Object, nil)
		if err != nil {
			m.Engine().Report(&m.Object, "CameraMode", err)
			return
		}
		m.stack = append(m.stack, cameraLayer{mode: mode.Base(), life: life})
		mode.Base().EndWithClass(func() { m.drop(mode.Base()) })
		mode.Base().Call("OnActivate")
	}
	top := &m.stack[len(m.stack)-1]
	if blendTime := top.mode.Read(modeBlendTime).Float(); len(m.stack) > 1 && top.weight*blendTime+dt < blendTime-1e-6 {
		top.weight += dt / blendTime
	} else {
		top.weight = 1
		m.dropBelow(len(m.stack) - 1)
	}
	var view View
	for i, layer := range m.stack {
		layer.mode.Call("UpdateView", target.Self(), dt)
		own := View{
			geom.Transform{Location: layer.mode.Read(modeLocation).Vector(), Rotation: layer.mode.Read(modeRotation).Rotator()},
			layer.mode.Read(modeFieldOfView).Float(),
		}
		share := 1.0
		if i == 0 {
			view = own
		} else {
			share = layer.weight * layer.weight * (3 - 2*layer.weight)
			view = view.blend(own, share)
		}
		m.stayInMap = blendFlag(m.stayInMap, layer.mode.Read(modeStayInMap), share)
		m.fillWindow = blendFlag(m.fillWindow, layer.mode.Read(modeFillWindow), share)
	}
	m.Store(engine.ActorLocation, view.Location)
	m.Store(engine.ActorRotation, view.Rotation)
	m.Store(managerFieldOfView, view.FieldOfView)
}

// drop takes a mode out of the stack at once, wherever it is.
func (m *PlayerCameraManager) drop(mode *engine.Object) {
	at := slices.IndexFunc(m.stack, func(layer cameraLayer) bool { return layer.mode == mode })
	life := m.stack[at].life
	m.stack = slices.Delete(m.stack, at, at+1)
	mode.Call("OnDeactivate")
	life.Cancel()
}

func (m *PlayerCameraManager) dropBelow(layers int) {
	for _, layer := range m.stack[:layers] {
		layer.mode.Call("OnDeactivate")
		layer.life.Cancel()
	}
	m.stack = slices.Delete(m.stack, 0, layers)
}
