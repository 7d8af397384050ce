package devui

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/gobwas/ws"

	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/room"
	"github.com/gamehost/gamehost/host/internal/viewport"
)

// Token returns the secret that every request needs.
func (d *Server) Token() string { return d.token }

// serveDebugger speaks the Debug Adapter Protocol, to the dashboard or to `gamehost dap`.
func (d *Server) serveDebugger(w http.ResponseWriter, r *http.Request) {
	conn, buffered, _, err := ws.UpgradeHTTP(r, w)
	if conn != nil {
		defer func() { _ = conn.Close() }()
	}
	if err != nil {
		return // the upgrader has answered
	}
	defer context.AfterFunc(d.closing, func() { _ = conn.SetReadDeadline(time.Now()) })()
	d.config.Debugger.Serve(debugSocket{newSocket(conn, buffered)})
}

// debugSocket implements debugger.Conn.
type debugSocket struct{ *socket }

func (s debugSocket) Read() ([]byte, error) {
	var message json.RawMessage
	err := s.read(&message)
	return message, err
}

func (s debugSocket) Write(message []byte) error {
	err := s.send(ws.OpText, message)
	if err != nil {
		_ = s.conn.Close() // a client that does not read must not keep the game stopped
	}
	return err
}

func isHeld(err error) bool { return errors.Is(err, room.ErrHeld) || errors.Is(err, errTabHeld) }

// Input past this much, from a page whose client is stopped, is replaced by letting go of every key.
const maxHeldInputs = 1000

// hold runs a debugger's jobs in the middle of a client's frame, and keeps the player and the page connected meanwhile.
func (t *tab) hold(m *peer.Machine, jobs <-chan func()) {
	ticker := time.NewTicker(room.KeepAliveInterval)
	defer ticker.Stop()
	for {
		select {
		case job, isHeld := <-jobs:
			if !isHeld {
				return
			}
			job()
		case in := <-t.inputs:
			if len(t.heldInputs) == maxHeldInputs {
				t.heldInputs = []viewport.Input{{ReleaseAll: true}}
			}
			t.heldInputs = append(t.heldInputs, in)
		case t.refusals <- errTabHeld:
		case <-ticker.C:
			m.KeepAlive(room.KeepAliveInterval.Seconds())
			t.showHeld()
		}
	}
}

// applyHeldInputs gives the player what came while the client was stopped.
func (t *tab) applyHeldInputs(player *viewport.Player) {
	inputs := t.heldInputs
	t.heldInputs = nil
	for _, in := range inputs {
		player.Apply(in)
	}
}

// showHeld shows the last picture again, as paused. A page that gets none takes the host for gone.
func (t *tab) showHeld() {
	picture := t.lastPicture
	picture.Status.Paused = true
	t.show(picture)
}
