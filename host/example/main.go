// Example runs a host with a class of its own, written in Go, which the game's Lua extends.
package main

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

//go:embed game
var files embed.FS

// Vault is the Go value of an instance. Scripts and clients never see its fields.
type Vault struct {
	engine.Actor
	code string
}

// TryCode is vault:TryCode(code) in Lua. An error is raised at the script's line.
func (v *Vault) TryCode(args []any) (any, error) {
	if len(args) != 1 {
		return nil, errors.New("TryCode takes one code")
	}
	if err := v.Set("Tries", v.Get("Tries").Int()+1); err != nil {
		return nil, err
	}
	if args[0] != v.code {
		return false, nil
	}
	v.Call("Opened")
	return true, nil
}

var vaultClass = engine.MustClass(engine.ClassSpec{
	Name:   "Vault",
	Parent: engine.ActorClass,
	New:    func() engine.Instance { return &Vault{code: "1234"} },
	Properties: []schema.Property{
		{Name: "Tries", Type: &schema.Type{Kind: schema.KindInt}},
	},
	Methods: map[string]engine.Method{
		"TryCode": engine.Func((*Vault).TryCode),
		"Opened":  engine.Notify(func(*Vault) {}), // for a script to override
	},
})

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
	h, err := host.New(game, settings, host.Options{Classes: []*engine.Class{vaultClass}})
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return h.Run(ctx)
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}
