package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/runtime/gameplay"
)

func newRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [EXPERIENCE]",
		Short: "Serve a game, and reload its scripts as they are saved",
		Long: `Runs an experience: a file, or the name of an experience or a playlist.

With no argument it runs --option Experience=NAME, else the config's first
playlist, else the folder's only experience, else, outside a game folder, the
built-in arena. Ctrl-C shuts down in order, SIGTERM lets the matches end first,
and a second signal stops at once.`,
		Example: `  gamehost run experiences/arena.lua
  gamehost run arena --bots 8 --option ScoreLimit=5
  gamehost run --listen :7777 --production
  gamehost run --ticks 9000 --seed 1`,
		Args:              cobra.MaximumNArgs(1),
		RunE:              runRun,
		ValidArgsFunction: completeExperiences,
	}
	flags := cmd.Flags()
	flags.String("mode", "dedicated", "run as `MODE`: dedicated, listen or standalone")
	flags.String("listen", "127.0.0.1:7777", "take players over UDP at `ADDR`")
	flags.String("http", "127.0.0.1:7780", "serve the players' page and WebSockets at `ADDR`")
	flags.String("admin", "127.0.0.1:7781", "serve the dashboard, health and metrics at `ADDR`")
	flags.StringArray("option", nil, "set `NAME=VALUE` in World.Options")
	flags.Int("bots", 0, "add `N` bots, in place of the experience's Bots option")
	flags.String("seed", "", "seed math.random with the whole number `N`")
	flags.String("config", "", "read `FILE` in place of gamehost.toml")
	flags.Bool("production", false, "no file watcher, dashboard or console")
	flags.Bool("pprof", false, "serve Go's profiles on the admin address")
	flags.String("record", "", "record each room into `DIR`; \"off\" records nothing")
	_ = cmd.MarkFlagDirname("record") // the flag exists
	flags.Int("ticks", 0, "run `N` frames as fast as possible with no port open, and fail if a script does")
	addNetworkFlags(cmd)
	return cmd
}

func runRun(cmd *cobra.Command, args []string) error {
	flags := cmd.Flags()
	ticks, _ := flags.GetInt("ticks")
	if ticks < 0 {
		return usageError{errors.New("--ticks takes a count of frames that is not negative")}
	}
	if bots, _ := flags.GetInt("bots"); bots < 0 || bots > gameplay.MaxBots {
		return usageError{fmt.Errorf("--bots takes a count from 0 to %d", gameplay.MaxBots)}
	} else if flags.Changed("bots") {
		_ = flags.Set("option", "Bots="+strconv.Itoa(bots)) // any text is a valid item
	}
	conditions, err := networkConditions(cmd)
	if err != nil {
		return err
	}
	game, err := host.FindGame(append(args, "")[0])
	if err != nil {
		return err
	}
	settings, err := loadConfig(cmd, game.Root(), "mode", "listen", "http", "admin", "seed", "production", "pprof", "record")
	if err != nil {
		return err
	}
	options := hostOptions(cmd)
	options.Conditions = conditions
	console := host.NewConsole(settings, &options)
	h, err := host.New(game, settings, options)
	if err != nil {
		return err
	}
	if flags.Changed("ticks") {
		ctx, stop := untilInterrupted(cmd.Context())
		defer stop()
		return h.RunFrames(ctx, ticks)
	}
	neverWaitForStderr(cmd)
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	restoreTerminal := console.Serve(ctx, h, stop)
	defer restoreTerminal()
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	go func() {
		second := shutDownOnSignal(ctx, signals, h.Drain, stop)
		restoreTerminal()
		// The default action would not do: a container's first process has none.
		os.Exit(exitBySignal + int(second))
	}()
	go reloadOnHangUp(ctx, h)
	return h.Run(ctx)
}

// untilInterrupted ends at the first signal, and leaves the second to kill the process.
func untilInterrupted(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(parent, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// shutDownOnSignal drains at SIGTERM and stops at Ctrl-C. It returns the signal that comes after that.
func shutDownOnSignal(ctx context.Context, signals <-chan os.Signal, drain, stop func()) syscall.Signal {
	select {
	case first := <-signals:
		if first == syscall.SIGTERM {
			drain()
		} else {
			stop()
		}
	case <-ctx.Done(): // Ctrl-C at the console
	}
	second, _ := (<-signals).(syscall.Signal)
	return second
}

// A shell reports a process that a signal ended as this plus the signal's number.
const exitBySignal = 128

func reloadOnHangUp(ctx context.Context, h *host.Host) {
	// At a terminal the signal means that its window was closed, which must still end the host.
	if term.IsTerminal(int(os.Stderr.Fd())) {
		return
	}
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	defer signal.Stop(hangUps)
	for {
		select {
		case <-hangUps:
			_, _ = h.Reload(ctx) // it logs the outcome
		case <-ctx.Done():
			return
		}
	}
}
