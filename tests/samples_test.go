package tests

import "testing"

// viewIsInTheMap holds if the corners of the canvas are, to within a pixel or so.
const viewIsInTheMap = `(({left, top, right, bottom}, {Min, Max}) => {
	const from = page.renderer.toWorld(left, top), to = page.renderer.toWorld(right, bottom);
	return from.X > Min.X - 0.1 && from.Y > Min.Y - 0.1 && to.X < Max.X + 0.1 && to.Y < Max.Y + 0.1;
})(document.querySelector("#view canvas").getBoundingClientRect(), shown().Map)`

func TestTheArenasCameraStaysOverTheMapAndItsHUDHidesNoPawn(t *testing.T) {
	t.Parallel()
	browser, folder := openBrowser(t), copyOfArena(t)
	server, _ := serve(t, folder, "arena", "--option", "Bots=0", "--option", "WarmupTime=0", "--option", "TimeLimit=3600", "--option", "RespawnTime=3600")
	tab := openPlayer(t, browser, server, "")
	tab.awaitPawn()
	checkEachWindow := func() {
		t.Helper()
		for _, size := range [][2]int64{{1280, 720}, {1800, 500}, {390, 780}} {
			tab.resize(size[0], size[1], 1)
			tab.until(`document.querySelector("#view canvas").width === %d && %s`, size[0], viewIsInTheMap)
		}
	}
	tab.until("own().Location.X < 3")
	checkEachWindow()

	// In a corner of the map the pawn is under a corner of the HUD.
	const faded = `[...document.querySelectorAll(".hud-anchor > *")].some(widget => getComputedStyle(widget).opacity < 0.5)`
	tab.resize(800, 500, 1)
	tab.until("!" + faded)
	release := tab.hold("KeyS")
	tab.until(faded)
	release()

	save(t, folder, map[string]string{"scripts/arena/server/mode.lua": `
		local Mode = Class("Mode", "std.match")
		function Mode:Tick()
		  local hero = World:GetActorOfClass("arena.hero")
		  if hero then hero.Vitals:TakeDamage(100) end
		end
		return Mode`})
	tab.until("!own()")
	tab.until("shown().Time > %s + 0.5", tab.eval("shown().Time"))
	checkEachWindow()
}
