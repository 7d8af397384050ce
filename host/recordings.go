package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/recording"
	"github.com/gamehost/gamehost/host/internal/replay"
)

// developmentMaxSize bounds the recordings that nobody asked for.
const developmentMaxSize = 256 << 20

// openRecordings returns nil if rooms are not recorded.
func (h *Host) openRecordings() *recording.Folder {
	dir, maxSize := h.settings.Record, h.settings.RecordMaxSize
	if dir == config.RecordOff || dir == "" && h.settings.Production {
		return nil
	}
	if dir == "" {
		var err error
		if dir, err = h.developmentRecordings(); err != nil {
			h.log.Warn("matches are not recorded: "+err.Error(), "category", "recording")
			return nil
		}
		maxSize = cmp.Or(maxSize, developmentMaxSize)
	}
	return recording.OpenFolder(dir, max(maxSize, 0), h.log)
}

// developmentRecordings makes the default folder. It hides itself from git, whatever the game's .gitignore says.
func (h *Host) developmentRecordings() (string, error) {
	dir := filepath.Join(h.game.Root(), ".gamehost", "recordings")
	if h.game.Root() == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		dir = filepath.Join(cache, "gamehost", "recordings")
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	return dir, os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o644)
}

// ReplayRequest says what to replay.
type ReplayRequest struct {
	// File is the path of a recording.
	File string
	// Game, if set, is edited code to run the recording against.
	Game *Game
}

// Replay runs a recording again, as fast as it can, with no store and no port. It uses the Classes, Output and Log
// of the options. The error is nil if the replay stayed true to the recording, and otherwise says where it first differs.
func Replay(ctx context.Context, request ReplayRequest, options Options) error {
	output := options.machineConfig(config.Default())
	playing := replay.Options{Classes: options.Classes, Print: output.Print, Log: output.Log, Debugging: options.debugging()}
	if request.Game != nil {
		var err error
		if playing.Game, err = request.Game.read(nil); err != nil {
			return err
		}
	}
	player, err := replay.Open(request.File, playing)
	if err != nil {
		return err
	}
	defer player.Close()
	for player.Step() {
		if ctx.Err() != nil {
			return fmt.Errorf("interrupted at frame %d of %d", player.Frame(), player.Length())
		}
	}
	player.Finish()

	log := output.Log.With("category", "recording")
	if failure := player.Server().Err(); failure != nil {
		log.Error("the game failed: " + failure.Error())
	}
	if err := verdictOf(player); err != nil {
		return fmt.Errorf("%s: %w", request.File, err)
	}
	if notice := player.DebuggerNotice(); notice != "" {
		log.Warn(notice)
	}
	if !player.HasShutdown() {
		log.Info("the recording ends before its match did: the host was killed, is still running, or could not write the rest")
	}
	log.Info("the replay stayed true to the recording", "frames", player.Length(), "seconds", fmt.Sprintf("%.1f", player.Duration()))
	return nil
}

func verdictOf(player *replay.Player) error {
	difference := player.Difference()
	if difference == nil {
		return player.Err()
	}
	text := difference.String()
	if cause := player.Cause(); cause != "" {
		text += "\n" + cause
	}
	return errors.Join(errors.New(text), player.Err())
}
