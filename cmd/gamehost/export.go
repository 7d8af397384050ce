package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/host/config"
)

func newExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export DIR [EXPERIENCE]",
		Short: "Write a static site on which people play the game",
		Long: `Writes the players' page, its client and the game's assets into DIR, for any
static host. The game is found as by "gamehost run". The site holds no script:
players get those from the server.

It replaces only the files of an earlier export.`,
		Example: `  gamehost export site --server wss://play.example.com
  gamehost export site --server ws://192.0.2.7:7780 --production`,
		Args: needsArguments(2, "name the folder for the site, as in: gamehost export site"),
		RunE: runExport,
	}
	flags := cmd.Flags()
	flags.String("server", "", "connect to the ws:// or wss:// `URL`, and not to the page's own address")
	flags.String("config", "", "read `FILE` in place of gamehost.toml")
	flags.Bool("production", false, "run the players' scripts as in production")
	return cmd
}

func runExport(cmd *cobra.Command, args []string) error {
	game, err := host.FindGame(append(args, "")[1])
	if err != nil {
		return err
	}
	settings, err := loadConfig(cmd, game.Root(), "production")
	if err != nil {
		return err
	}
	request := host.ExportRequest{Dir: args[0], Progress: printProgress(cmd.ErrOrStderr())}
	request.Server, _ = cmd.Flags().GetString("server")
	ctx, stop := untilInterrupted(cmd.Context())
	defer stop()
	warnings, err := host.Export(ctx, game, settings, request)
	for _, warning := range warnings {
		printError(cmd.ErrOrStderr(), "gamehost: warning: ", errors.New(warning))
	}
	if err != nil {
		return err
	}
	_, err = io.WriteString(cmd.OutOrStdout(), afterExport(request, settings, game.Root() == ""))
	return err
}

// printProgress writes a line for each quarter of the build.
func printProgress(w io.Writer) func(float64) {
	printed := -1
	return func(done float64) {
		if quarter := int(done * 4); quarter > printed {
			printed = quarter
			fmt.Fprintf(w, "building the browser client, which happens once: %d%%\n", quarter*25)
		}
	}
}

func afterExport(request host.ExportRequest, settings config.Config, isSample bool) string {
	what := "the site"
	if isSample {
		what = "the site of the built-in samples, since this is not a game folder,"
	}
	text := fmt.Sprintf("wrote %s into %s\n", what, request.Dir)
	if request.Server == "" {
		return text + "\nWith no --server, the page connects to its own address. Serve it from the game's\n" +
			"server, by naming this folder in web.client, or export again with --server URL.\n"
	}
	text += "\nUpload the folder to any static host. Unless that has the server's host name,\n" +
		"the server's gamehost.toml must allow the site's origin, such as:\n\n" +
		"  [net]\n  allowed_origins = [\"https://games.example.com\"]\n"
	if allowed := settings.Net.AllowedOrigins; len(allowed) > 0 {
		text += fmt.Sprintf("\nIt now allows %s.\n", strings.Join(allowed, ", "))
	}
	if strings.HasPrefix(request.Server, "ws://") {
		text += "\nA site on https:// cannot connect to ws://. For one, give the server a\ncertificate, and export with --server wss://...\n"
	}
	return text
}
