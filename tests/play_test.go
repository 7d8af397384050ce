package tests

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func copyOfArena(t testing.TB) string {
	t.Helper()
	folder := t.TempDir()
	copyIn := func(path string) error {
		return os.CopyFS(filepath.Join(folder, path), os.DirFS(filepath.Join("..", path)))
	}
	if err := errors.Join(copyIn("assets"), copyIn("experiences"), copyIn("scripts/arena"), copyIn("scripts/control")); err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestTwoTabsPlayTheArena(t *testing.T) {
	t.Parallel()
	browser, folder := openBrowser(t), copyOfArena(t)
	server, _ := serve(t, folder, "arena", "--option", "Bots=0", "--option", "TimeLimit=3600", "--option", "WarmupTime=0", "--seed", "1")
	const markup = `<img src=x onerror=alert(1)><b>hi</b>`
	ann, bob := openPlayer(t, browser, server, "&name=Ann"), openPlayer(t, browser, server, "&name=%3Ci%3EBob")

	// Each sees the other move.
	for name, tabs := range map[string][2]*browserTab{"Ann": {ann, bob}, "<i>Bob": {bob, ann}} {
		mover, watcher := tabs[0], tabs[1]
		mover.until("shown().Pawn")
		watcher.until("pawnOf(%q)", name)
		from := watcher.eval(`pawnOf("` + name + `").Location.Y`)
		release := mover.hold("KeyS")
		watcher.until("pawnOf(%q).Location.Y > %s + 0.3", name, from)
		release()
	}

	// Chat and names are text.
	ann.do(chromedp.KeyEvent("\r"))
	ann.until(`document.activeElement.matches(".TextInput")`)
	ann.enter(".TextInput", markup)
	bob.awaitText("#hud", markup)
	ann.awaitText("#hud", "<i>Bob")
	for _, tab := range []*browserTab{ann, bob} {
		if count := tab.eval(`document.querySelectorAll("img, b, i").length`); count != "0" {
			t.Errorf("%s elements were made from what players wrote", count)
		}
	}

	// A saved script changes the pixels of the running game.
	const path = "scripts/arena/hero.lua"
	source, err := os.ReadFile(filepath.Join(folder, path))
	if err != nil {
		t.Fatal(err)
	}
	edited := strings.Replace(string(source), "return Hero", `function Hero:Tick() self.Look.Sprite, self.Look.Color = "", "#ff00ff" end return Hero`, 1)
	save(t, folder, map[string]string{path: edited})
	bob.awaitNotice("changed: " + path)
	const ownPawnIsPink = `(at => colorAt({X: at.X - 0.2, Y: at.Y}))(pawnOf("<i>Bob").Location) === "255,0,255,255"`
	bob.until(ownPawnIsPink)

	// A broken one shows its error, and the game goes on.
	save(t, folder, map[string]string{path: "\n\nlocal = 1\n" + edited})
	for _, tab := range []*browserTab{ann, bob} {
		tab.awaitText(".notice.error", path+":3")
	}
	bob.until("shown().Time > %s + 0.2", bob.eval("shown().Time"))
	bob.until(ownPawnIsPink)
	bob.screenshot("broken-script")
	late := openPlayer(t, browser, server, "")
	late.awaitText(".notice.error", path+":3")
	late.close()
	save(t, folder, map[string]string{path: edited})
	bob.until(`!document.querySelector(".notice.error")`)

	ann.close()
	bob.until(`!pawnOf("Ann")`)
	server.signal(os.Interrupt)
	bob.awaitText("#status", "shut")
	server.awaitExit(0)
}

func TestADesignersFirstEditsGoLive(t *testing.T) {
	t.Parallel()
	browser, folder := openBrowser(t), t.TempDir()
	start(t, folder, "new", "game").awaitExit(0)
	folder = filepath.Join(folder, "game")
	server, _ := serve(t, folder)
	first, second := openPlayer(t, browser, server, ""), openPlayer(t, browser, server, "")
	edit := func(old, replacement string) {
		t.Helper()
		source, err := os.ReadFile(filepath.Join(folder, "scripts/hero.lua"))
		if err != nil || !strings.Contains(string(source), old) {
			t.Fatalf("the new game's hero has no %s: %v", old, err)
		}
		save(t, folder, map[string]string{"scripts/hero.lua": strings.Replace(string(source), old, replacement, 1)})
	}

	edit(`Look = "hero_look"`, `Look = require("hero_look") { Sprite = "", Color = "#ff00ff" }`)
	first.until(`pawnOf("Player 2") && colorAt(pawnOf("Player 2").Location) === "255,0,255,255"`)
	edit("Speed = 6", "Sped = 6")
	second.awaitText(".notice.error", `did you mean "Speed"`)
	edit("Sped = 6", "Speed = 12")
	second.until(`!document.querySelector(".notice.error")`)
	edit("return Hero", "function Hero:Tick() self:Dance() end return Hero")
	second.awaitText("#notices", "Server: scripts/hero.lua:")
	second.awaitText("#notices", `"Dance"`)
	second.screenshot("script-error")
}

var clickerGame = map[string]string{"experiences/main.lua": `
local Walker = Class("Walker", Pawn, { Components = { Movement = CharacterMovement { AimAction = "Aim" } } })
local Press = Class("Press", ButtonWidget, { Anchor = "Top", Text = "Press" })
function Press:OnClick() self.Text = "Pressed on " .. World:GetNetMode() end
local Mode = Class("Mode", GameMode)
function Mode:PreLogin(options) if options.Mood then return "No <b>" .. options.Mood end end
return Experience {
  GameMode = Mode,
  PawnData = PawnData { PawnClass = Walker, InputConfig = "std.input.top_down", CameraMode = "std.camera.top_down" },
  Actions = { Action.AddWidgets { Widgets = { Press = Press } } },
}`}

func TestTheFirstTabIsAListenServersOwnPlayer(t *testing.T) {
	t.Parallel()
	browser, folder := openBrowser(t), t.TempDir()
	save(t, folder, clickerGame)
	server, _ := serve(t, folder, "--mode", "listen")
	for _, netMode := range []string{"ListenServer", "Client"} {
		tab := openPlayer(t, browser, server, "")
		tab.click(".Button")
		tab.awaitText(".Button", "Pressed on "+netMode)

		const pawn = "shown().Actors.find(a => a.ID === shown().Pawn)"
		tab.until(pawn)
		tab.do(chromedp.MouseEvent("mouseMoved", 640, 700))
		tab.until("Math.abs(%s.Visuals[0].Yaw - 90) < 2", pawn)

		from := tab.eval(pawn + ".Location.X")
		tab.eval(`document.hasFocus = () => true; navigator.getGamepads = () => [{mapping: "standard", buttons: [], axes: [-1, 0, 0, 0]}]`)
		tab.until("%s.Location.X < %s - 1", pawn, from)
		tab.eval(`navigator.getGamepads = () => []`)
	}
	openTab(t, browser, devUILink(server, "/")+"&option=Mood=grumpy").awaitText("#status", "No <b>grumpy")
	expectExactReplay(t, server)
}

func TestAStalledPageSkipsToThePresent(t *testing.T) {
	t.Parallel()
	browser, folder := openBrowser(t), t.TempDir()
	save(t, folder, clickerGame)
	server, _ := serve(t, folder)
	tab := openPlayer(t, browser, server, "")
	tab.eval(`import("/desk/web/play/smoother.js").then(({Smoother}) => {
		const add = Smoother.prototype.add;
		let newest = Infinity;
		window.skipped = 0;
		Smoother.prototype.add = function (frame) {
			skipped = Math.max(skipped, frame.changes.Screen.Time - newest);
			newest = frame.changes.Screen.Time;
			add.call(this, frame);
		};
		window.stall = () => { for (const end = Date.now() + 1500; Date.now() < end; ); };
	})`)
	tab.until("skipped > 0.7 || stall()")
}

func TestPlayDrawsEvenMotionFromUnevenFrames(t *testing.T) {
	t.Parallel()
	browser, folder := openBrowser(t), t.TempDir()
	save(t, folder, clickerGame)
	server, _ := serve(t, folder)
	// Screens of something that moves at 6 m/s come 30 times a second, up to 15 ms late, and are drawn 120 times a second.
	speeds := openTab(t, browser, devUILink(server, "/dashboard")).eval(`Promise.all([import("/desk/web/play/smoother.js"), import("/client/view.js")]).then(([{Smoother}, {View}]) => {
		const view = new View(), smoother = new Smoother(view), speeds = [];
		for (let picture = 0, frame = 0, before = 0; picture < 600; picture++) {
			for (; frame / 30 + (frame * 7 % 16) / 1000 <= picture / 120; frame++)
				smoother.add({changes: {Screen: {Time: frame / 30, Camera: {Location: {X: 6 * frame / 30, Y: 0, Z: 9}}}}, poses: []});
			smoother.advance(1 / 120);
			const x = view.screen.Camera.Location.X;
			if (picture > 120) speeds.push((x - before) * 120);
			before = x;
		}
		return [Math.min(...speeds), Math.max(...speeds)].join(" ");
	})`)
	var slowest, fastest float64
	if _, err := fmt.Sscan(speeds, &slowest, &fastest); err != nil || slowest < 5.2 || fastest > 6.8 {
		t.Errorf("the picture's lowest and highest speeds were %s m/s, want about 6", speeds)
	}
}
