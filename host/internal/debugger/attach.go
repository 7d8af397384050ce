package debugger

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"time"

	"github.com/gobwas/ws"
	"github.com/gobwas/ws/wsutil"
	"github.com/google/go-dap"

	"github.com/gamehost/gamehost/internal/gamefiles"
)

// Path is where a host's admin address serves the protocol, over a WebSocket with one message in each text frame.
const Path = "/desk/debug"

// Contact tells an editor how to reach a running game. It lies in the game's folder, for its owner alone to read.
type Contact struct {
	// Address is the admin address, as host:port.
	Address string
	Token   string
}

func contactPath(root string) string { return filepath.Join(root, ".gamehost", "running", "host.json") }

// Publish writes the contact of the game in a folder, and returns the function that removes it.
func (c Contact) Publish(root string) (remove func(), err error) {
	path := contactPath(root)
	if err := os.MkdirAll(filepath.Dir(filepath.Dir(path)), 0o755); err != nil {
		return nil, err
	}
	content, _ := json.Marshal(c) // strings always encode
	_ = os.Remove(path)           // a file that exists would keep its permissions
	err = errors.Join(
		os.MkdirAll(filepath.Dir(path), 0o700),
		os.WriteFile(filepath.Join(filepath.Dir(path), ".gitignore"), []byte("*\n"), 0o644),
		os.WriteFile(path, content, 0o600),
	)
	return func() {
		if written, _ := readContact(root); written == c { // a second host of the same game has replaced it otherwise
			_ = os.Remove(path) // one that stays leads to a closed port
		}
	}, err
}

func readContact(root string) (c Contact, err error) {
	content, err := os.ReadFile(contactPath(root))
	if err == nil {
		err = json.Unmarshal(content, &c)
	}
	return c, err
}

// socket is the adapter's end of the WebSocket.
type socket struct{ net.Conn }

func (s socket) read() ([]byte, error)      { return wsutil.ReadServerText(s.Conn) }
func (s socket) write(message []byte) error { return wsutil.WriteClientText(s.Conn, message) }

// dial connects to the game that an attach request names.
func dial(ctx context.Context, arguments json.RawMessage) (socket, error) {
	var args attachArguments
	if err := decodeArguments(arguments, &args); err != nil {
		return socket{}, err
	}
	root, _, err := gamefiles.FindRoot(cmp.Or(args.Game, "."))
	if err != nil {
		return socket{}, err
	}
	notRunning := fmt.Errorf("no game is running in %s; start it with gamehost run, without --production and with an admin address", root)
	contact, err := readContact(root)
	if err != nil {
		return socket{}, notRunning
	}
	// The folder may have come from someone else, so its file must not lead to another machine.
	if address, err := netip.ParseAddrPort(contact.Address); err != nil || !address.Addr().IsLoopback() {
		return socket{}, fmt.Errorf("%s does not name an address of this machine; start the game again", contactPath(root))
	}
	dialer := ws.Dialer{Timeout: 10 * time.Second, Header: ws.HandshakeHeaderHTTP(http.Header{"Authorization": {"Bearer " + contact.Token}})}
	conn, _, _, err := dialer.Dial(ctx, "ws://"+contact.Address+Path) // the game sends nothing until it is asked
	if err != nil {
		return socket{}, notRunning
	}
	return socket{conn}, nil
}

// relay passes messages between an editor and a game, until the editor goes or asks to disconnect.
// It repeats the two requests that the editor has made so far. The first of them has had its answer.
func relay(editor Conn, game socket, initialize, attach []byte) {
	defer func() { _ = game.Close() }()
	if initialize != nil && game.write(initialize) == nil {
		_, _ = game.read() // a failure shows at the next read
	}
	_ = game.write(attach)
	fromEditor, fromGame := readAll(editor.Read), readAll(game.read)
	for fromGame != nil {
		select {
		case message, isOpen := <-fromEditor:
			if !isOpen {
				return
			}
			_ = game.write(message)
		case message, isOpen := <-fromGame:
			if !isOpen {
				fromGame = nil
				break
			}
			_ = editor.Write(message)
			if decoded, _ := dap.DecodeProtocolMessage(message); isDisconnect(decoded) {
				return
			}
		}
	}
	// The game has ended, and the editor's last requests still need answers.
	s := newSession(New(""), newOutbox(editor))
	defer s.outbox.close()
	s.sendEvent("terminated", nil)
	for message := range fromEditor {
		if !s.answer(message) {
			return
		}
	}
}

func isDisconnect(message dap.Message) bool {
	_, is := message.(*dap.DisconnectResponse)
	return is
}

// readAll returns a channel that is closed at the first error.
func readAll(read func() ([]byte, error)) <-chan []byte {
	messages := make(chan []byte)
	go func() {
		defer close(messages)
		for message, err := read(); err == nil; message, err = read() {
			messages <- message
		}
	}()
	return messages
}
