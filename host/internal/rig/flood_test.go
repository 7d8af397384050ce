package rig

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting"
)

// Left alone, each of these floods would run a billion instructions in one frame.
func TestAFloodOfCallsWithinTheirBudgetsIsStopped(t *testing.T) {
	for name, start := range map[string]string{
		"timers": `self:After(left, work)`,
		"tasks":  `self:StartTask(function() Wait(left) work() end)`,
		"actors": `World:SpawnActor(Actor):After(left, work)`,
	} {
		t.Run(name, func(t *testing.T) {
			settings := config.Default()
			settings.Lua.Time = 100 * time.Millisecond
			g, err := Rig{Settings: settings}.StartGame(scripting.RigStart{
				Experience: "test", Mode: engine.Standalone,
				Files: sources(map[string]string{"experiences/test.lua": `local Mode = Class("Mode", GameMode)
					local function work() for _ = 1, 1e5 do end end
					function Mode:BeginPlay() self:After(11, function() print("alive") end) end
					function Mode:Tick()
						local left = 10 - World:GetTime()
						for _ = 1, left > 0 and 35 or 0 do ` + start + ` end
					end
					return Experience{ GameMode = Mode }`}),
			})
			if err != nil {
				t.Fatal(err)
			}
			defer g.Close()
			g.Step(12)
			logged := g.Errors()
			if !slices.ContainsFunc(logged, func(line string) bool {
				return strings.HasPrefix(line, "experiences/test.lua:") && strings.Contains(line, "of one frame")
			}) {
				t.Errorf("the flood was not named: %q", logged)
			}
			if output := g.Output(); !slices.Equal(output, []string{"alive"}) {
				t.Errorf("another timer printed %q", output)
			}
		})
	}
}
