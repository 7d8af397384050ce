package tests

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var inspectedGame = map[string]string{
	"scripts/crate.lua": `
local Crate = Class("Crate", Actor, {
  NetCullDistance = 10,
  Components = { Look = Visual {} },
  Properties = {
    Ticks = Type.Int { Replicate = "All" },
    Gold = Type.Int { Max = 50, Replicate = "All" },
    Loot = Type.Map { Key = Type.Int, Of = Type.Struct { Fields = { At = Type.Vector, Tags = Type.List { Of = Type.String } } } },
    Friend = Type.Ref,
    Note = "one\ntwo", Drift = 0.0004,
  },
})
function Crate:Tick() if self:HasAuthority() then self.Ticks = self.Ticks + 1 end end
function Crate:Break() self:Every(0.03, function() print("noise") error("it broke") end) end
return Crate`,
	"scripts/extra.lua": `return Feature {}`,
	"experiences/main.lua": `return Experience { Actors = {
  { Class = "crate", Name = "Near", Location = Vector(3, 0, 0) }, { Class = "crate", Name = "Far", Location = Vector(30, 0, 0) } } }`,
	"experiences/other.lua": `return Experience { Features = { "extra" } }`,
}

func (tab *browserTab) choose(menu, text string) {
	tab.t.Helper()
	tab.until(`(option => option && (option.selected = true) && %[1]s.dispatchEvent(new Event("change")))([...%[1]s.options].find(o => o.text === %[2]q))`,
		"document.querySelector('"+menu+"')", text)
}

// console runs Lua, and checks its result or its error.
func (tab *browserTab) console(source, want string) {
	tab.t.Helper()
	tab.click("#clear")
	tab.enter("#input", source)
	tab.until(`document.querySelector("#log .RESULT, #log .ERROR")`)
	if got := tab.eval(`document.querySelector("#log .RESULT, #log .ERROR").textContent`); !strings.Contains(got, want) {
		tab.t.Fatalf("%s gave %q, want %q", source, got, want)
	}
}

func TestTheDashboardInspectsAndSteersAMatch(t *testing.T) {
	t.Parallel()
	browser, folder := openBrowser(t), t.TempDir()
	save(t, folder, inspectedGame)
	server, _ := serve(t, folder, "main")
	player, page := openPlayer(t, browser, server, "&name=Ann"), openTab(t, browser, devUILink(server, "/dashboard"))
	const near = `World:GetActorOfClass("crate")`
	const row = `[...document.querySelectorAll(".row")].find(r => r.querySelector(".name").textContent === %q)`

	page.console(`print("<b>" .. 6 * 7), 1 + 1`, "2")
	page.awaitText("#log", "<b>42")
	page.console("nothing.here", "nothing")

	page.until(row+"?.click() ?? document.querySelector('[name=Gold]')", "Near")
	page.enter("[name=Gold]", "70")
	page.awaitNotice("above its Max of 50")
	page.enter("[name=Gold]", "50")
	page.until(`document.querySelector("[name=Gold]").value === "50"`)
	page.enter("[name=Gold]", "1.5")
	page.awaitNotice("Gold")
	page.enter("[name=Loot]", `{"7": {"At": [1, 2, 3], "Tags": ["a"]}}`)
	page.enter("[name=Friend]", "Far")
	page.until(`document.querySelector("[name=Loot]").value === '{"7":{"At":[1,2,3],"Tags":["a"]}}'`)
	page.console(near+".Loot[7].At.Y .. "+near+".Friend.Name", "2Far")

	page.editsOnlyOnEnter()

	page.awaitText(".row .player", "Ann")
	page.choose("#viewer", "Ann")
	page.until(row+".matches('.withheld') && !"+row+".matches('.withheld')", "Far", "Near")
	page.choose("#machine", "Ann")
	page.awaitText("#clock", "Client")
	page.console(near+".Gold .. World:GetNetMode()", "50Client")
	page.awaitText("#where", "Ann>")
	page.console(`World:DrawDebugCircle(Vector(), 2, { Color = "#00ff00", Duration = 1000 }) return 1`, "1")
	page.choose("#machine", "Server")
	page.awaitText("#where", "Server>")
	page.console(`World:DrawDebugBox(Vector(), Vector(2, 2, 2), { Color = "#ff0000", Duration = 1000 }) return 1`, "1")
	const drawn = `(c => c.getContext("2d").getImageData(0, 0, c.width, c.height).data.join().includes(%q))(document.querySelector(%q))`
	player.until(drawn+" && "+drawn, ",0,255,0,255,", "#shapes", ",255,0,0,255,", "#shapes")
	page.until(drawn, ",255,0,0,255,", "#map")
	page.choose("#speed", "0.5×")
	player.until("page.session.view.status.TimeDilation === 0.5")
	page.choose("#speed", "1×")

	page.click("#pause")
	player.until(`!document.querySelector("#paused").hidden`)
	page.console("(function() paused = "+near+".Ticks return 'noted' end)()", "noted")
	page.awaitText("#pause", "Resume")
	before := player.eval("shown().Time")
	page.click("#step")
	player.until("shown().Time > %s", before)
	page.console(near+".Ticks - paused == 1", "true")
	page.click("#pause")
	player.until("shown().Time > %s + 0.5", before)

	page.until(row+"?.click() ?? document.querySelector('#summary strong')?.textContent === %[1]q", "Far")
	page.console(`World:GetActorsOfClass("crate")[2]:Destroy() or "done"`, "")
	page.awaitText("#summary", "Far is no longer in this world")

	page.click("#show-scripts")
	page.awaitText("#scripts", "Crate: Tick")
	page.click("#pause")
	page.choose("#machine", "Ann")
	page.awaitText("#scripts", "once this machine has run a frame")
	page.click("#pause")
	page.awaitText("#scripts", "Crate: Tick")
	page.choose("#machine", "Server")
	page.click("#show-network")
	page.awaitText("#traffic", "Crate.Ticks")
	page.eval(`(s => { s.value = 150; s.dispatchEvent(new Event("input")) })(document.querySelector("#latency"))`)
	page.awaitText("#latency-text", "150 ms")
	player.until(`parseInt(document.querySelector("#ping").textContent) >= 280`)

	page.click("#show-experience")
	page.awaitText("#lag", "150 ms delay")
	page.click("#lag")
	page.until(`document.querySelector("#lag").hidden`)
	page.keepsProblemsInSight(folder)

	page.click("#show-experience")
	page.click("#experiences [value=other]")
	page.awaitText("#features", "extra")
	page.awaitText("#timeline", "LoadingGameFeatures")
	player.awaitText("#who", "other")

	page.click("#show-console")
	page.choose("#machine", "Ann")
	player.eval("page.client.leave()")
	player.close()
	page.awaitText("#machine", "Ann (closed)")
	page.console("World:GetNetMode()", "tab has closed")

	page.watchesAReplay()
	expectExactReplay(t, server)
	page.awaitText("#stale", "does not answer")
}

// editsOnlyOnEnter needs a crate in the inspector, with 50 Gold.
func (tab *browserTab) editsOnlyOnEnter() {
	tab.t.Helper()
	const gold = `document.querySelector("[name=Gold]")`
	tab.eval(gold + `.select(); document.execCommand("insertText", false, "9")`)
	tab.do(chromedp.KeyEvent(kb.Escape))
	tab.console("self.Gold", "50")

	tab.eval(gold + `.focus(); import("/desk/web/dashboard/api.js").then(api => api.post("console", {Input: 'World:GetActorOfClass("crate").Gold = 4'}))`)
	tab.do(chromedp.KeyEvent("\r"))
	tab.until(`document.activeElement !== ` + gold)
	tab.eval(`document.querySelector("[name=Note]").focus()`)
	tab.do(chromedp.KeyEvent("\r"))
	tab.console(`self.Gold .. ("%q"):format(self.Note)`, "50\"one\\\ntwo\"")

	tab.enter("#search", "dri")
	tab.until(`[...document.querySelectorAll(".property :is(input, textarea)")].filter(f => f.checkVisibility()).map(f => f.value).join() === "0.0004"`)
	tab.eval(`document.querySelector("#search").value = ""`)
}

// keepsProblemsInSight starts on another tool than the console, and leaves the game with an error.
func (tab *browserTab) keepsProblemsInSight(folder string) {
	tab.t.Helper()
	save(tab.t, folder, map[string]string{"scripts/crate.lua": "return ("})
	tab.awaitText("#notices", "scripts/crate.lua:1")
	tab.awaitText("#errors", "Old code runs")
	tab.click("#show-console")
	save(tab.t, folder, map[string]string{"scripts/crate.lua": inspectedGame["scripts/crate.lua"] + "\n"})
	tab.until(`!document.querySelector("#notices").innerText.includes("crate.lua:1") && document.querySelector("#errors").hidden`)

	tab.console(`World:GetActorOfClass("crate"):Break() return "begun"`, "begun")
	tab.click("#show-experience")
	tab.awaitText("#errors", "1 error")
	tab.eval(`import("/desk/web/dashboard/api.js").then(api => api.post("console", {Input: 'for i = 1, 1100 do print("line " .. i) end'}))`)
	tab.until(`document.querySelector("#log").textContent.includes("line 1100")`)
	tab.click("#show-console")
	tab.until(`(log => log.scrollTop > 1000 && log.scrollHeight - log.scrollTop - log.clientHeight < 30)(document.querySelector("#log"))`)
	tab.click("#problems")
	tab.until(`/×\d+.*it broke/.test(document.querySelector("#log").innerText) && !document.querySelector("#log").innerText.includes("noise")`)
	tab.screenshot("dashboard-problems")
	tab.click("#problems")
	tab.eval(`import("/desk/web/dashboard/api.js").then(api => api.post("console", {Input: 'World:GetActorOfClass("crate"):Destroy()'}))`)
}

// watchesAReplay needs a match that has logged "it broke".
func (tab *browserTab) watchesAReplay() {
	tab.t.Helper()
	tab.click("#show-replays")
	tab.click("#replays .row")
	tab.until(`(option => option && (option.selected = true) && option.parentNode.dispatchEvent(new Event("change")))(
		[...document.querySelectorAll("#replay-errors option")].find(o => o.text.includes("it broke")))`)
	tab.awaitText("#log", "it broke")
	tab.until(`[...document.querySelectorAll(".row")].find(r => r.innerText.startsWith("Near"))?.click() ?? document.querySelector("[name=Gold]")?.disabled`)
	tab.screenshot("dashboard-replay")
	tab.click("#step-back")
	tab.until(`(text => text.includes("<b>42") && !text.includes("it broke"))(document.querySelector("#log").innerText) && !document.querySelector("#replay-time").innerText.includes("Seeking")`)
	tab.until(`document.querySelector("#replay-problem").hidden && document.querySelector("#input").disabled`)
	tab.click("#live")
	tab.until(`!document.querySelector("#input").disabled`)
}

func postToConsole(t *testing.T, link, source string) (status int, body string) {
	t.Helper()
	request, _ := json.Marshal(map[string]string{"Input": source})
	response, err := http.Post(link, "application/json", strings.NewReader(string(request)))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

func TestTheConsoleRefusesARequestWithNoToken(t *testing.T) {
	t.Parallel()
	browser, folder := openBrowser(t), t.TempDir()
	save(t, folder, inspectedGame)
	server, _ := serve(t, folder, "main")
	link, _ := url.Parse(devUILink(server, "/dashboard"))

	page := openTab(t, browser, link.String())
	const request = `fetch("/desk/console", {method: "POST", headers: %s, body: '{"Input": "ran = true"}'}).then(r => r.status)`
	for _, headers := range []string{`{}`, `{Authorization: "Bearer "}`, `{Authorization: "Bearer wrong"}`} {
		if status := page.eval(fmt.Sprintf(request, headers)); status != "403" {
			t.Errorf("with the headers %s the console answered %s", headers, status)
		}
	}
	page.console("tostring(rawget(_G, 'ran'))", "nil")

	link.RawQuery = ""
	openTab(t, browser, link.String()).awaitText("body", "Open the link that `gamehost run` printed")
}

func TestThereIsNoDashboardInProduction(t *testing.T) {
	folder := t.TempDir()
	save(t, folder, inspectedGame)
	development, _ := serve(t, folder, "main")
	if status, body := postToConsole(t, devUILink(development, "/desk/console"), "6 * 7"); status != http.StatusOK || body != `["42"]` {
		t.Fatalf("outside production the console answered %d: %s", status, body)
	}
	production, _ := serve(t, folder, "main", "--production")
	admin := production.await(`admin="?(http://[^\s"]+)`)[1]
	for _, path := range []string{"/", "/dashboard", "/desk/console"} {
		if status, body := postToConsole(t, admin+path, "6 * 7"); status != http.StatusNotFound {
			t.Errorf("%s answered %d: %s", path, status, body)
		}
	}
	if strings.Contains(production.text(), "token=") {
		t.Errorf("production printed a link:\n%s", production.text())
	}
}
