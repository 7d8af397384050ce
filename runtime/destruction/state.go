package destruction

import (
	"math"

	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

// fate is all that replicates of a piece. It is 0 while the piece stands, 1 once its debris has been
// cleared, and otherwise, from the lowest bit:
//
//	10 bits  2 + the first piece of the chunk that it is a part of
//	13 bits  each for Z, X and Y: how far from its place it comes to rest, in 1/16 m, zigzag encoded
//
// Caches store fates, so the layout must stay.
type fate int64

const (
	standing fate = 0
	cleared  fate = 1

	chunkBits     = 10
	offsetBits    = 13
	stepsPerMetre = 16
	maxSteps      = 1<<(offsetBits-1) - 1
	maxFate       = 1<<(chunkBits+3*offsetBits) - 1
)

func looseFate(chunk int, offset geom.Vector) fate {
	f := fate(chunk + 2)
	for i, metres := range [3]float64{offset.Z, offset.X, offset.Y} {
		steps := fate(max(-maxSteps, min(maxSteps, math.Round(metres*stepsPerMetre))))
		f |= (steps<<1 ^ steps>>63) << (chunkBits + i*offsetBits)
	}
	return f
}

func (f fate) isLoose() bool { return f > cleared }

// chunk is negative for a piece that is not loose.
func (f fate) chunk() int { return int(f&(1<<chunkBits-1)) - 2 }

func (f fate) offset() geom.Vector {
	metres := func(i int) float64 {
		zigzag := f >> (chunkBits + i*offsetBits) & (1<<offsetBits - 1)
		return float64(zigzag>>1^-(zigzag&1)) / stepsPerMetre
	}
	return geom.Vector{Z: metres(0), X: metres(1), Y: metres(2)}
}

// encode has an entry for each piece whose fate differs from that of the one before.
// The pieces of a cluster are consecutive, so one that breaks off whole takes two entries at most.
func encode(fates []fate) schema.Value {
	var entries []schema.Entry
	last := standing
	for piece, f := range fates {
		if f != last {
			entries, last = append(entries, schema.Entry{Key: schema.Int(piece), Value: schema.Float(float64(f))}), f
		}
	}
	return schema.Map(entries...)
}

// decode takes any state that a server may send.
func decode(state *schema.Collection, pieces int) []fate {
	fates, current, next := make([]fate, pieces), standing, 0
	for piece := range fates {
		for ; next < state.Len() && state.KeyAt(next).Float() <= float64(piece); next++ {
			current = fate(max(0, min(maxFate, state.At(next).Float())))
		}
		fates[piece] = current
	}
	return fates
}
