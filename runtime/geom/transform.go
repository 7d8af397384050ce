package geom

// Transform is a place and an orientation.
type Transform struct {
	Location Vector
	Rotation Rotator
}

// Apply returns the world transform of something that stands at relative in t's space.
func (t Transform) Apply(relative Transform) Transform {
	world := Transform{Location: t.Location.Add(t.Rotation.Rotate(relative.Location)), Rotation: relative.Rotation}
	if t.Rotation.isLevel() {
		world.Rotation.Yaw = wrap(t.Rotation.Yaw + relative.Rotation.Yaw)
		return world
	}
	x, y, _ := relative.Rotation.axes()
	world.Rotation = fromAxes(t.Rotation.Rotate(x), t.Rotation.Rotate(y))
	return world
}

// Relative undoes Apply: it returns where world stands in t's space.
func (t Transform) Relative(world Transform) Transform {
	relative := Transform{Location: t.Rotation.Unrotate(world.Location.Sub(t.Location)), Rotation: world.Rotation}
	if t.Rotation.isLevel() {
		relative.Rotation.Yaw = wrap(world.Rotation.Yaw - t.Rotation.Yaw)
		return relative
	}
	x, y, _ := world.Rotation.axes()
	relative.Rotation = fromAxes(t.Rotation.Unrotate(x), t.Rotation.Unrotate(y))
	return relative
}
