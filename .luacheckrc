stds.gamehost = { read_globals = { "bit", "utf8" } }
for name in io.lines("scripting/stubs/globals.txt") do
  if name ~= "World" then table.insert(stds.gamehost.read_globals, name) end
end
-- Scripts write through it, as in World.GameState.Round = 2.
stds.gamehost.read_globals.World = { other_fields = true, read_only = false }

stds.spec = {
  read_globals = {
    "describe", "it", "before_each", "after_each", "pending", "spy", "Test",
    assert = { other_fields = true },
  },
}

std = "lua51+gamehost"
max_line_length = false -- StyLua's job
self = false -- a method need not use self
exclude_files = { "**/testdata/**", "**/node_modules/**", "scripting/stubs/**" }

files["**/*_spec.lua"] = { std = "lua51+gamehost+spec" }
