local Pickup = Class("Pickup", Actor, {
  Replicates = true,
  Components = { Trigger = Collider { Radius = 0.5, Response = "Overlap" } },
})

function Pickup:OnBeginOverlap(other)
  if self:HasAuthority() and other:IsA(Pawn) then
    other.PlayerState.Score = other.PlayerState.Score + 1
    print(other.PlayerState.PlayerName .. " scores")
    self.Hidden, self.CollisionEnabled = true, false
    self:After(3, "Respawn")
  end
end

function Pickup:Respawn()
  self.Hidden, self.CollisionEnabled = false, true
end

return Pickup
