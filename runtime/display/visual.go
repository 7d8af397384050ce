package display

import (
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

var unitSize = geom.Vector{X: 1, Y: 1, Z: 1}

// VisualClass is the component that gives an actor a look. An actor may have several.
var VisualClass = engine.MustClass(engine.ClassSpec{
	Name: "Visual", Parent: engine.ComponentClass, FollowsActor: true,
	Properties: []schema.Property{
		{Name: "Shape", Type: &schema.Type{Kind: schema.KindEnum, Values: []string{"Box", "Circle", "Ring", "Triangle", "None"}}, Replicate: schema.All},
		{Name: "Size", Type: &schema.Type{Kind: schema.KindVector, Default: schema.Vector(unitSize), Precision: 0.01}, Replicate: schema.All},
		{Name: "Color", Type: colorType, Replicate: schema.All},
		{Name: "Opacity", Type: &schema.Type{Kind: schema.KindFloat, Default: schema.Float(1), Range: &schema.Range{Max: 1}, Precision: 0.01}, Replicate: schema.All},
		{Name: "Sprite", Type: assetType(schema.SpriteAsset), Replicate: schema.All},
		{Name: "Label", Type: textType(256), Replicate: schema.All},
		{Name: "Layer", Type: intType, Replicate: schema.All},
		{Name: "Visible", Type: onType, Replicate: schema.All},
	},
})

var (
	visualShape, visualSize    = slot(VisualClass, "Shape"), slot(VisualClass, "Size")
	visualColor, visualOpacity = slot(VisualClass, "Color"), slot(VisualClass, "Opacity")
	visualSprite, visualLabel  = slot(VisualClass, "Sprite"), slot(VisualClass, "Label")
	visualLayer, visualVisible = slot(VisualClass, "Layer"), slot(VisualClass, "Visible")
)

// VisualView is one thing to draw, placed in the world.
type VisualView struct {
	// Shape is Box, Circle, Ring, Triangle (pointing along X), Polygon or None.
	Shape    string
	Location geom.Vector
	Yaw      float64
	// Size is the whole extent in metres, before the turn by Yaw.
	Size geom.Vector
	// Points are the corners of a Polygon, in the world.
	Points []geom.Vector `json:",omitempty"`
	// Color is "#rrggbb", or empty to leave it to the viewport, which goes by the actor's team.
	Color   string `json:",omitempty"`
	Opacity float64
	Sprite  string `json:",omitempty"`
	Label   string `json:",omitempty"`
	// Layer orders the drawing: a higher one covers a lower one.
	Layer int
}

// Drawer is implemented by a Go actor that has more to show than its Visuals.
type Drawer interface{ Draw() []VisualView }

// VisualsOf returns what there is to draw of an actor, whoever looks.
// A pawn with no Visual at all is a circle under its player's name.
func VisualsOf(a *engine.Actor) []VisualView {
	if a.Hidden() {
		return nil
	}
	var views []VisualView
	if drawer, ok := a.Self().(Drawer); ok {
		views = drawer.Draw()
	}
	for _, c := range a.Components() {
		if !c.IsA(VisualClass) || !c.IsRegistered() || !c.Read(visualVisible).Bool() {
			continue
		}
		place := c.Transform()
		views = append(views, VisualView{
			Shape: c.Read(visualShape).Text(), Location: place.Location, Yaw: place.Rotation.Yaw,
			Size: c.Read(visualSize).Vector(), Color: hexColor(c.Read(visualColor)), Opacity: c.Read(visualOpacity).Float(),
			Sprite: c.Read(visualSprite).Text(), Label: c.Read(visualLabel).Text(), Layer: c.Read(visualLayer).Int(),
		})
	}
	if !a.IsA(gameplay.PawnClass) || a.ComponentOfClass(VisualClass) != nil {
		return views
	}
	plain := VisualView{Shape: "Circle", Location: a.Location(), Yaw: a.Rotation().Yaw, Size: unitSize, Opacity: 1}
	if pawn, _ := engine.As[*gameplay.Pawn](a); pawn.PlayerState() != nil {
		plain.Label = pawn.PlayerState().PlayerName()
	}
	return []VisualView{plain}
}
