local FLOOR = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"></svg>'

local MAP = [[<map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
  <tileset firstgid="1" tilewidth="16" tileheight="16"><image source="floor.svg"/></tileset>
  <group opacity="0.5" tintcolor="#ff0000"><properties><property name="Layer" type="int" value="2"/></properties>
    <layer name="walls" width="2" height="1" opacity="0.5">
      <properties><property name="Solid" value="true"/></properties><data encoding="csv">1,0</data>
    </layer>
  </group>
  <imagelayer name="sky" opacity="thick" offsetx="far"><image source="floor.svg"/>
    <properties><property name="Bad" type="int" value="x"/></properties>
  </imagelayer>
  <objectgroup name="things">
    <object id="1" name="rock" gid="1" x="0" y="16"/>
    <object id="2" name="lamp" type="Lamp" gid="1" x="16" y="16"/>
    <object id="3" name="coin" type="Coin" gid="1" x="16" y="16"/>
  </objectgroup>
</map>]]

local JSON_MAP = [[{"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 16, "tileheight": 16,
  "tilesets": [{"firstgid": 1, "tilewidth": 16, "tileheight": 16, "image": "floor.svg"}],
  "layers": [
    {"type": "tilelayer", "name": "hidden", "visible": false, "width": 1, "height": 1, "data": [1]},
    {"type": "tilelayer", "name": "ground", "visible": true, "opacity": 0.5, "width": 1, "height": 1, "data": [1]},
    {"type": "imagelayer", "name": "sky", "image": "floor.svg", "repeatx": true}]}]]

local function start(floor, map)
  local game = Test.Start {
    Files = {
      ["experiences/test.lua"] = [[return Experience{
        Map = "map.tmx", PawnData = PawnData{ PawnClass = Pawn, CameraMode = "std.camera.top_down" },
      }]],
      ["experiences/map.tmx"] = map or MAP,
      ["experiences/floor.svg"] = floor,
      ["scripts/lamp.lua"] = [[return Class("Lamp", Actor, { Components = { Look = Visual{ Shape = "Circle" } } })]],
      ["scripts/coin.lua"] = [[return Class("Coin", Actor, { Replicates = true })]],
    },
  }
  return game, game:Join {}
end

local function screen(client)
  return client:Eval(function() return World:GetLocalPlayerController():GetScreen() end)
end

local function wallIsInArt(client)
  for _, actor in ipairs(screen(client).Actors) do
    if actor.Class == "Wall" then return actor.Visuals[1].InMapArt end
  end
end

local function changes(client)
  local found = {}
  for _, change in ipairs(screen(client).TileObjects) do
    found[change.ID] = change.Hidden or change.Location.X
  end
  return found
end

describe("a map's art", function()
  it("takes what its groups say, and forgives mistakes in what is only drawn", function()
    local _, client = start(FLOOR)
    local walls, sky = unpack(screen(client).Map.Art.Layers)
    assert.same({ 0.25, "#ff0000", true, 2 }, { walls.Opacity, walls.Tint, walls.AmongActors, walls.Layer })
    assert.same({ 1, "experiences/floor.svg", false }, { sky.Opacity, sky.Image, sky.AmongActors })
  end)

  it("is read from JSON too", function()
    local _, client = start(FLOOR, JSON_MAP)
    local layers = screen(client).Map.Art.Layers
    assert.same({ 2, "ground", 0.5, true }, { #layers, layers[1].Name, layers[1].Opacity, layers[2].RepeatX })
  end)

  it("stands in for the walls only once its image exists", function()
    local game, client = start(nil)
    assert.is_nil(screen(client).Map.Art)
    assert.is_false(wallIsInArt(client))
    assert.is_true((game:Edit { ["experiences/floor.svg"] = FLOOR }))
    game:Step(1)
    assert.is_true(wallIsInArt(client))
  end)

  it("leaves a tile object to an actor that has a look, and otherwise follows the actor", function()
    local game, client = start(FLOOR)
    game:Step(0.5)
    assert.same({ ["2"] = true }, changes(client))
    client:Eval(function() World:GetPlacedActor("rock").Location = Vector(7, 0, 0) end)
    game:Eval(function() World:GetPlacedActor("coin"):Destroy() end)
    game:Step(0.5)
    assert.same({ ["1"] = 7, ["2"] = true, ["3"] = true }, changes(client))
  end)
end)

describe("StayInMap", function()
  it("holds for a player who has had no pawn", function()
    local game = Test.Start {
      Files = {
        ["experiences/test.lua"] = [[return Experience { GameMode = Class("Mode", GameMode, { DefaultPawnClass = false }) }]],
      },
    }
    local view = screen(game:Join {})
    assert.same({ 0, 1 }, { view.Pawn, view.Camera.StayInMap })
  end)

  it("blends between camera modes", function()
    local game, client = start(FLOOR)
    game:Step(0.5)
    assert.same({ 1, 0 }, { screen(client).Camera.StayInMap, screen(client).Camera.FillWindow })
    client:Eval(function() World:GetLocalPlayerController().PlayerCameraManager:PushCameraMode(CameraMode) end)
    game:Step(0.125)
    assert.near(0.5, screen(client).Camera.StayInMap, 0.25)
    game:Step(0.5)
    assert.equal(0, screen(client).Camera.StayInMap)
  end)
end)
