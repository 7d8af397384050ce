package nav

import (
	"math/rand/v2"
	"testing"
)

const side = 48

// shortest relaxes every node until nothing changes.
func shortest(g *Grid, goal Node) map[Node]int {
	costs := map[Node]int{goal: 0}
	for queue := []Node{goal}; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		for _, step := range steps {
			next, cost := Node{n.X + step.X, n.Y + step.Y}, costs[n]+straightCost
			if step.X != 0 && step.Y != 0 {
				cost = costs[n] + diagonalCost
			}
			if known, found := costs[next]; (!found || cost < known) && !g.IsBlocked(next) && !g.IsBlocked(Node{n.X, next.Y}) && !g.IsBlocked(Node{next.X, n.Y}) {
				costs[next], queue = cost, append(queue, next)
			}
		}
	}
	return costs
}

func TestASharedSearchGivesEveryWalkerAShortestWay(t *testing.T) {
	var search Search
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		grid := &Grid{Survey: func(low, high Node, block func(Node)) {
			for y := low.Y; y <= high.Y; y++ {
				for x := low.X; x <= high.X; x++ {
					if reach := max(x, -x, y, -y); reach > side/2 || reach > 1 && random.IntN(4) == 0 {
						block(Node{x, y})
					}
				}
			}
		}}
		want := shortest(grid, Node{})
		search.Start(grid, Node{})
		for range 60 {
			from := Node{random.Int32N(side) - side/2, random.Int32N(side) - side/2}
			result, _ := search.Reach(from, 10)
			if result == Unfinished && random.IntN(2) == 0 {
				continue // another walker takes over in the middle
			}
			for result == Unfinished {
				result, _ = search.Reach(from, 10)
			}
			cost := 0
			if result == Found {
				way := search.Turns(nil, from)
				for i, n := range way[1:] {
					dx, dy := int(max(n.X-way[i].X, way[i].X-n.X)), int(max(n.Y-way[i].Y, way[i].Y-n.Y))
					cost += min(dx, dy)*diagonalCost + max(dx-dy, dy-dx)*straightCost
				}
			}
			if best, reachable := want[from]; reachable != (result == Found) || cost != best {
				t.Fatalf("seed %d, from %v: result %d at a cost of %d; reachable %v at %d", seed, from, result, cost, reachable, best)
			}
		}
	}
}
