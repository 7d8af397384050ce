package nav

import "math"

// MaxNodes is how many nodes a search looks at before it gives up: about a square of 220 m.
const MaxNodes = 200_000

// Result is how far a search has come.
type Result uint8

// The results.
const (
	Unfinished Result = iota
	Found
	NoWay
)

const (
	straightCost, diagonalCost = 70, 99
	atGoal                     = uint8(len(steps))
)

// A diagonal follows the two straight steps that must be free for it: steps i-4 and (i-3)%4.
var steps = [...]Node{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}

type cell struct {
	cost uint32
	// came is the step that reached it, so the way to the goal is back along that.
	came             uint8
	blocked, settled bool
}

type candidate struct {
	// rank orders by estimate, and among equals by nearness to the walker, which keeps a search in the open narrow.
	rank uint64
	node Node
	cell *cell
}

// Search is an A* that runs outwards from the goal, so that all who go there share it: a later walker
// is often on ground that it has covered, and otherwise it carries on in their direction.
type Search struct {
	grid    *Grid
	chunks  map[Node]*[chunkArea]cell
	spare   []*[chunkArea]cell
	lastKey Node
	last    *[chunkArea]cell
	open    []candidate
	towards Node
	settled int
}

// Start forgets the last search, and keeps its memory.
func (s *Search) Start(grid *Grid, goal Node) {
	for _, chunk := range s.chunks {
		s.spare = append(s.spare, chunk)
	}
	if clear(s.chunks); s.chunks == nil {
		s.chunks = map[Node]*[chunkArea]cell{}
	}
	s.grid, s.last, s.open, s.settled = grid, nil, s.open[:0], 0
	c := s.cell(goal)
	c.cost, c.came = 0, atGoal
	s.push(s.candidate(goal, c))
}

func (s *Search) cell(n Node) *cell {
	if key := n.chunk(); s.last == nil || key != s.lastKey {
		s.lastKey, s.last = key, s.chunk(key)
	}
	return &s.last[n.offset()]
}

func (s *Search) chunk(key Node) *[chunkArea]cell {
	chunk := s.chunks[key]
	if chunk != nil {
		return chunk
	}
	if last := len(s.spare) - 1; last >= 0 {
		chunk, s.spare = s.spare[last], s.spare[:last]
	} else {
		chunk = new([chunkArea]cell)
	}
	for i, blocked := range s.grid.chunk(key) {
		chunk[i] = cell{cost: math.MaxUint32, blocked: blocked}
	}
	s.chunks[key] = chunk
	return chunk
}

func (s *Search) candidate(n Node, c *cell) candidate {
	dx, dy := uint64(max(n.X-s.towards.X, s.towards.X-n.X)), uint64(max(n.Y-s.towards.Y, s.towards.Y-n.Y))
	left := max(dx, dy)*straightCost + min(dx, dy)*(diagonalCost-straightCost)
	return candidate{(uint64(c.cost)+left)<<24 | min(left, 1<<24-1), n, c}
}

// Reach searches on until it knows the way from a node, looking at no more than budget nodes. It returns how many it did.
func (s *Search) Reach(from Node, budget int) (result Result, spent int) {
	start := s.cell(from)
	if start.blocked {
		return NoWay, 0
	}
	if !start.settled && from != s.towards && budget > 0 {
		s.aim(from)
		spent = min(len(s.open)/8, budget/2)
	}
	for ; !start.settled; spent++ {
		if len(s.open) == 0 || s.IsSpent() {
			return NoWay, spent
		}
		if spent >= budget {
			return Unfinished, spent
		}
		s.expand(s.pop())
	}
	return Found, spent
}

// IsSpent reports whether the search has looked at all the nodes that it may.
func (s *Search) IsSpent() bool { return s.settled >= MaxNodes }

// aim ranks the open nodes for another walker. The settled ones keep their costs, which are exact.
func (s *Search) aim(towards Node) {
	s.towards = towards
	old := s.open
	s.open = s.open[:0]
	for _, c := range old {
		if !c.cell.settled {
			s.push(s.candidate(c.node, c.cell))
		}
	}
}

func (s *Search) expand(best candidate) {
	n, here := best.node, best.cell
	if here.settled {
		return
	}
	here.settled = true
	s.settled++
	var free [4]bool
	for i, step := range steps {
		cost := here.cost + straightCost
		if i >= len(free) {
			if cost = here.cost + diagonalCost; !free[i-4] || !free[(i-3)%4] {
				continue
			}
		}
		next := Node{n.X + step.X, n.Y + step.Y}
		c := s.cell(next)
		if i < len(free) {
			free[i] = !c.blocked
		}
		if !c.blocked && cost < c.cost {
			c.cost, c.came = cost, uint8(i)
			s.push(s.candidate(next, c))
		}
	}
}

// Turns appends the way from a node that Reach has found: that node, each one where the way turns, and the goal.
func (s *Search) Turns(way []Node, n Node) []Node {
	for last := atGoal + 1; ; {
		came := s.cell(n).came
		if came != last {
			way = append(way, n)
		}
		if came == atGoal {
			return way
		}
		n, last = Node{n.X - steps[came].X, n.Y - steps[came].Y}, came
	}
}

// The heap is written out because container/heap would allocate for each node.
func (s *Search) push(c candidate) {
	at := len(s.open)
	s.open = append(s.open, c)
	for ; at > 0 && s.open[(at-1)/2].rank > c.rank; at = (at - 1) / 2 {
		s.open[at] = s.open[(at-1)/2]
	}
	s.open[at] = c
}

func (s *Search) pop() candidate {
	last := len(s.open) - 1
	best, c, at := s.open[0], s.open[last], 0
	for child := 1; child < last; child = 2*at + 1 {
		if child+1 < last && s.open[child+1].rank < s.open[child].rank {
			child++
		}
		if s.open[child].rank >= c.rank {
			break
		}
		s.open[at], at = s.open[child], child
	}
	s.open[at] = c
	s.open = s.open[:last]
	return best
}
