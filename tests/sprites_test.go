package tests

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"testing"
)

// pngOf returns an image whose pixels come from a function.
func pngOf(t testing.TB, width, height int, at func(x, y int) color.NRGBA) string {
	t.Helper()
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			picture.SetNRGBA(x, y, at(x, y))
		}
	}
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// stripes returns an image of one row, with a pixel for each letter of "rgbw".
func stripes(t testing.TB, letters string) string {
	t.Helper()
	colors := map[byte]color.NRGBA{'r': {255, 0, 0, 255}, 'g': {0, 255, 0, 255}, 'b': {0, 0, 255, 255}, 'w': {255, 255, 255, 255}}
	return pngOf(t, len(letters), 1, func(x, _ int) color.NRGBA { return colors[letters[x]] })
}

const red, green, blue, white = "255,0,0,255", "0,255,0,255", "0,0,255,255", "255,255,255,255"

func (tab *browserTab) awaitColor(x, y float64, want string) {
	tab.t.Helper()
	tab.until("colorAt({X: %g, Y: %g}) === %q", x, y, want)
}

// Its last frame is trimmed to the right half. The keys are numbers, out of order, as a JSON object would not keep them.
const asepriteExport = `{"frames": {
	"9": {"frame": {"x":0,"y":0,"w":1,"h":1}, "duration": 100},
	"5": {"frame": {"x":1,"y":0,"w":1,"h":1}, "duration": 200},
	"1": {"frame": {"x":2,"y":0,"w":1,"h":1}, "duration": 100, "trimmed": true, "spriteSourceSize": {"x":1,"y":0,"w":1,"h":1}, "sourceSize": {"w":2,"h":1}}},
	"meta": {"image": "C:\\art\\hero.png", "frameTags": [
		{"name": "once", "from": 0, "to": 2, "direction": "forward", "repeat": "1"},
		{"name": "back", "from": 0, "to": 2, "direction": "reverse"},
		{"name": "swing", "from": 0, "to": 2, "direction": "pingpong"},
		{"name": "twice", "from": 0, "to": 2, "direction": "pingpong_reverse", "repeat": "2"}]}}`

const spriteGallery = `
local function at(x, y, values, yaw)
  values.Size = values.Size or Vector(2, 2, 1)
  local class = Class("Piece" .. x .. "_" .. y * 10, Actor, { Components = { Look = Visual(values) } })
  return { Class = class, Location = Vector(x - 10, y, 0), Rotation = Rotator(0, yaw or 0, 0) }
end
local grid = SpriteSheet{ Columns = 3, Animations = { go = { 1, 3, 2, Loop = false } } }
local Eye = Class("Eye", Pawn, { Components = { Look = Visual{ Shape = "None" } } })
return Experience{
  PawnData = PawnData{ PawnClass = Eye, CameraMode = "std.camera.top_down" },
  Actors = {
    at(0, 0, { Sprite = "flag.png" }),
    at(3, 0, { Sprite = "flag.png", FlipX = true, Fit = "Stretch" }),
    at(6, 0, { Sprite = "flag.png" }, 90),
    at(9, 0, { Sprite = "flag.png", Upright = true }, 90),
    at(12, 0, { Sprite = "flag.png", Fit = "Tile" }),
    at(0, 4, { Sprite = "white.png", Tint = "#00ff00" }),
    at(3, 4, { Sprite = "grid.png", Sheet = grid, Animation = "go" }),
    at(6, 4, { Sprite = "hero.png", Animation = "once" }),
    at(9, 4, { Sprite = "hero.json", Frame = 2 }),
    at(12, 4, { Sprite = "dot.svg" }),
    at(15, 4, { Sprite = "missing.png" }),
    at(0, 8.5, { Sprite = "white.png", Tint = "#0000ff", SortByY = true }),
    at(0, 8, { Sprite = "white.png", SortByY = true }),
  },
}`

func TestSpritesAreDrawnAsTheirVisualsSay(t *testing.T) {
	t.Parallel()
	browser, folder := openBrowser(t), t.TempDir()
	save(t, folder, map[string]string{
		"experiences/main.lua": spriteGallery, "assets/hero.json": asepriteExport,
		"assets/flag.png": stripes(t, "rb"), "assets/white.png": stripes(t, "w"), "assets/grid.png": stripes(t, "rgb"), "assets/hero.png": stripes(t, "rgb"),
		"assets/dot.svg": `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1" fill="#f00"/></svg>`,
	})
	server, _ := serve(t, folder, "main")
	tab := openPlayer(t, browser, server, "")
	for _, pixel := range []struct {
		x, y float64
		want string
	}{
		{-0.1, 0, red}, {0.1, 0, blue}, // crisp right up to the edge between two pixels
		{2.5, 0.9, blue}, {6, -0.5, red}, {8.5, 0, red}, {11.75, -0.5, blue}, {12.25, 0.5, red},
		{0, 4, green}, {3, 4, green}, {6.5, 4, blue}, {9, 4, green}, {12.6, 4.6, red}, {15.5, 3.5, "255,0,255,255"},
		{0, 8.2, blue}, {0, 7.2, white},
	} {
		tab.awaitColor(pixel.x-10, pixel.y, pixel.want)
	}
	tab.screenshot("sprites")
	for _, empty := range [][2]float64{{0.5, 0.7}, {5.5, 4}, {12.9, 4.9}} {
		if got := tab.eval(fmt.Sprintf("colorAt({X: %g, Y: %g})", empty[0]-10, empty[1])); got == red || got == green || got == blue {
			t.Errorf("a sprite covers %v with %s", empty, got)
		}
	}

	// Each letter is the frame at another 100 ms.
	for animation, want := range map[string]string{"once": "rggbbbbbbb", "back": "bggrbggrbg", "swing": "rggbggrggb", "twice": "bggrggbbbb", "": "rrrrrrrrrr"} {
		got := tab.eval(fmt.Sprintf(`import("/client/render/sheet.js").then(({asepriteSheet}) => {
			const hash = %q, array = JSON.parse(hash);
			array.frames = [9, 5, 1].map(key => array.frames[key]);
			return [hash, JSON.stringify(array)].map(text => Array.from({length: 10},
				(_, i) => "rgb"[asepriteSheet(text).animations.get(%q).frameAt(i / 10 + 0.05, true).rect.x]).join(""));
		})`, asepriteExport, animation))
		if got != want+","+want {
			t.Errorf("the hash and the array form play %q as %s, want %s", animation, got, want)
		}
	}

	save(t, folder, map[string]string{"assets/flag.png": stripes(t, "gb")})
	tab.awaitColor(-10.1, 0, green)
}

func TestNoVisualBreaksTheRenderer(t *testing.T) {
	t.Parallel()
	browser, folder := openBrowser(t), t.TempDir()
	save(t, folder, map[string]string{"assets/flag.png": stripes(t, "rb"), "experiences/main.lua": `
		local sizes = { 0, -3, 1e-300, 1e9, 1e300 }
		local Mess = Class("Mess", Pawn)
		function Mess:BeginPlay()
		  for i = 1, 300 do
		    self:AddComponent(Visual{
		      Replicates = false, Sprite = i % 4 > 0 and "flag.png" or "", Shape = "Ring", Label = ("W"):rep(256), Layer = -2^53,
		      Size = Vector(sizes[i % 5 + 1], sizes[math.floor(i / 5) % 5 + 1], 1), Fit = ({ "Tile", "Stretch", "Contain" })[i % 3 + 1],
		      RelativeRotation = Rotator(0, i % 2 * 1e300, 0), Tint = ("#%06x"):format(i), Animation = i % 7 == 0 and "none" or "",
		    })
		  end
		  self:AddComponent(Visual{ Replicates = false, Sprite = "flag.png", Size = Vector(8, 8, 1) })
		end
		return Experience{ PawnData = PawnData{ PawnClass = Mess, CameraMode = "std.camera.top_down" } }`})
	server, _ := serve(t, folder, "main")
	tab := openPlayer(t, browser, server, "")
	tab.awaitColor(2, 1.5, blue)
	tab.eval(`for (const far of [NaN, 1e300, -1e300, 0]) {
		const Location = {X: far, Y: far, Z: far};
		page.stage.renderer.draw({...shown(), Time: far, Camera: {...shown().Camera, Location}, Cues: [{ID: 1e9 + Math.random(), Tag: "Explosion", Location, Magnitude: far, Age: 0}]}, 0.01);
	}`)
	tab.awaitColor(2, 1.5, blue)
}

func TestABrokenCollectionKeepsItsSpriteInPieces(t *testing.T) {
	t.Parallel()
	browser, folder := openBrowser(t), t.TempDir()
	const experience = `
		local Crate = Class("Crate", GeometryCollection, {
		  Sprite = "flag.png", Size = Vector(4, 1, 1), Fracture = "Uniform", Pieces = 4, DebrisLifeSpan = 0.1,
		})
		function Crate:Tick() if self:HasAuthority() then self:ApplyStrainField{ Location = Vector(1.5, 3, 0), Magnitude = %d } end end
		return Experience{ PawnData = PawnData{ CameraMode = "std.camera.top_down" }, Actors = { { Class = Crate, Location = Vector(0, 3, 0) } } }`
	save(t, folder, map[string]string{"experiences/main.lua": fmt.Sprintf(experience, 0), "assets/flag.png": stripes(t, "rb")})
	server, _ := serve(t, folder, "main")
	tab := openPlayer(t, browser, server, "")
	tab.awaitColor(1.25, 3, red)
	tab.awaitColor(1.75, 3, blue)

	save(t, folder, map[string]string{"experiences/main.lua": fmt.Sprintf(experience, 100)})
	tab.until(`shown().Actors.find(a => a.Class === "Crate").Visuals.length === 3`)
	tab.until(`colorAt({X: 1.25, Y: 3}).split(",")[0] < 100`)
	for x := -2.0; x < 1; x++ {
		tab.awaitColor(x+0.25, 3, red)
		tab.awaitColor(x+0.75, 3, blue)
	}
}
