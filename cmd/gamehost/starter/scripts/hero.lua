-- What each player walks around as. Change the Speed while you play, and save.
---@class Hero: Pawn
local Hero = Class("Hero", Pawn, {
  Components = {
    Body = Collider { Radius = 0.5 },
    Movement = CharacterMovement { Speed = 6 },
    Look = "hero_look",
  },
})

return Hero
