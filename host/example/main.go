//go:build !js

// Example runs a host with a class of its own, written in Go, which the game's Lua extends.
package main

import (
	"context"
	"embed"
	"io/fs"
	"log"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/runtime/engine"
)

//go:embed game
var files embed.FS

func run() error {
	folder, err := fs.Sub(files, "game")
	if err != nil {
		return err
	}
	game, err := host.EmbeddedGame(folder, "main")
	if err != nil {
		return err
	}
	settings, err := config.Load(config.Sources{Environ: os.Environ()})
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if len(os.Args) == 3 && os.Args[1] == "export" {
		return export(ctx, game, settings, os.Args[2])
	}
	h, err := host.New(game, settings, host.Options{Classes: []*engine.Class{vaultClass}})
	if err != nil {
		return err
	}
	return h.Run(ctx)
}

// export writes a site for players, whose client is this same package, built for a browser.
func export(ctx context.Context, game host.Game, settings config.Config, dir string) error {
	self, _ := debug.ReadBuildInfo()
	warnings, err := host.Export(ctx, game, settings, host.ExportRequest{Dir: dir, ClientPackage: self.Path})
	for _, warning := range warnings {
		log.Print(warning)
	}
	return err
}

func main() {
	vaultCode = "1234"
	if err := run(); err != nil {
		log.Fatal(err)
	}
}
