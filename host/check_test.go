package host_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/host"
)

// Each line that check must report ends with "-- ! " and a part of the report. No other line may be reported.
var gameWithSlips = map[string]string{
	"experiences/test.lua": `local Base = Class("Base", PlayerState, { KeepOnTravel = { "Coins" } })
Class("Career", Base, { Properties = { Coins = 0 } })
Class("Unused", PlayerState, { KeepOnTravel = { "Gems" } }) -- ! warning: Unused lists "Gems"
local State = Class("State", PlayerState, { KeepOnTravel = {
  "Scroe", -- ! : State lists "Scroe" under KeepOnTravel, but has no such property; did you mean "Score"?
} })
local Dash = Class("Dash", Ability)
local Drive = Class("Drive", PredictedMovement, { Inputs = { "Dsah" } }) -- ! warning: Drive lists "Dsah" under Inputs
function Drive:Simulate(dt) self:MoveAndSlide(Vector(dt, 0, 0)) end
Class("Parked", PredictedMovement) -- ! warning: Parked moves nothing, because it has no Simulate
local Ball = Class("Ball", Actor, { Components = { Body = Collider { Radius = 1 } } })
local Ramp = Class("Ramp", Actor, { Components = {
  Body = Collider { Size = Vector(1, 1, 1), RelativeRotation = Rotator(0, 0, 5) }, -- ! warning: Body has a pitch or a roll
} })
function Ball:OnInput_Dash() end -- ! warning: OnInput_Dash is never called, because Ball gets no input
return Experience {
  GameMode = Class("Mode", GameMode, { PlayerStateClass = State }),
  PawnData = PawnData { PawnClass = "hero",
    InputConfig = InputConfig { Actions = { Dash = Input.Button { "Shift" }, Menu = Input.Button { "M", Local = true } } },
    AbilitySets = { AbilitySet { Abilities = {
      { Class = Dash, Input = "Dash" },
      { Class = Dash, Input = "Wave" },
      { Class = Dash, Input = "Dsah" }, -- ! warning: the ability Dash is bound to the input action "Dsah", which is in no InputConfig of the game; did you mean "Dash"?
      { Class = Dash, Input = "Menu" }, -- ! warning: the ability Dash is bound to the input action "Menu", which is Local
    } } } },
  Actors = {
    { Class = Wall, Rotation = Rotator(0, 20, 0) },
    { Class = Ball, Rotation = Rotator(20, 0, 0) },
    { Class = Ramp },
    { Class = Wall, Rotation = Rotator(20, 0, 0) }, -- ! warning: this Wall has a pitch or a roll
    { Class = Wall, Rotation = Rotator(20, 0, 0) }, ---@diagnostic disable-line
  },
}`,
	"scripts/emotes.lua": `return Feature { Actions = {
  Action.AddInput { Configs = { InputConfig { Actions = { Wave = Input.Button { "V" } } } } },
  Action.SpawnActors { Actors = { { Class = Wall, Rotation = Rotator(0, 0, 9) } } }, -- ! warning: this Wall has a pitch or a roll
} }`,
	"scripts/hero.lua": `local Hero = Class("Hero", Pawn, { ServerScript = "server.hero", RPCs = {
  Buy = Rpc.Server {}, -- ! warning: the Server RPC Buy has no method, so a call of it fails; write function Hero:Buy()
  Sell = Rpc.Server {},
  ForThePage = Rpc.Client {},
  Explode = Rpc.Multicast {}, -- ! warning: the Multicast RPC Explode has no method; is Hero:Exlpode meant to be it?
  Whisper = Rpc.Client {}, -- ! warning: the Client RPC Whisper has its method under server/
} })
function Hero:Exlpode() end
function Hero:OnInput_Dash() self:OnInput_Passed() end
function Hero:OnInput_Passed() end
function Hero:OnInput_Wave() end
function Hero:OnLocalInput_Menu() end
function Hero:OnInput_Menu() end -- ! warning: OnInput_Menu is never called: the input action "Menu" is Local
function Hero:OnInput_Dsah() end -- ! warning: OnInput_Dsah is never called: the input action "Dsah" is in no InputConfig of the game; did you mean "Dash"?
function Hero:OnLocalInput_Move() end -- ! warning: OnLocalInput_Move is never called
function Hero:Oninput_Dash() end -- ! warning: Oninput_Dash is never called; did you mean "OnInput_Dash"?
function Hero:Tick() print(self:GetInput("Dash"), self:GetInput("Wvae")) end -- ! warning: the input action "Wvae"
return Hero`,
	"scripts/server/daily.lua": `return function(id)
  local reply = Http.Request {
    Url = "https://example.com", Headers = { Any = "name" },
    Jsno = { any = id }, -- ! : HttpRequest has no field "Jsno"; did you mean "Json"?
  }
  reply.state = "read"
  print(reply.Status, reply.state, reply.Unlike)
  print(reply.body) -- ! : HttpReply has no field "body"; did you mean "Body"?
  Rooms.Create { Playlst = "dungeon", Options = { Any = 1 } } -- ! : RoomCreation has no field "Playlst"
  for _, entry in ipairs(Leaderboard("laps", { Perod = "Daily" }):Top(3)) do -- ! has no field "Perod"
    print(entry.Rank, entry.score) -- ! has no field "score"; did you mean "Score"?
  end
end`,
	"scripts/chest.lua": `local gold = require("server.loot").gold -- ! warning: class Chest replicates, but a client
return Class("Chest", Actor, { Replicates = true, Properties = { Gold = gold } })`,
	"scripts/trap.lua":        `return Class("Trap", Actor, { Properties = { Gold = require("server.loot").gold } })`,
	"scripts/server/loot.lua": `return { gold = 5 }`,
	"scripts/server/hero.lua": `return { Sell = function() end, Whisper = function() end }`,
}

func TestCheckFindsDeclarationsThatDoNotDoWhatTheySay(t *testing.T) {
	root := t.TempDir()
	type place struct {
		file string
		line int
	}
	want := map[place]string{}
	for file, text := range gameWithSlips {
		path := filepath.Join(root, file)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(text, "\n") {
			if _, report, found := strings.Cut(line, "-- ! "); found {
				want[place{file, i + 1}] = report
			}
		}
	}
	game, err := host.GameAt(root)
	if err != nil {
		t.Fatal(err)
	}
	problems, err := host.Check(game, host.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range problems {
		at := place{p.File, p.Line}
		if report := want[at]; report == "" || !strings.Contains(p.String(), report) || p.Warning != strings.HasPrefix(report, "warning") {
			t.Errorf("got %s, want %q", p, report)
		}
		delete(want, at)
	}
	for at, report := range want {
		t.Errorf("%v: nothing is reported, want %s", at, report)
	}
}
