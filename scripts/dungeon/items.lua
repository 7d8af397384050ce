return DataTable {
  File = "items.csv",
  Fields = {
    Title = Type.Text,
    Description = Type.Text,
    Icon = Type.Asset,
    Class = Type.Class,
    MaxStack = Type.Int { Default = 1, Min = 1 },
    StartCount = Type.Int { Min = 0 },
    Bound = false,
    Damage = Type.Int { Min = 0 },
    Cooldown = 0.5,
    Range = 0,
    Ammo = Type.Row,
    -- std reads the columns above, and this game reads these.
    Worth = Type.Int { Min = 0 },
    Heal = Type.Int { Min = 0 },
  },
}
