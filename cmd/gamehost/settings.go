package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/gamehost/gamehost/host/config"
)

// loadConfig returns the settings for the game at root. It takes --config and --option if the
// command has them, and the named flags, each of which sets the config key of the same name.
func loadConfig(cmd *cobra.Command, root string, flags ...string) (config.Config, error) {
	from := config.Sources{
		Root:    root,
		Environ: os.Environ(),
		Flags:   map[string]string{},
		Warn:    func(message string) { printError(cmd.ErrOrStderr(), "gamehost: warning: ", errors.New(message)) },
	}
	from.File, _ = cmd.Flags().GetString("config")
	from.Options, _ = cmd.Flags().GetStringArray("option")
	for _, name := range flags {
		if flag := cmd.Flags().Lookup(name); flag.Changed {
			from.Flags[name] = flag.Value.String()
		}
	}
	return config.Load(from)
}
