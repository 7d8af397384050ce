local Hero = Class("Hero", Pawn, {
  NetCullDistance = 80,
  Properties = {
    Speed = 6,
    Health = Type.Int{ Default = 100, Min = 0, Max = 100, Replicate = "All" },
    Hand = Type.List{ Of = Type.String, Replicate = "OwnerOnly" },
  },
  RPCs = {
    Play = Rpc.Server{ Type.Int{ Min = 1, Max = 10 }, Rate = 5 },
    Hit = Rpc.Multicast{ Type.Vector, Reliable = false },
  },
  Events = { "OnDied" },
  Components = { Body = Collider{ Radius = 0.5 } },
})

function Hero:BeginPlay()
  Hero.Super.BeginPlay(self)
  if self:HasAuthority() then self:Every(1, "Regen") end
end
function Hero:Tick(dt) self.Location = self.Location + Vector(self.Speed, 0, 0) * dt end
function Hero:Regen() self.Health = self.Health + 1 end
function Hero:OnRep_Health(old) print(old, "->", self.Health) end
function Hero:Play(slot) table.remove(self.Hand, slot) end

return Hero
