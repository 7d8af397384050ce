package host

import (
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync"
	"weak"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/web"
	"github.com/gamehost/gamehost/host/internal/web/wasm"
	"github.com/gamehost/gamehost/internal/gamefiles"
)

// site is a host's page for players.
type site struct {
	// given is Options.WebClient.
	given fs.FS
	// builder is nil while the page is off.
	builder *wasm.Builder
	// otherBuild logs, once, that a player's client was built from other source.
	otherBuild sync.Once

	mutex sync.Mutex
	// snapshots are held weakly: a generation's assets are served for as long as some room runs it.
	snapshots []weak.Pointer[gamefiles.Files]
}

// offer makes a snapshot's assets available. It must come before any client gets their manifest.
func (s *site) offer(files *gamefiles.Files) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.snapshots = slices.DeleteFunc(s.snapshots, func(old weak.Pointer[gamefiles.Files]) bool { return old.Value() == nil })
	s.snapshots = append(s.snapshots, weak.Make(files))
}

func (s *site) offered() (live []*gamefiles.Files) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, snapshot := range slices.Backward(s.snapshots) {
		if files := snapshot.Value(); files != nil {
			live = append(live, files)
		}
	}
	return live
}

func (h *Host) openSite() error {
	files := h.server.Program.Files()
	h.site.offer(files)
	log := h.log.With("category", "host")
	for _, problem := range files.NewAssetProblems(nil) {
		log.Warn(problem)
	}
	enabled := !h.settings.Production
	if h.settings.Web.Enabled != nil {
		enabled = *h.settings.Web.Enabled
	}
	if !enabled || h.settings.HTTP == "" {
		return nil
	}
	client, err := givenClient(h.settings.Web, h.site.given)
	if err != nil {
		return err
	}
	if client != nil && client.Source != wasm.SourceID() {
		log.Warn("the browser client that was given comes from another build of gamehost, and may not work with this one; export it again")
	}
	h.site.builder = wasm.NewBuilder(client, "", log)
	return nil
}

// givenClient returns nil if the client is to be built.
func givenClient(settings config.Web, embedded fs.FS) (*wasm.Client, error) {
	name, folder := "Options.WebClient", embedded
	if settings.Client != "" {
		name, folder = "web.client "+settings.Client, os.DirFS(settings.Client)
	}
	if folder == nil {
		return nil, nil
	}
	client, err := wasm.Load(folder)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return client, nil
}

func (h *Host) closeSite() {
	if h.site.builder != nil {
		h.site.builder.Close()
	}
}

// withSite puts the page, if it is on, in front of the players' WebSockets.
func (h *Host) withSite(players http.Handler) http.Handler {
	if h.site.builder == nil {
		return players
	}
	settings := web.Settings{Production: h.settings.Production, Limits: h.settings.Lua, OtherHosts: h.settings.Rooms.HostName != ""}
	return &web.Site{Settings: settings, Builder: h.site.builder, Snapshots: h.site.offered, Next: players}
}

// compareBuilds answers a page that asks, with /rooms?client=SOURCE, whether it was built from this host's source.
// Two builds can often play together, so nobody is refused. If the game then fails, the page can say why.
func (h *Host) compareBuilds(w http.ResponseWriter, r *http.Request) {
	if source := r.URL.Query().Get("client"); source == "" || source == wasm.SourceID() {
		return
	}
	w.Header().Set("Gamehost-Build", "other")
	w.Header().Set("Access-Control-Expose-Headers", "Gamehost-Build")
	h.site.otherBuild.Do(func() {
		h.log.Warn("a player's page comes from another build of gamehost, and may not work with this one; export the site again", "category", "host")
	})
}

// playersLinks returns the addresses of the players' page, and the one that it is bound to. With no page there are none.
func (h *Host) playersLinks() (links []string, bound netip.AddrPort) {
	scheme, address, isOpen := strings.Cut(h.Addresses().WebSocket, "://")
	bound, err := netip.ParseAddrPort(address)
	if h.site.builder == nil || !isOpen || err != nil {
		return nil, bound
	}
	ips := []netip.Addr{bound.Addr()}
	if bound.Addr().IsUnspecified() {
		ips = networkAddresses()
	}
	for _, ip := range ips {
		links = append(links, fmt.Sprintf("%s://%s/", strings.Replace(scheme, "ws", "http", 1), netip.AddrPortFrom(ip, bound.Port())))
	}
	return links, bound
}

// announceSite logs the link for players.
func (h *Host) announceSite() {
	links, bound := h.playersLinks()
	if len(links) == 0 {
		return
	}
	message := "players join at " + strings.Join(links, " or ")
	if bound.Addr().IsLoopback() && !h.settings.Production {
		message += fmt.Sprintf(" on this machine; to let the local network in, run with --http :%d", bound.Port())
	}
	h.log.Info(message, "category", "host")
}

// networkAddresses returns this machine's IPv4 addresses that others can reach, or else its loopback.
func networkAddresses() (found []netip.Addr) {
	addresses, _ := net.InterfaceAddrs() // the loopback will have to do
	for _, address := range addresses {
		if prefix, err := netip.ParsePrefix(address.String()); err == nil && prefix.Addr().Is4() && prefix.Addr().IsGlobalUnicast() {
			found = append(found, prefix.Addr())
		}
	}
	if found == nil {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1})}
	}
	return found
}
