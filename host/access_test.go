package host_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/net/transport"
)

func (s *server) idOf(name string, credentials ...string) string {
	s.t.Helper()
	s.join(host.JoinRequest{Name: name, Credentials: credentials})
	return s.await(`id of ` + name + ` is (\S+)\.`)[1]
}

// connect steps a client by hand until it has a player or is refused.
func (s *server) connect(address string, request replication.Request, secure *tls.Config) (*peer.Client, *session.Conn) {
	s.t.Helper()
	dial := transport.DialConfig{TLS: secure}
	dial.Hello, _ = request.Encode()
	conn, err := transport.Dial(address, dial)
	if err != nil {
		s.t.Fatal(err)
	}
	client := peer.NewClient(quietClient(s.t), conn, replication.ClientConfig{})
	s.t.Cleanup(func() { client.Stop("") })
	s.until("an answer", func() bool {
		client.Step(0.005)
		return client.Controller() != nil || client.Driver().Closed() != nil
	})
	return client, conn
}

func TestAnAnonymousIDGoesWithItsSecret(t *testing.T) {
	t.Parallel()
	s := serve(t, nil, host.Options{})
	id := s.idOf("Ann", "her secret")
	if again, thief, stranger := s.idOf("Anna", "her secret"), s.idOf("Thief", id), s.idOf("Bo"); again != id || thief == id || stranger == id {
		t.Errorf("Ann is %s, then %s; one who sends her id is %s, and a stranger %s", id, again, thief, stranger)
	}
}

func TestATokenIsCheckedBeforePreLoginAndNotAtAResume(t *testing.T) {
	t.Parallel()
	secret := strings.Repeat("k", 32)
	s := serve(t, map[string]string{"gamehost.toml": `jwt = { key = "jwt.key", algorithm = "HS256", audience = "game" }`, "jwt.key": secret}, host.Options{})
	lasting := func(life time.Duration) string {
		token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{"sub": "user-7", "aud": "game", "exp": time.Now().Add(life).Unix()}).
			SignedString([]byte(secret))
		if err != nil {
			t.Fatal(err)
		}
		return token
	}
	s.dial(host.JoinRequest{Name: "Refused", Room: "new:", Credentials: []string{lasting(-time.Hour)}}).awaitEnd("the token has expired")
	s.dial(host.JoinRequest{Name: "Refused", Credentials: []string{"user-7"}}).awaitEnd("needs a token")
	madeUp := replication.Request{Name: "Refused", Credential: "user-7", Token: s.Rooms().Rooms[0].Code + ".guess"}
	if client, _ := s.connect(s.Addresses().UDP, madeUp, nil); client.Driver().Closed() == nil {
		t.Error("a made-up resume token got in")
	}
	if strings.Contains(s.String(), "id of Refused") || s.metric("gamehost_rooms_opened_total") != 1 || s.metric("gamehost_refused_joins_total") != 2 {
		t.Errorf("a refused client reached PreLogin, opened a room, or was not counted:\n%s", s)
	}
	ann, conn := s.connect(s.Addresses().UDP, replication.Request{Name: "Ann", Credential: lasting(time.Hour)}, nil)
	s.await(`id of Ann is user-7\.`)
	conn.Abandon()
	s.connect(s.Addresses().UDP, replication.Request{Token: ann.Driver().Token(), Credential: lasting(-time.Hour)}, nil)
	s.await("a player resumed")
}

func TestConnectionsAreLimitedOverBothTransports(t *testing.T) {
	t.Parallel()
	for key, reason := range map[string]string{"max_connections": "full", "max_connections_per_address": "address"} {
		s := serve(t, map[string]string{"gamehost.toml": "net." + key + " = 2"}, host.Options{})
		first, _ := s.join(host.JoinRequest{})
		s.join(host.JoinRequest{Address: s.Addresses().WebSocket})
		s.dial(host.JoinRequest{}).awaitEnd(reason)
		s.dial(host.JoinRequest{Address: s.Addresses().WebSocket}).awaitEnd(reason)
		first.stop()
		s.awaitMetric("gamehost_players", 1)
		s.join(host.JoinRequest{})
	}
}

func TestOnlyAllowedOriginsGetASocketOrTheRoomList(t *testing.T) {
	t.Parallel()
	s := serve(t, map[string]string{"gamehost.toml": `net.allowed_origins = ["https://game.example"]`}, host.Options{})
	ask := func(path string, header http.Header) (status int, allowed string) {
		request, _ := http.NewRequest(http.MethodGet, strings.Replace(s.Addresses().WebSocket, "ws", "http", 1)+path, nil)
		request.Header = header
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		return response.StatusCode, response.Header.Get("Access-Control-Allow-Origin")
	}
	for origin, wanted := range map[string]int{"https://game.example": http.StatusSwitchingProtocols, "https://other.example": http.StatusForbidden} {
		status, _ := ask("/", http.Header{
			"Origin": {origin}, "Upgrade": {"websocket"}, "Connection": {"Upgrade"},
			"Sec-Websocket-Version": {"13"}, "Sec-Websocket-Key": {"AAAAAAAAAAAAAAAAAAAAAA=="},
		})
		if _, allowed := ask("/rooms", http.Header{"Origin": {origin}}); status != wanted || (allowed == origin) != (wanted != http.StatusForbidden) {
			t.Errorf("%s got %d, and the list allows %q", origin, status, allowed)
		}
	}
}

// newCertificate returns the files of a certificate for loopback, and the settings of a client that trusts only it.
func newCertificate(t *testing.T) (map[string]string, *tls.Config) {
	public, private, _ := ed25519.GenerateKey(rand.Reader)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	key, keyErr := x509.MarshalPKCS8PrivateKey(private)
	if err := errors.Join(err, keyErr); err != nil {
		t.Fatal(err)
	}
	chain, roots := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), x509.NewCertPool()
	roots.AppendCertsFromPEM(chain)
	return map[string]string{
		"gamehost.toml": `tls = { certificate = "cert.pem", key = "key.pem" }`,
		"cert.pem":      string(chain), "key.pem": string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
	}, &tls.Config{RootCAs: roots}
}

func TestWSSServesTheLatestGoodCertificate(t *testing.T) {
	t.Parallel()
	files, trustsFirst := newCertificate(t)
	s := serve(t, files, host.Options{})
	address := s.Addresses().WebSocket
	joins := func(address string, trusts *tls.Config) bool {
		client, _ := s.connect(address, replication.Request{}, trusts)
		return client.Driver().Closed() == nil
	}
	renewed, trustsSecond := newCertificate(t)
	if !joins(address, trustsFirst) || joins(address, trustsSecond) || joins(strings.Replace(address, "wss:", "ws:", 1), nil) {
		t.Fatalf("%s does not serve the first certificate alone", address)
	}
	s.save(map[string]string{"cert.pem": "half written"})
	if !joins(address, trustsFirst) {
		t.Fatal("a broken renewal stopped the old certificate")
	}
	s.await("the old certificate stays in use")
	if s.save(renewed); !joins(address, trustsSecond) {
		t.Fatal("the renewed certificate is not served")
	}
}

func TestAHostDoesNotStartWithHalfItsKeys(t *testing.T) {
	t.Parallel()
	for settings, problem := range map[string]string{
		`tls.key = "key.pem"`:                                                      "needs both certificate and key",
		`tls = { certificate = "gone.pem", key = "gone" }`:                         "gone.pem",
		`jwt = { jwks_url = "keys.json", algorithm = "ES256", audience = "game" }`: "must be a URL",
		`jwt.audience = "game"`:                                                    "jwt.key is not set",
	} {
		serve(t, map[string]string{"gamehost.toml": settings}, host.Options{}).awaitEnd(problem)
	}
}

func TestACertificateThatCouldNotBeReadIsTriedAgain(t *testing.T) {
	t.Parallel()
	files, trustsFirst := newCertificate(t)
	s := serve(t, files, host.Options{})
	handshake := func(trusts *tls.Config) {
		t.Helper()
		conn, err := tls.Dial("tcp", strings.TrimPrefix(s.Addresses().WebSocket, "wss://"), trusts)
		if err != nil {
			t.Fatal(err)
		}
		conn.Close()
	}
	// Like a chown, the repair leaves each file's time and size as they were. Root could read past a mode.
	renewed, trustsSecond := newCertificate(t)
	key, at := filepath.Join(s.root, "key.pem"), time.Now()
	s.save(map[string]string{"cert.pem": renewed["cert.pem"], "key.pem": strings.Repeat("?", len(renewed["key.pem"]))})
	before := os.Chtimes(key, at, at)
	handshake(trustsFirst)
	handshake(trustsFirst)
	s.save(map[string]string{"key.pem": renewed["key.pem"]})
	if err := errors.Join(before, os.Chtimes(key, at, at)); err != nil {
		t.Fatal(err)
	}
	handshake(trustsSecond)
	if strings.Count(s.String(), "the old certificate stays in use") != 1 {
		t.Errorf("the log says:\n%s", s)
	}
}

func TestIdleTCPConnectionsCount(t *testing.T) {
	t.Parallel()
	for _, key := range []string{"max_connections", "max_connections_per_address"} {
		s := serve(t, map[string]string{"gamehost.toml": "net." + key + " = 2"}, host.Options{})
		// A player's WebSocket leaves room for the files of two browsers.
		s.join(host.JoinRequest{Address: s.Addresses().WebSocket})
		open := func() net.Conn {
			conn, err := net.Dial("tcp", strings.TrimPrefix(s.Addresses().WebSocket, "ws://"))
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { conn.Close() })
			return conn
		}
		isServed := func(conn net.Conn) bool {
			_, _ = io.WriteString(conn, "GET /rooms HTTP/1.1\r\nHost: game\r\n\r\n")
			_, err := conn.Read(make([]byte, 4096))
			return err == nil
		}
		var idle []net.Conn
		for range 16 {
			idle = append(idle, open())
		}
		if isServed(open()) {
			t.Errorf("%s: a 17th connection was served", key)
		}
		if !isServed(idle[15]) {
			t.Errorf("%s: the 16th connection was not served", key)
		}
		idle[0].Close()
		s.until("a place to come free", func() bool { return isServed(open()) })
	}
}

func TestAConnectionThatSendsNoRequestIsClosed(t *testing.T) {
	t.Parallel()
	s := serve(t, nil, host.Options{})
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.Addresses().WebSocket, "ws://"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	_ = conn.SetReadDeadline(time.Now().Add(patience / 2)) // less than the minute that a whole request may take
	if _, err := io.ReadAll(conn); err != nil {
		t.Error(err)
	}
}

func TestOneIDMayJoinTwiceAndItsSecretIsNeverLogged(t *testing.T) {
	t.Parallel()
	s := serve(t, nil, host.Options{})
	s.idOf("Ann", "her secret")
	s.idOf("Anna", "her secret")
	if s.awaitMetric("gamehost_connections", 2); strings.Contains(s.String(), "her secret") {
		t.Errorf("the log has the secret:\n%s", s)
	}
}
