package server

import (
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
)

// SetScripts sets the files that clients run. Call it before the first frame, and again
// right after each hot reload, once the engine has migrated.
func (s *Server) SetScripts(files *gamefiles.Files) {
	s.generation++
	var update []byte
	for _, c := range s.connections {
		if update == nil && !c.request.DeclinesScripts {
			update = s.scriptsMessage(files.Pack(s.files))
		}
		c.sendScripts(update)
		clear(c.inbox.rpcRates)
	}
	s.files = files
	s.fullScripts = nil
	s.rpcs.Reset()
	s.reloadClasses()
}

// Generation counts the calls to SetScripts.
func (s *Server) Generation() int { return s.generation }

func (s *Server) scriptsMessage(pack []byte) []byte {
	var w bitio.Writer
	w.Uint(codec.MessageScripts)
	w.Uint(uint64(s.generation))
	return append(w.Bytes(nil), pack...)
}

// sendAllScripts is for a client that has just joined or resumed.
func (c *connection) sendAllScripts() {
	s := c.server
	if s.generation == 0 {
		return
	}
	if s.fullScripts == nil && !c.request.DeclinesScripts {
		s.fullScripts = s.scriptsMessage(s.files.Pack(nil))
	}
	c.sendScripts(s.fullScripts)
}

func (c *connection) sendScripts(message []byte) {
	if c.seat == nil { // It is still logging in, and gets the new files when it is welcomed.
		return
	}
	if c.request.DeclinesScripts {
		message = c.server.scriptsMessage(nil)
	}
	c.epoch++
	c.sendLarge(message)
}
