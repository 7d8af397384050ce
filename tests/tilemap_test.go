package tests

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// testMap has every flip, a margin and spacing, tiles larger than a cell, a group with an offset, opacity and tint,
// an image layer, tile objects, an animated tile, and a hidden layer.
const testMap = `<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" renderorder="right-down" width="8" height="6" tilewidth="8" tileheight="8" infinite="%d">
 <tileset firstgid="1" name="ground" tilewidth="8" tileheight="8" margin="1" spacing="2" tilecount="4" columns="2">
  <image source="ground.png" trans="ff00ff" width="20" height="20"/>
  <tile id="3"><animation><frame tileid="3" duration="1000"/><frame tileid="0" duration="1000"/></animation></tile>
 </tileset>
 <tileset firstgid="5" name="things" tilewidth="8" tileheight="16" tilecount="1" columns="0">
  <tileoffset x="2" y="-1"/>
  <tile id="0"><image source="tree.png" width="8" height="16"/></tile>
 </tileset>
 <imagelayer name="sky" offsetx="3" offsety="2" repeatx="1"><image source="tree.png" width="8" height="16"/></imagelayer>
 <layer name="floor%[1]d" width="8" height="6">
  <properties><property name="Solid" type="bool" value="true"/></properties>
  <data encoding="csv">%s
0,0,0,0,0,0,0,0,
1,2147483649,1073741825,3221225473,536870913,2684354561,1610612737,3758096385,
1,2,3,4,1,2,3,4,
2,2,2,2,2,2,2,2,
3,3,3,3,3,3,3,3,
1,1,1,1,1,1,1,1%s</data></layer>
 <group name="decor" offsetx="1" offsety="2" opacity="0.8" tintcolor="#ff8040">
  <layer name="trees" width="8" height="6" opacity="0.5"><data encoding="csv">%[2]s
0,0,0,0,0,0,0,0, 0,0,0,0,0,0,0,0, 0,0,0,0,0,0,0,0, 5,0,536870917,0,0,2147483653,0,0, 0,0,0,0,0,0,0,0, 0,0,0,0,0,0,0,0%[3]s</data></layer>
 </group>
 <layer name="notes" width="8" height="6" visible="0"><data encoding="csv">%[2]s
2,2,2,2,2,2,2,2, 2,2,2,2,2,2,2,2, 0,0,0,0,0,0,0,0, 0,0,0,0,0,0,0,0, 0,0,0,0,0,0,0,0, 0,0,0,0,0,0,0,0%[3]s</data></layer>
 <objectgroup name="objects">
  <object id="1" gid="1" x="10" y="46" width="16" height="16"/>
  <object id="2" gid="2147483653" x="16" y="40" width="8" height="16"/>
  <object id="3" gid="1073741826" x="44" y="30" width="8" height="8" rotation="90"/>
 </objectgroup>
</map>`

func noise(seed int) func(x, y int) color.NRGBA {
	return func(x, y int) color.NRGBA {
		if (x+2*y)%11 == 0 {
			return color.NRGBA{255, 0, 255, 255}
		}
		return color.NRGBA{uint8(seed + 53*x), uint8(97 * y), uint8(31 * x * y), 255}
	}
}

// drawnMap returns the page's picture of a part of its map, at the size of the map's own pixels and at a time.
// The second drawing of a view comes from the pages that are kept, and must equal the first.
func drawnMap(tab *browserTab, area image.Rectangle, time float64) image.Image {
	tab.t.Helper()
	tab.until("shown().Map?.Art && (({loaded, total}) => loaded === total)(page.stage.assets.progress())")
	pictures := strings.Fields(tab.eval(fmt.Sprintf(`Promise.all(["scene", "painter"].map(name => import("/client/render/" + name + ".js"))).then(([{Scene}, {Painter}]) => {
		const [left, top, width, height, Time] = [%d, %d, %d, %d, %g];
		const canvas = document.body.appendChild(document.createElement("canvas"));
		canvas.style = "position: fixed; width: " + width + "px; height: " + height + "px";
		const scene = new Scene(canvas), painter = new Painter(scene, page.stage.assets), Map = structuredClone(shown().Map), scale = Map.Art.TileWidth;
		Map.Art.Background = "#000000";
		for (const layer of Map.Art.Layers) layer.Parallax = {X: 1, Y: 1}; // the rasterizer has no camera
		Object.assign(scene, {scale, x: (left + Math.round(width / 2)) / scale, y: (top + Math.round(height / 2)) / scale});
		const pictures = [1, 2].map(() => (painter.draw({...shown(), Map, Time}), canvas.toDataURL().split(",")[1]));
		painter.dispose();
		canvas.remove();
		return pictures.join(" ");
	})`, area.Min.X, area.Min.Y, area.Dx(), area.Dy(), time)))
	var drawn [2]image.Image
	for i := range drawn {
		var err error
		if drawn[i], err = png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(pictures[i]))); err != nil {
			tab.t.Fatal(err)
		}
	}
	if count, _ := countDifferences(drawn[0], drawn[1]); count > 0 {
		tab.t.Errorf("%d pixels differ between the first drawing and the kept one", count)
	}
	return drawn[1]
}

// rasterize returns Tiled's own picture of a map, over black.
func rasterize(t *testing.T, file string, flags ...string) image.Image {
	t.Helper()
	output := filepath.Join(t.TempDir(), "map.png")
	command := exec.CommandContext(t.Context(), "tmxrasterizer", append(flags, "--no-smoothing", file, output)...)
	command.Env = append(os.Environ(), "QT_QPA_PLATFORM=offscreen")
	if text, err := command.CombinedOutput(); err != nil {
		t.Fatalf("tmxrasterizer: %v\n%s", err, text)
	}
	content, err := os.ReadFile(output)
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	flat := image.NewRGBA(picture.Bounds())
	draw.Draw(flat, flat.Rect, image.Black, image.Point{}, draw.Src)
	draw.Draw(flat, flat.Rect, picture, image.Point{}, draw.Over)
	return flat
}

// countDifferences counts the pixels of a in which a channel is further from b's than rounding explains.
func countDifferences(a, b image.Image) (count int, first image.Point) {
	const rounding = 3 << 8
	for y := range a.Bounds().Dy() {
		for x := range a.Bounds().Dx() {
			r1, g1, b1, _ := a.At(x, y).RGBA()
			r2, g2, b2, _ := b.At(x, y).RGBA()
			if max(max(r1, r2)-min(r1, r2), max(g1, g2)-min(g1, g2), max(b1, b2)-min(b1, b2)) > rounding {
				if count++; count == 1 {
					first = image.Pt(x, y)
				}
			}
		}
	}
	return count, first
}

func TestAMapLooksAsTiledDrawsIt(t *testing.T) {
	t.Parallel()
	findProgram(t, "tmxrasterizer") // it comes with Tiled
	browser, folder := openBrowser(t), t.TempDir()
	save(t, folder, map[string]string{
		"experiences/main.lua": `local Eye = Class("Eye", Pawn, { Components = { Look = Visual{ Shape = "None" } } })
			return Experience{ Map = "map.tmx", PawnData = PawnData{ PawnClass = Eye } }`,
		"experiences/map.tmx":    fmt.Sprintf(testMap, 0, "", ""),
		"experiences/ground.png": pngOf(t, 20, 20, noise(0)), "experiences/tree.png": pngOf(t, 8, 16, noise(100)),
	})
	server, _ := serve(t, folder, "main")
	tab := openPlayer(t, browser, server, "")
	compare := func(what string, time float64) {
		t.Helper()
		want := rasterize(t, filepath.Join(folder, "experiences/map.tmx"), "--advance-animations", fmt.Sprint(time*1000))
		if count, first := countDifferences(drawnMap(tab, image.Rect(0, 0, 64, 48), time), want); count > 0 {
			t.Errorf("%s: %d pixels differ from Tiled's, the first at %v", what, count, first)
		}
	}
	compare("the map", 0)
	compare("its animation", 1.5)

	tab.eval(`window.before = page.stage.assets.version("experiences/ground.png")`)
	save(t, folder, map[string]string{
		"experiences/map.tmx":    fmt.Sprintf(testMap, 1, `<chunk x="0" y="0" width="8" height="6">`, "</chunk>"),
		"experiences/ground.png": pngOf(t, 20, 20, noise(7)),
	})
	tab.until(`page.stage.assets.version("experiences/ground.png") !== before && shown().Map.Art.Layers.some(layer => layer.Name === "floor1")`)
	compare("after a save, as an infinite map", 0)
}

func TestTheViewStaysInAMapWithNoSeams(t *testing.T) {
	t.Parallel()
	browser, folder := openBrowser(t), t.TempDir()
	const experience = `
		local Camera = Class("Camera", "std.camera.top_down", { Offset = Vector(0.37, 0.11, 7.3), FillWindow = %t })
		local Eye = Class("Eye", Pawn, { Components = { Look = Visual{ Sprite = "red.png" } } })
		return Experience{ Map = "map.tmx", PawnData = PawnData{ PawnClass = Eye, CameraMode = Camera } }`
	save(t, folder, map[string]string{
		"experiences/main.lua": fmt.Sprintf(experience, false), "experiences/floor.png": stripes(t, "rgb"), "assets/red.png": stripes(t, "r"),
		"experiences/map.tmx": `<map orientation="orthogonal" width="30" height="20" tilewidth="1" tileheight="1">
			<tileset firstgid="1" tilewidth="1" tileheight="1"><image source="floor.png"/></tileset>
			<layer width="30" height="20"><properties><property name="Layer" type="int" value="1"/></properties>
			<data encoding="csv">` + strings.Repeat("2,", 599) + `2</data></layer></map>`,
	})
	server, _ := serve(t, folder, "main")
	tab := openPlayer(t, browser, server, "")
	// The pawn stands in the map's corner, under its one layer. So anything but green is void, a seam, or out of order.
	const allGreen = `(canvas => canvas.width === Math.round(innerWidth * %g) && new Uint32Array(canvas.getContext("2d")
		.getImageData(0, 0, canvas.width, canvas.height).data.buffer).every(pixel => pixel === 0xff00ff00))(document.querySelector("#view canvas"))`
	tab.until(allGreen, 1.0)
	tab.resize(391, 500, 2.625)
	tab.until(allGreen, 2.625)

	tab.resize(1500, 400, 1)
	tab.until(`innerWidth === 1500 && Math.abs(page.stage.renderer.toWorld(750, 0).X - 15) < 0.01`)
	save(t, folder, map[string]string{"experiences/main.lua": fmt.Sprintf(experience, true)})
	tab.until(allGreen, 1.0)
}

func (tab *browserTab) resize(width, height int64, density float64) {
	tab.t.Helper()
	tab.do(chromedp.EmulateViewport(width, height, chromedp.EmulateScale(density)))
}
