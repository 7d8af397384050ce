package physics

import (
	"math"

	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/internal/prediction"
	"github.com/gamehost/gamehost/runtime/physics/internal/vectors"
	"github.com/gamehost/gamehost/runtime/physics/internal/walk"
	"github.com/gamehost/gamehost/runtime/schema"
)

// move is an intent as it crosses the network. From the lowest bit:
//
//	10  its length, in 7200ths of a second (which the usual frame rates divide), at most 0.1 s
//	 8  the direction's X in 127ths, two's complement
//	 8  its Y
//	 1  jump
//	 1  aims
//	12  the yaw aimed at, in 4096ths of a turn
//
// Every value is a legal move, so there is nothing to refuse.
type move uint64

const (
	moveBits = 40
	yawSteps = 1 << 12

	jumpBit move = 1 << 26
	aimsBit move = 1 << 27
)

var moveType = &schema.Type{Kind: schema.KindInt, Range: &schema.Range{Max: 1<<moveBits - 1}}

func pack(in walk.Intent) move {
	axis := func(x float64) move { return move(uint8(int8(math.Round(x * 127)))) }
	m := move(min(prediction.MaxTicks, math.Round(in.Seconds*prediction.TicksPerSecond))) | axis(in.Direction.X)<<10 | axis(in.Direction.Y)<<18
	if in.Jump {
		m |= jumpBit
	}
	if in.Aims {
		m |= aimsBit | move(int(math.Round(in.Yaw/360*yawSteps))&(yawSteps-1))<<28
	}
	return m
}

func (m move) command() prediction.Command {
	const asks = 1<<27 - 1<<10 // the direction and the jump
	return prediction.Command{Ticks: m.ticks(), Input: m, IsIdle: m&asks == 0}
}

func (m move) ticks() int { return int(min(prediction.MaxTicks, m&(1<<10-1))) }

func (m move) intent() walk.Intent {
	return walk.Intent{
		Seconds:   float64(m.ticks()) / prediction.TicksPerSecond,
		Direction: vectors.Limited(geom.Vector{X: float64(int8(m>>10)) / 127, Y: float64(int8(m>>18)) / 127}, 1),
		Jump:      m&jumpBit != 0, Aims: m&aimsBit != 0,
		Yaw: geom.Rotator{Yaw: float64(m>>28) * 360 / yawSteps}.Normalized().Yaw,
	}
}

// characterMover is a character as its timeline sees it.
type characterMover struct{ *CharacterMovement }

func (characterMover) Fields() []prediction.Field { return characterFields }

func (c characterMover) TakeCommand(ticks int) prediction.Command {
	return pack(c.takeIntent(float64(ticks) / prediction.TicksPerSecond)).command()
}

func (characterMover) Encode(command prediction.Command) schema.Value {
	return schema.Int(int(command.Input.(move)))
}

func (characterMover) Decode(v schema.Value) prediction.Command { return move(v.Int()).command() }

// Merge keeps a jump, which a player would miss more than a few centimetres.
func (characterMover) Merge(dropped, next prediction.Command) prediction.Command {
	next.Input = next.Input.(move) | dropped.Input.(move)&jumpBit
	return next
}

func (c characterMover) Run(command prediction.Command, pass prediction.Pass) {
	in := command.Input.(move).intent()
	if pass == prediction.OnServer {
		// The server's scripts steer only while the player does not.
		if in.Direction == (geom.Vector{}) {
			in.Direction = vectors.Limited(c.asked, 1)
		}
		in.Jump = in.Jump || c.jumpAsked
		c.jumpAsked = false
	}
	c.perform(in, pass)
}

func (c characterMover) RunAlone(seconds float64) {
	c.perform(c.takeIntent(seconds), prediction.OnServer)
}

func (c characterMover) Carry(to geom.Transform) { c.carry(to) }
