package tests

import (
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// BenchmarkPageToPawn times a player's first visit to the arena, with nothing in the browser's cache.
// It ends when the pawn is on the screen, and all the art in that picture has arrived.
func BenchmarkPageToPawn(b *testing.B) {
	browser, folder := openBrowser(b), copyOfArena(b)
	awaitClient(b, folder)
	server, _ := serve(b, folder, "arena")
	time.Sleep(3 * time.Second) // the browser's own start-up is no part of the visit
	var total float64
	for i := 0; b.Loop(); i++ {
		tab := openTab(b, browser, fmt.Sprintf("%s?name=Player%d", playersLink(server), i), chromedp.WithNewBrowserContext())
		tab.eval(pageHelpers)
		var milliseconds float64
		tab.scan(`new Promise(resolve => (function look() {
			const isPlaying = shown()?.Pawn && document.querySelector("#curtain").hidden, art = isPlaying && page.stage.assets.progress();
			isPlaying && art.loaded === art.total ? resolve(performance.now()) : requestAnimationFrame(look);
		})())`, &milliseconds)
		total += milliseconds
		tab.close()
	}
	b.ReportMetric(total/float64(b.N), "ms-to-pawn")
}

const swarmGame = `
local Mover = Class("Mover", Actor, { Replicates = true, ReplicateMovement = true, AlwaysRelevant = true,
  Components = { Look = Visual { Sprite = "walker.png", Size = Vector(0.5, 0.5, 0.5) } } })
local Mode = Class("Mode", GameMode)
function Mode:BeginPlay()
  self.movers = {}
  for i = 1, 500 do self.movers[i] = World:SpawnActor(Mover) end
end
function Mode:Tick()
  for i, mover in ipairs(self.movers) do
    local angle = World:GetTime() + i
    mover.Location = Vector(math.cos(angle) * (1 + i / 60), math.sin(angle) * (1 + i / 60), 0)
  end
end
return Experience { GameMode = Mode, PawnData = PawnData { PawnClass = Pawn, CameraMode = "std.camera.top_down" } }`

// BenchmarkBrowserStep times one step of the client and its hand-over to the renderer, with 500 actors that all move.
func BenchmarkBrowserStep(b *testing.B) {
	folder := newScoreGame(b)
	save(b, folder, map[string]string{"experiences/main.lua": swarmGame})
	awaitClient(b, folder)
	server, _ := serve(b, folder)
	tab := openTab(b, openBrowser(b), playersLink(server)+"?name=Ann")
	tab.awaitGame()
	tab.until("shown().Actors.length >= 500 && shown().Time > 3")
	var mean, median, slow, moved float64
	for b.Loop() {
		tab.scan(`new Promise(resolve => {
			const advance = page.client.advance, times = [];
			let moved = 0;
			page.client.advance = function (dt) {
				const before = shown().Actors.map(a => a.Location.X), start = performance.now();
				advance.call(this, dt);
				times.push(performance.now() - start);
				moved += shown().Actors.filter((a, i) => a.Location.X !== before[i]).length;
				if (times.length < 600) return;
				page.client.advance = advance;
				times.sort((a, b) => a - b);
				resolve([times.reduce((a, b) => a + b) / 600, times[300], times[570], moved / 600].join(" "));
			};
		})`, &mean, &median, &slow, &moved)
	}
	b.ReportMetric(mean, "ms/step")
	b.ReportMetric(median, "median-ms")
	b.ReportMetric(slow, "p95-ms")
	b.ReportMetric(moved, "moved/step")
}
