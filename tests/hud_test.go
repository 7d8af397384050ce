package tests

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// layoutFaults names what is cut off, outside the window or over something else, among the widgets and the parts of the bar.
const layoutFaults = `(() => {
	const parts = [...document.querySelectorAll(".hud-anchor > .widget, #controls > span, #tools > *, #who")].filter(part => part.checkVisibility());
	const name = part => part.dataset.name ?? part.textContent, faults = [];
	for (const [i, part] of parts.entries()) {
		const a = part.getBoundingClientRect();
		if (a.left < 0 || a.top < 0 || a.right > innerWidth || a.bottom > innerHeight) faults.push(name(part) + " is outside");
		if ([part, ...part.children].some(p => p.scrollWidth > p.clientWidth + 16 || p.scrollHeight > p.clientHeight + 2)) faults.push(name(part) + " is cut off");
		for (const other of parts.slice(0, i)) {
			const b = other.getBoundingClientRect();
			if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom) faults.push(name(part) + " covers " + name(other));
		}
	}
	return faults.join("; ");
})()`

func checkLayoutInSmallWindows(tab *browserTab, name, alsoHolds string) {
	tab.t.Helper()
	for _, size := range [][2]int64{{960, 600}, {640, 600}, {390, 780}} {
		tab.do(chromedp.EmulateViewport(size[0], size[1]))
		tab.until("innerWidth === %d && %s", size[0], alsoHolds)
		tab.screenshot(fmt.Sprintf("%s-%d", name, size[0]))
		if faults := tab.eval(layoutFaults); faults != "" {
			tab.t.Errorf("%s, %d pixels wide: %s", name, size[0], faults)
		}
	}
}

func TestTheHUDsOfTheSamplesAreReadable(t *testing.T) {
	t.Parallel()
	browser := openBrowser(t)

	arena, _ := serve(t, t.TempDir(), "arena", "--option", "Bots=3", "--option", "WarmupTime=3600")
	tab := openPlayer(t, browser, arena, "")
	tab.eval(widgetHelpers)
	tab.enter(".TextInput", strings.Repeat("a long line, ", 7)[:85])
	tab.awaitText(`[data-name="ChatLog"]`, "Player 1")
	tab.until(`named("Scoreboard").querySelector("[data-marked]")?.textContent.startsWith("Player 1") &&
		new Set([...named("Scoreboard").querySelectorAll(".widget-row")].map(row => getComputedStyle(row).color)).size === 2`)
	tab.screenshot("hud-arena")
	const senderIsOnOneLine = `(range => (range.selectNodeContents(named("ChatLog").querySelector("span")), range.getClientRects().length === 1))(new Range())`
	checkLayoutInSmallWindows(tab, "hud-arena", senderIsOnOneLine)
	tab.close()

	baseball, _ := serve(t, t.TempDir(), "baseball", "--option", "Bots=0", "--option", "WarmupTime=0", "--option", "TurnTime=3600")
	tab = openPlayer(t, browser, baseball, "")
	tab.eval(widgetHelpers)
	const isReadyForAGuess = `document.activeElement === named("Guess") && named("Guess").value === ""`
	tab.until(isReadyForAGuess)
	tab.do(chromedp.KeyEvent("1231\r"))
	tab.awaitText(`[data-name="Problem"]`, "1231 has 1 more than once")
	checkLayoutInSmallWindows(tab, "hud-baseball", isReadyForAGuess)
}

// crowdedHUD has as many widgets, as deep and as large, as a script may make.
const crowdedHUD = `
local Crowd = Class("Crowd", TextWidget, { Anchor = "Top" })
function Crowd:OnAdded()
  local long, panel = ("W\204\129"):rep(2048), self.HUD
  for level = 1, 16 do
    panel = panel:AddWidget(PanelWidget, { Layout = ({ "Row", "Grid", "Column" })[level % 3 + 1], Columns = 64, Scale = 8, Text = long })
    panel:AddWidget(TextWidget, { Text = long, Tooltip = long, Width = 200 })
  end
  local rows = {}
  for i = 1, 1024 do rows[i] = ("\t"):rep(i) end
  panel:AddWidget(ListWidget, { Items = rows, Clickable = true })
  for _ = 1, 3 do
    self.HUD:AddWidget(PanelWidget, { Layout = "Grid", EntryClass = "icon" }):SetListItems({}, 1024)
  end
  for i = 1, 900 do self.HUD:AddWidget(BarWidget, { Anchor = "World", Location = Vector(10 ^ (i % 9), i % 5, 0), Max = 0 }) end
  self.Text = "All there"
end
return Experience{ Actions = { Action.AddWidgets{ Widgets = { Crowd = Crowd } } } }`

func TestNoWidgetsFreezeThePage(t *testing.T) {
	t.Parallel()
	browser, folder := openBrowser(t), t.TempDir()
	save(t, folder, map[string]string{
		"experiences/main.lua": crowdedHUD, "assets/flag.png": stripes(t, "rb"),
		"scripts/icon.lua": `return Class("Icon", ImageWidget, { Sprite = "flag.png", Sheet = SpriteSheet{ Columns = 64, Rows = 64 }, Frame = 65535 })`,
	})
	server, _ := serve(t, folder, "main")
	tab := openPlayer(t, browser, server, "")
	tab.eval(widgetHelpers)
	tab.until(`named("Crowd")?.textContent === "All there" && document.querySelectorAll(".widget").length > 4000`)
	tab.until("shown().Time > %s + 0.2", tab.eval("shown().Time"))
}
