package room

import (
	"log/slog"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting"
)

func TestAPanicAnywhereInARoomIsItsError(t *testing.T) {
	files, err := gamefiles.FromFS(fstest.MapFS{"experiences/main.lua": {Data: []byte(`return Experience{}`)}}, ".")
	if err != nil {
		t.Fatal(err)
	}
	for name, breakIt := range map[string]func(*Config){
		"at the start":   func(c *Config) { c.Server.Classes = []*engine.Class{nil} },
		"before a frame": func(c *Config) { c.BeforeFrame = func(*peer.Server) { panic("bug") } },
		"after a frame":  func(c *Config) { c.AfterFrame = func(*peer.Server, time.Duration) { panic("bug") } },
	} {
		settings := Config{Server: peer.ServerSettings(config.Default()), TickRate: 30}
		settings.Program = func() *scripting.Program { return scripting.Compile(files, settings.Server.Limits) }
		settings.Server.Experience = "main"
		settings.Server.Log = slog.New(slog.DiscardHandler)
		breakIt(&settings)
		r := Open(settings)
		<-r.Done()
		if err := r.Close(""); err == nil || !strings.Contains(err.Error(), "internal error") {
			t.Errorf("%s: the room ended with %v", name, err)
		}
	}
}
