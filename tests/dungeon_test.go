package tests

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/chromedp/chromedp"
)

var wholeDungeon = flag.Bool("whole-dungeon", false, "play the sample dungeon to its end in the browser, and not only into the crypt")

// playDungeon fights what is near, and otherwise walks to window.goal, with a stick and the mouse.
// It decides after each step of the client, and slows down by the length of that, so a busy machine does not make it overshoot.
const playDungeon = `window.goal = null;
	window.near = (kind, range) => shown().Actors.filter(a => own() && a.Class === kind && far(a.Location) < range).sort((a, b) => far(a.Location) - far(b.Location))[0];
	window.far = ({X, Y}) => Math.hypot(X - own().Location.X, Y - own().Location.Y);
	const view = document.querySelector("#view");
	let isFiring = false, stick = "";
	const advance = page.client.advance;
	page.client.advance = function (dt) {
		advance.call(this, dt);
		const me = own()?.Location, foe = me && near("Monster", 2), to = me && !foe && (typeof goal === "function" ? goal() : goal);
		const tilt = to && far(to) > 0.2 ? 1 / Math.max(far(to), 0.6, 12 * dt) : 0;
		const Value = {X: tilt && (to.X - me.X) * tilt, Y: tilt && (to.Y - me.Y) * tilt, Z: 0};
		if (stick !== JSON.stringify(Value)) this.send({Key: "GamepadLeftStick", Value});
		stick = JSON.stringify(Value);
		if (!foe && !isFiring) return;
		const {x: clientX, y: clientY} = foe ? page.renderer.toPage(foe.Location) : {x: 0, y: 0};
		if (foe) view.dispatchEvent(new MouseEvent("mousemove", {clientX, clientY, bubbles: true}));
		if (isFiring !== !!foe) view.dispatchEvent(new MouseEvent(foe ? "mousedown" : "mouseup", {clientX, clientY, bubbles: true}));
		isFiring = !!foe;
	}`

// rideTheFerry is a goal that waits on the east bank, boards, stands still, and steps off on the west bank.
const rideTheFerry = `() => {
	const me = own().Location.X, ferry = near("Ferry", 30).Location.X;
	if (me > 27) return {X: ferry > 25.95 ? 25.5 : 27.7, Y: 8};
	if (me < 19 || ferry < 20.1) return {X: 16, Y: 8};
	return ferry > 25.95 ? {X: 25.5, Y: 8} : null;
}`

type dungeonParty []*browserTab

func (party dungeonParty) walk(x, y float64) {
	party[0].t.Helper()
	for _, tab := range party {
		tab.eval(fmt.Sprintf("goal = {X: %g, Y: %g}", x, y))
	}
	for _, tab := range party {
		tab.until(`own() && far(goal) < 0.7 && !near("Monster", 2)`)
	}
}

// seek goes after each actor of a class until none is within a range.
func (party dungeonParty) seek(class string, reach float64) {
	party[0].t.Helper()
	for _, tab := range party {
		tab.eval(fmt.Sprintf("goal = () => near(%q, %g)?.Location", class, reach))
	}
	for _, tab := range party {
		tab.until("own() && !goal()")
		tab.eval("goal = null")
	}
}

func (party dungeonParty) screenshot(name string) {
	party[0].screenshot("dungeon-" + name + "-en")
	party[1].screenshot("dungeon-" + name + "-ko")
}

func editSheet(t *testing.T, folder, name, pattern, replacement string) {
	t.Helper()
	path := "scripts/dungeon/" + name
	sheet, err := os.ReadFile(filepath.Join(folder, path))
	if err != nil {
		t.Fatal(err)
	}
	save(t, folder, map[string]string{path: regexp.MustCompile(pattern).ReplaceAllString(string(sheet), replacement)})
}

func TestTwoPlayersPlayTheDungeonInTheirOwnLanguages(t *testing.T) {
	t.Parallel()
	browser, folder := openBrowser(t), copyOfArena(t)
	if err := os.CopyFS(filepath.Join(folder, "scripts", "dungeon"), os.DirFS("../scripts/dungeon")); err != nil {
		t.Fatal(err)
	}
	// Monsters fight on while a busy machine holds up a page, so these do little harm.
	editSheet(t, folder, "monsters.csv", `(?m)^((?:[^,]*,){5})\d+,`, "${1}1,")
	awaitClient(t, folder)
	server, _ := serve(t, folder, "dungeon", "--net-latency", "40ms", "--option", "PartyWait=3600", "--option", "EscapeTime=3600")
	// Each has a profile of its own, since two tabs of one profile are one player.
	ann := openTab(t, browser, playersLink(server)+"?name=Ann", chromedp.WithNewBrowserContext())
	bob := openTab(t, browser, playersLink(server)+"?name=민준&language=ko", chromedp.WithNewBrowserContext())
	party := dungeonParty{ann, bob}
	for _, tab := range party {
		if !*wholeDungeon {
			tab.resize(640, 360, 1) // drawing is most of the cost
		}
		tab.awaitPawn()
		tab.eval(playDungeon)
	}

	if *wholeDungeon {
		openATrade(party)
	}
	party[:1].walk(11.3, 4.2)
	party[1:].walk(12.8, 4.2)
	ann.awaitText("#hud", "Join the party")
	ann.press("KeyE")
	bob.awaitText("#hud", "파티를 모으는 중")
	party.screenshot("inn")
	bob.awaitText("#hud", "파티 참가")
	for _, tab := range party {
		tab.until("far(goal) < 0.4")
		tab.eval("goal = null")
	}
	bob.press("KeyE")
	ann.awaitText("#hud", "Take the warden's key")
	bob.awaitText("#hud", "간수의 열쇠를")
	bob.until(`own() && pawnOf("Ann")`)
	if *wholeDungeon {
		playTheCrypt(t, party, folder)
	}
}

func openATrade(party dungeonParty) {
	ann, bob := party[0], party[1]
	ann.press("KeyT")
	bob.awaitText("#hud", "Ann")
	bob.press("KeyT")
	for _, tab := range party {
		tab.until(`document.querySelector('.Menu[data-name="Trade"]')`)
	}
	party.screenshot("trade")
	ann.press("Escape")
	bob.until(`!document.querySelector('.Menu[data-name="Trade"]')`)
}

func playTheCrypt(t *testing.T, party dungeonParty, folder string) {
	ann, bob := party[0], party[1]
	party[:1].walk(7, 19.9)
	ann.awaitText("#hud", "Hold [E] Open")
	release := ann.hold("KeyE")
	ann.until(`near("ItemPickup", 5)`)
	release()
	party.screenshot("chest")
	party[:1].seek("ItemPickup", 5)
	party.walk(11, 21)
	party.walk(19, 21.2)
	party.walk(24, 21.2)
	party.screenshot("hall")
	party.walk(31, 21)
	party.seek("Monster", 6)
	party.walk(32, 20)
	party[:1].seek("ItemPickup", 5)
	party[:1].walk(31.4, 17.6)
	party[1:].walk(32.6, 17.6)
	for _, tab := range party {
		tab.until(`document.querySelector('[data-name="Prompt"]')`)
	}
	party.screenshot("door")
	ann.press("KeyE")
	bob.press("KeyE")
	ann.awaitText("#hud", "Cross the river")
	party.walk(32, 17)
	party.walk(32, 9)
	party.seek("Monster", 6)
	party.walk(28, 8)
	for _, tab := range party {
		tab.eval("goal = " + rideTheFerry)
	}
	ann.until("own().Location.X < 24")
	party.screenshot("ferry")
	for _, tab := range party {
		tab.until("own().Location.X < 17")
	}

	// With a sword that does no damage, only a second edit of the sheet, in the middle of the fight, can beat the lich.
	setDamage := func(damage string) { editSheet(t, folder, "items.csv", `TRUE,,\d+,`, "TRUE,,"+damage+",") }
	setDamage("0")
	for _, tab := range party {
		tab.eval(`goal = () => near("Monster", 12)?.Location`)
	}
	ann.until(`shown().Cues.some(cue => cue.Tag === "Lich.Windup")`)
	party.screenshot("lich")
	setDamage("150")
	ann.awaitText("#hud", "caving in")
	party.seek("ItemPickup", 6)
	party.walk(5.5, 5)
	for _, tab := range party {
		tab.press("KeyI")
		tab.until(`document.querySelector('.Menu[data-name="Inventory"]')`)
	}
	party.screenshot("bag")
	for _, tab := range party {
		tab.press("Escape")
		tab.until(`!document.querySelector(".Menu")`)
	}
	for _, tab := range party {
		tab.until(`document.querySelector('[data-name="Prompt"]') && far(goal) < 0.4`)
		tab.eval("goal = null")
		release := tab.hold("KeyE")
		tab.until(`document.querySelector('[data-name="Richest"]')`)
		release()
	}
	ann.awaitText(`[data-name="Richest"]`, "민준")
	bob.awaitText(`[data-name="Richest"]`, "Ann")
	party.screenshot("home")
}
