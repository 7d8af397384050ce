return DataTable {
  File = "monsters.csv",
  Fields = {
    Sprite = Type.Asset,
    Size = 1.5,
    Health = Type.Int { Default = 1, Min = 1 },
    Speed = 3,
    Damage = Type.Int { Min = 0 },
    Reach = 1.5,
    Windup = 0.5, -- the seconds that a hero has to step away from a blow
    Cue = "", -- what warns of one
    Brain = Type.Class { Base = AIController },
    Loot = Type.Row { Table = "dungeon.server.loot" },
  },
}
