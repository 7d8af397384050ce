package tests

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

var screenshotFolder = flag.String("screenshots", "", "a folder for pictures of the pages that the browser tests open")

func findProgram(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(name + " is not on PATH")
	}
	return path
}

// sharedBrowser is the Chromium of all the tests that need no flags of their own, since starting one takes seconds.
var sharedBrowser struct {
	once sync.Once
	ctx  context.Context
	quit func()
	err  error
}

// openBrowser returns a headless Chromium with an empty profile, which ends with the test.
func openBrowser(t testing.TB, flags ...chromedp.ExecAllocatorOption) context.Context {
	t.Helper()
	path := findProgram(t, "chromium")
	if len(flags) > 0 {
		browser, quit, err := startChromium(path, flags)
		t.Cleanup(quit)
		noError(t, err)
		return browser
	}
	shared := &sharedBrowser
	shared.once.Do(func() { shared.ctx, shared.quit, shared.err = startChromium(path, nil) })
	noError(t, shared.err)
	created, err := chromedp.CallBrowser(shared.ctx, target.CreateBrowserContext, target.CreateBrowserContextParams{})
	noError(t, err)
	t.Cleanup(func() {
		_, err := chromedp.CallBrowser(shared.ctx, target.DisposeBrowserContext, target.DisposeBrowserContextParams(created))
		noError(t, err)
	})
	profile, leave := chromedp.NewContext(shared.ctx, chromedp.WithExistingBrowserContext(created.BrowserContextID))
	t.Cleanup(leave)
	return profile
}

func startChromium(path string, flags []chromedp.ExecAllocatorOption) (browser context.Context, quit func(), err error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.StartTimeout(patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		// Each new window would load the browser's own address bar as a page of 370 scripts, and each tab would start a
		// spare process. The first two names are chromedp's.
		chromedp.Flag("disable-features", "Translate,BlinkGenPropertyTrees,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,"+
			"InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI,SpareRendererForSitePerProcess"))
	allocator, free := chromedp.NewExecAllocator(context.Background(), append(options, flags...)...)
	browser, closeBrowser := chromedp.NewContext(allocator)
	return browser, func() { closeBrowser(); free() }, chromedp.Do(browser)
}

type browserTab struct {
	t     testing.TB
	ctx   context.Context
	close func()
	// firefox is set for a tab of that browser, which has only the methods that are made of eval.
	firefox *firefox
}

// openTab opens a window of its own, since a tab in the background draws nothing. Any error in the page fails the test.
func openTab(t testing.TB, browser context.Context, link string, more ...chromedp.ContextOption) *browserTab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(browser, append(more, chromedp.WithNewWindow(true))...)
	t.Cleanup(closeTab)
	tab := &browserTab{t: t, ctx: ctx, close: closeTab}
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	// chromedp has the browser report every request and every WebSocket message, which slows the page down.
	_, err := chromedp.Call(ctx, network.Disable, cdp.Empty{})
	noError(t, err)
	// Another test's window would take the focus, and the page would let go of its keys.
	_, err = chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	noError(t, err)
	tab.do(chromedp.EmulateViewport(1280, 720), chromedp.Navigate(link))
	tab.watchPage()
	t.Cleanup(tab.reportThrown)
	return tab
}

// reload loads the page again, as F5 does.
func (tab *browserTab) reload() {
	tab.t.Helper()
	tab.reportThrown()
	tab.do(chromedp.Reload())
	tab.watchPage()
}

func (tab *browserTab) watchPage() {
	tab.eval(`window.thrown = []; addEventListener("error", e => thrown.push(e.message)); addEventListener("unhandledrejection", e => thrown.push(String(e.reason)))`)
	tab.eval(`window.noticed = ""; new MutationObserver(() => document.querySelectorAll("#notices, #report").forEach(({textContent}) => noticed.includes(textContent) || (noticed += textContent))).observe(document.documentElement, {childList: true, subtree: true})`)
}

func (tab *browserTab) reportThrown() {
	if tab.ctx.Err() == nil {
		if thrown := tab.eval(`thrown.join("\n")`); thrown != "" {
			tab.t.Errorf("the page threw:\n%.2000s", thrown)
		}
	}
}

func (tab *browserTab) do(steps ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		tab.t.Fatal(err)
	}
}

// eval returns the value of JavaScript as text.
func (tab *browserTab) eval(script string) string {
	tab.t.Helper()
	if tab.firefox != nil {
		return tab.firefox.eval(script)
	}
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	text, err := chromedp.Run(ctx, chromedp.Evaluate[string](fmt.Sprintf("Promise.resolve((0, eval)(%q)).then(String)", script), chromedp.EvalAwaitPromise))
	if err != nil {
		tab.t.Fatalf("%s: %v", script, err)
	}
	return text
}

// scan reads values that JavaScript gives as one text, with spaces between them.
func (tab *browserTab) scan(script string, into ...any) {
	tab.t.Helper()
	if _, err := fmt.Sscan(tab.eval(script), into...); err != nil {
		tab.t.Fatalf("%s: %v", script, err)
	}
}

func (tab *browserTab) until(condition string, args ...any) {
	tab.t.Helper()
	condition = fmt.Sprintf(condition, args...)
	for deadline := time.Now().Add(patience); tab.eval("Boolean("+condition+")") != "true"; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			tab.screenshot("failure")
			tab.t.Fatalf("this never held: %s\nThe page says:\n%s", condition, tab.eval("document.body.innerText"))
		}
	}
}

func (tab *browserTab) awaitText(selector, text string) {
	tab.t.Helper()
	tab.until("document.querySelector(%q)?.innerText.includes(%q)", selector, text)
}

// awaitNotice also sees one that has come and gone, as it may have on a busy machine.
func (tab *browserTab) awaitNotice(text string) {
	tab.t.Helper()
	tab.until("noticed.includes(%q)", text)
}

func (tab *browserTab) click(selector string) {
	tab.t.Helper()
	tab.do(chromedp.Click(chromedp.CSS(selector)))
}

// enter types a line over what a field holds.
func (tab *browserTab) enter(selector, text string) {
	tab.t.Helper()
	tab.until("document.querySelector(%q)?.checkVisibility()", selector)
	// Each key would wait for a picture, which takes long on a busy machine.
	tab.eval(fmt.Sprintf(`document.querySelector(%q).focus(); document.activeElement.select(); document.execCommand("insertText", false, %q)`, selector, text))
	tab.do(chromedp.KeyEvent("\r"))
}

// hold presses a key by its code, such as KeyD, and returns what lets go of it.
func (tab *browserTab) hold(code string) (release func()) {
	tab.t.Helper()
	send := func(kind input.DispatchKeyEventType) {
		if _, err := chromedp.Call(tab.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Code: code}); err != nil {
			tab.t.Fatal(err)
		}
	}
	send("rawKeyDown")
	return func() { send("keyUp") }
}

func (tab *browserTab) screenshot(name string) {
	tab.t.Helper()
	if *screenshotFolder == "" {
		return
	}
	var picture []byte
	var err error
	if tab.firefox != nil {
		picture = tab.firefox.screenshot()
	} else {
		picture, err = chromedp.Run(tab.ctx, chromedp.CaptureScreenshot())
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(*screenshotFolder, name+".png"), picture, 0o644)
	}
	if err != nil {
		tab.t.Error(err)
	}
}

// devUILink returns the link that `gamehost run` printed, with another path.
func devUILink(server *process, path string) string {
	server.t.Helper()
	return strings.Replace(server.await(`in a browser: (http://\S+)`)[1], "/?", path+"?", 1)
}

// openPlayer opens the designer's Play.
func openPlayer(t *testing.T, browser context.Context, server *process, query string) *browserTab {
	t.Helper()
	tab := openTab(t, browser, devUILink(server, "/")+query)
	tab.awaitGame()
	return tab
}

// awaitGame waits until the page shows a game, and gives scripts page, shown(), pawnOf(name) and colorAt(location).
func (tab *browserTab) awaitGame() {
	tab.t.Helper()
	tab.eval(pageHelpers)
	tab.until("shown()")
}

const pageHelpers = `import(new URL("client/main.js", location.href)).then(main => {
		window.page = main;
		window.shown = () => page.session.view?.screen;
		window.pawnOf = name => shown()?.Actors.find(a => a.Visuals.some(v => v.Label?.startsWith(name)));
		window.colorAt = location => {
			const canvas = document.querySelector("#view canvas"), box = canvas.getBoundingClientRect(), {x, y} = page.renderer.toPage(location);
			return canvas.getContext("2d").getImageData((x - box.left) * devicePixelRatio, (y - box.top) * devicePixelRatio, 1, 1).data.join();
		};
	})`
