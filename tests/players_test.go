package tests

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// These tests play through the players' link, so the game runs in the browser as WebAssembly.

func playersLink(server *process) string {
	server.t.Helper()
	return server.await(`players join at (http://\S+/)`)[1]
}

// buildingClient keeps tests that run together from each compiling the same client.
var buildingClient sync.Mutex

// awaitClient waits for the first build of the .wasm, which may take longer than anything else is given.
func awaitClient(t testing.TB, folder string) {
	t.Helper()
	buildingClient.Lock()
	defer buildingClient.Unlock()
	export := start(t, folder, "export", t.TempDir())
	<-export.exited
	export.awaitExit(0)
}

func (tab *browserTab) awaitPawn() {
	tab.t.Helper()
	tab.awaitGame()
	tab.eval(`window.own = () => shown()?.Actors.find(a => a.ID === shown().Pawn)`)
	tab.until(`own() && document.querySelector("#curtain").hidden`)
}

// stepsUntilThePawnAnswers presses a key between two steps of the client, and counts the steps until the pawn has moved.
const stepsUntilThePawnAnswers = `new Promise(resolve => {
	const advance = page.client.advance;
	let from, steps = 0, still = 0;
	page.client.advance = function (dt) {
		advance.call(this, dt);
		const y = own()?.Location.Y;
		if (still < 5) {
			still = y === from ? still + 1 : 0;
			from = y;
			if (still === 5) dispatchEvent(new KeyboardEvent("keydown", {code: "KeyW"}));
		} else if (steps++, y !== from) {
			page.client.advance = advance;
			dispatchEvent(new KeyboardEvent("keyup", {code: "KeyW"}));
			resolve(steps);
		}
	};
})`

// watchAShot clicks between two steps of the client, and gives how many bullets each of the next steps shows.
const watchAShot = `new Promise(resolve => {
	const advance = page.client.advance, counts = [];
	const {x: clientX, y: clientY} = page.renderer.toPage({X: 18, Y: own().Location.Y, Z: 0});
	for (const type of ["mousedown", "mouseup"]) document.querySelector("#view").dispatchEvent(new MouseEvent(type, {clientX, clientY, bubbles: true}));
	page.client.advance = function (dt) {
		advance.call(this, dt);
		counts.push(shown().Actors.filter(a => a.Class === "Bullet").length);
		if (counts.length < 4) return;
		page.client.advance = advance;
		resolve(counts.join(" "));
	};
})`

// hunt walks to the lane along the top of the arena, closes in on the other player there, and shoots.
const hunt = `window.hunting = setInterval(() => {
	const me = own(), foe = shown()?.Actors.find(a => a.Class === me?.Class && a !== me);
	if (!me) return;
	const inLane = me.Location.Y < 2.6, towards = foe ? foe.Location.X - me.Location.X : 18 - me.Location.X;
	const hold = (code, held) => dispatchEvent(new KeyboardEvent(held ? "keydown" : "keyup", {code}));
	hold("KeyW", !inLane); hold("KeyD", inLane && towards > 6); hold("KeyA", inLane && towards < -6);
	if (!foe || Math.abs(towards) > 9) return;
	const {x: clientX, y: clientY} = page.renderer.toPage(foe.Location);
	document.querySelector("#view").dispatchEvent(new MouseEvent("mousedown", {clientX, clientY}));
}, 100)`

func TestChromiumAndFirefoxPlayTheArenaFromAnExportedSite(t *testing.T) {
	t.Parallel()
	browser, folder, site := openBrowser(t), copyOfArena(t), t.TempDir()
	findProgram(t, "firefox-esr")
	awaitClient(t, folder)
	server, _ := serve(t, folder, "arena", "--production", "--net-latency", "75ms", "--option", "Bots=0", "--option", "MinPlayers=2",
		"--option", "WarmupTime=0", "--option", "ScoreLimit=1", "--option", "TimeLimit=3600", "--option", "PostMatchTime=3600")
	export := start(t, folder, "export", filepath.Join(site, "games", "arena"), "--production", "--server", server.await(`websocket=(ws://\S+)`)[1])
	<-export.exited
	export.awaitExit(0)
	staticHost := httptest.NewServer(http.FileServer(http.Dir(site)))
	t.Cleanup(staticHost.Close)

	// Ann comes through the chooser, and invites Bob.
	ann := openTab(t, browser, staticHost.URL+"/games/arena/")
	ann.until(`!document.querySelector("#chooser").hidden`)
	ann.screenshot("chooser")
	ann.enter("#name", "Ann")
	ann.awaitPawn()
	ann.click("#invite")
	invitation := ann.eval(`document.querySelector("#invite-link").value`)
	ann.screenshot("invitation")
	ann.eval(`document.querySelector("#invitation").close()`)
	bob := openFirefox(t, invitation)
	bob.awaitText("#play", "Join "+ann.eval("page.session.view.status.Room"))
	bob.eval(`document.querySelector("#name").value = "Bob"; document.querySelector("#play").click()`)
	bob.awaitPawn()

	players := map[string]*browserTab{"chromium": ann, "firefox": bob}
	for name, tab := range players {
		tab.awaitText("#hud", "59:")
		tab.until("page.session.view.status.RoundTrip >= 150")
		if steps := tab.eval(stepsUntilThePawnAnswers); steps != "1" {
			t.Errorf("in %s the pawn moved %s steps after the key, want 1", name, steps)
		}
		tab.until(`!shown().Actors.some(a => a.Class === "Bullet")`)
		if counts := tab.eval(watchAShot); !strings.HasPrefix(counts, "1 ") || strings.Contains(counts, "2") {
			t.Errorf("in %s the steps after a click showed %s bullets, want one at once and never two", name, counts)
		}
		tab.screenshot("shot-" + name)
	}
	for _, tab := range players {
		tab.eval(hunt)
	}
	for name, tab := range players {
		tab.awaitText("#hud", " wins")
		tab.screenshot("arena-" + name)
	}
}

func squarePNG(t testing.TB, fill color.Color) string {
	t.Helper()
	square := image.NewRGBA(image.Rect(0, 0, 8, 8))
	draw.Draw(square, square.Bounds(), image.NewUniform(fill), image.Point{}, draw.Src)
	var file bytes.Buffer
	if err := png.Encode(&file, square); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// scoreGame shows a player's score, which rises with each press of the button, and how often the save has been loaded.
const scoreGame = `
local Progress = Class("Progress", SaveGame, { Properties = { Visits = 0 } })
local Walker = Class("Walker", Pawn, {
  Components = { Movement = CharacterMovement { AimAction = "Aim" }, Look = Visual { Sprite = "walker.png", Size = Vector(2, 2, 2) } },
  Properties = { Visits = Type.Int { Replicate = "All" } },
})
function Walker:OnPawnReady() if self:HasAuthority() then self.Visits = self.Controller.SaveGame.Visits end end
function Walker:OnInput_Score(pressed) if pressed then self.PlayerState.Score = self.PlayerState.Score + 1 end end
local Line = Class("Line", TextWidget, { Anchor = "Top" })
function Line:Refresh()
  local pawn = self.Controller.Pawn
  self.Text = ("Score %d, visit %d."):format(self.Controller.PlayerState.Score, pawn and pawn.Visits or 0)
end
local Mode = Class("Mode", GameMode, { PlayerSaveClass = Progress })
function Mode:PreLogin(options) if options.Mood then return "No <b>" .. options.Mood end end
function Mode:OnPlayerSaveLoaded(_, save) save.Visits = save.Visits + 1 end
return Experience {
  GameMode = Mode,
  PawnData = PawnData { PawnClass = Walker, InputConfig = "std.input.top_down", CameraMode = "std.camera.top_down" },
  Actions = {
    Action.AddWidgets { Widgets = { Line = Line } },
    Action.AddInput { Configs = { InputConfig { Actions = { Score = Input.Button { "P" } } } } },
  },
}`

func newScoreGame(t testing.TB) string {
	folder := t.TempDir()
	save(t, folder, map[string]string{"experiences/main.lua": scoreGame, "assets/walker.png": squarePNG(t, color.RGBA{R: 255, A: 255})})
	return folder
}

// restart stops a server in order, and starts another on the same addresses.
func restart(t *testing.T, folder string, server *process, whileDown func()) *process {
	t.Helper()
	addresses := server.await(`websocket=ws://(\S+) admin=http://(\S+)`)
	server.signal(os.Interrupt)
	server.awaitExit(0)
	whileDown()
	return start(t, folder, "run", "--listen", "127.0.0.1:0", "--http", addresses[1], "--admin", addresses[2])
}

func TestAPlayerOnThePublicLinkStaysThroughEverything(t *testing.T) {
	t.Parallel()
	browser, folder := openBrowser(t), newScoreGame(t)
	awaitClient(t, folder)
	server, _ := serve(t, folder)
	tab := openTab(t, browser, playersLink(server)+"?name=Ann")
	tab.awaitPawn()
	tab.until(`colorAt(own().Location) === "255,0,0,255"`)
	if found := tab.eval(`document.querySelectorAll("#dashboard, #restart, #drawer").length`); found != "0" {
		t.Errorf("a player's page has %s of the designer's tools", found)
	}
	tab.hold("KeyP")()
	tab.awaitText("#hud", "Score 1, visit 1.")

	// A saved script and a saved sprite arrive in the page that is open.
	save(t, folder, map[string]string{"experiences/main.lua": strings.Replace(scoreGame, `"Score %d`, `"Points %d`, 1)})
	tab.awaitText("#hud", "Points 1, visit 1.")
	save(t, folder, map[string]string{"assets/walker.png": squarePNG(t, color.RGBA{B: 255, A: 255})})
	tab.until(`colorAt(own().Location) === "0,0,255,255"`)

	// A reload of the tab keeps the place.
	tab.reload()
	tab.awaitPawn()
	tab.awaitText("#hud", "Points 1, visit 1.")

	// A hidden tab gets no pictures, and its game goes on.
	tab.eval(`Object.defineProperty(document, "hidden", {value: true, configurable: true});
		window.paint = requestAnimationFrame; window.requestAnimationFrame = next => window.held = next`)
	tab.until("window.held")
	tab.until("shown().Time > %s + 0.5", tab.eval("shown().Time"))
	tab.eval(`delete document.hidden; (window.requestAnimationFrame = paint)(held)`)

	// A dropped connection is resumed, and a key that was held all along still works.
	release := tab.hold("KeyD")
	tab.eval(`const send = WebSocket.prototype.send; WebSocket.prototype.send = function () { WebSocket.prototype.send = send; this.close() }`)
	server.await(`(?s)a player resumed.*a player resumed`)
	// The pawn is gone for a moment while the level opens again, so its place is read in the step that finds it.
	tab.until("!page.session.view.status.Resuming && (window.resumedAt = own()?.Location)")
	tab.until("own()?.Location.X > %s + 1", tab.eval("resumedAt.X"))
	release()
	tab.awaitText("#hud", "Points 1, visit 1.")

	// After a restart the match is new, and the player and the save are the same.
	restart(t, folder, server, func() { tab.awaitText("#status", "server") })
	tab.awaitText("#hud", "Points 0, visit 2.")
}

func TestThePlayersPageSaysWhyItWasRefused(t *testing.T) {
	t.Parallel()
	browser, folder := openBrowser(t), newScoreGame(t)
	save(t, folder, map[string]string{"gamehost.toml": `
[[playlist]]
name = "solo"
title = "<i>Alone</i>"
experience = "main"
max_players = 1
[[playlist]]
name = "crowd"
experience = "main"`})
	awaitClient(t, folder)
	server, _ := serve(t, folder)
	link := playersLink(server)

	ann := openTab(t, browser, link+"?name=Ann&room=ZZZZZZ")
	ann.awaitText("#problem", "That room has closed, or its code is wrong.")
	ann.awaitText("#playlists", "<i>Alone</i>")
	ann.screenshot("playlists")
	ann.click("#play")
	ann.awaitPawn()

	bob := openTab(t, browser, link+"?name=Bob&room="+ann.eval("page.session.view.status.Room"))
	bob.awaitText("#problem", "That room is full.")
	bob.click(`input[value="crowd"]`)
	bob.click("#private")
	bob.click("#play")
	bob.awaitPawn()
	if rooms := bob.eval(`fetch("rooms").then(reply => reply.text())`); strings.Contains(rooms, bob.eval("page.session.view.status.Room")) {
		t.Errorf("a private room is listed: %s", rooms)
	}
	bob.click("#leave")
	server.await(`a player left.*Bob`)
	bob.until(`!document.querySelector("#chooser").hidden`)
	bob.close()

	openTab(t, browser, link+"?name=Cy&option=Mood=grumpy").awaitText("#status", "No <b>grumpy")
}

func TestAPhonePlaysByTouch(t *testing.T) {
	t.Parallel()
	browser, folder := openBrowser(t), newScoreGame(t)
	server, _ := serve(t, folder)
	tab := openPlayer(t, browser, server, "")
	tab.do(chromedp.EmulateViewport(390, 780))
	call := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	_, err := chromedp.Call(tab.ctx, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true})
	call(err)
	touch := func(kind input.DispatchTouchEventType, fingers ...*input.TouchPoint) {
		t.Helper()
		_, err := chromedp.Call(tab.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: append([]*input.TouchPoint{}, fingers...)})
		call(err)
	}
	tab.awaitPawn()

	// One finger on the left walks, while another aims.
	left, right := new(1.0), new(2.0)
	touch("touchStart", &input.TouchPoint{X: 80, Y: 600, ID: left})
	touch("touchMove", &input.TouchPoint{X: 20, Y: 600, ID: left})
	touch("touchStart", &input.TouchPoint{X: 20, Y: 600, ID: left}, &input.TouchPoint{X: 200, Y: 760, ID: right})
	tab.until("own().Location.X < -1 && Math.abs(own().Visuals[0].Yaw - 90) < 30")
	tab.screenshot("touch")
	touch("touchEnd")
	tab.until("window.last === (window.last = own().Location.X)")

	var button input.TouchPoint
	tab.scan(`(box => (box.x + 20) + " " + (box.y + 20))(document.querySelector(".pad button").getBoundingClientRect())`, &button.X, &button.Y)
	touch("touchStart", &button)
	touch("touchEnd")
	tab.awaitText("#hud", "Score 1,")
}

// Each of these runs on the client alone, and ends in an error there.
const runawaysGame = `
local runaways = {
  function() return setmetatable({}, { __index = function(t, k) return t[k + 1] + 1 end })[1] end,
  function() local function again() return (("x"):gsub(".", again)) end again() end,
  function() local function again() table.sort({ 1, 2 }, again) end again() end,
  function() local function again() return 1 + coroutine.wrap(again)() end again() end,
  function() local function again() return 1 + again() end again() end,
  function() return loadstring("return " .. ("("):rep(1e5) .. "1" .. (")"):rep(1e5))() end,
  function() return ("a"):rep(1e5):match(("a?"):rep(1e5)) end,
  function() while true do end end,
}
local Line = Class("Line", TextWidget)
function Line:OnAdded()
  for i, runaway in ipairs(runaways) do self:After(0.1 * i, function() self.Text = "Tried " .. i runaway() end) end
  self:After(1, function()
    local depth = setmetatable({ [0] = 0 }, { __index = function(t, k) return t[k - 1] + 1 end })[5000]
    self.Text = "Still here, " .. depth .. " deep"
  end)
end
return Experience { Actions = { Action.AddWidgets { Widgets = { Line = Line } } } }`

func TestNoScriptCrashesThePlayersPage(t *testing.T) {
	t.Parallel()
	browser, folder := openBrowser(t), t.TempDir()
	save(t, folder, map[string]string{"experiences/main.lua": runawaysGame, "gamehost.toml": "[lua]\nmax_instructions = 2000000\nmax_time = \"unlimited\""})
	awaitClient(t, folder)
	server, _ := serve(t, folder)
	openTab(t, browser, playersLink(server)+"?name=Ann").awaitText("#hud", "Still here, 5000 deep")
	if strings.Contains(server.text(), "resumed") {
		t.Errorf("the client had to be started again:\n%s", server.text())
	}
}
