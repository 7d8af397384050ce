return Experience { GameMode = "server.mode" }
