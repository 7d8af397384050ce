package tests

import (
	"image/color"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

const kitItems = `Name,Title,Description,Icon,Color,MaxStack,StartCount,Class,Damage,Magazine,Ammo,EquipSlot
a_sword,item.sword,item.sword.about,sword.png,cyan,,1,std.melee_weapon,20,,,
b_pistol,item.pistol,,pistol.png,,,1,std.ranged_weapon,8,6,c_bullet,
c_bullet,item.bullet,,bullet.png,,50,70,,,,,
d_helmet,item.helmet,,helmet.png,,,1,,,,,Head
e_stone,item.stone,,,,9,3,,,,,
`

const kitWords = `Key,en,ko
item.sword,Short sword,짧은 검
item.sword.about,It has seen better days.,
item.pistol,Pistol,권총
item.bullet,Bullets,총알
item.helmet,Helmet,투구
item.stone,Whetstone,숫돌
std.inventory,,가방
`

const kitExperience = `
local Hero = Class("Hero", Pawn, { Components = {
  Body = Collider{ Response = "Overlap" }, Movement = CharacterMovement{ AimAction = "Aim" }, Vitals = "std.health",
  Look = Visual{ Shape = "Circle", Color = "blue" },
} })
local items = DataTable{ File = "items.csv", Fields = {
  Title = Type.Text, Description = Type.Text, Icon = Type.Asset, Color = "", MaxStack = 1, StartCount = 0, Class = Type.Class,
  Damage = 0, Magazine = 0, Ammo = Type.Row, EquipSlot = "",
} }
return Experience{
  PawnData = PawnData{ PawnClass = Hero, InputConfig = "std.input.top_down", CameraMode = "std.camera.top_down" },
  Features = { "std.equipment", "std.trading", "std.inventory_hud" },
  Actions = {
    Action.AddData{ Name = "Items", Table = items }, Action.AddTranslations{ File = "words.csv" },
    Action.AddWidgets{ Widgets = { Health = "std.widgets.health" } },
  },
}`

// kitIcons are 8 pixels square, row by row.
var kitIcons = map[string]string{
	"sword":  "........ ........ ..y..... bbywwww. bbywwwww ..y..... ........ ........",
	"pistol": "........ ........ .wwwwwww .wwwwwww .bb.y... .bby.... bbb..... ........",
	"bullet": "........ .y..y..y .y..y..y .b..b..b .b..b..b .b..b..b .b..b..b ........",
	"helmet": "...yy... ..wwww.. .wwwwww. .wwwwww. .w.ww.w. .w....w. .ww..ww. ........",
}

const kitHelpers = `
	window.slots = name => [...document.querySelectorAll('[data-name="' + name + '"]')];
	window.held = name => shown().Widgets.filter(w => w.Name.replace(/_\d+$/, "") === name).map(w => (w.Tooltip ?? "").split("\n")[0] || "-").join(",").replace(/(,-)+$/, "")`

func newKitGame(t *testing.T) string {
	folder := t.TempDir()
	files := map[string]string{"experiences/main.lua": kitExperience, "experiences/items.csv": kitItems, "experiences/words.csv": kitWords}
	colors := map[byte]color.NRGBA{'w': {200, 210, 230, 255}, 'y': {250, 200, 70, 255}, 'b': {160, 100, 60, 255}}
	for name, art := range kitIcons {
		rows := strings.Fields(art)
		files["assets/"+name+".png"] = pngOf(t, 8, 8, func(x, y int) color.NRGBA { return colors[rows[y][x]] })
	}
	save(t, folder, files)
	return folder
}

// ammoAfterAClick clicks between two steps of the client, and gives what the widget Ammo shows after the next.
const ammoAfterAClick = `new Promise(resolve => {
	const advance = page.client.advance;
	for (const type of ["mousedown", "mouseup"]) document.querySelector("#view").dispatchEvent(new MouseEvent(type, {clientX: 900, clientY: 300, bubbles: true}));
	page.client.advance = function (dt) {
		advance.call(this, dt);
		page.client.advance = advance;
		resolve(shown().Widgets.find(w => w.Name === "Ammo").Text);
	};
})`

func TestTheKitIsPredictedOnThePlayersLink(t *testing.T) {
	t.Parallel()
	browser, folder := openBrowser(t), newKitGame(t)
	awaitClient(t, folder)
	server, _ := serve(t, folder, "main", "--net-latency", "75ms")
	tab := openTab(t, browser, playersLink(server)+"?name=Ann")
	tab.awaitPawn()
	tab.eval(widgetHelpers + ";" + kitHelpers)
	tab.until(`held("QuickSlot").startsWith("Short sword,Pistol")`)
	tab.press("Digit2")
	tab.until(`named("Ammo")?.textContent === "6 / 70"`)
	if ammo := tab.eval(ammoAfterAClick); ammo != "5 / 70" {
		t.Errorf("the step after a click showed %q, want a round spent already", ammo)
	}
	tab.press("KeyR")
	tab.until(`named("Ammo").textContent === "6 / 69"`)
	tab.press("KeyI")
	tab.until(`held("InventorySlot") === "Short sword,Pistol,Bullets ×50,Bullets ×19,Helmet,Whetstone ×3"`)
	tab.screenshot("kit-players-link")

	dashboard := openTab(t, browser, devUILink(server, "/dashboard"))
	dashboard.console(`World:GetActorOfClass(Pawn).Location = Vector(3, 0, 0) return "moved"`, "moved")
	dashboard.click("#show-network")
	dashboard.awaitText("#connections", "(Location)")
	dashboard.screenshot("kit-corrections")
}

func TestPlayersUseTheirBagsAndTradeInTheBrowser(t *testing.T) {
	t.Parallel()
	browser := openBrowser(t)
	server, _ := serve(t, newKitGame(t), "main")
	ann, bob := openPlayer(t, browser, server, "&name=Ann"), openPlayer(t, browser, server, "&name=Bob")
	for _, tab := range []*browserTab{ann, bob} {
		tab.awaitPawn()
		tab.eval(widgetHelpers + ";" + kitHelpers)
		tab.until(`held("QuickSlot") === "Short sword,Pistol,Bullets ×50,Bullets ×20,Helmet"`)
	}
	bob.do(chromedp.EmulateViewport(390, 780))
	bob.must(chromedp.Call(bob.ctx, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true}))

	checkTheKitWithMouseAndKeys(ann)
	checkTheKitWithAFinger(bob)
	checkATrade(ann, bob)
}

func checkTheKitWithMouseAndKeys(tab *browserTab) {
	tab.press("Digit2")
	tab.until(`named("Ammo")?.textContent === "6 / 70" && !document.querySelector("#controls").textContent.includes("Slot")`)
	tab.mouse("mousePressed", point{900, 300})
	tab.until(`named("Ammo").textContent !== "6 / 70"`)
	tab.mouse("mouseReleased", point{900, 300})
	tab.screenshot("kit-hud")

	tab.press("KeyI")
	tab.mouse("mousePressed", tab.middleOf(`slots("InventorySlot")[2]`))
	tab.mouse("mouseMoved", tab.middleOf(`slots("InventorySlot")[7]`))
	tab.mouse("mouseReleased", tab.middleOf(`slots("InventorySlot")[7]`))
	tab.until(`held("InventorySlot") === "Short sword,Pistol,-,Bullets ×20,Helmet,Whetstone ×3,-,Bullets ×50"`)
	tab.eval(`slots("InventorySlot")[3].focus()`)
	tab.press("ArrowRight", "Enter")
	tab.until(`named("InventoryUse").textContent === "Wear"`)
	tab.click(`[data-name="InventoryUse"]`)
	tab.until(`named("InventoryUse").textContent === "Take off"`)
	tab.click(`[data-name="InventorySlot"]`)
	tab.until(`tooltip() === "Short sword\nIt has seen better days.\nDamage 20" && named("InventoryTitle").textContent === "Short sword"`)
	tab.screenshot("kit-bag")
	tab.press("Escape")
}

func checkTheKitWithAFinger(tab *browserTab) {
	tab.finger(0, point{300, 300})
	tab.finger(0, tab.middleOf(`slots("QuickSlot")[1]`))
	tab.until(`named("Ammo") && [...document.querySelectorAll(".pad button")].map(b => b.textContent).sort().join() === "Inventory,Reload,Trade"`)
	tab.screenshot("kit-hud-phone")
	tab.finger(0, tab.middleOf(`[...document.querySelectorAll(".pad button")].find(b => b.textContent === "Inventory")`))
	tab.finger(400*time.Millisecond, tab.middleOf(`slots("InventorySlot")[4]`), tab.middleOf(`slots("InventorySlot")[9]`))
	tab.finger(0, tab.middleOf(`slots("InventorySlot")[3]`))
	tab.until(`named("InventoryTitle").textContent === "Bullets ×20"`)
	tab.finger(0, tab.middleOf(`named("InventorySplit")`))
	tab.until(`held("InventorySlot") === "Short sword,Pistol,Bullets ×50,Bullets ×10,Bullets ×10,Whetstone ×3,-,-,-,Helmet"`)
	tab.screenshot("kit-bag-phone")
	tab.do(chromedp.EmulateViewport(780, 390))
	tab.screenshot("kit-bag-phone-wide")
	tab.do(chromedp.EmulateViewport(390, 780))
	tab.finger(0, tab.middleOf(`document.querySelector(".widget-close")`))
}

func checkATrade(ann, bob *browserTab) {
	ann.press("KeyT")
	bob.awaitText("#hud", "Ann wants to trade")
	bob.screenshot("kit-request-phone")
	bob.finger(0, bob.middleOf(`named("TradeAccept")`))
	bob.finger(0, bob.middleOf(`slots("TradeBagSlot")[9]`))
	ann.click(`[data-name="TradeBagSlot"]:nth-child(8)`)
	ann.until(`!named("TradeAmount").disabled`)
	ann.enter(`[data-name="TradeAmount"]`, "12")
	bob.until(`held("PartnerSlot") === "Bullets ×12" && !named("TradeConfirm").matches("[aria-disabled]")`)
	bob.finger(0, bob.middleOf(`named("TradeConfirm")`))
	ann.until(`named("TradeStatus").textContent === "Bob has confirmed" && !named("TradeConfirm").matches("[aria-disabled]")`)
	ann.screenshot("kit-trade")
	bob.screenshot("kit-trade-phone")
	bob.do(chromedp.EmulateViewport(780, 390))
	bob.screenshot("kit-trade-phone-wide")
	ann.click(`[data-name="TradeConfirm"]`)
	ann.until(`!named("Trade") && held("QuickSlot") === "Short sword,Pistol,Helmet,Bullets ×20,Helmet"`)
	bob.until(`!named("Trade") && held("QuickSlot").includes("Bullets ×22")`)
	bob.screenshot("kit-hud-phone-wide")
}
