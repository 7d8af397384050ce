-- Every widget of std. Each but the scoreboard hides while the game lacks what it shows.
return Feature {
  Actions = {
    -- The names with Std keep clear of those that a game has given its own components and widgets.
    Action.AddComponents { To = PlayerController, Components = { StdDeath = "std.internal.death" } },
    Action.AddWidgets {
      Widgets = {
        Phase = "std.widgets.phase",
        Scoreboard = "std.widgets.scoreboard",
        Feed = "std.widgets.feed",
        Health = "std.widgets.health",
        Abilities = "std.widgets.abilities",
        ChatLog = "std.widgets.chat_log",
        ChatInput = "std.widgets.chat_input",
        StdGoal = "std.widgets.goal",
        StdDeath = "std.widgets.death",
      },
    },
  },
}
