package tests

import (
	"encoding/json"
	"net"
	"os/exec"
	"testing"
	"time"

	"github.com/gobwas/ws"
	"github.com/gobwas/ws/wsutil"
)

// firefox drives one tab over WebDriver BiDi, which Firefox speaks with no driver program.
type firefox struct {
	t      testing.TB
	conn   net.Conn
	lastID int
	tab    string
}

type object = map[string]any

// Firefox would otherwise call home, and a test must reach nothing but its own servers.
const firefoxPreferences = `
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("network.proxy.type", 0);
`

// openFirefox starts a headless Firefox on a link. It ends with the test, and any error in the page fails that.
func openFirefox(t testing.TB, link string) *browserTab {
	t.Helper()
	path, profile := findProgram(t, "firefox-esr"), t.TempDir()
	save(t, profile, map[string]string{"user.js": firefoxPreferences})
	browser := startProgram(t, profile, path, func(*exec.Cmd) {}, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	conn, _, _, err := ws.Dial(t.Context(), browser.await(`listening on (ws://\S+)`)[1]+"/session")
	if err != nil {
		t.Fatal(err)
	}
	f := &firefox{t: t, conn: conn}
	tab := &browserTab{t: t, ctx: t.Context(), firefox: f}
	t.Cleanup(func() {
		defer conn.Close()
		if thrown := f.eval(`window.thrown?.join("\n") ?? ""`); thrown != "" {
			t.Errorf("the page threw:\n%.2000s", thrown)
		}
		f.call("browser.close", object{}, nil)
		<-browser.exited
	})
	f.call("session.new", object{"capabilities": object{}}, nil)
	var created struct{ Context string }
	f.call("browsingContext.create", object{"type": "tab"}, &created)
	f.tab = created.Context
	f.call("browsingContext.navigate", object{"context": f.tab, "url": link, "wait": "complete"}, nil)
	tab.watchPage()
	return tab
}

func (f *firefox) call(method string, params object, result any) {
	f.t.Helper()
	f.lastID++
	message, _ := json.Marshal(object{"id": f.lastID, "method": method, "params": params})
	_ = f.conn.SetDeadline(time.Now().Add(patience))
	if err := wsutil.WriteClientText(f.conn, message); err != nil {
		f.t.Fatal(err)
	}
	for {
		reply := struct {
			ID      int
			Message string
			Result  any
		}{Result: result}
		text, err := wsutil.ReadServerText(f.conn)
		if err == nil {
			err = json.Unmarshal(text, &reply)
		}
		if err != nil || reply.Message != "" {
			f.t.Fatalf("Firefox, %s: %v %s", method, err, reply.Message)
		}
		if reply.ID == f.lastID {
			return
		}
	}
}

func (f *firefox) eval(script string) string {
	f.t.Helper()
	var outcome struct {
		Result           struct{ Value any }
		ExceptionDetails *struct{ Text string }
	}
	f.call("script.evaluate", object{"expression": script, "target": object{"context": f.tab}, "awaitPromise": true}, &outcome)
	if outcome.ExceptionDetails != nil {
		f.t.Fatalf("%s: %s", script, outcome.ExceptionDetails.Text)
	}
	if text, isText := outcome.Result.Value.(string); isText {
		return text
	}
	text, _ := json.Marshal(outcome.Result.Value)
	return string(text)
}

func (f *firefox) screenshot() []byte {
	var picture struct{ Data []byte }
	f.call("browsingContext.captureScreenshot", object{"context": f.tab}, &picture)
	return picture.Data
}
