package tests

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestPlayKeepsItsPlayerThroughReloadsAndRestarts(t *testing.T) {
	t.Parallel()
	browser, folder := openBrowser(t), newScoreGame(t)
	server, _ := serve(t, folder)
	first, second := openPlayer(t, browser, server, ""), openPlayer(t, browser, server, "")
	second.awaitPawn()
	second.hold("KeyP")()
	second.awaitText("#hud", "Score 1, visit 1.")

	// With the first name free again, a reloaded tab is still the second player.
	first.click("#leave")
	server.await(`a player left.*Player 1`)
	first.close()
	second.reload()
	second.awaitPawn()
	second.awaitText("#who", "Player 2")
	second.awaitText("#hud", "Score 1, visit 1.")

	// The bar takes no focus, so the keys go on working after a click in it.
	second.eval(`document.querySelector("#another").addEventListener("click", event => event.preventDefault())`)
	second.click("#another")
	if focused := second.eval("document.activeElement.tagName"); focused != "BODY" {
		t.Errorf("after a click in the bar, the focus is on %s", focused)
	}
	second.hold("KeyP")()
	second.awaitText("#hud", "Score 2,")

	second.click("#restart")
	second.awaitText("#hud", "Score 0, visit")
	visits := second.eval(`document.querySelector("#hud").innerText.match(/visit (\d+)/)[1]`)

	// The tab outlasts the host, and has the new token afterwards.
	server = restart(t, folder, server, func() { second.awaitText("#status", "server") })
	second.until(`document.querySelector("#curtain").hidden && document.querySelector("#hud").innerText.match(/visit (\d+)/)?.[1] > %s`, visits)
	second.awaitText("#who", "Player 2")
	if link := second.eval("location.href"); link != devUILink(server, "/") {
		t.Errorf("the tab's link is %s, want %s", link, devUILink(server, "/"))
	}

	for _, width := range []int64{960, 640, 390} {
		second.do(chromedp.EmulateViewport(width, 600))
		second.until(`innerWidth === %d && [...document.querySelectorAll("#controls > span, #tools > :not([hidden])")].every(part =>
			(box => box.width > 0 && box.left >= 0 && box.right <= innerWidth)(part.getBoundingClientRect()))`, width)
	}
}

func TestPlayShowsWhatIsStillWrong(t *testing.T) {
	t.Parallel()
	browser, folder := openBrowser(t), t.TempDir()
	game := strings.Replace(clickerGame["experiences/main.lua"], "return Experience", `function Mode:BeginPlay() print("hello") error("bad start") end return Experience`, 1)
	save(t, folder, map[string]string{"experiences/main.lua": game})
	server, _ := serve(t, folder, "--mode", "listen")
	ann := openPlayer(t, browser, server, "&name=Ann")
	ann.awaitText("#who", "Ann")
	openPlayer(t, browser, server, "").awaitText("#who", "Player 1")

	// An error is logged once, before any page was open.
	ann.awaitText(".notice.error", "bad start")
	ann.reload()
	ann.awaitText(".notice.error", "bad start")

	save(t, folder, map[string]string{"gamehost.toml": "\nmax_players = lots\n"})
	ann.awaitText("#notices", "gamehost.toml:2")
	ann.awaitText("#notices", "restart gamehost")
	save(t, folder, map[string]string{"gamehost.toml": ""})
	ann.until(`!document.querySelector("#notices").innerText.includes("gamehost.toml")`)

	save(t, folder, map[string]string{"experiences/main.lua": "local = 1\n" + game})
	ann.awaitText("#notices", "experiences/main.lua:1")
	ann.until(`document.querySelector("#drawer").getBoundingClientRect().top >= document.querySelector("main").getBoundingClientRect().bottom`)
	ann.click("#close-drawer")
	ann.until(`document.querySelector("#drawer").hidden`)
	ann.awaitText("#problems", "Old code runs")

	save(t, folder, map[string]string{"experiences/main.lua": strings.Replace(game, "return Experience", `function Mode:OnReload() print("mended") end return Experience`, 1)})
	ann.until(`document.querySelector("#problems").hidden`)
	ann.click("#show-output")
	ann.awaitText("#output", "Server: mended")
}
