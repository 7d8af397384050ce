// Package nav finds ways over a lattice of points on an endless plane. It asks for obstacles only where a search goes.
package nav

import (
	"math"

	"github.com/gamehost/gamehost/runtime/geom"
)

// Spacing is the metres between nodes. They lie on whole multiples, so one runs down the middle of a corridor a tile wide.
const Spacing = 0.5

const (
	chunkShift = 5
	chunkSide  = 1 << chunkShift
	chunkArea  = chunkSide * chunkSide
	// A grid that has learnt more chunks than this starts afresh.
	maxChunks = 4096
	lastNode  = 1 << 28
)

// Node is a point of the lattice.
type Node struct{ X, Y int32 }

// NodeAt returns the node nearest to a place.
func NodeAt(v geom.Vector) Node {
	round := func(x float64) int32 { return int32(max(-lastNode, min(lastNode, math.Round(x/Spacing)))) }
	return Node{round(v.X), round(v.Y)}
}

// Place returns where the node is, at a height of zero.
func (n Node) Place() geom.Vector {
	return geom.Vector{X: float64(n.X) * Spacing, Y: float64(n.Y) * Spacing}
}

func (n Node) chunk() Node { return Node{n.X >> chunkShift, n.Y >> chunkShift} }

func (n Node) offset() int { return int(n.Y&(chunkSide-1))<<chunkShift | int(n.X&(chunkSide-1)) }

// Grid remembers which nodes are blocked for one kind of walker.
type Grid struct {
	// Survey calls block for each blocked node of a rectangle, its last nodes included.
	Survey  func(low, high Node, block func(Node))
	chunks  map[Node]*[chunkArea]bool
	version int
}

// Version rises whenever something that the grid knew has changed.
func (g *Grid) Version() int { return g.version }

// IsBlocked reports whether a walker does not fit at a node.
func (g *Grid) IsBlocked(n Node) bool { return g.chunk(n.chunk())[n.offset()] }

func (g *Grid) chunk(key Node) *[chunkArea]bool {
	if known := g.chunks[key]; known != nil {
		return known
	}
	if g.chunks == nil || len(g.chunks) == maxChunks {
		g.chunks = map[Node]*[chunkArea]bool{}
		g.version++
	}
	blocked, low := new([chunkArea]bool), Node{key.X << chunkShift, key.Y << chunkShift}
	g.Survey(low, Node{low.X + chunkSide - 1, low.Y + chunkSide - 1}, func(n Node) { blocked[n.offset()] = true })
	g.chunks[key] = blocked
	return blocked
}

// Forget drops what the grid knows of a rectangle.
func (g *Grid) Forget(low, high Node) {
	low, high = low.chunk(), high.chunk()
	known := len(g.chunks)
	if int64(high.X-low.X+1)*int64(high.Y-low.Y+1) > int64(known) {
		for key := range g.chunks {
			if key.X >= low.X && key.X <= high.X && key.Y >= low.Y && key.Y <= high.Y {
				delete(g.chunks, key)
			}
		}
	} else {
		for y := low.Y; y <= high.Y; y++ {
			for x := low.X; x <= high.X; x++ {
				delete(g.chunks, Node{x, y})
			}
		}
	}
	if len(g.chunks) < known {
		g.version++
	}
}
