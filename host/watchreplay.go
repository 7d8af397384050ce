package host

import (
	"context"
	"net"
	"net/http"
	"path/filepath"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/debugger"
	"github.com/gamehost/gamehost/host/internal/devui"
	"github.com/gamehost/gamehost/host/internal/replay"
	"github.com/gamehost/gamehost/internal/gamefiles"
)

// WatchReplay serves the dashboard for one recording until ctx ends, on a free port of this machine, and logs its link.
// It uses the Classes and the Log of the options. The map has art only if the request has a Game.
func WatchReplay(ctx context.Context, request ReplayRequest, options Options) (err error) {
	playing := replay.Options{Classes: options.Classes}
	var snapshots []*gamefiles.Files
	root := ""
	if request.Game != nil {
		if playing.Game, err = request.Game.read(nil); err != nil {
			return err
		}
		snapshots = append(snapshots, playing.Game)
		root = request.Game.Root()
	}
	debugging := debugger.New(root)
	playing.Debugging.Debugger = debugging
	pages := devui.New(devui.Config{
		Rooms: func() []devui.Room { return nil }, Snapshots: func() []*gamefiles.Files { return snapshots },
		Recordings: func() []string { return []string{request.File} }, Replay: playing, Debugger: debugging,
	})
	defer pages.Close()
	defer debugging.Close() // first, since the pages wait for a replay that is stopped
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }() // the server may have closed it
	link, err := pages.OpenReplay(ctx, "http://"+listener.Addr().String(), filepath.Base(request.File))
	if err != nil {
		return err
	}
	routes := http.NewServeMux()
	pages.Mount(routes)
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	options.machineConfig(config.Default()).Log.Info("watch it in a browser: "+link, "category", "recording")
	if err := server.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}
