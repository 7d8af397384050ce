return DataTable { File = "loot.csv", Fields = require("std.loot_fields") }
