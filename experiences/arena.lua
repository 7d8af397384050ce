local actors = {}
for x = -8, 8, 8 do
  for y = -8, 8, 16 do
    actors[#actors + 1] = { Class = "arena.pickup", Location = Vector(x, y, 0) }
  end
end

return Experience {
  GameMode = "arena.server.mode",
  PawnData = PawnData { PawnClass = "arena.hero", CameraMode = "std.camera.top_down" },
  Actors = actors,
  Options = { Bots = 4 },
}
