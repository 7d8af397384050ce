-- With the option Write, this stores every kind of value. Without it, it compares what it loads with the same values.
local Item = Type.Struct{ Fields = { Name = Type.String, Count = Type.Int, Places = Type.List{ Of = Type.Vector } } }
local Rank = Type.Enum{ "Bronze", "Silver", "Gold" }

local KINDS = {
  Yes = { Type.Bool, true },
  No = { Type.Bool{ Default = true }, false },
  Whole = { Type.Int, -42 },
  Zero = { Type.Int{ Default = 5 }, 0 },
  Large = { Type.Int, 2 ^ 53 - 1 },
  Fraction = { Type.Float, 0.1 + 0.2 },
  Tiny = { Type.Float, 5e-324 },
  Vast = { Type.Float, 1.7976931348623157e308 },
  Infinite = { Type.Float, math.huge },
  BelowAll = { Type.Float, -math.huge },
  Text = { Type.String, 'Zoë 영웅 🙂 "quoted" \\ <b>\n\t' },
  NoText = { Type.String{ Default = "default" }, "" },
  Bytes = { Type.String, "\255\254 caf\233" },
  ZeroByte = { Type.String, "a\0b" },
  Place = { Type.Vector, Vector(1.5, -2, 1 / 3) },
  Facing = { Type.Rotator, Rotator(10, -90.25, 45) },
  Medal = { Rank, "Gold" },
  Held = { Item, { Name = "sword", Count = 2, Places = { Vector(1, 2, 3) } } },
  Names = { Type.List{ Of = Type.String }, { "a", "", "\200" } },
  Emptied = { Type.List{ Of = Type.Int, Default = { 1 } }, {} },
  Grid = { Type.List{ Of = Type.List{ Of = Type.Float } }, { { 1, math.huge }, {}, { -0.5 } } },
  ByText = { Type.Map{ Key = Type.String, Of = Type.Int }, { gold = 3, ["영웅"] = 4, [""] = 5 } },
  ByOddText = { Type.Map{ Key = Type.String, Of = Type.Bool }, { ["$vector"] = true, ["\255"] = false } },
  ByNumber = { Type.Map{ Key = Type.Int, Of = Item }, { [-7] = { Name = "key", Count = 1, Places = {} } } },
  ByRank = { Type.Map{ Key = Rank, Of = Type.Rotator }, { Silver = Rotator(0, 1, 2) } },
  NoEntries = { Type.Map{ Key = Type.Int, Of = Type.Int, Default = { [1] = 1 } }, {} },
}

local properties = { Holder = Type.String, Visits = Type.Int }
for name, kind in pairs(KINDS) do properties[name] = kind[1] end

local Everything = Class("Everything", SaveGame, { SaveName = "Progress", Version = 3, Properties = properties })

function Everything:Migrate(_, version) error("the save was stored with version 3, and not " .. version) end

local function same(expected, got)
  if type(expected) ~= "table" then return expected == got end
  for key, value in pairs(expected) do
    if got[key] == nil or not same(value, got[key]) then return false end
  end
  for key in pairs(got) do
    if expected[key] == nil then return false end
  end
  return true
end

local function write(save, holder)
  save.Holder = holder
  for name, kind in pairs(KINDS) do save[name] = kind[2] end
  return save:SaveAndWait() and "written" or "not written"
end

local function compare(save, holder)
  local wrong = {}
  if save.Holder ~= holder then table.insert(wrong, "Holder") end
  if save.Visits ~= World.Options.Visits then table.insert(wrong, "Visits") end
  for name, kind in pairs(KINDS) do
    if not same(kind[2], save[name]) then table.insert(wrong, name) end
  end
  save.Visits = save.Visits + 1
  if not save:SaveAndWait() then return "not written" end
  return #wrong == 0 and "whole" or "wrong in " .. table.concat(wrong, ", ")
end

local function visit(save, holder)
  local action = World.Options.Write and write or compare
  print("the save of " .. holder .. ": " .. action(save, holder))
end

local Mode = Class("Mode", GameMode, { PlayerSaveClass = Everything })

function Mode:BeginPlay()
  self:StartTask(function()
    local save, problem = GetSubsystem(SaveGameSubsystem):Load(Everything, "shared slot é")
    if save then visit(save, "everyone") else print("the save of everyone: " .. problem) end
  end)
end

function Mode:OnPlayerSaveLoaded(pc, save)
  self:StartTask(function() visit(save, pc.PlayerState.PlayerName) end)
end

function Mode:OnPlayerSaveFailed(pc, problem) print("the save of " .. pc.PlayerState.PlayerName .. ": " .. problem) end

return Mode
