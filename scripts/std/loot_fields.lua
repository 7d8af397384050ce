--- A row of a table of loot. Each name in it is another row, or else an item.
---@class std.LootRow
---@field Chance number That it gives anything.
---@field Min integer How many times it gives, at least.
---@field Max integer At most. Below `Min` it counts as `Min`.
---@field All string[] What it gives each time.
---@field OneOf table<string, number> It gives one of these each time too, by their weights.

local Times = Type.Int { Min = 0, Max = 10000 }

-- The `Fields` of a DataTable for `std.loot`.
return {
  Chance = Type.Float { Default = 1, Min = 0, Max = 1 },
  Min = Times { Default = 1 },
  Max = Times,
  All = Type.List { Of = Type.String },
  OneOf = Type.Map { Key = Type.String, Of = Type.Float { Min = 0 } },
}
