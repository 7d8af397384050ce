local Mover = require("mover")

local TYPES = {
  Bool = { Type.Bool },
  Int = { Type.Int },
  Ranged = { Type.Int, Min = -3, Max = 10 },
  Float = { Type.Float },
  Coarse = { Type.Float, Precision = 0.1, Min = -5, Max = 5 },
  Text = { Type.String, MaxLength = 5 },
  Long = { Type.String },
  Vector = { Type.Vector },
  Rotator = { Type.Rotator },
  Enum = { Type.Enum, "Red", "Green", "Blue" },
  Ref = { Type.Ref },
  Struct = { Type.Struct, Fields = { Count = Type.Int, Tags = Type.List { Of = Type.String } } },
  List = { Type.List, Of = Type.Int, MaxLength = 4 },
  Map = { Type.Map, Key = Type.String, Of = Type.List { Of = Type.Int } },
  ByNumber = { Type.Map, Key = Type.Int, Of = Type.Bool },
}

local function typeOf(name, replicate)
  local options = { Replicate = replicate }
  for key, value in pairs(TYPES[name]) do
    if key ~= 1 then options[type(key) == "number" and key - 1 or key] = value end
  end
  return TYPES[name][1](options)
end

local Pack = Class("Pack", Component, {
  Properties = { Coins = Type.Int { Default = 3, Replicate = "All" } },
  RPCs = { Spend = Rpc.Server {} },
})
function Pack:Spend() self.Coins = self.Coins - 1 end

local properties = {
  Secret = Type.Int { Replicate = "OwnerOnly" },
  Before = Type.Int { Default = 1, Replicate = "All" },
}
local rpcs = {
  Do = Rpc.Server { Type.String },
  Whisper = Rpc.Server { Type.String, Reliable = false },
  Count = Rpc.Server { Type.Int },
  Checked = Rpc.Server { Type.Int, Validate = function(_, n) return n > 0 end },
  Hear = Rpc.Client { Type.String },
  Murmur = Rpc.Multicast { Type.String, Reliable = false },
}
for name in pairs(TYPES) do
  properties["A" .. name] = typeOf(name, "All")
  rpcs["Set" .. name] = Rpc.Server { typeOf(name) }
  rpcs["Got" .. name] = Rpc.Client { typeOf(name) }
end

local Hero = Class("Hero", Pawn, { Properties = properties, RPCs = rpcs, Components = { Bag = Pack } })

for name in pairs(TYPES) do
  Hero["Set" .. name] = function(self, value)
    self["A" .. name] = value
    self["Got" .. name](self, value)
  end
end

local DEEDS = {
  edit = function(self)
    table.remove(self.AList, 1)
    table.insert(self.AMap.b, 9)
    self.AMap.a, self.AMap.c = nil, { 7 }
    table.insert(self.AStruct.Tags, 1, "first")
  end,
  order = function(self)
    self:Murmur("queued")
    self.Secret = 5
    self:Hear("at once")
  end,
  move = function(self) self.ARef = World:SpawnActor(Mover) end,
  crowd = function()
    for _ = 1, 40 do
      World:SpawnActor(Mover, { Counts = true })
    end
  end,
  halt = function()
    for _, mover in ipairs(World:GetActorsOfClass(Mover)) do
      mover.Moves = false
    end
  end,
  tally = function(self) self:Hear(tostring(World:GetActorOfClass(Mover).Step)) end,
  destroy = function(self) self.ARef:Destroy() end,
  tear = function(self) self.ARef:TearOff() end,
  hide = function(self) World:GetNetDriver():SetFilter(self.ARef, { Except = { self.Controller } }) end,
  show = function(self) World:GetNetDriver():SetFilter(self.ARef, nil) end,
  teleport = function(self) self.Location = Vector(-90, 40.25, 3) end,
  equip = function(self) self.extra = self:AddComponent(Pack) end,
  unequip = function(self) self.extra:Destroy() end,
  cue = function(self) self:SendCue("Hero.Shout", { Location = Vector(1, 2, 3), Magnitude = 4 }) end,
  zoom = function(self) self:Hear(tostring(self.Controller:GetInput("Zoom"))) end,
  text = function(self) self:Hear("> " .. Text("found", { Count = 21, Item = Text("sword") }) .. "? nothing") end,
  time = function(self) self:Hear(tostring(World.GameState:GetServerTime())) end,
  travel = function() World:ServerTravel("other") end,
  switch = function() World.GameState.ExperienceManager:SetExperience("plain") end,
}

function Hero:Do(deed) DEEDS[deed](self) end
function Hero:Whisper(text) self:Murmur(text) end
function Hero:Count(n) self:Hear(tostring(n)) end
function Hero:Checked() end
function Hero:OnInput_Jump(down) self:Hear("jump " .. tostring(down)) end
function Hero:OnInput_Zoom(amount) self:Hear("zoom " .. amount) end
function Hero:OnInput_Aim(at) self:Hear("aim " .. at.X .. " " .. at.Y) end

return Hero
