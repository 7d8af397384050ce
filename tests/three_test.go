package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
)

// buildThreeExample returns a game folder that is made as the example's README says.
func buildThreeExample(t *testing.T) string {
	t.Helper()
	example, _ := filepath.Abs("../examples/three")
	if _, err := os.Stat(filepath.Join(example, "node_modules")); err != nil && os.Getenv("CI") != "true" {
		t.Skip("run npm install in examples/three")
	}
	folder := t.TempDir()
	for _, path := range []string{"experiences/main.lua", "scripts/steering.lua"} {
		source, err := os.ReadFile(filepath.Join(example, path))
		if err != nil {
			t.Fatal(err)
		}
		save(t, folder, map[string]string{path: string(source)})
	}
	build := exec.Command(findProgram(t, "node"), filepath.Join(example, "build.js"))
	build.Dir = folder
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return folder
}

func TestTheThreeExampleDrawsTheArenaFromBothCameras(t *testing.T) {
	t.Parallel()
	folder := buildThreeExample(t)
	browser := openBrowser(t, chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("enable-unsafe-swiftshader", true))
	server, _ := serve(t, folder, "--option", "Bots=0", "--option", "TimeLimit=3600", "--option", "WarmupTime=0", "--seed", "1")
	tab := openPlayer(t, browser, server, "")
	tab.do(chromedp.EmulateViewport(640, 360)) // the CPU draws each pixel
	tab.awaitPawn()
	tab.until(`document.querySelector("#view canvas").dataset.engine?.startsWith("three.js")`)
	// WebGL's picture can be read only until the browser has shown it, so this draws another.
	tab.eval(`window.isTeamColorAt = location => {
		page.renderer.draw(shown(), 0);
		const canvas = document.querySelector("#view canvas"), point = page.renderer.toPage(location), pen = new OffscreenCanvas(1, 1).getContext("2d");
		pen.drawImage(canvas, -point.x, canvas.getBoundingClientRect().top - point.y);
		const [red, green] = pen.getImageData(0, 0, 1, 1).data;
		return red > 1.5 * green;
	};
	window.apart = (a, b) => Math.hypot(a.X - b.X, a.Y - b.Y);
	window.ahead = (metres, right, Z) => {
		const {X, Y} = own().Location, yaw = shown().Camera.Rotation.Yaw * Math.PI / 180, [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
		return {X: X + metres * cos - right * sin, Y: Y + metres * sin + right * cos, Z};
	}`)

	// From behind, the hero is in the middle of the picture, and what is on its right is on the right.
	tab.until(`apart(shown().Camera.Location, own().Location) > 1 && isTeamColorAt(own().Location)`)
	tab.until(`Math.abs(page.renderer.toPage(own().Location).x - innerWidth / 2) < 2 && page.renderer.toPage(ahead(0, 1, 0)).x > innerWidth / 2 + 10`)
	tab.until(`(({x, y}) => apart(page.renderer.toWorld(x, y), ahead(3, 1, 0)) < 0.05)(page.renderer.toPage(ahead(3, 1, -0.45)))`)
	tab.screenshot("three-third-person")

	tab.hold("KeyV")()
	tab.until(`apart(shown().Camera.Location, own().Location) < 0.01 && !page.renderer.toPage(ahead(-2, 0, 0))`)
	tab.screenshot("three-first-person")

	// It turns, and then walks the way that it faces.
	tab.eval(`window.yaw = shown().Camera.Rotation.Yaw`)
	release := tab.hold("ArrowRight")
	tab.until(`Math.abs(shown().Camera.Rotation.Yaw - yaw) > 5`)
	release()
	// The page does the looking, since the pawn would walk past the goal between two looks from here.
	tab.eval(`window.goal = ahead(1, 0, 0); (function look() { (window.arrived = apart(own().Location, goal) < 0.9) || requestAnimationFrame(look) })()`)
	defer tab.hold("KeyW")()
	tab.until(`arrived`)
	if notices := tab.eval("noticed"); notices != "" {
		t.Errorf("the page reported %q", notices)
	}
}
