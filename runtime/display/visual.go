package display

import (
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

var (
	unitSize     = geom.Vector{X: 1, Y: 1, Z: 1}
	offType      = &schema.Type{Kind: schema.KindBool}
	playRateType = &schema.Type{Kind: schema.KindFloat, Default: schema.Float(1), Range: &schema.Range{Min: 0.01, Max: 100}, Precision: 0.01}
)

// VisualClass is the component that gives an actor a look. An actor may have several.
var VisualClass = engine.MustClass(engine.ClassSpec{
	Name: "Visual", Parent: engine.ComponentClass, FollowsActor: true, New: func() engine.Instance { return new(visual) },
	Always: map[string]engine.Method{"OnRegister": engine.Notify(startClock)},
	Properties: []schema.Property{
		{Name: "Shape", Type: &schema.Type{Kind: schema.KindEnum, Values: []string{"Box", "Circle", "Ring", "Triangle", "None"}}, Replicate: schema.All},
		{Name: "Size", Type: &schema.Type{Kind: schema.KindVector, Default: schema.Vector(unitSize), Precision: 0.01}, Replicate: schema.All},
		{Name: "Color", Type: colorType, Replicate: schema.All},
		{Name: "Opacity", Type: &schema.Type{Kind: schema.KindFloat, Default: schema.Float(1), Range: &schema.Range{Max: 1}, Precision: 0.01}, Replicate: schema.All},
		{Name: "Sprite", Type: assetType(schema.SpriteAsset), Replicate: schema.All},
		{Name: "Label", Type: textType(256), Replicate: schema.All},
		{Name: "Layer", Type: intType, Replicate: schema.All},
		{Name: "Visible", Type: onType, Replicate: schema.All},
		{Name: "Upright", Type: offType, Replicate: schema.All},
		{Name: "SortByY", Type: offType, Replicate: schema.All},

		{Name: "Sheet", Type: sheetType, Replicate: schema.All},
		{Name: "Animation", Type: textType(256), Replicate: schema.All},
		{Name: "AnimationStart", Type: &schema.Type{Kind: schema.KindFloat, Precision: 0.001}, Replicate: schema.All, ReadOnly: "call PlayAnimation"},
		{Name: "PlayRate", Type: playRateType, Replicate: schema.All},
		{Name: "Loop", Type: onType, Replicate: schema.All},
		{Name: "Frame", Type: &schema.Type{Kind: schema.KindInt, Range: &schema.Range{Max: 65535}}, Replicate: schema.All},
		{Name: "FlipX", Type: offType, Replicate: schema.All},
		{Name: "FlipY", Type: offType, Replicate: schema.All},
		{Name: "Tint", Type: tintType, Replicate: schema.All},
		{Name: "Fit", Type: &schema.Type{Kind: schema.KindEnum, Values: []string{"Contain", "Stretch", "Tile"}}, Replicate: schema.All},
		{Name: "Filter", Type: &schema.Type{Kind: schema.KindEnum, Values: []string{"Auto", "Crisp", "Smooth"}}, Replicate: schema.All},
	},
})

var (
	visualShape, visualSize, visualColor, visualOpacity, visualSprite, visualLabel              *schema.Property
	visualLayer, visualVisible, visualUpright, visualSortByY                                    *schema.Property
	visualSheet, visualAnimation, visualAnimationStart, visualPlayRate, visualLoop, visualFrame *schema.Property
	visualFlipX, visualFlipY, visualTint, visualFit, visualFilter                               *schema.Property
)

// The class's own methods read these, so they cannot be given their values where they are declared.
func init() {
	c := VisualClass
	visualShape, visualSize, visualColor = slot(c, "Shape"), slot(c, "Size"), slot(c, "Color")
	visualOpacity, visualSprite, visualLabel = slot(c, "Opacity"), slot(c, "Sprite"), slot(c, "Label")
	visualLayer, visualVisible, visualUpright = slot(c, "Layer"), slot(c, "Visible"), slot(c, "Upright")
	visualSortByY, visualSheet, visualAnimation = slot(c, "SortByY"), slot(c, "Sheet"), slot(c, "Animation")
	visualAnimationStart, visualPlayRate, visualLoop = slot(c, "AnimationStart"), slot(c, "PlayRate"), slot(c, "Loop")
	visualFrame, visualFlipX, visualFlipY = slot(c, "Frame"), slot(c, "FlipX"), slot(c, "FlipY")
	visualTint, visualFit, visualFilter = slot(c, "Tint"), slot(c, "Fit"), slot(c, "Filter")
}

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
	// Sprite names an image under assets/, which is drawn in place of the shape.
	Sprite string `json:",omitempty"`
	SpriteView
	Label string `json:",omitempty"`
	// Layer orders the drawing: a higher one covers a lower one.
	Layer int
	// SortByY draws it over the layer's other visuals, and over those with SortByY whose actors have a lower Y.
	SortByY bool `json:",omitempty"`
	// Upright says that Location and Yaw leave out the actor's rotation. In 3D such a sprite would face the camera.
	Upright bool `json:",omitempty"`
	// InMapArt marks a wall that the map's art shows already. A viewport that draws the art leaves it out.
	InMapArt bool `json:",omitempty"`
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
		view := viewOf(c)
		view.InMapArt = c.IsDefault() && isInMapArt(a)
		views = append(views, view)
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

func viewOf(c *engine.Component) VisualView {
	view := VisualView{
		Shape: c.Read(visualShape).Text(), Size: c.Read(visualSize).Vector(),
		Color: hexColor(c.Read(visualColor)), Opacity: c.Read(visualOpacity).Float(),
		Sprite: c.Read(visualSprite).Text(), Label: c.Read(visualLabel).Text(),
		Layer: c.Read(visualLayer).Int(), SortByY: c.Read(visualSortByY).Bool(), Upright: c.Read(visualUpright).Bool(),
	}
	place := c.Transform()
	if view.Upright {
		place = uprightPlace(c)
	}
	view.Location, view.Yaw = place.Location, place.Rotation.Yaw
	if view.Sprite != "" {
		view.SpriteView = spriteOf(c)
	}
	return view
}

var relativeLocation, relativeRotation = slot(engine.ComponentClass, "RelativeLocation"), slot(engine.ComponentClass, "RelativeRotation")

// uprightPlace returns where a component would be if its actor were not turned.
func uprightPlace(c *engine.Component) geom.Transform {
	var place geom.Transform
	// The count of steps holds even against a server that attaches components in a circle.
	for part, steps := c, 0; part != nil && steps < engine.MaxComponents; part, steps = part.AttachParent(), steps+1 {
		relative := geom.Transform{Location: part.Read(relativeLocation).Vector(), Rotation: part.Read(relativeRotation).Rotator()}
		place = relative.Apply(place)
	}
	place.Location = place.Location.Add(c.Owner().Location())
	return place
}
