package rig

import (
	"log/slog"

	"github.com/gamehost/gamehost/internal/outbound"
	"github.com/gamehost/gamehost/scripting"
)

// standInForHTTP has a spec answer the game's requests. A failure of its function is logged as the game's, and so fails the test.
func standInForHTTP(config outbound.Config, start scripting.RigStart, log *slog.Logger) outbound.Config {
	if start.OutboundAllow != nil {
		config.Allow = start.OutboundAllow
	}
	if start.HTTP != nil {
		config.StandIn = func(request outbound.Request) (outbound.Reply, float64) {
			reply, delay, err := start.HTTP(request)
			if err != nil {
				log.Error("the spec's function Http failed: " + err.Error())
				return outbound.Reply{Problem: "the spec's function Http failed"}, 0
			}
			return reply, delay
		}
	}
	return config
}
