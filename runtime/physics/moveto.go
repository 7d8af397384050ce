package physics

import (
	"errors"
	"fmt"
	"math"

	"github.com/gamehost/gamehost/internal/members"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics/internal/channels"
	"github.com/gamehost/gamehost/runtime/physics/internal/nav"
	"github.com/gamehost/gamehost/runtime/physics/internal/paths"
	"github.com/gamehost/gamehost/runtime/physics/internal/solid"
	"github.com/gamehost/gamehost/runtime/physics/internal/vectors"
	"github.com/gamehost/gamehost/runtime/schema"
)

// The results that OnMoveCompleted gives.
const (
	arrived = "Arrived"
	blocked = "Blocked"
	stopped = "Stopped"
	lost    = "Lost"

	moveCompleted = "OnMoveCompleted"
)

const (
	defaultAcceptance = 0.25
	// A walker that has got no nearer to where it is heading in this many seconds is blocked.
	patience = 3
)

// Goal is where MoveTo sends a pawn.
type Goal struct {
	// Actor, unless nil, is followed as it moves. Otherwise the goal is Location, whose height does not count.
	Actor    *engine.Actor
	Location geom.Vector
	// AcceptanceRadius is how near is near enough: for an actor, between the two bodies. Zero is 0.25 m.
	AcceptanceRadius float64
	// Follow goes on after arriving and while there is no way, until StopMovement.
	Follow bool
}

// moveToRequest is a MoveTo under way.
type moveToRequest struct {
	Goal
	target     schema.Value
	space      *Space
	controller *gameplay.Controller
	character  *CharacterMovement
	pawn       schema.Value
	handle     *engine.Handle
	inList     members.Position

	terrain *paths.Terrain
	// way is what is left of turns. When it is empty the walker heads straight for the goal, unless it has no route.
	turns, way []nav.Node
	hasRoute   bool
	// planAt is when to think again, and routedAt when it last had a way or was given the goal.
	planAt, routedAt float64
	// lastPlace is where it was at movedAt, and has not got far from since.
	lastPlace geom.Vector
	movedAt   float64
}

// MoveTo walks a controller's pawn to a goal, around obstacles, and then calls the controller's OnMoveCompleted.
// It replaces the controller's last goal, which reports nothing.
func MoveTo(controller *gameplay.Controller, goal Goal) error {
	pawn := controller.Pawn()
	if pawn == nil {
		return fmt.Errorf("%s has no pawn to move; call Possess first", controller.Name())
	}
	character, found := engine.As[*CharacterMovement](pawn.ComponentOfClass(CharacterMovementClass))
	if !found {
		return fmt.Errorf("%s cannot walk: give %s a CharacterMovement component", pawn.Name(), pawn.Class().Name())
	}
	if !goal.Location.IsFinite() || !(goal.AcceptanceRadius >= 0) {
		return errors.New("a goal needs a finite place, and an AcceptanceRadius that is not negative")
	}
	if goal.AcceptanceRadius == 0 {
		goal.AcceptanceRadius = defaultAcceptance
	}
	s := SpaceOf(controller.World())
	e := s.moveTos[controller]
	if e == nil {
		if controller.IsEnding() {
			return nil
		}
		e = &moveToRequest{space: s, controller: controller}
		s.moveTos[controller] = e
		s.walking.Add(e, &e.inList)
		e.handle = controller.Own(func() {
			delete(s.moveTos, controller)
			s.walking.Remove(&e.inList)
		})
	}
	// A script that asks for the same in every frame must not have it planned in every frame.
	if e.character != character || e.Actor != goal.Actor || nav.NodeAt(e.Location) != nav.NodeAt(goal.Location) {
		now := s.world.Time()
		e.planAt, e.routedAt, e.movedAt, e.lastPlace = now, now, now, pawn.Location()
	}
	e.Goal, e.target, e.character, e.pawn = goal, engine.ValueOf(goal.Actor), character, engine.ValueOf(pawn)
	return nil
}

// StopMovement ends a controller's MoveTo, if one is under way, with the result "Stopped".
func StopMovement(controller *gameplay.Controller) {
	if e := SpaceOf(controller.World()).moveTos[controller]; e != nil {
		e.finish(stopped)
	}
}

// IsMoving reports whether a controller's MoveTo is under way.
func IsMoving(controller *gameplay.Controller) bool {
	return SpaceOf(controller.World()).moveTos[controller] != nil
}

func (e *moveToRequest) finish(result string) {
	e.handle.Cancel()
	signal(&e.controller.Object, moveCompleted, result)
}

func (e *moveToRequest) run(dt float64) {
	c, now := e.character, e.space.world.Time()
	switch {
	case e.pawn.IsNil() || !c.IsValid() || c.Owner().Owner() != &e.controller.Actor:
		e.finish(stopped)
		return
	case e.Actor != nil && e.target.IsNil():
		e.finish(lost)
		return
	}
	here, goal := c.Owner().Location(), e.Location
	if e.Actor != nil {
		goal = e.Actor.Location()
	}
	left := e.distanceLeft(here, goal)
	if left <= e.AcceptanceRadius || c.params.Speed == 0 || here.Distance(e.lastPlace) > min(nav.Spacing, c.params.Speed) {
		e.lastPlace, e.movedAt = here, now
	}
	switch {
	case left <= e.AcceptanceRadius:
		if !e.Follow {
			e.finish(arrived)
		}
	case now >= e.planAt && !e.plan(here, goal) && !e.Follow, now-e.movedAt > patience && !e.Follow:
		e.finish(blocked)
	case e.hasRoute:
		e.steer(here, goal, left, dt)
	}
}

// distanceLeft is level. For an actor it is between the bodies, where they have them.
func (e *moveToRequest) distanceLeft(here, goal geom.Vector) float64 {
	left := vectors.Flat(goal.Sub(here)).Length()
	if e.Actor == nil {
		return left
	}
	mine := solid.Solid{Center: here}
	if e.character.body != nil {
		mine = e.character.body.wholeSolid()
	}
	mine.Half.Z = maxMagnitude
	for _, part := range e.Actor.Components() {
		if c := asCollider(part); c != nil && c.profile.Blocks != 0 {
			c.eachPiece(func(p *piece) {
				gap, _ := solid.Gap(&mine, &p.solid)
				left = min(left, gap)
			})
		}
	}
	return left
}

// plan finds the way, or makes headway with it. It reports false when there is none.
func (e *moveToRequest) plan(here, goal geom.Vector) bool {
	s, c, now := e.space, e.character, e.space.world.Time()
	s.settle()
	body, p := solid.Solid{Center: here}, channels.Profile{Channel: s.channels.Find(channels.Default), Blocks: channels.All}
	if c.body != nil {
		body, p = c.body.wholeSolid(), c.body.profile
	}
	t := s.planner.TerrainFor(body, c.params.StepHeight, p)
	// The serial spreads a crowd that was sent off together over the frames.
	e.terrain, e.planAt = t, now+paths.ReplanInterval*(0.75+float64(e.controller.Serial()*7%16)/32)
	if t.IsOpen(here, goal) {
		e.way, e.hasRoute, e.routedAt = nil, true, now
		return true
	}
	start, fits := t.Anchor(here)
	var target uint64
	if e.Actor != nil {
		target = e.Actor.Serial()
	}
	search := s.planner.SearchFor(t, goal, target)
	if !fits || search == nil {
		e.hasRoute = false
		return false
	}
	switch s.planner.Reach(search, start) {
	case nav.Unfinished:
		e.planAt, e.movedAt = now, now
	case nav.NoWay:
		e.hasRoute = false
		return search.StartedAt < e.routedAt // an older search may have missed a door that has opened since
	case nav.Found:
		e.turns = search.Turns(e.turns[:0], start)
		e.way, e.hasRoute, e.routedAt = t.Shortcut(here, e.turns), true, now
	}
	return true
}

func (e *moveToRequest) steer(here, goal geom.Vector, left, dt float64) {
	c, t := e.character, e.terrain
	stride := c.params.Speed * dt
	if len(e.way) > 0 && vectors.Flat(here).Distance(e.way[0].Place()) <= max(stride, nav.Spacing/4) {
		if e.way = t.Shortcut(here, e.way[1:]); len(e.way) == 1 && t.IsOpen(here, goal) {
			e.way = nil
		}
	}
	if len(e.way) > 0 {
		goal = e.way[0].Place()
	}
	direction := vectors.Flat(goal.Sub(here)).Normalized()
	// Two who meet head on each keep to their right.
	if direction.Dot(c.bumped) < -0.9 {
		direction = direction.Add(direction.Cross(vectors.Up(1))).Normalized()
	}
	// It slows so that it could stop at the goal with half its brakes.
	speed := min(left/dt, math.Sqrt(c.params.Acceleration*left))
	c.AddMovementInput(direction.Scale(min(1, speed/c.params.Speed)))
}
