stds.gamehost = {
  read_globals = {
    "Class", "Type", "Rpc", "Vector", "Rotator",
    "Actor", "Component", "Pawn", "Controller", "PlayerController", "AIController", "PlayerState",
    "PlayerStart", "GameMode", "GameState", "HUD", "CameraMode", "Ability", "Collider",
    "EngineSubsystem", "EditorSubsystem", "GameInstanceSubsystem", "WorldSubsystem", "LocalPlayerSubsystem",
    "CharacterMovement", "ProjectileMovement",
    "AbilitySystem", "AbilitySet", "Effect",
    "Visual", "Widget", "TextWidget", "BarWidget", "ListWidget", "ButtonWidget", "TextInputWidget",
    "Experience", "PawnData", "Feature", "ActionSet", "Action",
    "IsValid", "GetSubsystem", "Wait", "WaitUntil", "WaitFor",
    "bit", "utf8",
    -- Scripts write through it, as in World.GameState.Round = 2.
    World = { other_fields = true, read_only = false },
  },
}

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
