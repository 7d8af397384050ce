local CHEST = [[
local Base = Class("Base", Actor, { Properties = {
  Reach = Vector(1, 2, 3), Turn = Rotator(10, 20, 30),
  Lock = Type.Struct { Fields = {
    Level = 1, Tries = 3, Color = "", Key = Type.Ref, Exit = Type.Vector, Offset = Vector(4, 5, 6),
    Route = Type.List { Of = Type.Vector },
  } },
} })
return Class("Chest", Base, { Reach = Vector(7, 8, 9), Lock = { Tries = 5 } })]]

local TMX = [[<map orientation="orthogonal" width="5" height="4" tilewidth="10" tileheight="10"><objectgroup>
<object id="1" name="chest" type="Chest"><properties>
  <property name="Reach" type="class" propertytype="V"><properties><property name="X" type="int" value="2"/></properties></property>
  <property name="Turn" type="class" propertytype="R"><properties><property name="Yaw" type="float" value="0.5"/></properties></property>
  <property name="Lock" type="class" propertytype="Lock"><properties>
    <property name="Level" type="int" value="2"/><property name="Color" type="color" value="#ff00ff00"/>
    <property name="Key" type="object" value="2"/><property name="Exit" type="object" value="2"/>
    <property name="Route" type="object" value="2"/>
    <property name="Offset" type="class" propertytype="V"><properties><property name="Y" type="int" value="0"/></properties></property>
  </properties></property>
</properties></object>
<object id="2" name="path" x="10" y="20"><polyline points="0,0 10,0"/></object></objectgroup></map>]]

local TMJ = [[{ "type": "map", "tilewidth": 10, "tileheight": 10, "layers": [{ "type": "objectgroup", "objects": [
{ "id": 1, "name": "chest", "type": "Chest", "properties": [
  { "name": "Reach", "type": "class", "value": { "X": 2 } }, { "name": "Turn", "type": "class", "value": { "Yaw": 0.5 } },
  { "name": "Lock", "type": "class",
    "value": { "Level": 2, "Color": "#ff00ff00", "Key": 2, "Exit": 2, "Route": 2, "Offset": { "Y": 0 } } } ] },
{ "id": 2, "name": "path", "x": 10, "y": 20, "polyline": [{ "x": 0, "y": 0 }, { "x": 10, "y": 0 }] } ] }] }]]

describe("a custom class", function()
  for _, case in ipairs { { "a.tmx", TMX }, { "a.tmj", TMJ } } do
    it("in " .. case[1] .. " has typed members, and the Lua class's defaults for the rest", function()
      local game = Test.Start {
        Files = {
          ["experiences/test.lua"] = ("return Experience { Map = %q }"):format(case[1]),
          ["experiences/" .. case[1]] = case[2],
          ["scripts/chest.lua"] = CHEST,
        },
      }
      local got = game:Eval(function()
        local chest = World:GetPlacedActor("chest")
        local lock = chest.Lock
        return {
          chest.Reach,
          chest.Turn,
          { lock.Level, lock.Tries, lock.Color, lock.Key.Name, lock.Exit, lock.Offset, lock.Route[2] },
          chest:GetMapObject().Properties.Lock.Level,
        }
      end)
      assert.same({
        Vector(2, 8, 9),
        Rotator(10, 0.5, 30),
        { 2, 5, "#00ff00", "path", Vector(1, 2, 0), Vector(4, 0, 6), Vector(2, 2, 0) },
        2,
      }, got)
    end)
  end
end)
