package level

import (
	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics"
	"github.com/gamehost/gamehost/runtime/schema"
)

// WallClass is a box that blocks and can be seen. It does not replicate: each machine builds its own.
var WallClass *engine.Class

// Classes returns the classes of this package that a game may name or extend.
func Classes() []*engine.Class { return []*engine.Class{WallClass} }

var wallSize, wallColor *schema.Property

func init() {
	fit := engine.Notify(fitWall)
	color := *display.VisualClass.Layout().Property("Color").Type
	color.Default = schema.String("gray")
	WallClass = engine.MustClass(engine.ClassSpec{
		Name: "Wall", Parent: engine.ActorClass, Values: engine.Values{"Replicates": false, "Tags": []string{"Wall"}},
		Properties: []schema.Property{
			{Name: "Size", Type: &schema.Type{Kind: schema.KindVector, Default: schema.Vector(geom.Vector{X: 1, Y: 1, Z: defaultWallHeight})}, Replicate: schema.All},
			{Name: "Color", Type: &color, Replicate: schema.All},
		},
		Components: []engine.ComponentSpec{{Name: "Body", Class: physics.ColliderClass}, {Name: "Visual", Class: display.VisualClass}},
		Always:     map[string]engine.Method{"OnConstruction": fit, "OnReload": fit, "OnChanged_Size": fit, "OnChanged_Color": fit},
	})
	wallSize, wallColor = WallClass.Layout().Property("Size"), WallClass.Layout().Property("Color")
}

// fitWall allows for a subclass that has put other components under these names.
func fitWall(a *engine.Actor) {
	for _, name := range []string{"Body", "Visual"} {
		c := a.Component(name)
		if c == nil {
			continue
		}
		for _, from := range []*schema.Property{wallSize, wallColor} {
			if to := c.Layout().Property(from.Name); to != nil {
				c.Store(to, a.Read(from))
			}
		}
	}
}
