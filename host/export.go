package host

import (
	"context"
	"fmt"
	"net/netip"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/web"
	"github.com/gamehost/gamehost/host/internal/web/wasm"
)

// ExportRequest says what Export writes. Only Dir is needed.
type ExportRequest struct {
	Dir string
	// Server is the ws:// or wss:// URL at which players reach the host. Without it, the page uses its own address.
	Server string
	// ClientPackage is a main package that calls webclient.Run with the program's native classes,
	// named as for `go build` in the working directory. The default is the client of the gamehost command.
	ClientPackage string
	// Progress is told how much of the client's build is done, from 0 to 1, if there has to be one.
	Progress func(done float64)
}

// Export writes a static site on which people play a game: the page, its client and the game's assets.
// It holds no script, since a client gets those from its server. The warnings are for the user.
func Export(ctx context.Context, game Game, settings config.Config, request ExportRequest) (warnings []string, err error) {
	if err := checkServerURL(request.Server); err != nil {
		return nil, err
	}
	if err := game.checkExportDir(request.Dir); err != nil {
		return nil, err
	}
	files, err := game.read(nil)
	if err != nil {
		return nil, err
	}
	client, err := request.client(ctx, settings.Web)
	if client == nil {
		return nil, err
	}
	warnings = files.NewAssetProblems(nil)
	if client.Source != wasm.SourceID() {
		warnings = append(warnings, "web.client comes from another build of gamehost, and may not work with this one's page")
	}
	site := web.Settings{Server: request.Server, Production: settings.Production, Limits: settings.Lua, OtherHosts: settings.Rooms.HostName != ""}
	return warnings, web.Export(request.Dir, site, client, files)
}

func (r ExportRequest) client(ctx context.Context, settings config.Web) (*wasm.Client, error) {
	progress := r.Progress
	if progress == nil {
		progress = func(float64) {}
	}
	if r.ClientPackage != "" {
		return wasm.Compile(ctx, r.ClientPackage, progress)
	}
	// A site that is exported into the folder of web.client is meant to renew it.
	if settings.Client != "" && !isWithin(settings.Client, r.Dir) {
		return givenClient(settings, nil)
	}
	return wasm.Cache("").Build(ctx, progress)
}

func checkServerURL(server string) error {
	if server == "" {
		return nil
	}
	parsed, err := url.Parse(server)
	if err != nil || parsed.Scheme != "ws" && parsed.Scheme != "wss" || !strings.HasPrefix(server, "ws") || parsed.Hostname() == "" ||
		parsed.User != nil || strings.ContainsAny(server, "?#") {
		return fmt.Errorf("the server %q must be a ws:// or wss:// URL of its http address, such as ws://192.0.2.7:7780", server)
	}
	if ip, err := netip.ParseAddr(parsed.Hostname()); err == nil && ip.IsUnspecified() {
		return fmt.Errorf("the server %q must be the address that players connect to, and %s is only one to listen on", server, ip)
	}
	return nil
}

// checkExportDir keeps a site, which is uploaded whole, apart from the game's private files.
func (g Game) checkExportDir(dir string) error {
	if root := g.Root(); root != "" {
		if isWithin(dir, root) {
			return fmt.Errorf("%s holds the game itself, whose server scripts, config and saves must not be published; export into a new folder", dir)
		}
		for _, name := range []string{"scripts", "experiences", "assets"} {
			if isWithin(filepath.Join(root, name), dir) {
				return fmt.Errorf("%s is inside the game's %s/; export into a new folder beside it", dir, name)
			}
		}
	}
	return web.CheckFolder(dir)
}

// isWithin reports whether inner is outer or lies under it, after links.
func isWithin(outer, inner string) bool {
	relative, err := filepath.Rel(realPath(outer), realPath(inner))
	return err == nil && filepath.IsLocal(relative)
}

// realPath follows the links in as much of a path as exists.
func realPath(path string) string {
	path, _ = filepath.Abs(path) // with no working directory, nothing can be written either
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}
