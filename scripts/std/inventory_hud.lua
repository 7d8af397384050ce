local keys = InputConfig {
  Priority = -1,
  Actions = { Inventory = Input.Button { "I", "GamepadStart", Local = true } },
}

-- The widgets for items. Each hides while the game lacks the feature that it shows.
return Feature {
  Actions = {
    Action.AddInput { Configs = { keys } },
    Action.AddWidgets {
      Widgets = {
        Inventory = "std.widgets.inventory",
        QuickBar = "std.widgets.quick_bar",
        Ammo = "std.widgets.ammo",
        ItemNotices = "std.widgets.item_notices",
        TradeRequest = "std.widgets.trade_request",
        Trade = "std.widgets.trade",
      },
    },
  },
}
