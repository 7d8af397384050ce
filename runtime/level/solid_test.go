package level

import (
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gamehost/gamehost/runtime/level/internal/tiled"
)

func wallsOf(rows []string) (walls []wall, cells map[[2]int]int) {
	layer, cells := &tiled.Layer{}, map[[2]int]int{}
	for y, row := range rows {
		for x, cell := range row {
			if cell == '#' {
				layer.Runs, cells[[2]int{x, y}] = append(layer.Runs, tiled.Run{Y: int32(y), Left: int32(x), Right: int32(x + 1)}), 1
			}
		}
	}
	return tileWalls(layer, layerHeight{size: 1}), cells
}

func TestWallsCoverEachSolidTileOnceAndNothingElse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		walls, want := wallsOf(rapid.SliceOfN(rapid.StringMatching(`[#.]{0,10}`), 0, 10).Draw(t, "rows"))
		got := map[[2]int]int{}
		for _, w := range walls {
			corner := w.center.Sub(w.size.Scale(0.5))
			for i := range int(w.size.X * w.size.Y) {
				got[[2]int{int(corner.X) + i%int(w.size.X), int(corner.Y) + i/int(w.size.X)}]++
			}
		}
		if !maps.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestWallsAreFew(t *testing.T) {
	for picture, want := range map[string]int{
		"### ### ###":                   1,
		"##### #...# #...# #####":       4,
		"##### #...# ###.# #...# #####": 5,
		"..#.. .###. #####":             3,
	} {
		if walls, _ := wallsOf(strings.Fields(picture)); len(walls) != want {
			t.Errorf("%s takes %d walls, want %d", picture, len(walls), want)
		}
	}
}
