-- All of the arena but its way to score. `control` is made of this too.
return ActionSet {
  Features = {
    "std.teams",
    "std.respawn",
    "std.scoring",
    "std.feed",
    "std.chat",
    "std.hud",
    "arena.weapons",
    "arena.effects",
    "arena.music",
  },
  Actions = { Action.AddWidgets { Widgets = { Switch = "arena.switch_widget" } } },
}
