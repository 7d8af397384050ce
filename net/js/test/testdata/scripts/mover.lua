-- Its Step tells where it is, so a client can check that what it holds is one frame's state.
local Mover = Class("Mover", Actor, {
  AlwaysRelevant = true,
  Properties = {
    Step = Type.Int { Replicate = "All" },
    Trail = Type.List { Of = Type.Int, Replicate = "All" },
    Ticks = 0,
    Counts = false,
    Moves = true,
  },
})

function Mover:Tick()
  if not self.Moves then return end
  local step = self.Ticks + 1
  self.Ticks = step
  self.Location = Vector(step / 10, -step / 5, 0)
  if not self.Counts then return end
  self.Rotation = Rotator(0, step % 170, 0)
  self.Step = step
  table.insert(self.Trail, step)
  if #self.Trail > 20 then table.remove(self.Trail, 1) end
end

return Mover
