package physics

import (
	"math"

	"github.com/gamehost/gamehost/runtime/geom"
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
	moveBits       = 40
	ticksPerSecond = 7200
	maxMoveTicks   = ticksPerSecond / 10
	yawSteps       = 1 << 12

	jumpBit move = 1 << 26
	aimsBit move = 1 << 27

	// Each call repeats this many of the newest moves, so that a few lost packets in a row lose none.
	movesPerCall = 6
	// firstMove leaves 0 for "no state yet" and 1 for the state before any move.
	firstMove = 2
)

var (
	serverMove                                             *schema.RPC
	ackedMove, ackedLocation, ackedVelocity, ackedRotation *schema.Property
)

// serverMoveDeclaration takes the number of the first move, and the moves.
func serverMoveDeclaration() schema.RPC {
	moveType := &schema.Type{Kind: schema.KindInt, Range: &schema.Range{Max: 1<<moveBits - 1}}
	return schema.RPC{Name: "ServerMove", Kind: schema.ServerRPC, Unreliable: true, Rate: 500, Params: []*schema.Type{
		{Kind: schema.KindInt, Range: &schema.Range{Max: 1 << 40}}, {Kind: schema.KindList, Of: moveType, MaxLength: movesPerCall},
	}}
}

// ackProperties hold the server's stance after the move AckedMove. They are exact, so that a replay is too.
func ackProperties() []schema.Property {
	ack := func(name string, kind schema.Kind) schema.Property {
		return schema.Property{Name: name, Type: &schema.Type{Kind: kind}, Replicate: schema.AutonomousOnly, ReadOnly: "the engine sets it"}
	}
	return []schema.Property{
		ack("AckedMove", schema.KindInt), ack("AckedLocation", schema.KindVector),
		ack("AckedVelocity", schema.KindVector), ack("AckedRotation", schema.KindRotator),
	}
}

func pack(in intent) move {
	axis := func(x float64) move { return move(uint8(int8(math.Round(x * 127)))) }
	m := move(min(maxMoveTicks, math.Round(in.seconds*ticksPerSecond))) | axis(in.direction.X)<<10 | axis(in.direction.Y)<<18
	if in.jump {
		m |= jumpBit
	}
	if in.aims {
		m |= aimsBit | move(int(math.Round(in.yaw/360*yawSteps))&(yawSteps-1))<<28
	}
	return m
}

func (m move) seconds() float64 { return float64(min(maxMoveTicks, m&(1<<10-1))) / ticksPerSecond }

func (m move) intent() intent {
	return intent{
		seconds:   m.seconds(),
		direction: limited(geom.Vector{X: float64(int8(m>>10)) / 127, Y: float64(int8(m>>18)) / 127}, 1),
		jump:      m&jumpBit != 0, aims: m&aimsBit != 0,
		yaw: geom.Rotator{Yaw: float64(m>>28) * 360 / yawSteps}.Normalized().Yaw,
	}
}
