return Class("Hero", Pawn, { Components = { Body = Collider { Radius = 0.5 }, Movement = CharacterMovement } })
