-- std.match runs the phases and features bring the rules, so all that is left to say is who the bots are.
return Class("Mode", "std.match", { BotControllerClass = "arena.server.bot" })
