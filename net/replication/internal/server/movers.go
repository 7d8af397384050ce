package server

import (
	"github.com/gamehost/gamehost/internal/transforms"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/runtime/geom"
)

// moverTable runs parallel to the engine's table of transforms, so that a frame reads both from start to end.
// It grows a page at a time, since entities point into it.
type moverTable struct{ pages []*[moversPerPage]mover }

// A page is about 6 KB, so that a room with a few movers stays small.
const moversPerPage = 24

// mover is the server's side of a row that it follows.
type mover struct {
	entity *entity
	// movement is the memory for the entity's changeState.movement.
	movement movementHistory
}

func (t *moverTable) at(row *transforms.Row) *mover {
	return &t.pages[row.Index()/moversPerPage][row.Index()%moversPerPage]
}

// followRow has the engine report the entity's moves in its table of transforms from now on.
func (s *Server) followRow(e *entity) {
	row := e.actor().TransformRow()
	for row.Index() >= len(s.movers.pages)*moversPerPage {
		s.movers.pages = append(s.movers.pages, new([moversPerPage]mover))
	}
	row.IsFollowed = true
	e.changes.followsRow = true
	s.movers.at(row).entity = e
	if m := e.changes.movement; m != nil {
		s.setMovement(e, *m)
	}
}

func (s *Server) unfollowRow(e *entity) {
	if !e.changes.followsRow {
		return
	}
	row := e.actor().TransformRow()
	row.TakeChanges()
	row.IsFollowed = false
	e.changes.followsRow = false
	s.movers.at(row).entity = nil
	if m := e.changes.movement; m != nil { // Another entity may take the row while this one's last frame is still to be sent.
		s.setMovement(e, *m)
	}
}

// setMovement gives an entity a history, which lies in the table if the server follows its row.
func (s *Server) setMovement(e *entity, history movementHistory) {
	if e.changes.followsRow {
		e.changes.movement = &s.movers.at(e.actor().TransformRow()).movement
	} else {
		e.changes.movement = new(movementHistory)
	}
	*e.changes.movement = history
}

// collectMoves goes through the followed rows that have changed. Most of their entities have done nothing but move,
// and are collected here without a look at their actors. It queues the others, and runs no game code.
func (s *Server) collectMoves() {
	for row := range s.engine.Transforms().Dirty {
		e := s.movers.at(row).entity
		hasHooks := e.relevancy.polledPosition != 0
		isFirstMoveForClients := e.life.copies > 0 && e.changes.movement == nil
		if e.changes.queued || hasHooks || isFirstMoveForClients {
			s.changes.add(e)
			continue
		}
		row.TakeChanges()
		at, turn := &row.Vectors[transforms.Location], &row.Vectors[transforms.Rotation]
		transform := geom.Transform{
			Location: geom.Vector{X: at[0], Y: at[1], Z: at[2]},
			Rotation: geom.Rotator{Pitch: turn[0], Yaw: turn[1], Roll: turn[2]},
		}
		distance := s.recordLocation(e, transform.Location)
		if m := e.changes.movement; m != nil && m.recordMove(codec.PoseOf(transform), distance, s.frame) {
			s.queueForPublishing(e)
		}
		if e.relevancy.hasDriftedFar { // Moving it in the grid may run game code.
			s.changes.add(e)
		}
	}
}
