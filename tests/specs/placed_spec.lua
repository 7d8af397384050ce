local DOOR = [[
local Door = Class("Door", Actor, {
  NetCullDistance = 50,
  Properties = {
    Size = Vector(1, 1, 4), Label = "", StartsHidden = false, Built = 0, Heard = Type.List { Of = Type.String },
    IsOpen = Type.Bool { Replicate = "All" }, Code = Type.Int { Replicate = "OwnerOnly" },
  },
  Components = { Body = Collider, Look = Visual },
})
function Door:OnConstruction()
  self.Body.Size, self.Look.Size, self.Hidden = self.Size, self.Size, self.StartsHidden
  self.Built, self.builtOpen = self.Built + 1, self.IsOpen
end
function Door:OnRep_IsOpen() self.Heard[#self.Heard + 1] = tostring(self.IsOpen) end
function Door:BeginPlay() self.widthAtBeginPlay = self.Body.Size.Y end
return Door]]

local function door(label, width, more)
  return ("{ Class = 'door', Label = %q, Size = Vector(1, %d, 4), %s },"):format(label, width, more or "")
end

local function spawn(doors, more) return ("Action.SpawnActors { Actors = { %s }, %s },"):format(doors, more or "") end

local function experience(fields)
  return "return Experience { PawnData = PawnData { PawnClass = Pawn }, " .. fields .. " }"
end

local function start(fields, files)
  files = files or {}
  files["experiences/test.lua"], files["scripts/door.lua"] = experience(fields), DOOR
  return Test.Start { Files = files, Net = { Latency = 0.05 } }
end

--- Returns one field of each door on a machine, by the door's label.
local function doors(machine, field)
  return machine:Eval(function(name)
    local found = {}
    for _, actor in ipairs(World:GetActorsOfClass("door")) do
      local readings = { Width = actor.Body.Size.Y, Look = actor.Look.Size.Y, Heard = table.concat(actor.Heard, " ") }
      found[actor.Label] = readings[name] or actor[name]
    end
    return found
  end, field)
end

local function edit(game, files)
  assert(game:Edit(files))
  game:Step(1)
end

describe("a placed actor that replicates", function()
  it("has its values before BeginPlay on a client, whatever placed it", function()
    local game = start(
      ([[Map = "a.tmx", Actors = { { Class = "server.trap" }, %s %s }, Actions = { %s %s }, Features = { "feature" },
        ActionSets = { "server.set", "set", ActionSet { Actions = { %s } } }]]):format(
        door("first", 2),
        door("second", 3, "Name = 'named'"),
        spawn(door("action", 4)),
        spawn(door("serverSide", 5), "Client = false"),
        spawn(door("inline", 6))
      ),
      {
        ["scripts/server/trap.lua"] = "return Class('Trap', Actor, { Replicates = false })",
        ["scripts/server/set.lua"] = "return ActionSet { Actions = { " .. spawn("{ Class = Actor }") .. " } }",
        ["scripts/set.lua"] = "return ActionSet { Actions = { " .. spawn(door("set", 7)) .. " } }",
        ["scripts/feature.lua"] = "return Feature { Actions = { " .. spawn(door("feature", 8)) .. " } }",
        ["scripts/later.lua"] = "return Feature { Actions = { " .. spawn(door("later", 9)) .. " } }",
        ["experiences/a.tmx"] = [[<map tilewidth="1" tileheight="1"><objectgroup><object id="1" type="Door" width="1" height="10">
          <properties><property name="Label" value="map"/></properties></object></objectgroup></map>]],
      }
    )
    local ann = game:Join { Name = "Ann" }
    game:Eval(function() World.GameState.ExperienceManager:ActivateFeature("later") end)
    game:Step(1)
    local want =
      { first = 2, second = 3, action = 4, serverSide = 5, inline = 6, set = 7, feature = 8, later = 9, map = 10 }
    for _, machine in ipairs { game, ann, game:Join { Name = "Bob" } } do
      assert.same(want, doors(machine, "widthAtBeginPlay"))
      assert.same(doors(game, "Built"), doors(machine, "Built"))
    end
  end)

  it("keeps to the server what a server/ module placed, and what only its owner gets", function()
    local game = start("Features = { 'server.vault' }, Actors = { " .. door("public", 2, "Code = 7") .. " }", {
      ["scripts/server/vault.lua"] = "return Feature { Actions = { " .. spawn(door("secret", 3)) .. " } }",
    })
    local ann = game:Join { Name = "Ann" }
    assert.same({ public = 2, [""] = 1 }, doors(ann, "Width"))
    assert.same({ public = 0, [""] = 0 }, doors(ann, "Code"))
  end)

  it("is built with replicated values too, hears of them, and then has the server's", function()
    local game = start(
      "Actors = { "
        .. door("a", 2, "IsOpen = true")
        .. door("b", 2, "Name = 'b', IsOpen = true, StartsHidden = true")
        .. " }"
    )
    game:Eval(function()
      local b = World:GetPlacedActor("b")
      b.IsOpen, b.Hidden = false, false
    end)
    local ann = game:Join { Name = "Ann" }
    assert.same({ a = true, b = true }, doors(ann, "builtOpen"))
    assert.same({ a = true, b = false }, doors(ann, "IsOpen"))
    assert.same({ a = false, b = false }, doors(ann, "Hidden"))
    assert.same({ a = "true", b = "false" }, doors(ann, "Heard"))
  end)

  it("has its values again when it comes back into view, with the edits that it missed", function()
    local game = start("Actors = { " .. door("a", 2, "Name = 'a'") .. " }")
    local ann = game:Join { Name = "Ann" }
    local function moveTo(x)
      game:Eval(function(to) World:GetPlacedActor("a").Location = Vector(to, 0, 0) end, x)
      game:Step(8)
    end
    moveTo(500)
    assert.same({}, doors(ann, "Width"))
    edit(game, { ["experiences/test.lua"] = experience("Actors = { " .. door("a", 6, "Name = 'a'") .. " }") })
    moveTo(5)
    assert.same({ a = 6 }, doors(ann, "widthAtBeginPlay"))
  end)

  it("follows edits that change it or move it in its list, for those who are there and those who come", function()
    local kept = spawn(door("kept", 9))
    local game = start("Actors = { " .. door("a", 2) .. door("b", 3) .. " }, Actions = { " .. kept .. " }")
    local ann = game:Join { Name = "Ann" }
    for _, width in ipairs { 5, 7 } do
      local actors = door("b", 3) .. door("a", width) .. door("new", 4)
      edit(
        game,
        { ["experiences/test.lua"] = experience("Actors = { " .. actors .. " }, Actions = { " .. kept .. " }") }
      )
      for _, machine in ipairs { game, ann, game:Join { Name = "Bob" .. width } } do
        assert.same({ a = width, b = 3, new = 4, kept = 9 }, doors(machine, "Width"))
        assert.same({ a = width, b = 3, new = 4, kept = 9 }, doors(machine, "Look"))
      end
    end
    assert.same({ a = 3, b = 1, new = 1, kept = 1 }, doors(ann, "Built"))
  end)

  it("follows an edit of its feature", function()
    local function feature(width)
      return { ["scripts/feature.lua"] = "return Feature { Actions = { " .. spawn(door("a", width)) .. " } }" }
    end
    local game = start("Features = { 'feature' }", feature(2))
    local ann = game:Join { Name = "Ann" }
    edit(game, feature(3))
    assert.same({ a = 3 }, doors(ann, "widthAtBeginPlay"))
  end)

  for _, case in ipairs { { "a switch", "" }, { "a travel", "GameMode = Class('Other', GameMode)," } } do
    it("has its values after " .. case[1], function()
      local function other(width)
        return experience(case[2] .. "Actors = { " .. door("b", 3) .. door("a", width) .. " }")
      end
      local game =
        start("Actors = { " .. door("a", 2) .. door("gone", 8) .. " }", { ["experiences/other.lua"] = other(2) })
      local ann = game:Join { Name = "Ann" }
      game:Eval(function() World.GameState.ExperienceManager:SetExperience("other") end)
      game:Step(2)
      assert.same({ a = 2, b = 3 }, doors(ann, "widthAtBeginPlay"))
      edit(game, { ["experiences/other.lua"] = other(5) })
      assert.same({ a = 5, b = 3 }, doors(ann, "Width"))
      assert.same({ a = 5, b = 3 }, doors(game:Join { Name = "Bob" }, "Width"))
    end)
  end

  it("may begin to replicate in play", function()
    local game = start("Actors = { " .. door("a", 2, "Replicates = false") .. " }")
    local ann = game:Join { Name = "Ann" }
    game:Eval(function() World:GetActorsOfClass("door")[1].Replicates = true end)
    game:Step(1)
    assert.same({ a = 2 }, doors(ann, "Width"))
    assert.equal(1, ann:Eval(function() return #World:GetActorsOfClass("door") end))
    assert.equal("SimulatedProxy", ann:Eval(function() return World:GetActorsOfClass("door")[1]:GetLocalRole() end))
  end)

  it("follows an edit of its place, though its movement does not replicate", function()
    local function at(x)
      return "Actors = { " .. door("a", 2, "ReplicateMovement = false, Location = Vector(" .. x .. ", 0, 0)") .. " }"
    end
    local game = start(at(1))
    local ann = game:Join { Name = "Ann" }
    edit(game, { ["experiences/test.lua"] = experience(at(4)) })
    assert.same({ a = Vector(4, 0, 0) }, doors(ann, "Location"))
  end)
end)
