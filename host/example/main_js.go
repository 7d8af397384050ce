package main

import (
	"github.com/gamehost/gamehost/host/webclient"
	"github.com/gamehost/gamehost/runtime/engine"
)

// Built for a browser, the program is the players' client.
func main() { webclient.Run(webclient.Options{Classes: []*engine.Class{vaultClass}}) }
