//go:build linux

package host_test

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gobwas/ws"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/net/replication"
)

// proxyExample returns the nginx server and the settings that the manual prints.
func proxyExample(t *testing.T) (server, settings string) {
	manual, err := os.ReadFile("../docs/operations.md")
	blocks := regexp.MustCompile("(?s)```nginx\n(.*?)```\\s*```toml\n(.*?)```").FindStringSubmatch(string(manual))
	if blocks == nil {
		t.Fatalf("the manual has no nginx example: %v", err)
	}
	return blocks[1], blocks[2]
}

// behindNginx runs the example with only its ports and paths changed. It returns the proxy's address, and what trusts it.
func (s *server) behindNginx(example string) (address string, trusts *tls.Config) {
	t := s.t
	program, err := exec.LookPath("nginx")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/nginx")
	}
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal("CI must install nginx")
	} else if err != nil {
		t.Skip("nginx is neither on PATH nor in /usr/sbin")
	}
	// nginx cannot report a port that the system picks, so it inherits the socket, as in its own upgrades.
	socket, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	inherited, err := socket.File()
	if err != nil {
		t.Fatal(err)
	}
	defer inherited.Close()

	folder, address := t.TempDir(), socket.Addr().String()
	files, trusts := newCertificate(t)
	example = strings.NewReplacer("listen 443", "listen "+address, "/etc/ssl/game", folder,
		"127.0.0.1:7780", strings.TrimPrefix(s.Addresses().WebSocket, "ws://")).Replace(example)
	settings := `daemon off; pid nginx.pid; error_log stderr; events {}
		http { access_log off; client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
		` + example + "}"
	command := exec.Command(program, "-p", folder, "-c", "nginx.conf", "-e", "stderr")
	command.Env, command.ExtraFiles, command.Stderr = []string{"NGINX=3;"}, []*os.File{inherited}, s.transcript
	write := func(name, text string) error { return os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600) }
	if err := errors.Join(write("nginx.conf", settings), write("fullchain.pem", files["cert.pem"]), write("privkey.pem", files["key.pem"]), command.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = command.Process.Signal(os.Interrupt) // a kill would leave its worker running
		_ = command.Wait()
	})
	return address, trusts
}

func TestTheManualsNginxExample(t *testing.T) {
	t.Parallel()
	example, settings := proxyExample(t)
	s := serve(t, map[string]string{"gamehost.toml": settings + "max_connections_per_address = 1\ntimeout = 600"}, host.Options{})
	proxy, trusts := s.behindNginx(example)
	trusts.ServerName = "127.0.0.1"
	// Whatever the site's name, this leads to the proxy, from one of loopback's addresses.
	dialFrom := func(player string) func(context.Context, string, string) (net.Conn, error) {
		return func(ctx context.Context, _, _ string) (net.Conn, error) {
			return (&net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(player)}}).DialContext(ctx, "tcp", proxy)
		}
	}
	const site = "https://game.example.com"
	expectSocket := func(player string, header ws.HandshakeHeaderHTTP, want error) {
		t.Helper()
		conn, _, _, err := ws.Dialer{NetDial: dialFrom(player), TLSConfig: trusts, Header: header}.Dial(t.Context(), "wss://game.example.com/")
		if !errors.Is(err, want) {
			t.Fatalf("%s with %v got %v, want %v:\n%s", player, header, err, want, s)
		} else if err == nil {
			t.Cleanup(func() { conn.Close() })
		}
	}
	expectSocket("127.0.0.2", ws.HandshakeHeaderHTTP{"Origin": {"https://other.example"}}, ws.StatusError(http.StatusForbidden))
	// An address has two sockets for each session that it may have.
	expectSocket("127.0.0.2", ws.HandshakeHeaderHTTP{"Origin": {site}}, nil)
	expectSocket("127.0.0.2", nil, nil)
	expectSocket("127.0.0.2", ws.HandshakeHeaderHTTP{"X-Forwarded-For": {"127.0.0.9"}}, ws.StatusError(http.StatusServiceUnavailable))
	expectSocket("127.0.0.3", nil, nil)

	request, _ := http.NewRequest(http.MethodGet, site+"/rooms", nil)
	request.Header.Set("Origin", site)
	response, err := (&http.Transport{DialContext: dialFrom("127.0.0.4"), TLSClientConfig: trusts, DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || response.Header.Get("Access-Control-Allow-Origin") != site {
		t.Errorf("the site's own page cannot read the rooms: %s, %v", response.Status, response.Header)
	}
	if client, _ := s.connect("wss://"+proxy, replication.Request{}, trusts); client.Controller() == nil {
		t.Errorf("a player was refused: %v", client.Driver().Closed())
	}
}
