package level

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/runtime/geom"
)

func solidObjects(t *testing.T, objects string) []*object {
	t.Helper()
	m, err := ReadMaps(snapshot(t, nil, "experiences/a.tmx", `<map tilewidth="1" tileheight="1"><objectgroup>
		<properties><property name="Solid"/></properties>`+objects+`</objectgroup></map>`), nil).Get(from, "a.tmx")
	if err != nil {
		t.Fatal(err)
	}
	return m.objects
}

func TestARoundOutlineIsWhereItIsDrawn(t *testing.T) {
	for _, size := range [][2]float64{{1, 1}, {50, 50}, {300, 8}, {40, 900}, {1e6, 1e6}} {
		for _, shape := range []string{"ellipse", "capsule"} {
			o := solidObjects(t, fmt.Sprintf(`<object width="%f" height="%f"><%s/></object>`, size[0], size[1], shape))[0]
			walls, a, b := o.outline(), size[0]/2, size[1]/2
			for angle := 0.0; angle < 2*math.Pi; angle += 0.05 {
				sin, cos := math.Sincos(angle)
				drawn := geom.Vector{X: a + a*cos, Y: b + b*sin}
				if r := min(a, b); shape == "capsule" {
					drawn = geom.Vector{X: a + r*cos + math.Copysign(a-r, cos), Y: b + r*sin + math.Copysign(b-r, sin)}
				}
				nearest := math.Inf(1)
				for _, w := range walls {
					local := geom.Rotator{Yaw: -w.yaw}.Rotate(drawn.Sub(w.center))
					nearest = min(nearest, math.Hypot(max(math.Abs(local.X)-w.size.X/2, 0), local.Y))
				}
				if nearest > 0.025 {
					t.Fatalf("the %s of %v is %g from its nearest wall at %v", shape, size, nearest, drawn)
				}
			}
		}
	}
}

func TestRoundOutlinesShareABoundedCountOfWalls(t *testing.T) {
	for count, limit := range map[int]int{1: 72, 1000: 26_000, 3125: 50_000} {
		walls := 0
		for _, o := range solidObjects(t, strings.Repeat(`<object width="50" height="50"><ellipse/></object>`, count)) {
			walls += len(o.outline())
		}
		if walls > limit || walls < 16*count {
			t.Errorf("%d circles take %d walls, want at most %d", count, walls, limit)
		}
	}
}
