return Experience({ Actors = { { Class = "server.treasury" } } })
