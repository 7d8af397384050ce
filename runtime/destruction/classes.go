// Package destruction is boxes that break, after Unreal's Chaos: a geometry collection is fractured
// into clusters of pieces, fields strain and push them, and what loses its support falls.
//
// There are no rigid bodies. The server decides at once where a loose piece will come to rest, and
// only that replicates; where a piece is on its way there is worked out when someone asks.
// So a collection never ticks.
package destruction

import (
	"math"

	"github.com/gamehost/gamehost/runtime/destruction/internal/fracture"
	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics"
	"github.com/gamehost/gamehost/runtime/schema"
)

// GeometryCollectionClass is the class of a Collection. Its methods refer to it, so it is declared in init.
var GeometryCollectionClass *engine.Class

// Classes returns the classes of this package that a game may name or extend.
func Classes() []*engine.Class { return []*engine.Class{GeometryCollectionClass} }

const (
	breakEvent     = "OnBreak"
	collapsedEvent = "OnCollapsed"
	settledEvent   = "OnSettled"
	bodyName       = "Body"
)

// The properties are read by slot, so that a game may declare others of the same names.
var (
	sizeSlot, fractureSlot, piecesSlot, seedSlot, thresholdsSlot, colorSlot      *schema.Property
	anchorSlot, propagationSlot, fallSlot, lifeSpanSlot, collidesSlot, stateSlot *schema.Property
	spriteSlot                                                                   *schema.Property
)

func number(kind schema.Kind, initial, low, high float64) *schema.Type {
	return &schema.Type{Kind: kind, Default: schema.Float(initial), Range: &schema.Range{Min: low, Max: high}}
}

func choice(values ...string) *schema.Type {
	return &schema.Type{Kind: schema.KindEnum, Values: values}
}

func init() {
	refresh := engine.Notify((*Collection).refresh)
	always := map[string]engine.Method{
		"Construct":      engine.Notify(func(c *Collection) { c.collectionState = collectionState{} }),
		"OnConstruction": refresh, "PostNetInit": refresh, "OnReload": refresh,
		"OnRep_BrokenState": refresh,
	}
	for _, name := range []string{"Size", "Fracture", "Pieces", "Seed", "DamageThresholds", "DebrisCollides"} {
		always["OnChanged_"+name] = refresh
	}
	GeometryCollectionClass = engine.MustClass(engine.ClassSpec{
		Name: "GeometryCollection", Parent: engine.ActorClass, New: func() engine.Instance { return new(Collection) },
		Properties: []schema.Property{
			{Name: "Size", Type: &schema.Type{Kind: schema.KindVector, Default: schema.Vector(geom.Vector{X: 2, Y: 2, Z: 2})}, Replicate: schema.All},
			{Name: "Fracture", Type: choice("Voronoi", "Uniform"), Replicate: schema.All},
			{Name: "Pieces", Type: number(schema.KindInt, 16, 1, fracture.MaxPieces), Replicate: schema.All},
			{Name: "Seed", Type: &schema.Type{Kind: schema.KindInt}, Replicate: schema.All},
			{Name: "DamageThresholds", Replicate: schema.All, Type: &schema.Type{
				Kind: schema.KindList, Of: number(schema.KindFloat, 0, 0, math.Inf(1)), MaxLength: fracture.MaxLevels,
				Default: schema.List(schema.Float(defaultThreshold)),
			}},
			{Name: "Color", Type: display.VisualClass.Layout().Property("Color").Type, Replicate: schema.All},
			{Name: "Sprite", Type: display.VisualClass.Layout().Property("Sprite").Type, Replicate: schema.All},
			{Name: "Anchor", Type: choice("Bottom", "Top", "Ends", "None")},
			{Name: "StrainPropagation", Type: number(schema.KindFloat, 0, 0, 1)},
			{Name: "FallDistance", Type: number(schema.KindFloat, 0, 0, 100)},
			{Name: "DebrisLifeSpan", Type: number(schema.KindFloat, 5, 0, math.Inf(1))},
			{Name: "DebrisCollides", Type: &schema.Type{Kind: schema.KindBool}, Replicate: schema.All},
			{Name: "BrokenState", Replicate: schema.All, ReadOnly: "apply a field, or call Repair", Type: &schema.Type{
				Kind: schema.KindMap, Key: &schema.Type{Kind: schema.KindInt}, Of: &schema.Type{Kind: schema.KindInt}, MaxLength: fracture.MaxPieces,
			}},
		},
		Events:     []string{breakEvent, collapsedEvent, settledEvent},
		Components: []engine.ComponentSpec{{Name: bodyName, Class: physics.ColliderClass}},
		Always:     always,
	})
	slot := GeometryCollectionClass.Layout().Property
	sizeSlot, fractureSlot, piecesSlot, seedSlot = slot("Size"), slot("Fracture"), slot("Pieces"), slot("Seed")
	thresholdsSlot, colorSlot, anchorSlot, propagationSlot = slot("DamageThresholds"), slot("Color"), slot("Anchor"), slot("StrainPropagation")
	fallSlot, lifeSpanSlot, collidesSlot, stateSlot = slot("FallDistance"), slot("DebrisLifeSpan"), slot("DebrisCollides"), slot("BrokenState")
	spriteSlot = slot("Sprite")
}
