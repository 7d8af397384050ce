package tests

import (
	"fmt"
	"image/color"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// inventoryGame returns the files of the example in docs/widgets.md, with three round icons.
func inventoryGame(t *testing.T) map[string]string {
	t.Helper()
	page, err := os.ReadFile("../docs/widgets.md")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{"assets/items.png": pngOf(t, 48, 16, func(x, y int) color.NRGBA {
		if dx, dy := 2*(x%16)-15, 2*y-15; dx*dx+dy*dy > 200 {
			return color.NRGBA{}
		}
		return []color.NRGBA{{200, 210, 230, 255}, {230, 70, 90, 255}, {250, 200, 70, 255}}[x/16]
	})}
	for _, block := range exampleBlock.FindAllStringSubmatch(string(page), -1) {
		if path := block[1]; path != "" {
			files[path] = block[2]
		}
	}
	return files
}

func TestTheInventoryOfTheDocsPassesItsSpec(t *testing.T) {
	folder := t.TempDir()
	save(t, folder, inventoryGame(t))
	specs := start(t, folder, "test")
	specs.awaitExit(0)
	specs.await("1 passed")
}

// widgetGallery is the experience of that example, with a widget of each other kind.
const widgetGallery = `
local Walker = Class("Walker", Pawn, { Components = { Movement = CharacterMovement } })
local Prompt = Class("Prompt", TextWidget, { Anchor = "Actor", Location = Vector(0, -1, 0), Text = "E  Open" })
function Prompt:Refresh() self.Target = self.Controller.Pawn end
local Say = Class("Say", TextInputWidget, { Anchor = "BottomLeft", Text = "Say", MaxLength = 5 })
function Say:OnSubmit(text) self.HUD:GetWidget("Said").Text = "<b>" .. text .. "." end
local Shop = Class("Shop", ListWidget, { Text = "Shop", Clickable = true, Height = 7, Items = {} })
function Shop:OnAdded() for i = 1, 40 do self.Items[i] = "Potion " .. i .. "\t" .. 5 * i end end
function Shop:OnRowClick(row) self.MarkedRow = row end
local Answer = Class("Answer", TextInputWidget, { Anchor = "Bottom", Text = "Answer", AutoFocus = true })
function Answer:Refresh() self.Enabled = self.HUD:GetWidget("Shop").MarkedRow == 1 end
local Card = PanelWidget{ Anchor = "TopRight", Text = "Quest", Width = 12, Children = {
  Line = PanelWidget{ Layout = "Row", Align = "Center", Children = {
    Icon = ImageWidget{ Sprite = "items.png", Sheet = SpriteSheet{ Columns = 3 }, Frame = 3, Width = 2 },
    What = TextWidget{ Text = "열쇠를 찾으세요", StyleClass = "rare" },
    Lost = ImageWidget{ Sprite = "lo" .. "st.png", Width = 1.5 },
  } },
  Done = BarWidget{ Value = 0.4, Text = "2 of 5" },
  Claim = ButtonWidget{ Text = "Claim", Enabled = false, Tooltip = "Find the <i>keys first" },
} }
return Experience{
  PawnData = PawnData{ PawnClass = Walker, InputConfig = "std.input.top_down", CameraMode = "std.camera.top_down" },
  Actions = {
    Action.AddComponents{ To = PlayerController, Components = { Bag = "bag" } },
    Action.AddInput{ Configs = { InputConfig{ Actions = { Bag = Input.Button{ "I", "GamepadStart" } } } } },
    Action.AddWidgets{ Widgets = {
      BagMenu = "bag_menu", Prompt = Prompt, Say = Say, Shop = Shop, Card = Card, Answer = Answer,
      Said = TextWidget{ Anchor = "Top", Text = "Hello" },
    } },
  },
}`

const widgetHelpers = `
	window.named = name => document.querySelector('[data-name="' + name + '"]');
	window.slot = index => document.querySelectorAll('.Menu [data-name="Slot"]')[index - 1];
	window.bag = () => shown().Widgets.filter(w => w.DropTag).flatMap((w, i) => w.Tooltip ? [i + 1 + w.Tooltip] : []).join(" ");
	window.tooltip = () => document.querySelector(".hud-tooltip:not([hidden])")?.textContent;
	window.pictures = count => new Promise(done => (function next() { count-- ? requestAnimationFrame(next) : done() })())`

type point struct{ x, y float64 }

// middleOf returns the middle of the element that JavaScript gives.
func (tab *browserTab) middleOf(element string) (at point) {
	tab.t.Helper()
	tab.until("%s", element)
	tab.scan(`(box => (box.x + box.width / 2) + " " + (box.y + box.height / 2))(`+element+`.getBoundingClientRect())`, &at.x, &at.y)
	return at
}

func (tab *browserTab) must(_ any, err error) {
	tab.t.Helper()
	if err != nil {
		tab.t.Fatal(err)
	}
}

func (tab *browserTab) mouse(kind input.DispatchMouseEventType, at point) {
	tab.t.Helper()
	tab.must(chromedp.Call(tab.ctx, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: kind, X: at.x, Y: at.y, Button: "left", ClickCount: 1}))
}

// finger moves one finger through some points, and rests on the first.
func (tab *browserTab) finger(rest time.Duration, path ...point) {
	tab.t.Helper()
	touch := func(kind input.DispatchTouchEventType, fingers ...*input.TouchPoint) {
		tab.must(chromedp.Call(tab.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: append([]*input.TouchPoint{}, fingers...)}))
	}
	touch("touchStart", &input.TouchPoint{X: path[0].x, Y: path[0].y})
	time.Sleep(rest)
	for _, at := range path[1:] {
		touch("touchMove", &input.TouchPoint{X: at.x, Y: at.y})
	}
	touch("touchEnd")
}

// press presses and releases keys by their codes.
func (tab *browserTab) press(codes ...string) {
	tab.t.Helper()
	for _, code := range codes {
		for _, kind := range []input.DispatchKeyEventType{"rawKeyDown", "keyUp"} {
			tab.must(chromedp.Call(tab.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Code: code, Key: code}))
		}
	}
}

func TestPlayersWorkWidgetsInTheBrowser(t *testing.T) {
	t.Parallel()
	browser, folder, files := openBrowser(t), t.TempDir(), inventoryGame(t)
	files["experiences/main.lua"], files["assets/style.css"] = widgetGallery, ".rare { color: rgb(238, 130, 238) }"
	save(t, folder, files)
	server, _ := serve(t, folder, "main")
	tab := openPlayer(t, browser, server, "")
	tab.awaitPawn()
	tab.eval(widgetHelpers)

	checkWidgetsOnTheScreen(tab)
	checkAutoFocus(tab)
	checkTypingAcrossAReload(tab, folder)
	checkTheBagWithMouseAndKeys(tab)
	checkTheBagWithAGamepad(tab)
	checkTheBagWithAFinger(tab)
}

func checkWidgetsOnTheScreen(tab *browserTab) {
	tab.until(`getComputedStyle(named("What")).color === "rgb(238, 130, 238)"`)
	tab.until(`named("Icon").querySelector("svg svg")?.getAttribute("viewBox") === "32 0 16 16" && named("Lost").querySelector("[data-missing]")`)
	tab.awaitNotice("assets/lost.png")
	tab.until(`((box, at) => Math.hypot(box.x + box.width / 2 - at.x, box.bottom - at.y) < 2)(
		named("Prompt").getBoundingClientRect(), page.renderer.toPage({X: own().Location.X, Y: own().Location.Y - 1}))`)
	tab.click(".widget-row:nth-child(2)")
	tab.until(`document.querySelector(".widget-row[data-marked]")?.textContent === "Potion 2" + 10 && document.activeElement === document.body`)
	tab.mouse("mouseMoved", tab.middleOf(`named("Claim")`))
	tab.until(`tooltip() === "Find the <i>keys first"`)
	tab.screenshot("widgets")
}

func checkAutoFocus(tab *browserTab) {
	for range 2 {
		tab.click(".widget-row:nth-child(1)")
		tab.until(`document.activeElement === named("Answer") && named("Answer").value === ""`)
		tab.do(chromedp.KeyEvent("5"))
		tab.until(`named("Answer").value === "5"`)
		tab.click(".widget-row:nth-child(2)")
		tab.until(`named("Answer").disabled && document.activeElement === document.body`)
	}
}

func checkTypingAcrossAReload(tab *browserTab, folder string) {
	compose := func(text string) {
		tab.must(chromedp.Call(tab.ctx, input.ImeSetComposition, input.ImeSetCompositionParams{Text: text, SelectionStart: 1, SelectionEnd: 1}))
	}
	commit := func(text string) {
		tab.must(chromedp.Call(tab.ctx, input.InsertText, input.InsertTextParams{Text: text}))
	}
	tab.eval(`named("Shop").lastChild.scrollTop = 200; window.firstID = shown().Widgets[0].ID`)
	tab.press("Enter", "KeyI")
	compose("안")
	commit("안")
	compose("녀")
	tab.press("Enter") // it belongs to the input method

	// An edit of the list makes every widget anew.
	save(tab.t, folder, map[string]string{"experiences/main.lua": strings.Replace(widgetGallery, `"Hello"`, `"Welcome"`, 1)})
	tab.until(`named("Said").textContent === "Welcome" && shown().Widgets[0].ID !== firstID`)
	compose("녕")
	commit("녕")
	tab.press("Enter")
	tab.until(`named("Said").textContent === "<b>안녕." && named("Shop").lastChild.scrollTop === 200 && !named("BagMenu")`)
}

func checkTheBagWithMouseAndKeys(tab *browserTab) {
	// The menu lets go of a held key, and the key that opened it does not close it by repeating.
	from := tab.eval("own().Location.X")
	releaseD := tab.hold("KeyD")
	tab.until("own().Location.X > %s", from)
	releaseI := tab.hold("KeyI")
	tab.until(`bag() === "1Sword 2Potion 3Key" && named("BagMenu")?.contains(document.activeElement)`)
	tab.eval(`dispatchEvent(new KeyboardEvent("keydown", {code: "KeyI", repeat: true}))`)
	tab.until("(x => pictures(10).then(() => window.stopped = x === own().Location.X))(own().Location.X) && window.stopped")
	releaseI()
	releaseD()

	drag := func(from, to point, whileHeld string) {
		tab.mouse("mousePressed", from)
		tab.mouse("mouseMoved", to)
		tab.until("%s", whileHeld)
		tab.screenshot("dragging")
		tab.mouse("mouseReleased", to)
	}
	drag(tab.middleOf("slot(3)"), point{300, 400}, `document.querySelector(".hud-ghost .Image")`)
	tab.until(`bag() === "1Sword 2Potion"`)
	drag(tab.middleOf("slot(1)"), tab.middleOf("slot(6)"), `slot(6).matches("[data-drop-target]")`)
	tab.until(`bag() === "2Potion 6Sword" && named("Chosen").textContent === "Choose an item"`)

	tab.press("ArrowDown", "ArrowRight", "Enter")
	tab.until(`named("Chosen").textContent === "Potion" && document.activeElement === slot(2)`)
	tab.press("Space", "ArrowLeft", "ArrowDown", "Space")
	tab.until(`bag() === "5Potion 6Sword"`)
	tab.press("ArrowRight")
	tab.until(`tooltip() === "Sword"`)
	tab.screenshot("bag")
	tab.press("Escape")
	tab.until(`!named("BagMenu") && !tooltip()`)
}

func checkTheBagWithAGamepad(tab *browserTab) {
	const a, b, start, down = 0, 1, 9, 13
	tab.eval(`window.pad = {mapping: "standard", buttons: [], axes: []}; document.hasFocus = () => true; navigator.getGamepads = () => [pad]`)
	tap := func(button int, whileHeld string) {
		tab.eval(fmt.Sprintf("pad.buttons[%d] = {value: 1}; pictures(4)", button))
		tab.until("%s", whileHeld)
		tab.eval("pad.buttons = []; pictures(4)")
	}
	tap(start, `named("BagMenu")`)
	tap(down, "document.activeElement === slot(1)")
	tap(down, "document.activeElement === slot(5)")
	tap(a, "true")
	tab.until(`named("Chosen").textContent === "Potion"`)
	tap(b, `!named("BagMenu")`)
}

func checkTheBagWithAFinger(tab *browserTab) {
	tab.do(chromedp.EmulateViewport(390, 780))
	tab.must(chromedp.Call(tab.ctx, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true}))
	tab.finger(0, point{300, 420})
	tab.screenshot("widgets-phone")
	tab.finger(0, tab.middleOf(`document.querySelector(".pad button")`))
	tab.finger(0, tab.middleOf("slot(6)"))
	tab.until(`named("Chosen").textContent === "Sword"`)
	tab.screenshot("bag-phone")

	// A finger that has rested drags, and one on an empty slot scrolls.
	const scrolled = `named("Slots").lastChild.scrollTop`
	tab.finger(400*time.Millisecond, tab.middleOf("slot(6)"), tab.middleOf("slot(2)"), tab.middleOf("slot(3)"))
	tab.until(`bag() === "3Sword 5Potion" && %s === 0`, scrolled)
	tab.finger(0, tab.middleOf("slot(12)"), tab.middleOf("slot(8)"), tab.middleOf("slot(4)"))
	tab.until("%s > 20", scrolled)
}
