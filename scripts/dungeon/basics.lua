-- What the inn and the crypt share.
return ActionSet {
  Features = {
    "std.teams",
    "std.feed",
    "std.chat",
    "std.inventory",
    "std.equipment",
    "std.trading",
    "std.inventory_hud",
    "std.interaction",
    "std.game_phases",
    "dungeon.effects",
  },
  Actions = {
    Action.AddTranslations { File = "text.csv" },
    Action.AddData { Name = "Items", Table = "dungeon.items" },
    Action.AddWidgets {
      Widgets = {
        Goal = "std.widgets.game_phase",
        Prompt = "std.widgets.prompt",
        Feed = "std.widgets.feed",
        Health = "std.widgets.health",
        ChatLog = "std.widgets.chat_log",
        ChatInput = "std.widgets.chat_input",
      },
    },
  },
}
