package api

import (
	"github.com/gamehost/gamehost/runtime/destruction"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/scripting/internal/bind"
)

func init() {
	register(180, "Destruction", "", func(t *bind.Topic) {
		collection := bind.Class[*destruction.Collection](t, destruction.GeometryCollectionClass,
			"An actor that is one solid box until it breaks into pieces. Its collider is the component `Body`.")
		declareCollectionState(collection)
		declareFields(t, collection)
		declareCaches(collection)
	})
}

func declareCollectionState(collection *bind.Base[*destruction.Collection]) {
	collection.Property("Size", "Its whole extent, centred on its `Location`.")
	collection.Property("Fracture", "Shards around random points, or a grid of bricks.")
	collection.Property("Pieces", "How many pieces it has. A grid takes as many as fit evenly.")
	collection.Property("Seed", "Chooses the shards.")
	collection.Property("DamageThresholds", "The strain that breaks a cluster off, for each level from the largest down to single pieces.")
	collection.Property("StrainPropagation", "The share of a broken cluster's excess strain that goes on to its neighbours.")
	collection.Property("Anchor", "Which pieces are supports. What is not connected to one falls.")
	collection.Property("FallDistance", "How far below the box the ground is.")
	collection.Property("DebrisLifeSpan", "The seconds from coming loose until a piece is cleared; 0 is for ever.")
	collection.Property("DebrisCollides", "Whether a loose piece blocks once it rests.")
	collection.Property("Color", "As a `Visual`'s; brown if it is empty.")
	collection.Property("Sprite", "An image under `assets/` to draw in place of the colour. It repeats about once a metre, and each piece keeps its part of it.")
	collection.Property("BrokenState", "What replicates of the damage. Ask `GetPieces` for its meaning.")

	location := bind.Slot{Name: "Location", Type: "Vector", Doc: "Its centre."}
	volume := bind.Slot{Name: "Volume", Type: "number", Doc: "In cubic metres."}
	chunk := resultTable("BrokenChunk", location, volume, bind.Slot{Name: "Pieces", Type: "integer", Doc: "How many it has."})
	collection.Event("OnBreak", "On every machine, for each chunk that comes loose or splits off.", chunk.Named("chunk"))
	collection.Event("OnCollapsed", "On every machine, when the last standing piece has come loose.")
	collection.Event("OnSettled", "On every machine, when its pieces have stopped moving.")

	collection.Method("GetIntegrity", "Returns the share of its volume that stands, from 1 down to 0.", bind.Fn0(bind.Number, (*destruction.Collection).Integrity))
	piece := resultTable("CollectionPiece", bind.Slot{Name: "State", Type: `"Standing"|"Moving"|"Resting"|"Cleared"`}, location, volume,
		bind.Slot{Name: "Outline", Type: "Vector[]", Doc: "Its corners when seen from above."})
	collection.Method("GetPieces", "Describes its pieces as they are now, in the same order on every machine.", bind.Fn0(bind.List(piece), describePieces))
	collection.Method("Repair", "On the server, makes it whole and free of strain.", bind.Try0((*destruction.Collection).Repair))
}

func describePieces(c *destruction.Collection) (described []any) {
	for _, piece := range c.Pieces() {
		outline := make([]any, len(piece.Outline))
		for i, corner := range piece.Outline {
			outline[i] = corner
		}
		described = append(described, map[string]any{"State": piece.State, "Location": piece.Location, "Volume": piece.Volume, "Outline": outline})
	}
	return described
}

func declareFields(t *bind.Topic, collection *bind.Base[*destruction.Collection]) {
	type field = destruction.Field
	declare := func(kind destruction.FieldKind, name, doc string, parts ...bind.Part[field]) *bind.Entry {
		table := bind.Struct(name, append([]bind.Part[field]{
			bind.Required("Location", bind.Vector, "Its centre. With no `Radius` or `Size` it is a point.", func(f *field) *geom.Vector { return &f.Location }),
			bind.Field("Radius", bind.Number, "Makes it a sphere.", func(f *field) *float64 { return &f.Radius }),
			bind.Field("Size", bind.Vector, "Makes it a box, along the collection's axes.", func(f *field) *geom.Vector { return &f.Size }),
		}, parts...)...)
		given := bind.Convert(table, func(_ bind.Call, f field) (field, error) {
			f.Kind = kind
			return f, nil
		}).Named("field")
		collection.Method("Apply"+name, "On the server, "+doc+".", bind.Try1(given, (*destruction.Collection).ApplyField))
		return worldKind.In(t, "").Method("Apply"+name, "In every GeometryCollection that is not a proxy, "+doc+".",
			bind.Try1[*engine.World](given, destruction.ApplyField))
	}
	magnitude := func(doc string) bind.Part[field] {
		return bind.Required("Magnitude", bind.Number, doc, func(f *field) *float64 { return &f.Magnitude })
	}
	falloff := bind.Field("Falloff", bind.Number, "The share of the magnitude that is lost at a sphere's edge.", func(f *field) *float64 { return &f.Falloff })

	declare(destruction.Strain, "StrainField", "strains the pieces that reach into a field", magnitude("The strain that it adds."), falloff).
		Example(`World:ApplyStrainField{ Location = hit.ImpactPoint, Magnitude = 25 }`)
	declare(destruction.Force, "ForceField", "throws the loose pieces that reach into a field", magnitude("In metres a second."), falloff,
		bind.Field("Direction", bind.Vector, "With none, away from the centre.", func(f *field) *geom.Vector { return &f.Direction })).
		Example(`World:ApplyForceField{ Location = self.Location, Radius = 3, Magnitude = 8 }`)
	declare(destruction.Anchor, "AnchorField", "makes supports of the pieces that reach into a field",
		bind.Field("Unbreakable", bind.Bool, "Keeps them from ever coming loose.", func(f *field) *bool { return &f.Unbreakable }))
}

func declareCaches(collection *bind.Base[*destruction.Collection]) {
	collection.Method("StartRecording", "On the server, begins a cache.", bind.Try0((*destruction.Collection).StartRecording))
	collection.Method("StopRecording", "Returns the cache of what has happened since `StartRecording`, as text that may be kept.",
		bind.TryFn0(bind.String, (*destruction.Collection).StopRecording))
	collection.Method("PlayCache", "On the server, puts it as it was when a recording began, and plays that again. It must be fractured as the recorded one was.",
		bind.Try2(bind.String.Named("cache"), bind.Number.Or(1).Named("rate"), (*destruction.Collection).PlayCache)).
		Example(`other:PlayCache(tower:StopRecording())`)
	collection.Method("StopCache", "Stops a cache, and leaves the pieces as they are.", bind.Do0((*destruction.Collection).StopCache))
	collection.Method("IsPlayingCache", "Tells whether a cache has more to play.", bind.Fn0(bind.Bool, (*destruction.Collection).IsPlayingCache))
}
