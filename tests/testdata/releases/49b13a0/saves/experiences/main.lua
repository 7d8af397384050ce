return Experience{ GameMode = "mode" }
