local function map(body)
  return '<map orientation="orthogonal" width="5" height="4" tilewidth="10" tileheight="10">\n' .. body .. "\n</map>"
end

local function objects(body) return '<objectgroup name="Things">\n' .. body .. "</objectgroup>" end

local function property(name, value, kind)
  return ('<property name="%s" type="%s" value="%s"/>'):format(name, kind or "string", value)
end

local function object(attributes, ...)
  return ("<object %s><properties>%s</properties></object>\n"):format(attributes, table.concat({ ... }))
end

local SOLID = "<properties>" .. property("Solid", "true", "bool") .. "</properties>"

local function walls(cells)
  return '<layer name="Walls" width="5" height="4">' .. SOLID .. '<data encoding="csv">' .. cells .. "</data></layer>"
end

local ROOM = walls("1,1,1,1,1, 1,0,0,0,1, 1,0,0,0,1, 1,1,1,1,1")

local DOOR = [[
local Door = Class("Door", Actor, {
  Tags = { "Usable" },
  Properties = {
    Size = Type.Vector, Locked = false, Weight = 1, Lever = Type.Ref, Exit = Type.Vector,
    Route = Type.List{ Of = Type.Vector }, Kind = Type.Enum{ "Wood", "Iron" }, Built = 0,
  },
})
function Door:OnConstruction() self.Built = self.Built + 1 end
function Door:BeginPlay() self.leverAtBeginPlay = self.Lever and self.Lever.Name end
return Door
]]

local function start(body, extra)
  local files = {
    ["experiences/test.lua"] = 'return Experience{ Map = "maps/a.tmx" }',
    ["experiences/maps/a.tmx"] = map(body),
    ["scripts/castle/door.lua"] = DOOR,
  }
  for path, text in pairs(extra or {}) do
    files[path] = text
  end
  return Test.Start({ Files = files })
end

local function refusal(body, extra)
  local ok, message = pcall(start, body, extra)
  assert.is_false(ok)
  return message
end

local function read(machine, name, field)
  return machine:Eval(function(actorName, fieldName)
    local actor = World:GetPlacedActor(actorName)
    return actor and tostring(actor[fieldName])
  end, name, field)
end

local function distanceToWall(machine)
  return machine:Eval(function()
    local hit = World:Raycast(Vector(1.5, 1.5, 0), Vector(20, 1.5, 0))
    return hit and hit.Actor:HasTag("Wall") and hit.Distance
  end)
end

describe("a solid layer", function()
  it("becomes a few walls that the server and a client each build", function()
    local game = start(ROOM)
    local client = game:Join({})
    for _, machine in ipairs({ game, client }) do
      assert.near(2.5, distanceToWall(machine), 0.001)
    end
    local count, role = client:Eval(
      function() return #World:GetActorsOfClass(Wall), World:GetActorOfClass(Wall):GetLocalRole() end
    )
    assert.same({ 4, "None" }, { count, role })
  end)

  it("makes walls of rectangles and of outlines", function()
    local block = object('id="1" name="block" x="30" y="10" width="10" height="10"')
    assert.near(1.5, distanceToWall(start(objects(SOLID .. block))), 0.001)
    local line = '<object id="1" x="50" y="0"><polyline points="0,0 0,40"/></object>'
    assert.near(3.45, distanceToWall(start(objects(SOLID .. line))), 0.001)
  end)

  it(
    "is no wall when Solid is false",
    function() assert.is_nil(distanceToWall(start((ROOM:gsub("true", "false"))))) end
  )
end)

describe("an object", function()
  it("becomes an actor of its class, with its name, tags, shape and properties", function()
    local game = start(
      objects(
        object(
          'id="1" name="gate" type="Door" x="10" y="20" width="20" height="10"',
          property("Locked", "true", "bool"),
          property("weight", "2.5"),
          property("Kind", "iron"),
          property("Exit", "1, 2"),
          property("Tags", "Red, Big"),
          property("Lever", 2, "object"),
          property("Route", 3, "object"),
          property("note", "for the artist")
        )
          .. object('id="2" name="lever"')
          .. '<object id="3" x="10" y="10"><polyline points="0,0 10,5"/></object>'
      )
    )
    game:Eval(function()
      local gate = World:GetPlacedActor("gate")
      assert(gate:IsA("castle.door") and gate:HasTag("Door") and gate:HasTag("Usable") and gate:HasTag("Big"))
      assert(gate.Location == Vector(2, 2.5, 0) and gate.Size == Vector(2, 1, 4) and gate.Exit == Vector(1, 2, 0))
      assert(gate.Locked and gate.Weight == 2.5 and gate.Kind == "Iron" and gate.Route[2] == Vector(2, 1.5, 0))
      assert(gate.leverAtBeginPlay == "lever")
      local drawn = gate:GetMapObject()
      assert(drawn.Properties.note == "for the artist" and drawn.Properties.Lever == gate.Lever)
      assert(drawn.Layer == "Things" and drawn.Shape == "Rectangle" and World:GetMap().Max == Vector(5, 4, 0))
      assert(World.GameState:GetMapObject() == nil)
    end)
  end)

  it("is a plain actor with a tag when no class of actor fits", function()
    local game = start(
      objects(object('name="a" type="Zone"', property("Points", 3, "int")) .. object('name="b" type="HUD"')),
      { ["scripts/castle/zone.lua"] = "return {}" }
    )
    game:Eval(function()
      local zone = World:GetPlacedActor("a")
      assert(zone:HasTag("Zone") and zone:GetMapObject().Properties.Points == 3)
      assert(not World:GetPlacedActor("b"):IsA(HUD))
    end)
  end)

  it("may be a PlayerStart", function()
    local client = start(objects(object('type="PlayerStart" x="20" y="30"'))):Join({})
    client:Eval(function() assert(World:GetLocalPlayerController().Pawn.Location == Vector(2, 3, 0)) end)
  end)

  it("may be of a class that only the server has", function()
    local game = start(
      objects(object('name="a" type="Trap"', property("Damage", 7, "int")) .. object('type="castle.server.trap"')),
      { ["scripts/castle/server/trap.lua"] = 'return Class("Trap", Actor, { Properties = { Damage = 1 } })' }
    )
    assert.equal("7", read(game, "a", "Damage"))
    assert.equal("a", read(game:Join({}), "a", "Name"))
  end)

  it("that replicates has its name, tag and local values on a client, once", function()
    local chest = 'return Class("Chest", Actor, { Properties = { Weight = 1, Gold = Type.Int{ Replicate = "All" } } })'
    local function withWeight(weight)
      return objects(object('id="1" name="c" type="Chest"', property("Gold", 5), property("Weight", weight)))
    end
    local game = start(withWeight(3), { ["scripts/chest.lua"] = chest })
    game:Eval(function() World:GetPlacedActor("c").Gold = 0 end)
    local client = game:Join({})
    client:Eval(function()
      local chests = World:GetActorsOfClass("chest")
      assert(#chests == 1 and chests[1].Name == "c" and chests[1]:HasTag("Chest"))
    end)
    assert.same({ "0", "3" }, { read(client, "c", "Gold"), read(client, "c", "Weight") })
    assert.is_true((game:Edit({ ["experiences/maps/a.tmx"] = map(withWeight(4)) })))
    game:Step(0.5)
    assert.same({ "0", "4" }, { read(client, "c", "Gold"), read(client, "c", "Weight") })
  end)

  it("with a mistake is refused at its line", function()
    local function door(...) return refusal(objects(object('name="gate" type="Door"', ...))) end
    assert.matches('a%.tmx:3: object "gate": .*did you mean "Locked"', door(property("Lockd", "true")))
    assert.matches("a%.tmx:3: .*Door.Weight: expected a number", door(property("Weight", "heavy")))
    assert.matches("a%.tmx:3: .*object 9, which is not in the map", door(property("Lever", 9, "object")))
    assert.matches(
      'a%.tmx:3: .*"castle.door" or "farm.door"',
      refusal(objects(object('type="Door"')), { ["scripts/farm/door.lua"] = DOOR })
    )
  end)
end)

describe("saving", function()
  local function save(game, path, text)
    local ok, report = game:Edit({ ["experiences/maps/" .. path] = text })
    assert(ok, report)
    game:Step(0.5)
  end

  it("a map moves its walls on every machine", function()
    local game = start(ROOM)
    local client = game:Join({})
    save(game, "a.tmx", map(walls("1,1,1,1,1, 1,0,0,1,1, 1,0,0,1,1, 1,1,1,1,1")))
    assert.near(1.5, distanceToWall(game), 0.001)
    assert.near(1.5, distanceToWall(client), 0.001)
  end)

  it("a map keeps each object's actor, by its id", function()
    local game = start(objects(object('id="1" type="Door" x="10"') .. object('id="2" type="Door" x="20"')))
    game:Eval(function() World:GetActorsOfClass("castle.door")[2].Locked = true end)
    save(game, "a.tmx", map(objects(object('id="2" type="Door" x="30"') .. object('id="3" type="Door" x="10"'))))
    local doors = game:Eval(function()
      local found = {}
      for i, door in ipairs(World:GetActorsOfClass("castle.door")) do
        found[i] = { door.Location.X, door.Locked, door.Built }
      end
      return found
    end)
    assert.same({ { 3, true, 2 }, { 1, false, 1 } }, doors)
  end)

  it("a map points a reference elsewhere, or at nothing", function()
    local function linked(...)
      return objects(
        object('id="1" name="d" type="Door"', ...) .. object('id="2" name="a"') .. object('id="3" name="b"')
      )
    end
    local function lever(game)
      return game:Eval(function()
        local target = World:GetPlacedActor("d").Lever
        return target and target.Name
      end)
    end
    local game = start(linked(property("Lever", 2, "object")))
    save(game, "a.tmx", map(linked(property("Lever", 3, "object"))))
    assert.equal("b", lever(game))
    save(game, "a.tmx", map(linked()))
    assert.is_nil(lever(game))
  end)

  it("a template or a tileset alone reloads", function()
    local function template(locked)
      return "<template>" .. object('type="Door"', property("Locked", locked)) .. "</template>"
    end
    local function tileset(weight)
      return '<tileset><tile id="0" type="Door"><properties>'
        .. property("Weight", weight)
        .. "</properties></tile></tileset>"
    end
    local game = start(
      '<tileset firstgid="1" source="t.tsx"/>'
        .. objects(object('name="a" template="d.tx"') .. object('name="b" gid="1"')),
      { ["experiences/maps/d.tx"] = template("false"), ["experiences/maps/t.tsx"] = tileset(2) }
    )
    local client = game:Join({})
    save(game, "d.tx", template("true"))
    assert.same({ "true", "true" }, { read(game, "a", "Locked"), read(client, "a", "Locked") })
    save(game, "t.tsx", tileset(9))
    assert.same({ "9", "9" }, { read(game, "b", "Weight"), read(client, "b", "Weight") })
  end)

  it("a broken map changes nothing", function()
    local game = start(ROOM)
    local ok, report = game:Edit({ ["experiences/maps/a.tmx"] = map(walls("1,1")) })
    assert.is_false(ok)
    assert.matches('a%.tmx:2: layer "Walls" has 2 tiles', report)
    assert.equal(1, #game:Errors())
    assert.near(2.5, distanceToWall(game), 0.001)
  end)
end)
