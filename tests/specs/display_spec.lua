local HUD_FEATURE = [[
  local Score = Class("Score", TextWidget, { Anchor = "TopRight", Order = 2 })
  function Score:Refresh() self.Text = "Score " .. self.Controller.PlayerState.Score end

  local Count = Class("Count", ButtonWidget, { Properties = { Clicks = 0 } })
  function Count:OnClick() self.Clicks = self.Clicks + 1 end
  function Count:Refresh() self.Text = "clicked " .. self.Clicks end
  function Count:OnRemoved() print("removed from " .. self.HUD.Owner.PlayerState.PlayerName) end

  local Chat = Class("Chat", TextInputWidget, { MaxLength = 5, Order = 1 })
  function Chat:OnSubmit(text) print("said " .. text) end

  return Feature{ Actions = { Action.AddWidgets{ Widgets = {
    Score = Score, Count = Count, Chat = Chat, Title = TextWidget{ Text = "Arena", Order = -1, Color = "#F80" },
  } } } }
]]

local WALL = [[
  return Class("Wall", Actor, { Components = { Look = Visual{ Size = Vector(4, 1, 2), Label = "wall-label" } } })
]]

local function start(files, mode)
  local all = {
    ["experiences/test.lua"] = [[return Experience{
      Features = { "hud" },
      Actors = { { Class = "wall", Location = Vector(3, 0, 0) }, { Class = "lamp" } },
    }]],
    ["scripts/hud.lua"] = HUD_FEATURE,
    ["scripts/wall.lua"] = WALL,
    ["scripts/lamp.lua"] = [[
      local Lamp = Class("Lamp", Actor, {
        Replicates = true,
        Components = {
          Look = Visual{ Shape = "Circle", Color = "#ff0000", Label = "lamp-label" },
          Glow = Visual{ Shape = "Ring", RelativeLocation = Vector(0, 2, 0), Replicates = false },
        },
      })
      function Lamp:Construct() self.Look.Layer = 3 end
      return Lamp
    ]],
  }
  for path, source in pairs(files or {}) do
    all[path] = source
  end
  return Test.Start { Files = all, Mode = mode }
end

local function screen() return World:GetLocalPlayerController():GetScreen() end

local function visuals(machine, class)
  for _, actor in ipairs(machine:Eval(screen).Actors) do
    if actor.Class == class then return actor.Visuals end
  end
end

local function texts(machine)
  local found = {}
  for i, widget in ipairs(machine:Eval(screen).Widgets) do
    found[i] = widget.Name .. "=" .. widget.Text
  end
  return found
end

local function use(name, method, ...)
  local widget = World:GetLocalPlayerController().HUD:GetWidget(name)
  local ok, problem = pcall(widget[method], widget, ...)
  return ok or problem
end

describe("a Visual", function()
  it("shows on a client without making its actor replicate", function()
    local game = start()
    local client = game:Join {}
    local look = visuals(client, "Wall")[1]
    assert.same({ "Box", 4, 3, "wall-label" }, { look.Shape, look.Size.X, look.Location.X, look.Label })
    assert.equal("None", game:Eval(function() return World:GetActorOfClass("wall"):GetRemoteRole() end))
  end)

  it("sends none of the values that its class sets", function()
    local game = start({
      ["scripts/lamp.lua"] = [[
      return Class("Lamp", Actor, { Replicates = true, Components = { Look = Visual{ Label = ("la"):rep(9) } } })
    ]],
    })
    local client = game:Join {}
    assert.equal(("la"):rep(9), visuals(client, "Lamp")[1].Label)
    assert.is_nil(client:Received():find(("la"):rep(9), 1, true))
  end)

  it("holds the server's values whatever a client's construction wrote, and after edits", function()
    local lamp = [[
      local Lamp = Class("Lamp", Actor, { Replicates = true, Components = { Look = Visual{ Label = "one", Layer = 1 } } })
      function Lamp:Construct()
        if not self:HasAuthority() then self.Look.Label, self.Look.Sprite = "mine", "mine" end
      end
      return Lamp
    ]]
    local game = start({ ["scripts/lamp.lua"] = lamp })
    local client = game:Join {}
    local look = visuals(client, "Lamp")[1]
    assert.same({ "one", "", 1 }, { look.Label, look.Sprite, look.Layer })
    assert.is_true((game:Edit { ["scripts/lamp.lua"] = lamp:gsub('"one", Layer = 1', '"two"') }))
    game:Step(0.5)
    look = visuals(client, "Lamp")[1]
    assert.same({ "two", "", 0 }, { look.Label, look.Sprite, look.Layer })
  end)

  it("sends what the server writes, to those who join later too", function()
    local game = start()
    local early = game:Join {}
    game:Eval(function()
      local look = World:GetActorOfClass("lamp").Look
      look.Color, look.Label = "#00F", ""
    end)
    local late = game:Join {}
    game:Step(0.5)
    for _, client in ipairs({ early, late }) do
      local look = visuals(client, "Lamp")[1]
      assert.same({ "#0000ff", "", "Circle", 3 }, { look.Color, look.Label, look.Shape, look.Layer })
    end
  end)

  it("is the client's to write only when it does not replicate", function()
    local client = start():Join {}
    assert.has_error(function()
      client:Eval(function() World:GetActorOfClass("lamp").Look.Color = "red" end)
    end)
    client:Eval(function() World:GetActorOfClass("lamp").Glow.Opacity = 0.5 end)
    local glow = visuals(client, "Lamp")[1].Shape == "Ring" and 1 or 2
    assert.same({ 0.5, 2 }, { visuals(client, "Lamp")[glow].Opacity, visuals(client, "Lamp")[glow].Location.Y })
  end)

  it("refuses a wrong colour where it is written", function()
    local problem = start():Eval(function()
      return select(2, pcall(function() World:GetActorOfClass("lamp").Look.Color = "gren" end))
    end)
    assert.matches('did you mean "green"', problem)
  end)

  it("goes with a hidden actor, and a pawn without one is a named circle", function()
    local game = start(nil, "Standalone")
    game:Eval(function()
      World:GetActorOfClass("lamp").Hidden = true
      World:GetLocalPlayerController().PlayerState.PlayerName = "Ann"
    end)
    game:Step(0.1)
    assert.is_nil(visuals(game, "Lamp"))
    assert.same({ "Circle", "Ann" }, { visuals(game, "Pawn")[1].Shape, visuals(game, "Pawn")[1].Label })
  end)

  it("follows an edit of its class", function()
    local game = start()
    local client = game:Join {}
    assert.is_true((game:Edit { ["scripts/wall.lua"] = WALL:gsub("wall%-label", "new") }))
    game:Step(0.5)
    assert.equal("new", visuals(client, "Wall")[1].Label)
  end)
end)

describe("widgets", function()
  it("appear in order, with fresh values, on each player's own HUD", function()
    local game = start()
    local ann, bo = game:Join {}, game:Join {}
    game:Eval(function() World.GameState.PlayerArray[1].Score = 7 end)
    game:Step(1)
    assert.is_true(ann:Eval(use, "Count", "Click"))
    assert.same({ "Title=Arena", "Count=clicked 1", "Chat=", "Score=Score 7" }, texts(ann))
    assert.same({ "Title=Arena", "Count=clicked 0", "Chat=", "Score=Score 0" }, texts(bo))
    assert.equal("#ff8800", ann:Eval(screen).Widgets[1].Color)
  end)

  it("take one short line, and nothing while hidden or disabled", function()
    local client = start():Join {}
    assert.is_true(client:Eval(use, "Chat", "Submit", "héllo"))
    assert.matches("MaxLength", client:Eval(use, "Chat", "Submit", "hello!"))
    assert.matches("one line", client:Eval(use, "Chat", "Submit", "a\nb"))
    client:Eval(function()
      local hud = World:GetLocalPlayerController().HUD
      hud:GetWidget("Chat").Visible, hud:GetWidget("Count").Enabled = false, false
    end)
    assert.matches("not visible", client:Eval(use, "Chat", "Submit", "hi"))
    assert.matches("not enabled", client:Eval(use, "Count", "Click"))
    assert.same({ "said héllo" }, client:Output())
    assert.equal(3, #texts(client))
  end)

  it("go with their feature", function()
    local game = start({ ["experiences/bare.lua"] = "return Experience{}" })
    local client = game:Join { Name = "Ann" }
    game:Eval(function() World.GameState.ExperienceManager:SetExperience("bare") end)
    game:Step(1)
    assert.same({}, texts(client))
    assert.same({ "removed from Ann" }, client:Output())
  end)

  it("keep their state through a reload, and take its code", function()
    local game = start()
    local client = game:Join {}
    client:Eval(use, "Count", "Click")
    assert.is_true((game:Edit { ["scripts/hud.lua"] = HUD_FEATURE:gsub('"clicked "', '"hits "') }))
    game:Step(0.5)
    assert.equal("Count=hits 1", texts(client)[2])
  end)

  it("can be added and removed by a HUD class", function()
    local game = start({
      ["experiences/test.lua"] = [[return Experience{ GameMode = "mode" }]],
      ["scripts/mode.lua"] = [[
        local Panel = Class("Panel", HUD)
        function Panel:BeginPlay()
          self:AddWidget(BarWidget{ Max = 10 }, { Name = "Fuel", Value = 4 })
          local toast = self:AddWidget(ListWidget, { Items = { "a\tb", "c" } })
          toast:After(2, "Remove")
        end
        return Class("Mode", GameMode, { HUDClass = Panel })
      ]],
    })
    local client = game:Join {}
    local bar, list = unpack(client:Eval(screen).Widgets)
    assert.same({ "Fuel", "Bar", 4, 10, { "a\tb", "c" } }, { bar.Name, bar.Kind, bar.Value, bar.Max, list.Items })
    game:Step(3)
    assert.same({ "Fuel=" }, texts(client))
  end)

  it("fail the load, with the line, when they are wrong", function()
    for widget, expected in pairs({
      ['TextWidget{ Anchor = "Topleft" }'] = 'did you mean "TopLeft"',
      ['TextWidget{ Txet = "" }'] = 'did you mean "Text"',
      ["Widget"] = "must extend TextWidget",
      ["Pawn"] = "expected a subclass of Widget",
    }) do
      local source = "return Feature{ Actions = { Action.AddWidgets{ Widgets = { A = " .. widget .. " } } } }"
      local _, problem = pcall(start, { ["scripts/hud.lua"] = source })
      assert.matches("hud.lua:1: .*" .. expected, problem)
    end
  end)
end)

describe("a cue", function()
  local function listen()
    World:ListenForCues(
      World.GameState,
      "Boom",
      function(_, tag, cue) print(tag, cue.Location.X, cue.Magnitude, cue.Actor ~= nil, cue.Source ~= nil) end
    )
  end

  local function nearAndFar()
    local game = start()
    local near, far = game:Join {}, game:Join {}
    game:Step(0.5)
    game:Eval(function() World:GetPlayerControllers()[2].Pawn.Location = Vector(1000, 0, 0) end)
    game:Step(7)
    near:Eval(listen)
    far:Eval(listen)
    return game, near, far
  end

  it("reaches the clients that see its actor, and is kept briefly", function()
    local game, near, far = nearAndFar()
    game:Eval(function()
      local lamp = World:GetActorOfClass("lamp")
      lamp:SendCue(
        "Boom.Big",
        { Location = Vector(5, 0, 0), Magnitude = 3, Source = World:GetPlayerControllers()[1].Pawn }
      )
      lamp:SendCue("Boomerang")
    end)
    game:Step(0.3)
    assert.same({ "Boom.Big\t5\t3\ttrue\ttrue" }, near:Output())
    assert.same({}, far:Output())
    local seen = near:Eval(screen)
    assert.same({ 2, "Boom.Big", seen.Pawn }, { #seen.Cues, seen.Cues[1].Tag, seen.Cues[1].Source })
    game:Step(2.5)
    assert.same({}, near:Eval(screen).Cues)
  end)

  it("of an actor that does not replicate reaches the players near it", function()
    local game, near, far = nearAndFar()
    game:Eval(function() World:GetActorOfClass("wall"):SendCue("Boom") end)
    game:Step(0.3)
    assert.same({ "Boom\t3\t1\tfalse\tfalse" }, near:Output())
    assert.same({}, far:Output())
  end)

  it("arrives though its actor is destroyed in the same frame", function()
    local game, near = nearAndFar()
    game:Eval(function()
      local lamp = World:GetActorOfClass("lamp")
      lamp:SendCue("Boom")
      lamp:Destroy()
    end)
    game:Step(0.3)
    assert.equal(1, #near:Output())
  end)
end)
