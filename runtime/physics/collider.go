package physics

import (
	"github.com/gamehost/gamehost/internal/members"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics/internal/channels"
	"github.com/gamehost/gamehost/runtime/physics/internal/index"
	"github.com/gamehost/gamehost/runtime/physics/internal/solid"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Shape is a box if it has a Size, else an upright capsule if it has a Height, else a sphere. It is centred on its place.
type Shape struct {
	Radius float64
	// Height is from tip to tip.
	Height float64
	Size   geom.Vector
	// Yaw turns a box.
	Yaw float64
}

func (s Shape) at(center geom.Vector) solid.Solid {
	if s.Size != (geom.Vector{}) {
		return solid.Box(center, s.Size, s.Yaw)
	}
	return solid.Capsule(center, max(0, s.Radius), s.Height)
}

// Box is one piece of a collider that has many. It is relative to the collider.
type Box struct {
	Center, Size geom.Vector
	Yaw          float64
}

// Collider gives its actor a shape. A Go component that has many boxes embeds it, and calls SetBoxes.
type Collider struct {
	engine.Component
	// space is nil while the collider is not registered.
	space   *Space
	profile channels.Profile
	// whole is the only piece until SetBoxes is called.
	whole piece
	boxes []boxPiece
	// centred says that the collider stands exactly where its actor does, and needs no turning.
	centred bool
	onPawn  bool
	// carriesRiders follows Carries while the collider is registered.
	carriesRiders bool
	// mover is the movement component of its actor, if that has one.
	mover    mover
	inStale  members.Position
	contacts contacts
	// trail is nil unless queries can rewind the collider.
	trail *trail
}

// piece is one solid of a collider.
type piece struct {
	item     index.Item[*piece]
	collider *Collider
	solid    solid.Solid
	// number counts a collider's boxes from 1, and is 0 for a whole one.
	number int32
}

type boxPiece struct {
	piece
	box Box
	off bool
}

var colliderRadius, colliderHeight, colliderSize, colliderChannel, colliderResponse, colliderResponses, colliderCarries *schema.Property

func declareCollider() {
	response := &schema.Type{Kind: schema.KindEnum, Values: []string{channels.Block, channels.Overlap, channels.Ignore}}
	ColliderClass = engine.MustClass(engine.ClassSpec{
		Name: "Collider", Parent: engine.ComponentClass, New: func() engine.Instance { return new(Collider) },
		// Every machine builds a collider from its class. Only one that changes in play needs to replicate.
		Values: engine.Values{"Replicates": false},
		Properties: []schema.Property{
			{Name: "Radius", Type: amountType(defaultRadius), Replicate: schema.All},
			{Name: "Height", Type: amountType(0), Replicate: schema.All},
			{Name: "Size", Type: vectorType, Replicate: schema.All},
			{Name: "Channel", Type: nameType(channels.Default), Replicate: schema.All},
			{Name: "Response", Type: response, Replicate: schema.All},
			{Name: "Responses", Type: &schema.Type{Kind: schema.KindMap, Key: nameType(""), Of: response, MaxLength: channels.Max}, Replicate: schema.All},
			{Name: "LagCompensated", Type: boolType(false)},
			{Name: "Carries", Type: boolType(false), Replicate: schema.All},
		},
		Events: []string{beginOverlap, endOverlap},
		Always: map[string]engine.Method{
			"OnRegister": engine.Notify((*Collider).enter), "OnUnregister": engine.Notify((*Collider).leave),
		},
	})
	slot := ColliderClass.Layout().Property
	colliderRadius, colliderHeight, colliderSize = slot("Radius"), slot("Height"), slot("Size")
	colliderChannel, colliderResponse, colliderResponses = slot("Channel"), slot("Response"), slot("Responses")
	colliderCarries = slot("Carries")
}

const defaultRadius = 0.5

func (c *Collider) colliderPart() *Collider { return c }

func asCollider(c *engine.Component) *Collider {
	if part, ok := c.Self().(interface{ colliderPart() *Collider }); ok {
		return part.colliderPart()
	}
	return nil
}

func (c *Collider) enter() {
	if c.space != nil || !c.IsRegistered() {
		return
	}
	c.space = SpaceOf(c.World())
	c.onPawn = c.Owner().IsA(gameplay.PawnClass)
	c.whole.collider, c.whole.item.Value = c, &c.whole
	c.PropertyChanged(nil)
	pairUp(c.Owner())
}

func (c *Collider) leave() {
	s := c.space
	if s == nil || c.IsRegistered() {
		return
	}
	c.eachPiece(s.takeOut)
	s.stale.Remove(&c.inStale)
	s.keepTrail(c, false)
	c.setCarries(false)
	s.channels.Count(c.profile, -1)
	c.space, c.profile = nil, channels.Profile{}
	pairUp(c.Owner())
	s.endOverlaps(c)
}

// PropertyChanged is for the engine.
func (c *Collider) PropertyChanged(*schema.Property) {
	s := c.space
	if s == nil {
		return
	}
	c.eachPiece(s.takeOut)
	s.channels.Count(c.profile, -1)
	c.profile = c.readProfile()
	s.channels.Count(c.profile, +1)
	c.setCarries(c.Read(colliderCarries).Bool())
	c.whole.solid = c.shape().at(geom.Vector{})
	c.centred = c.boxes == nil && !c.whole.solid.IsBox() && c.AttachParent() == nil && c.Get("RelativeLocation").Vector() == geom.Vector{}
	s.keepTrail(c, c.boxes == nil && (c.onPawn || c.Get("LagCompensated").Bool()))
	c.PlacementChanged()
}

func (c *Collider) setCarries(carries bool) {
	if c.carriesRiders {
		c.space.carriers--
	}
	if carries {
		c.space.carriers++
	}
	c.carriesRiders = carries
}

func (c *Collider) shape() Shape {
	return Shape{Radius: c.Read(colliderRadius).Float(), Height: c.Read(colliderHeight).Float(), Size: c.Read(colliderSize).Vector()}
}

func (c *Collider) readProfile() channels.Profile {
	declare := func(name schema.Value) channels.Set {
		channel, err := c.space.channels.Declare(name.Text())
		if err != nil {
			c.Engine().Report(&c.Object, "Channel", err)
		}
		return channel
	}
	p := channels.Profile{Channel: declare(c.Read(colliderChannel))}
	p.Respond(channels.All, c.Read(colliderResponse).Text())
	responses := c.Read(colliderResponses).Collection()
	for i := range responses.Len() {
		p.Respond(declare(responses.KeyAt(i)), responses.At(i).Text())
	}
	return p
}

// PlacementChanged is for the engine.
func (c *Collider) PlacementChanged() {
	if s := c.space; s != nil {
		s.stale.Add(c, &c.inStale)
		s.noteMovement(c)
		s.recheckOverlaps(c)
	}
}

// place puts the collider's pieces in the index where they now stand.
func (c *Collider) place() {
	s := c.space
	switch {
	case !c.Owner().CollisionEnabled():
		c.eachPiece(s.takeOut)
	case c.boxes == nil:
		s.put(&c.whole, c.wholeSolid())
	default:
		t := c.Transform()
		for i := range c.boxes {
			c.placeBox(&c.boxes[i], t)
		}
	}
}

func (c *Collider) wholeSolid() solid.Solid {
	if c.centred {
		placed := c.whole.solid
		placed.Center = c.Owner().Location()
		return placed
	}
	t, shape := c.Transform(), c.shape()
	shape.Yaw = t.Rotation.Yaw
	return shape.at(t.Location)
}

// solidFor is wholeSolid for an actor that stood somewhere else.
func (c *Collider) solidFor(actor geom.Transform) solid.Solid {
	if c.centred {
		placed := c.whole.solid
		placed.Center = actor.Location
		return placed
	}
	t, shape := actor.Apply(c.Owner().Transform().Relative(c.Transform())), c.shape()
	shape.Yaw = t.Rotation.Yaw
	return shape.at(t.Location)
}

func (c *Collider) placeBox(b *boxPiece, t geom.Transform) {
	if b.off {
		c.space.takeOut(&b.piece)
		return
	}
	c.space.put(&b.piece, solid.Box(t.Location.Add(t.Rotation.Rotate(b.box.Center)), b.box.Size, t.Rotation.Yaw+b.box.Yaw))
}

func (s *Space) put(p *piece, where solid.Solid) {
	if p.item.IsPlaced() && p.solid == where {
		return
	}
	s.obstacleChanged(p)
	p.solid = where
	s.index.Place(&p.item, where.Bounds())
	s.obstacleChanged(p)
}

func (s *Space) takeOut(p *piece) {
	s.obstacleChanged(p)
	s.index.Remove(&p.item)
}

// eachPiece visits the pieces that are in the index.
func (c *Collider) eachPiece(visit func(*piece)) {
	if c.whole.item.IsPlaced() {
		visit(&c.whole)
	}
	for i := range c.boxes {
		if p := &c.boxes[i].piece; p.item.IsPlaced() {
			visit(p)
		}
	}
}

// SetBoxes makes the collider these boxes, all enabled, in place of its one shape. With none it is empty.
// It may be called at any time, and acts on this machine only.
func (c *Collider) SetBoxes(boxes []Box) {
	if c.space != nil {
		c.eachPiece(c.space.takeOut)
	}
	c.boxes = make([]boxPiece, len(boxes))
	for i, box := range boxes {
		b := &c.boxes[i]
		b.box, b.collider, b.number, b.item.Value = box, c, int32(i+1), &b.piece
	}
	c.PropertyChanged(nil)
	pairUp(c.Owner())
}

// SetBox moves or resizes the box at a position of the slice that SetBoxes took.
func (c *Collider) SetBox(i int, box Box) {
	c.boxes[i].box = box
	c.boxChanged(&c.boxes[i])
}

// SetBoxEnabled switches the box at a position of the slice that SetBoxes took.
func (c *Collider) SetBoxEnabled(i int, enabled bool) {
	if b := &c.boxes[i]; b.off == enabled {
		b.off = !enabled
		c.boxChanged(b)
	}
}

func (c *Collider) boxChanged(b *boxPiece) {
	if c.space != nil && c.inStale == 0 && c.Owner().CollisionEnabled() {
		c.placeBox(b, c.Transform())
		c.space.recheckOverlaps(c)
	}
}
